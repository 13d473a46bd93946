/* Measures how each named kernel's time changed, and each table's time as a whole.
 *
 * One pass over the matched repeats gives both: a kernel's time in a run is the sum of its repeats
 * there, and a table's is the sum of its kernels. Spawners are in neither. */
#ifndef CLI_ANALYSIS_KERNEL_CHANGES_H
#define CLI_ANALYSIS_KERNEL_CHANGES_H

#include "match.h"

/* No row has its verdict yet. The caller frees both lists. */
typedef struct kernel_changes {
    change_list wholes, kernels;
} kernel_changes;

kernel_changes measure_kernels(const selection *input, const run_plan plans[SIDES],
                               const repeat_list *repeats);

#endif
