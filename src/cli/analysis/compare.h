/* What a change did: the result that `diff` and `ab` print. It compares the OLD and NEW sides of a
 * selection, by the method that docs/command.md gives:
 *
 *     runs.h            sorts each side's processes into runs
 *     match.h           finds the kernels that every run has
 *     kernel_changes.h  measures each kernel, and each table as a whole
 *     timer_changes.h   measures and judges each timer
 *     change.h          is the test that all of those rows get
 *     compare.c         shares out the risk of a false alarm, and draws the conclusion */
#ifndef CLI_ANALYSIS_COMPARE_H
#define CLI_ANALYSIS_COMPARE_H

#include "change.h"

#define DEFAULT_THRESHOLD 0.05

typedef struct comparison_rules {
    double threshold; /* the least relative change that counts */
} comparison_rules;

/* Why the verdict is UNKNOWN, or why a verdict of SAME proves little. */
typedef enum doubt {
    NO_DOUBT,
    NO_KERNEL_IN_COMMON,
    ONE_RUN,
    NO_TIME_TO_TRUST,
    FEW_RUNS,
    MUCH_NOISE
} doubt;

typedef struct comparison {
    comparison_rules rules;
    size_t runs[SIDES];
    /* In each list, regressions come first, then improvements, and the largest first. */
    change_list wholes, timers, kernels;

    /* What was not compared. match.h explains the first three. */
    change_list unmatched;
    size_t uneven;
    bool without_unnamed;
    size_t stray_processes[SIDES]; /* those in no whole run */

    verdict verdict; /* the gravest of any row */
    doubt doubt;
} comparison;

comparison compare_sides(const selection *input, const comparison_rules *rules);
void free_comparison(comparison *c);

#endif
