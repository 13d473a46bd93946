/* Reads a file in Chrome's trace format into spans. With json.cpp, trace.cpp is all the command's
 * C++: it asks simdjson itself, since a copy of every value would take as long as the parse.
 *
 * A span is an X event, a B with its E, or an async b with its e, as clang 19 writes `Source`.
 * LLVM's `Total NAME` events are sums, and go to their name. Events of other phases are passed
 * over.
 *
 * Spans come by track, in order of beginning. LLVM rounds to microseconds, so many tie: of two that
 * begin together the longer comes first, or else the one that ended later in the file. A span of no
 * length is taken to come before those that begin with it. */
#ifndef CLI_LOG_TRACE_H
#define CLI_LOG_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The last two are the categories "kernel" and "tickslot" of our own timeline. */
typedef enum span_kind { TIMER_SPAN, KERNEL_SPAN, UNTIMED_SPAN } span_kind;

typedef struct span {
    int64_t begin_ns, end_ns;
    const char *detail; /* LLVM's `args.detail`; null if it is absent or empty */
    uint32_t track;
    uint32_t name;     /* in the trace's names. A `RunPass` has its pass's */
    uint32_t event;    /* likewise, as the event is really called */
    uint32_t order;    /* where in the file it ended */
    uint32_t identity; /* in the trace's identities; the first is empty */
    span_kind kind : 8;
    bool unfinished; /* nothing ended it, so it lasts as long as its track */
} span;

typedef struct span_name {
    const char *text;
    uint64_t total_ns; /* by its `Total` event, or 0 */
} span_name;

/* What a kernel of our own timeline says of itself. */
typedef struct span_identity {
    const char *key;         /* or null */
    const char *const *tags; /* name, value, name, value, and so on */
    size_t tag_count;
} span_identity;

typedef struct span_track {
    uint64_t pid, tid;
    const char *name, *program; /* each may be null */
    const span *spans;
    size_t span_count; /* may be 0 */
} span_track;

typedef struct trace {
    const span_track *tracks;
    const span_name *names;
    const span_identity *identities;
    size_t track_count, name_count;
    uint64_t epoch_ns; /* the time of day at which its clock read 0; 0 if it does not say */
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

/* A new string, or null if the symbol is not a mangled C++ name. */
char *demangled(const char *symbol);

#ifdef __cplusplus
}
#endif

#endif
