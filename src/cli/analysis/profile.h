/* Figures of kernels, added up.
 *
 * A tally is a running sum, which is quick to clear. So one serves for each kernel of a log in
 * turn:
 *
 *     tally one = new_tally(input);
 *     for (each kernel k) {
 *         tally_kernel(&one, k);
 *         for (size_t i = 0; i < one.timers.present.count; i++)
 *             use(one.timers.of[one.timers.present.at[i]].self_ns);
 *     }
 *     free_tally(&one);
 *
 * A profile is a finished tally: plain lists, with totals and marks worked out. It is the one form
 * in which the figures of a kernel or a section reach the printers. */
#ifndef CLI_ANALYSIS_PROFILE_H
#define CLI_ANALYSIS_PROFILE_H

#include "selection.h"

/* ---- Tallies ---- */

typedef struct tally_entry {
    uint64_t calls, self_ns; /* of a timer or a path */
    uint64_t total_ns;       /* of a timer */
    int64_t value;           /* of a counter */
    unsigned marks;          /* of a path */
    bool present;
    size_t place; /* in its ledger's `present` */
} tally_entry;

/* It has an entry for every timer of a logbook, or every path, or every counter, and lists those
 * that are in use. So clearing one costs only as much as was added. */
typedef struct ledger {
    tally_entry *of;    /* by index in the logbook */
    index_list present; /* the indexes that were added to, in the order first met */
} ledger;

static inline tally_entry *open_entry(ledger *l, size_t index) {
    tally_entry *entry = &l->of[index];
    if (!entry->present) {
        entry->present = true;
        entry->place = l->present.count;
        PUSH(l->present, index);
    }
    return entry;
}

struct ledger_store *new_ledger_store(const logbook *book);

typedef struct tally {
    const selection *input;
    ledger timers;
    ledger paths, counters; /* only a full tally fills these */
    bool is_full;
    uint64_t records, wall_ns, self_ns, scopes;
    uint64_t chosen_self_ns;
    double overhead_ps;
    bool has_tree;   /* some record said how its timers nest */
    bool lacks_tree; /* some record did not */
} tally;

/* A tally of timers alone, which is the quicker. */
tally new_tally(const selection *input);
tally new_full_tally(const selection *input);
void free_tally(tally *sum);

/* The timers of all the kernels inside one, added up. */
typedef struct inner_figures {
    struct inner_timer {
        size_t index; /* in the logbook */
        uint64_t calls, self_ns, total_ns;
    } * timers;
    size_t timer_count;
    uint64_t wall_ns;
    double overhead_ps;
} inner_figures;

/* All but its idle time. */
void add_kernel(tally *sum, const kernel *k);
void clear_tally(tally *sum);
/* Clears, then adds. */
void tally_kernel(tally *sum, const kernel *k);
/* Lowers each self time and total, and the unaccounted time, to the other's where that is less. */
void keep_least(tally *sum, const tally *other);

uint64_t unaccounted_ns(const tally *sum);
/* The wall time or, if timers are filtered, the self time of the chosen ones. */
uint64_t chosen_ns(const tally *sum);
/* What a scope cost, on average over the records. */
uint64_t scope_ps(const tally *sum);

/* ---- Profiles ---- */

typedef struct timer_row {
    size_t timer; /* its index in the logbook; NONE for unaccounted time */
    uint64_t calls, total_ns, self_ns;
    unsigned marks; /* those of all its paths */
    bool too_short;
} timer_row;

typedef struct path_row {
    size_t path, timer; /* indexes in the logbook */
    size_t parent_row;  /* an earlier row of the paths, or NONE */
    size_t timer_row;   /* a row of the timers; NONE if its timer is not chosen */
    uint64_t calls, self_ns;
    uint64_t total_ns, scopes; /* the self times and the calls at and under it */
    unsigned marks;
    bool too_short;
    bool within_chosen; /* its timer is chosen, or one above it is */
    bool is_shown;      /* a chosen timer is at, above or under it */
} path_row;

typedef struct count_row {
    size_t counter; /* its index in the logbook */
    int64_t value;
} count_row;

typedef LIST(timer_row) timer_rows;

/* Each list is in the order of the log. */
typedef struct profile { /* starts as zeros */
    timer_rows timers;   /* only the chosen ones */
    LIST(path_row) paths;
    LIST(count_row) counts; /* counters and faults */
    uint64_t records, wall_ns, unaccounted_ns, scope_ps;
    uint64_t chosen_ns;  /* as of a tally */
    bool has_whole_tree; /* it has timers, and every record said how they nest */
} profile;

/* A log may have too many kernels to hold a profile of each. So each of these replaces what the
 * profile held, and uses its memory again. */
void finish_tally(profile *p, const tally *sum);
void profile_kernels(profile *p, const selection *input, const kernel_list *kernels);
void profile_kernel(profile *p, const selection *input, const kernel *k);

/* One timer of a tally, without marks from paths. NONE gives the unaccounted time. */
timer_row row_of_timer(const tally *sum, size_t timer_index);
timer_row row_of_unaccounted(uint64_t ns);

/* A copy of the profile's timers, largest self time first. The caller frees it. */
timer_rows rank_timers(const profile *p);
int largest_self_time_first(const timer_row *a, const timer_row *b);

#endif
