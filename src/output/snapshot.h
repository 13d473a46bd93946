/* What the writers are given: figures that no longer change. A writer never sees a live slot. */
#ifndef TKS_SNAPSHOT_H
#define TKS_SNAPSHOT_H

#ifndef TKS_BUILDING_LIBRARY
#define TKS_BUILDING_LIBRARY
#endif
#include <tickslot/runtime.h>

#include "text.h"

/* A timer is too short to trust when its scopes cost more than one part in this many of it. */
enum { TKS_TRUST_FACTOR = 20 };

typedef struct tks_snapshot {
    tks_profile profile;
    uint64_t scope_ps;   /* what one scope costs, or 0 if that is not known */
    bool in_ticks;       /* every time is in ticks, and scope_ps in thousandths of one */
    bool one_of_several; /* the process has other tables, so the title names this one */
    const char *heading; /* in place of "kernel NAME", or null */
} tks_snapshot;

typedef enum tks_fault {
    TKS_FAULT_UNMATCHED,
    TKS_FAULT_ABANDONED,
    TKS_FAULT_CLOCK,
    TKS_FAULT_ID,
    TKS_FAULT_DEPTH,
    TKS_FAULT_PATHS,
    TKS_FAULT_TIMERS,
    TKS_FAULT_NAME,
    TKS_FAULT_MEMORY,
    TKS_FAULT_KINDS,
    TKS_NO_FAULT = TKS_FAULT_KINDS
} tks_fault;

extern const tks_def tks_faults[TKS_FAULT_KINDS];
/* A few words on a kind of fault; null for a kind that this release does not know. */
const char *tks_fault_meaning(const char *id);

typedef struct tks_slow_kernel {
    const char *name;
    uint64_t wall_ns;
} tks_slow_kernel;

/* What a summary of all threads adds to their summed figures. */
typedef struct tks_summary {
    uint64_t elapsed_ns, threads, kernels;
    uint64_t unread_threads; /* they did not answer in time */
    const tks_slow_kernel *slowest;
    size_t slowest_count;
} tks_summary;

static inline bool tks_too_short(uint64_t total_ns, uint64_t calls, uint64_t scope_ps) {
    return (double)total_ns * 1000 < (double)calls * (double)scope_ps * TKS_TRUST_FACTOR;
}

/* `word`, and the kernel's name. */
void tks_write_title(tks_text *text, const tks_profile *profile, const char *word);
/* "kernel NAME: TIME", then the figures. */
void tks_write_table(tks_text *text, const tks_snapshot *snapshot, bool flat);
/* The call tree or the flat list, largest first; then counters, faults and notes on the marks. */
void tks_write_figures(tks_text *text, const tks_snapshot *snapshot, bool flat);
void tks_write_summary(tks_text *text, const tks_snapshot *snapshot, const tks_summary *summary);

#endif
