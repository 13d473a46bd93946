/* A profile is finished: its figures no longer change, and it points at no live slot. It is all
 * that a writer of tables or records is given.
 *
 * Users see the `tks_profile` of <tickslot/runtime.h>. Each of those is the first member of a
 * `tks_full_profile`, which adds what only the writers need. */
#ifndef TKS_PROFILE_H
#define TKS_PROFILE_H

#include "../record/identity.h"

typedef struct tks_full_profile {
    tks_profile profile;
    uint64_t scope_ps;        /* what one scope costs, or 0 if that is not known */
    const char *clock, *unit; /* null for elapsed time that does not say */
    bool in_ticks;            /* every time is in ticks, and scope_ps in thousandths of one */
    bool one_of_several;      /* the process has other tables, so the title names this one */
    const char *heading;      /* in place of "kernel NAME", or null */
    const tks_tag *tags;      /* of the kernel, in order of their names */
    size_t tag_count;
    uint64_t key;
    bool has_key;
} tks_full_profile;

typedef struct tks_slow_kernel {
    const tks_kernel_id *id;
    uint64_t wall_ns;
} tks_slow_kernel;

/* What a summary of all threads adds to their summed profile. */
typedef struct tks_summary {
    bool knows_elapsed;
    uint64_t elapsed_ns, threads, kernels;
    uint64_t unread_threads; /* they did not answer in time */
    const tks_slow_kernel *slowest;
    size_t slowest_count;
} tks_summary;

#endif
