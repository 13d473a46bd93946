/* What a change did: the result that `diff` and `ab` print. It compares the OLD and NEW sides of a
 * selection, by the method that docs/statistics.md gives:
 *
 *     runs.h         sorts each side's processes into runs
 *     measure.h      measures each row, with the help of:
 *       match.h        which finds each kernel in each run
 *       kernel_runs.h  which holds one kernel's figures
 *       moments.h      which sets each pass against the rest of its kernel
 *       coverage.h     which keeps count of what was not compared
 *     verdicts.h     judges each row
 *     compare.c      draws the conclusion */
#ifndef CLI_ANALYSIS_COMPARE_H
#define CLI_ANALYSIS_COMPARE_H

#include "verdicts.h"

typedef enum doubt {
    NO_DOUBT,
    /* Why the verdict is UNKNOWN. */
    NEW_SIDE_FAILED,
    LOG_CUT,
    KERNEL_MISSING,
    NO_KERNEL_IN_COMMON,
    ONE_RUN,
    NO_TIME_TO_TRUST,
    RUNS_DIFFER,     /* the runs of one side are not repeats of each other */
    TOTALS_DISAGREE, /* with the time that was compared */
    LITTLE_COMPARED,
    COUNTS_VARY, /* on an exact clock, and by enough to hide a regression */
    /* Why a verdict of SAME proves little. */
    FEW_RUNS,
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
    comparison_rules rules; /* with what the clock decides filled in */
    size_t runs[SIDES];
    size_t stray_processes[SIDES]; /* those in no whole run */
    /* In each list of changes, regressions come first, then improvements, and the largest first. */
    measurements rows;
    verdict verdict;
    doubt doubt;
    repetition repetition;
    double spread; /* the widest of any row */
} comparison;

comparison compare_sides(const selection *input, const comparison_rules *rules);
void free_comparison(comparison *c);

#endif
