/* One row of a comparison, and the test that gives it a verdict.
 *
 * Each run gives one figure for a table, a timer or a kernel. Noise multiplies times, so the test
 * is on their logarithms: Yuen's test, between the trimmed means of the two sides. A row has
 * changed if that test says so, and it moved by at least the threshold. */
#ifndef CLI_ANALYSIS_CHANGE_H
#define CLI_ANALYSIS_CHANGE_H

#include "runs.h"
#include "statistics.h"

/* In rising order of what they mean for the comparison as a whole. */
typedef enum verdict { UNKNOWN, SAME, IMPROVEMENT, REGRESSION } verdict;

/* What became of a whole table's time, a timer's self time or a kernel's time. */
typedef struct change {
    const char *table;
    size_t timer;         /* for a kernel, the timer that changed most; NONE for none */
    const kernel *kernel; /* one of its repeats; null for a table or a timer */
    uint64_t ns[SIDES];   /* in a typical run */
    uint64_t total_ns[SIDES], calls[SIDES]; /* a timer's, in a typical run */
    bool ran[SIDES];                        /* in any kernel, compared or not */
    bool too_short;
    estimate log_ratio; /* of new to old */
    verdict verdict;
} change;

typedef LIST(change) change_list;

/* The change, and the ends of its 95% interval: 0.1 is 10% slower. NAN where there is none. */
double relative_change(const change *row);
double lowest_change(const change *row);
double highest_change(const change *row);

bool is_on_both_sides(const change *row);
bool has_moved(const change *row); /* it is an improvement or a regression */
size_t count_with(const change_list *rows, verdict wanted);

/* ---- Measuring ---- */

/* One figure for each run of each side. */
typedef struct by_run {
    double *of[SIDES];
    size_t runs[SIDES];
} by_run;

by_run new_by_run(const run_plan plans[SIDES]); /* zeros */
void free_by_run(by_run *figures);

/* The trimmed mean of one side's logarithms. Unless `levels` is null, each run's level is first
 * taken from its logarithm. */
estimate typical_log(const by_run *figures, const by_run *levels, int side);
/* Gives each side's typical figure, and returns the logarithm of their ratio. */
estimate measure_change(const by_run *figures, uint64_t typical[SIDES]);

/* ---- Judging ---- */

typedef struct test_limits {
    double risk;      /* the chance of a false alarm */
    double threshold; /* the least relative change that counts */
} test_limits;

bool is_testable(const change *row);
size_t count_testable(const change_list *rows);
verdict judge_change(const change *row, test_limits limits);
/* Gives each row its verdict. The rows share the risk: Bonferroni's correction. */
void judge_changes(change_list *rows, test_limits limits);

#endif
