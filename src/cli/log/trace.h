/* Reads a file in Chrome's trace format into spans. trace.cpp reads the events, and spans.cpp makes
 * spans of them. They ask simdjson itself, since a copy of every value would take as long as the
 * parse.
 *
 * A span is an X event, a B with its E, or an async b with its e. A thread's spans are one track.
 * Async spans are no thread's work, so those of each id are a track of their own. But clang writes
 * `Source` as async from version 19, and that stays on its thread. LLVM's `Total NAME` events are
 * sums, and go to their name.
 *
 * Spans come by track, in order of beginning. Times are rounded, so many tie: of two that begin
 * together the longer comes first, or else the one of higher `order`. A span of no length is taken
 * to come before those that begin with it. */
#ifndef CLI_LOG_TRACE_H
#define CLI_LOG_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum span_kind {
    TIMER_SPAN,
    LOOSE_SPAN,  /* a timer that need not nest with the others of its thread: `Source` */
    KERNEL_SPAN, /* these two are only in our own timeline */
    UNTIMED_SPAN
} span_kind;

typedef struct span {
    int64_t begin_ns, end_ns; /* from the trace's first event, so they may be negative */
    const char *subject;      /* what it works on, such as LLVM's `args.detail`; or null */
    uint32_t track;
    uint32_t name;     /* in the trace's names. A `RunPass` has its pass's */
    uint32_t event;    /* likewise, as the event is really called */
    uint32_t category; /* likewise; the first name is empty */
    uint32_t order;
    unsigned identity : 29;  /* in the trace's identities; the first is empty */
    unsigned kind : 2;       /* a span_kind */
    unsigned unfinished : 1; /* nothing ended it, so it lasts as long as its track */
} span;

/* What an event of LLVM's means. */
typedef enum event_role {
    NO_ROLE,
    IN_FRONT_END,
    IN_BACK_END,
    IN_LINKER,
    IN_LTO,
    INCLUDES_FILE,
    PARSES_FUNCTION,
    INSTANTIATES_CLASS,
    INSTANTIATES_FUNCTION,
    EMITS_FUNCTION, /* as IR */
    ADAPTS_TO_FUNCTIONS,
    RUNS_PASS,
    GENERATES_CODE /* for one function */
} event_role;

typedef struct span_name {
    const char *text;
    event_role role;
    uint64_t total_ns, total_count; /* by its `Total` event, or 0 */
    uint64_t event_count;
} span_name;

/* What a kernel of our own timeline says of itself. */
typedef struct span_identity {
    const char *key;         /* or null */
    const char *const *tags; /* name, value, name, value, and so on */
    size_t tag_count;
} span_identity;

typedef struct span_track {
    uint64_t pid, tid;
    const char *program;   /* or null */
    const char *own_table; /* null unless the track is of our own timeline */
    bool is_async;
    const span *spans;
    size_t span_count; /* may be 0 */
} span_track;

/* What LLVM's totals say of the spans that were too short to be written. */
typedef enum completeness { NOT_TOLD, HAS_ALL_SPANS, LACKS_SPANS } completeness;

typedef struct trace {
    const span_track *tracks;
    const span_name *names;
    const span_identity *identities;
    size_t track_count, name_count;
    uint64_t epoch_ns;   /* the time of day of its first event; 0 if it does not say */
    size_t other_events; /* those that are no part of a span, nor name a thread or process */
    size_t stray_ends;   /* of spans that never began */
    completeness how_complete;
    bool has_details;  /* its subjects are LLVM's */
    bool is_cut_short; /* our own timeline reached its size limit */
} trace;

typedef enum trace_outcome { TRACE_READ, NOT_A_TRACE, BAD_TRACE } trace_outcome;

typedef struct trace_reader trace_reader;

/* Null if memory runs out. */
trace_reader *new_trace_reader(void);
void free_trace_reader(trace_reader *reader);

/* The trace lasts until the reader's next use. So does `problem`, which is set unless the trace was
 * read, and follows the file's name in a sentence. */
trace_outcome read_trace(trace_reader *reader, const char *path, trace *found,
                         const char **problem);

/* Whether an ordinary file begins as a trace does. It reads no more than that. */
bool looks_like_a_trace(const char *path);

/* The name that a symbol stands for, as a new string. Null if it is not mangled, or cannot be read.
 * It is in demangle.cpp. */
char *demangled(const char *symbol);

#ifdef __cplusplus
}
#endif

#endif
