/* What a change did: the result that `diff` and `ab` print. It compares the OLD and NEW sides of a
 * selection, by the method that docs/statistics.md gives:
 *
 *     runs.c       sorts the processes into runs, and the runs into pairs
 *     match.c      finds each kernel in each run, and keeps count of what was not compared
 *     measure.c    makes a row of each whole, timer, kernel, counter and call path
 *     change.c     tests how far one row moved
 *     verdicts.c   judges each row
 *     compare.c    draws the conclusion
 *     breakdown.c  for the page, measures each pass in each kernel
 *
 * REGRESSION promises that something grew. SAME and IMPROVEMENT promise that the build is not
 * slower. Where neither can be promised, the verdict is UNKNOWN, and a doubt says why. */
#ifndef CLI_ANALYSIS_COMPARE_H
#define CLI_ANALYSIS_COMPARE_H

#include "costs.h"
#include "profile.h"
#include "statistics.h"

/* ---- Rules and runs ---- */

#define DEFAULT_THRESHOLD 0.05
#define DEFAULT_EXACT_THRESHOLD 0.01
#define DEFAULT_MIN_SHARE 0.001

/* In place of a counter's name, to judge peak memory. */
#define MEMORY_NAME "memory"

typedef struct comparison_rules {
    double threshold;     /* the least relative change that counts; NAN for the clock's default */
    double min_share;     /* of the old total; a row that moved by less time is a trifle */
    pattern_list judged;  /* counters, by id or label; and MEMORY_NAME */
    bool new_side_failed; /* its command did, in more runs than the old */
    bool is_exact;        /* the clock is; compare_sides sets this */
} comparison_rules;

#define DEFAULT_COMPARISON_RULES                                                                   \
    ((comparison_rules){.threshold = NAN, .min_share = DEFAULT_MIN_SHARE})
bool names_counter(const pattern_list *patterns, const counter *c);

/* Runs have places: the old side's first, and then the new side's. If they were made in pairs,
 * partners have the same place within their sides. */
typedef struct run_plan {
    size_t runs[SIDES];
    size_t made[SIDES];                /* with the runs that are left out */
    size_t left_out[SIDES];            /* processes that are in no whole run */
    size_t *run_of;                    /* by process: its run's place, or NONE */
    LIST(const outside_run *) outside; /* by place; null where the log does not tell */
    bool is_exact;                     /* the clock is, so the runs should give the same figures */
    bool is_paired;
} run_plan;

/* ---- One row ---- */

/* In rising order of what they mean for the comparison as a whole. */
typedef enum verdict { UNKNOWN, SAME, IMPROVEMENT, REGRESSION } verdict;

/* What a row is of. */
typedef enum change_kind {
    WHOLE,      /* the compared kernels of a section */
    ALL_GROUPS, /* those of a table */
    TRUE_TOTAL, /* all of a table, compared or not */
    ONE_TIMER,  /* a timer's self time, or unaccounted time */
    ONE_KERNEL,
    ONE_COUNTER,
    ONE_COST, /* the whole cost of a header, a template or a set */
    /* These are of the whole run, and have no section. */
    ELAPSED_TIME,
    PROCESSOR_TIME,
    PEAK_MEMORY
} change_kind;

/* What a timer's row has beside its figure. */
typedef struct timer_figures {
    uint64_t self_ns[SIDES], total_ns[SIDES], calls[SIDES]; /* in a typical run */
    bool holds_others; /* its figure takes in the timers inside it that only one side has */
    /* Where timers were added, removed or moved: how much of its change may be time that only
     * changed hands. */
    double shifted_ns;
    /* If its own inner timers differ, the change with all that is inside it; else zeros. All of a
     * section is inside its unaccounted time. */
    estimate inclusive_ratio;
    double inclusive_growth_ns;
} timer_figures;

typedef struct change {
    change_kind kind;
    const section *section;
    size_t table;           /* its place among the comparison's tables */
    size_t timer;           /* NONE for unaccounted time */
    size_t counter;         /* by index in the logbook */
    const subject *subject; /* of a cost, which has how often in of_timer.calls */
    size_t tree;            /* a whole's, by its place among the comparison's trees */
    const kernel *kernel;   /* one of its repeats */
    bool has_blame;         /* a kernel's change is mostly in `timer` */

    uint64_t ns[SIDES];   /* in a typical run; for memory, KiB; for a counter, its magnitude */
    bool negative[SIDES]; /* a counter may be */
    estimate log_ratio;   /* of new to old */
    double spread;        /* see spread_of_runs */
    bool ran[SIDES];      /* in any kernel, compared or not */
    bool too_short;
    bool is_uneven;                /* a kernel's runs are unlike, so its figures have no ratio */
    size_t unfinished_runs[SIDES]; /* in how many a kernel died */
    timer_figures of_timer;

    bool is_judged; /* if not, it is only shown, and its verdict says only which way it moved */
    verdict verdict;
    bool is_trifle;   /* it moved, but by too little to decide the comparison */
    bool is_unproven; /* it is SAME only for want of proof */
    bool is_shifted;  /* it is SAME, since its time may have only changed hands */
} change;

typedef LIST(change) change_list;

/* A change, and the ends of its 95% interval: 0.1 is 10% more. NAN where there is none. */
typedef struct change_range {
    double change, low, high;
} change_range;

change_range range_of(const change *row);
double relative_change(const change *row); /* range_of().change, but far quicker */

bool is_on_both_sides(const change *row);
bool has_died(const change *row);
bool has_moved(const change *row); /* it is an improvement or a regression */
/* Whether its verdict counts for the comparison. */
bool decides(const change *row);
/* Of the rows that decide. */
size_t count_with(const change_list *rows, verdict wanted);

static inline bool spans_groups(const change *row) {
    return row->kind == ALL_GROUPS || row->kind == TRUE_TOTAL;
}

static inline double growth_of(const uint64_t figures[SIDES]) {
    return (double)figures[NEW] - (double)figures[OLD];
}

/* ---- All rows ---- */

/* How much of a table's time was compared, and what became of all of it. */
typedef struct table_coverage {
    const char *table;
    double share[SIDES]; /* of the time that was compared, in the run where it is least */
    double full_share;
    change compared, total;
    estimate gap;     /* the log ratio of the total, less that of the compared time, run by run */
    bool runs_differ; /* in how many kernels they have, within one side */
    uint64_t median_kernel_ns; /* on the old side */
} table_coverage;

bool is_partial(const table_coverage *c);

typedef struct path_change {
    size_t timer;  /* NONE for unaccounted time */
    size_t parent; /* an earlier path of the tree, or NONE */
    size_t row;    /* among the comparison's timers; NONE if its timer is not chosen */
    /* In a typical run. Only chosen timers have self time, and a total adds up only that. */
    uint64_t self_ns[SIDES], total_ns[SIDES], calls[SIDES];
    bool ran[SIDES];    /* in a compared kernel */
    estimate log_ratio; /* of its self time */
    bool has_verdict;   /* its row has moved, and did so here */
} path_change;

/* The call tree of a section, old against new. */
typedef struct tree_change {
    const section *section;
    bool is_flat; /* some record did not say how its timers nest, so each is one path at the top */
    LIST(path_change) paths;
} tree_change;

typedef LIST(tree_change) tree_changes;

typedef struct measurements {
    LIST(table_coverage) tables;
    change_list wholes, timers, kernels, counters;
    change_list costs; /* those that are large enough to be more than a trifle */
    tree_changes trees;
    change_list outside;   /* elapsed time, processor time and peak memory, where they are known */
    change_list unmatched; /* kernels that only one side has, or that died in some run */
    size_t uneven;         /* kernels that both sides have, but not every run, or not finished */
    size_t in_sums_only;   /* kernels that are not compared, because of folding; see match.c */
    size_t runs_by_turns;  /* a side, if pairs left elapsed time to runs of its own */
    bool chosen_timers_shifted; /* under --timer, time may have passed to or from the others */
} measurements;

/* ---- The conclusion ---- */

typedef enum doubt {
    NO_DOUBT,
    NEW_SIDE_FAILED,
    NEW_SIDE_DIED, /* in a kernel that the old side lacks, or did not always finish */
    LOG_CUT,
    RECORDS_LOST,
    RECORDS_WRONG,
    NO_KERNEL_IN_COMMON,
    ONE_RUN,
    RUNS_DIFFER,     /* the runs of one side are not repeats of each other */
    TOTALS_DISAGREE, /* with the time that was compared */
    LITTLE_COMPARED,
    NO_TIME_TO_TRUST,
    TIMERS_SHIFTED, /* under --timer */
    MEMORY_UNKNOWN, /* and it was to be judged */
    COUNTS_VARY,    /* on an exact clock, and by enough to hide a regression */
    /* Only `history` has these four. */
    OTHER_DAY,    /* or another machine, on a clock of time */
    OTHER_CORPUS, /* under the same names */
    OLD_SIDE_FAILED,
    ENDS_IN_A_GAP,
    MUCH_NOISE
} doubt;

/* Whether the runs of each side gave the same counts. */
typedef enum repetition {
    NOT_EXPECTED, /* the clock is not exact */
    NOT_CHECKED,  /* a side has one run */
    REPEATED,
    NOT_REPEATED
} repetition;

typedef struct comparison {
    const selection *input;
    comparison_rules rules; /* with what the logs decide filled in */
    run_plan plan;
    /* In each list of changes, regressions come first, then improvements, and the largest first.
     * Costs go by size alone. */
    measurements rows;
    verdict verdict;
    doubt doubt;
    const change *unsettled; /* the row that MUCH_NOISE is about */
    double ruled_out;        /* the whole grew by no more; NAN unless the build is not slower */
    repetition repetition;
    double spread;                       /* the widest of any whole, timer or kernel */
    const struct pass_changes *hotspots; /* null until compare_hotspots finds some */
} comparison;

comparison compare_sides(const selection *input, const comparison_rules *rules);
/* Whether noise may hide a regression, in the whole or in a large timer; or a timer's regression
 * may yet be under the threshold. */
bool wants_more_runs(const comparison *c);

/* About how many runs a side would give the unsettled row a verdict. */
size_t runs_to_settle(const comparison *c);

size_t failed_runs(const logbook *book, int side);

#endif
