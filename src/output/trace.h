/* The timeline, in Chrome's trace format: a JSON array of events that begin, end or are a span.
 *
 * Threads and processes share the file. Each in turn locks it, writes a batch over the closing
 * bracket and puts the bracket back, so the file is whole JSON between batches. A kill cuts a write
 * at the edge of a page; no event lies across one, so viewers load what is left. */
#ifndef TKS_TRACE_H
#define TKS_TRACE_H

#include "sink.h"

typedef struct tks_trace {
    tks_sink sink;
    tks_atomic64 limit; /* bytes */
    unsigned named;     /* the opening in which this process was named */
    uint64_t streamed;  /* bytes sent to a pipe, which has no size */
} tks_trace;

/* One row of the timeline: one thread's use of one table. */
typedef struct tks_track {
    tks_trace *trace;
    unsigned opening; /* the one that `id` belongs to */
    uint64_t pid, id;
    tks_text text;            /* the part of the batch that is not yet written */
    uint64_t offset, full_at; /* where `text` goes; and the size at which spans should stop */
    bool failed;

    char head[80]; /* what the events of one millisecond begin with */
    size_t head_length;
    uint64_t head_ns;
} tks_track;

typedef enum tks_span_kind { TKS_SPAN_TIMER, TKS_SPAN_KERNEL, TKS_SPAN_PAUSE } tks_span_kind;

/* Begins a batch, or returns false. Sets `fresh` if the track's earlier events are elsewhere. */
bool tks_trace_begin(tks_track *track, tks_trace *trace, const char *program, const char *name,
                     bool *fresh);
void tks_trace_end(tks_track *track, uint64_t ns);

/* `phase` is 'B' or 'E'. `quoted` is a name from tks_put_json. */
void tks_trace_event(tks_track *track, char phase, uint64_t ns, const tks_text *quoted,
                     tks_span_kind kind);
/* A timer's span with nothing inside it, in one event and so in about half the bytes. */
void tks_trace_leaf(tks_track *track, uint64_t begin_ns, uint64_t end_ns, const tks_text *quoted);

/* Once true, the caller should end the spans that are open, and begin no more. */
static inline bool tks_trace_is_full(const tks_track *track) {
    return track->offset + track->text.length >= track->full_at;
}

/* Leaves a blank for the beginning of a kernel that has no name yet; 0 if it cannot. */
uint64_t tks_trace_leave_blank(tks_track *track);
/* Names that kernel, as far as the blank has room, and ends it. */
void tks_trace_fill_blank(tks_track *track, uint64_t blank, uint64_t begin_ns, uint64_t end_ns,
                          const char *name);

/* Ends a stream's array. Needs the sink's lock. */
void tks_trace_finish(tks_trace *trace);

#endif
