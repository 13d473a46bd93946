/* One row of a comparison, as measured. verdicts.h judges it.
 *
 * Each run gives one figure for a whole, a timer or a kernel. Noise multiplies times, so the sides
 * are compared by the trimmed means of those figures' logarithms.
 *
 * On an exact clock no noise is assumed. The error is only what the runs show, and is zero for a
 * figure that they all repeat, even if there is one run a side. */
#ifndef CLI_ANALYSIS_CHANGE_H
#define CLI_ANALYSIS_CHANGE_H

#include "runs.h"
#include "statistics.h"

/* In rising order of what they mean for the comparison as a whole. */
typedef enum verdict { UNKNOWN, SAME, IMPROVEMENT, REGRESSION } verdict;

/* No side is believed to be steadier than this, so that a few runs that agree by chance prove less.
 */
#define LEAST_SCATTER 0.002

/* How most passes moved together, as log ratios of new to old. See moments.h. */
typedef struct level_change {
    estimate typical;
    double at_best; /* between each kernel's fastest runs */
} level_change;

/* What became of a section's whole time, a timer's self time or a kernel's time. */
typedef struct change {
    const section *section;
    size_t table;         /* its place among the comparison's tables */
    size_t timer;         /* for a kernel, the timer that changed most; NONE for none */
    const kernel *kernel; /* one of its repeats; null for a whole or a timer */
    uint64_t ns[SIDES];   /* in a typical run */
    uint64_t total_ns[SIDES], calls[SIDES]; /* a timer's, in a typical run */
    bool ran[SIDES];                        /* in any kernel, compared or not */
    bool spans_groups; /* it is of the whole table, and `section` is only the first */
    bool too_short;
    size_t unfinished_runs;   /* new runs that left it unfinished, if no old run did */
    estimate log_ratio;       /* of new to old */
    double spread;            /* see spread_of_runs */
    estimate against_rest;    /* a timer's, against the other passes; zeros if it has none */
    level_change rest;        /* of those passes */
    bool may_hold_moved_time; /* it has timers inside it, and some timer is new or gone */

    verdict verdict;
    bool by_the_rest; /* the verdict rests on against_rest alone */
    bool is_trifle;   /* it moved, but by too little time to decide the comparison */
} change;

typedef LIST(change) change_list;

/* A change, and the ends of its 95% interval: 0.1 is 10% more. NAN where there is none. */
typedef struct change_range {
    double change, low, high;
} change_range;

change_range range_of(estimate log_ratio);
change_range own_range(const change *row);
change_range range_against_rest(const change *row);
double relative_change(const change *row); /* own_range().change, but far quicker */

bool is_on_both_sides(const change *row);
bool has_moved(const change *row); /* it is an improvement or a regression */
/* Trifles are not counted. */
size_t count_with(const change_list *rows, verdict wanted);

/* ---- Measuring ---- */

/* One figure for each run: the old side's, and then the new side's. */
typedef struct by_run {
    double *of;
    size_t runs[SIDES];
    bool is_exact; /* they are counts of an exact clock */
} by_run;

by_run new_by_run(const run_plan plans[SIDES]); /* zeros */
void clear_by_run(by_run *figures);
void add_by_run(by_run *to, const by_run *more);
void free_by_run(by_run *figures);

static inline size_t count_runs(const by_run *figures) {
    return figures->runs[OLD] + figures->runs[NEW];
}

/* The first of a side's figures. */
static inline double *side_of(const by_run *figures, int side) {
    return side == OLD ? figures->of : figures->of + figures->runs[OLD];
}

/* How far apart two runs of one side are at most, as a share of the larger. */
double spread_of_runs(const by_run *figures);
/* How far the new side's figures lie above the old side's. They must be logarithms already. */
estimate measure_shift(const by_run *logs);
/* Gives each side's typical figure, and returns the logarithm of their ratio. */
estimate measure_change(const by_run *figures, uint64_t typical[SIDES]);

#endif
