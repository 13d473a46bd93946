/* Measures each pass against the rest of its kernel, which cancels the noise of the moment.
 *
 * A busy neighbour slows all passes of one compile alike. So for each kernel:
 *
 *  1. Each pass's time in each run is taken as a log ratio to its median over both sides.
 *  2. The median of the other passes' ratios in that run is the level of that moment, and is
 * subtracted.
 *  3. A figure far above the least ones was interrupted, and is left out.
 *
 * These are averaged over the kernels, weighted by the square root of the pass's time, over its
 * variance. That gives one figure a run for each pass, and one for the level. Some passes feel a
 * neighbour more than others, so the sides are compared at an equal level. */
#ifndef CLI_ANALYSIS_MOMENTS_H
#define CLI_ANALYSIS_MOMENTS_H

#include "kernel_runs.h"

typedef struct weighted_runs {
    by_run sums, weights;
} weighted_runs;

typedef struct moments {
    const run_plan *plans;
    double least_pass;       /* one that usually takes less does not count */
    weighted_runs *of_timer; /* by index in the logbook */
    index_list timers;       /* those whose figures are not null */
    /* Sums over the kernels. */
    size_t kernels;
    by_run levels;
    double shift_at_best;
} moments;

moments new_moments(const selection *input, const run_plan plans[SIDES]);
void add_moments(moments *m, const kernel_runs *k);
void clear_moments(moments *m);
void free_moments(moments *m);

/* Each gives zeros if no kernel had passes enough to tell. */
estimate shift_against_rest(const moments *m, size_t timer_index);
level_change shift_of_level(const moments *m);

#endif
