/* The sum of some kernels' figures. Clearing one costs only as much as what was added, so a single
 * tally can be reused for each kernel of a log. */
#ifndef CLI_TALLY_H
#define CLI_TALLY_H

#include "logbook.h"

typedef struct figures {
    uint64_t calls, total_ns, self_ns; /* a path's total is left at zero */
    int64_t value;                     /* a counter's */
    unsigned marks;
    bool present;
} figures;

typedef struct ledger {
    figures *of;        /* by index in the logbook */
    index_list present; /* the indexes that were added to */
} ledger;

typedef struct tally {
    const logbook *book;
    ledger timers, paths, counters;
    uint64_t records, wall_ns, self_ns, scopes;
    uint64_t chosen_self_ns;
    double overhead_ps;
    bool with_paths; /* whether to fill `paths` */
    bool has_tree;   /* some record said how its timers nest */
    bool lacks_tree; /* some record did not */
} tally;

enum { FLAT_ONLY = false, WITH_PATHS = true };

tally new_tally(const logbook *book, bool with_paths);
void add_kernel(tally *sum, const kernel *k);
void add_section(tally *sum, const section *s);
void clear_tally(tally *sum);
/* Clears, then adds. */
void tally_kernel(tally *sum, const kernel *k);
/* Lowers each self time, and the unaccounted time, to the other's where that is less. */
void keep_least(tally *sum, const tally *other);
void free_tally(tally *sum);

uint64_t unaccounted_ns(const tally *sum);
/* The wall time or, under --timer, the self time of those timers. */
uint64_t chosen_ns(const tally *sum);
uint64_t scope_ps(const tally *sum);
bool is_too_short(const tally *sum, size_t timer_index);
/* The chosen timers that ran, largest self time first. The caller frees the list. */
index_list ranked_timers(const tally *sum);

#endif
