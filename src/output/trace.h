/* Events in Chrome's trace format, which is one JSON array of them.
 *
 * A kill cuts a write at the edge of a page. So each event is padded to lie within one page of the
 * file, and viewers load what is left. */
#ifndef TKS_TRACE_H
#define TKS_TRACE_H

#include "../platform/platform.h"

#include "../base/text.h"

#define TKS_TRACE_START "[\n{\"ph\""
#define TKS_TRACE_TAIL "\n]\n"
enum { TKS_TRACE_TAIL_BYTES = sizeof TKS_TRACE_TAIL - 1 };

/* One row of the timeline: one thread's use of one table. */
typedef struct tks_track {
    uint64_t pid, id;
    tks_text text;    /* events that are not yet in the file */
    uint64_t offset;  /* where `text` will go */
    uint64_t full_at; /* the file's size at which spans should stop */

    char head[80]; /* what the events of one millisecond begin with */
    size_t head_length;
    uint64_t head_ns;
} tks_track;

typedef struct tks_span_name {
    const tks_text *quoted; /* from tks_put_json; further keys of the event may follow */
    enum { TKS_SPAN_TIMER, TKS_SPAN_KERNEL, TKS_SPAN_OURS } kind;
} tks_span_name;

/* Before its first event in a file, once `offset` is set. */
void tks_start_track(tks_track *track, uint64_t pid);
/* `key` is process_name or thread_name. */
void tks_trace_metadata(tks_track *track, const char *key, const char *name);

/* `phase` is 'B' where a span begins, and 'E' where it ends. */
void tks_trace_edge(tks_track *track, char phase, uint64_t ns, tks_span_name name);
/* A whole span in one event. */
void tks_trace_span(tks_track *track, uint64_t begin_ns, uint64_t end_ns, tks_span_name name);
void tks_trace_limit_notice(tks_track *track, uint64_t ns);

/* Once true, the caller should end the spans that are open, and begin no more. */
static inline bool tks_trace_is_full(const tks_track *track) {
    return track->offset + track->text.length >= track->full_at;
}

#endif
