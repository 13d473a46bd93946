/* Measures every row of a comparison, and judges none.
 *
 * Each section is taken apart, one kernel at a time. A compared kernel gets a row of its own, and
 * adds to its section's whole and to each of its timers. Any other only counts against the coverage
 * of its table. */
#ifndef CLI_ANALYSIS_MEASURE_H
#define CLI_ANALYSIS_MEASURE_H

#include "coverage.h"

/* The peak of a run's largest process. It is shown, and not judged. */
typedef struct memory_change {
    uint64_t kib[SIDES]; /* in a typical run; zeros unless every run tells */
    estimate log_ratio;
} memory_change;

typedef struct measurements {
    LIST(table_coverage) tables;
    change_list wholes, timers, kernels; /* the rows of one section are together */
    change_list unmatched; /* kernels that only one side has, or that only the old side finishes */
    size_t uneven;         /* kernels that both sides have, but not every run, or not finished */
    size_t in_sums_only;   /* kernels that are not compared, because of folding; see match.h */
    memory_change memory;
} measurements;

measurements measure_sides(const selection *input, const run_plan plans[SIDES]);
void free_measurements(measurements *found);

#endif
