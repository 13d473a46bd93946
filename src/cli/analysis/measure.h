/* What the steps of a comparison hand to each other. compare.h lists the steps. */
#ifndef CLI_ANALYSIS_MEASURE_H
#define CLI_ANALYSIS_MEASURE_H

#include "compare.h"

run_plan plan_runs(const selection *input);

/* ---- Figures by run: change.c ---- */

/* One figure for each run, by its place. */
typedef struct by_run {
    double *of;
    size_t runs[SIDES];
    bool is_exact, is_paired;
} by_run;

by_run new_by_run(const run_plan *plan); /* zeros */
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

double sum_of_side(const by_run *figures, int side);

/* How far the new side's figures lie above the old side's. They must be logarithms already. */
estimate measure_shift(const by_run *logs);
/* Gives each side's typical figure, and returns the logarithm of their ratio. */
estimate measure_change(const by_run *figures, uint64_t typical[SIDES]);

/* A row that is on both sides and is judged, with no figures yet. */
change new_change(change_kind kind, const section *s, size_t table);
void measure_row(change *row, const by_run *figures);

/* ---- One kernel in every run: match.c ---- */

/* A kernel as one run has it. */
typedef struct repeat {
    const kernel *kernel;
    size_t run; /* its place in a by_run; NONE if its process is in no whole run */
} repeat;

typedef LIST(repeat) repeat_list;

/* Those of one lineage are together, in the order of their runs. The caller frees the list. */
repeat_list list_repeats(const section *s, const run_plan *plan);

typedef enum standing {
    COMPARED,
    ONE_SIDED, /* no run of the other side has it */
    UNEVEN, /* both sides have it, but some run lacks it, left it unfinished or folded otherwise */
    CUT_SHORT, /* the old side always finished it, and the new side did not */
    IN_NO_RUN
} standing;

/* The repeats of one lineage. */
typedef struct match {
    const repeat *first, *end; /* those in whole runs */
    const repeat *next;        /* where the next lineage begins */
    standing standing;
    bool is_in_sums;    /* of wholes and timers; always if it is COMPARED */
    size_t runs[SIDES]; /* how many have it */
    /* In how many it died. A process in no whole run counts as one. A kernel that a thread was
     * merely still in at a normal exit did not die. */
    size_t unfinished_runs[SIDES];
} match;

/* Takes the lineage that begins at `first`. */
match match_from(const selection *input, const repeat_list *repeats, const repeat *first,
                 const run_plan *plan);
bool is_finished(const match *m); /* in every whole run that has it */

/* A timer, a call path or a counter, run by run. A counter has only `self`. */
typedef struct item_runs {
    size_t index; /* in the logbook; NONE for unaccounted time */
    by_run self, total, calls;
    double overhead_ps[SIDES]; /* over all runs */
    bool ran[SIDES];
} item_runs;

/* Those that some kernels have, in the order first met. Clearing it keeps its memory. */
typedef struct item_set {
    const run_plan *plan;
    LIST(item_runs) items; /* the first `used`; the rest are spare */
    size_t used;
    size_t *place_of; /* by index plus one: its place in `items` plus one, or 0 */
} item_set;

/* Indexes must be below `limit`, or NONE. */
item_set new_item_set(const run_plan *plan, size_t limit);
/* Adds the item, with zeros, if it is not there. The result is good until another is added. */
item_runs *item_of(item_set *set, size_t index);
void clear_item_set(item_set *set);

static inline size_t place_in(item_set *set, size_t index) {
    return (size_t)(item_of(set, index) - set->items.at);
}

static inline bool ran_on_both_sides(const item_runs *item) {
    return item->ran[OLD] && item->ran[NEW];
}

/* One kernel's figures in every run. One of these serves each kernel in turn. */
typedef struct kernel_runs {
    by_run time;     /* its chosen_ns, as of a tally */
    item_set passes; /* unaccounted time is the first */
    tally one;       /* of the repeat in hand */
} kernel_runs;

kernel_runs new_kernel_runs(const selection *input, const run_plan *plan);
void fill_kernel_runs(kernel_runs *k, const match *m);

/* Fills in the row of a kernel that is not compared. Its time is that of an average run among those
 * that have it. */
void describe_unmatched(change *row, const match *m, const kernel_runs *k);
/* Sets the chosen timer that the row's change is mostly in, if that can be told. */
void lay_blame(change *row, const kernel_runs *k);

/* Takes each kernel of a table in turn. */
typedef struct coverage_sums {
    by_run compared, total, left_out_kernels;
    double stray_ns[SIDES]; /* in processes that are in no whole run */
    series kernel_ns;
    tally one;
} coverage_sums;

coverage_sums new_coverage_sums(const selection *input, const run_plan *plan);
void add_to_coverage(coverage_sums *sums, const match *m, const kernel_runs *k);
/* Also frees the sums. */
table_coverage finish_coverage(coverage_sums *sums, const section *first, size_t table_number);

/* ---- All rows: measure.c and verdicts.c ---- */

measurements measure_sides(const selection *input, const run_plan *plan, double min_share);
void judge_rows(measurements *found, const selection *input, const comparison_rules *rules);
/* Once the timers' rows are judged, and in their final order. */
void hand_down_verdicts(tree_changes *trees, const change_list *timers, double threshold);

typedef struct test_limits {
    double risk, threshold;
} test_limits;

/* SAME, unless the shift reaches the threshold and its test passes at that risk. */
verdict judge_shift(estimate shift, test_limits limits);

bool judges_memory(const comparison_rules *rules);

/* Whether the time that was not compared moved the total by the threshold, or more. */
bool has_gap(const table_coverage *c, const comparison_rules *rules);
/* Whether a growth by this fraction of the row would be too little to decide anything. */
bool would_be_trifle(const change *row, double growth, const measurements *found,
                     const comparison_rules *rules);
/* Up to this growth, a row that shows no change counts as proved to be the same. */
double provable_growth(const comparison_rules *rules);

#endif
