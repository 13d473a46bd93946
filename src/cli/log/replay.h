/* A track, as the library would have timed it: whose time each moment is. */
#ifndef CLI_LOG_REPLAY_H
#define CLI_LOG_REPLAY_H

#include "convert.h"

/* What all tracks of a trace share, so that none costs more than its own spans. Each is by name. */
typedef struct trace_tables {
    const trace *from;
    bool *makes_kernels;
    size_t *latest_paths;   /* a timer mostly runs where it last ran. It may be another track's */
    tks_text *quoted_names; /* each is made when it is first needed */
    int *timer_places;      /* in the kernel in hand, plus one; or 0 */
} trace_tables;

trace_tables new_tables(const trace *from, const string_list *kernel_events);
void free_tables(trace_tables *tables);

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
    track_functions
        functions; /* it holds all kernels' names. No spans unless functions are kernels */
} replay;

/* The track must have spans. Each span of a chosen event is a kernel, and so may each function be.
 */
replay replay_track(trace_tables *tables, const span_track *track, bool finds_functions);
/* Only how long it was, and the functions of its back end, which are then no kernels. */
replay skim_track(const trace *from, const span_track *track);
void free_replay(replay *played);

#endif
