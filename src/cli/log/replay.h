/* Plays a track's spans as the library would have timed them, and finds whose time each moment is.
 *
 * Open spans form a stack. Time goes to the call path on top, in the innermost kernel. Timers know
 * of no kernel, so a path goes on through a kernel's edge. A span that outlives the one under it
 * moves down, with no new call: clang 19 leaves a header in the middle of a declaration's span.
 *
 * Recursion does not deepen the tree. A timer that is already open gets a node marked as recursive,
 * and what it calls hangs beside that node. */
#ifndef CLI_LOG_REPLAY_H
#define CLI_LOG_REPLAY_H

#include "../base/dictionary.h"
#include "trace.h"

typedef LIST(const char *) event_names;

enum { ROOT_PATH = 0 }; /* it has no timer */

typedef struct traced_path {
    size_t parent, timer; /* the timer is one of the trace's names */
    bool repeats_a_timer; /* which is nearer the root too */
    bool has_recursed;
} traced_path;

/* Some of a kernel's self time on a path. Several may be for one path. */
typedef struct slice {
    uint64_t self_ns;
    uint32_t path, calls;
    size_t next; /* of the same kernel, or NONE */
} slice;

typedef struct traced_kernel {
    const char *name; /* null for the first, which is the track itself */
    size_t outer;     /* an earlier kernel; NONE for the first */
    const span *first_span;
    size_t slices; /* the head of its list, or NONE */
} traced_kernel;

typedef struct replay {
    LIST(traced_kernel) kernels; /* in order of beginning */
    LIST(traced_path) paths;
    LIST(slice) slices;
    dictionary names; /* holds the kernels' */
} replay;

/* Each span of the named events is a kernel. If none are named, each function is one. The track
 * must have spans. */
replay replay_track(const trace *from, const span_track *track, const event_names *kernel_events);
void free_replay(replay *played);

#endif
