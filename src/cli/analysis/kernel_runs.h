/* One kernel's figures in every run: its time, and each of its passes'. The logs are walked once to
 * fill this, and all that a comparison measures is taken from it. One serves each kernel in turn.
 */
#ifndef CLI_ANALYSIS_KERNEL_RUNS_H
#define CLI_ANALYSIS_KERNEL_RUNS_H

#include "match.h"
#include "tally.h"

typedef struct pass_runs {
    size_t timer;
    by_run self, total, calls;
    double overhead_ps[SIDES]; /* over all runs */
    bool ran[SIDES];
} pass_runs;

/* The passes of some kernels. Clearing it keeps its memory. */
typedef struct pass_set {
    const run_plan *plans;
    LIST(pass_runs) passes; /* the first `used`; the rest are spare */
    size_t used;
    size_t *place_of; /* by timer: its place in `passes` plus one, or 0 */
} pass_set;

pass_set new_pass_set(const selection *input, const run_plan plans[SIDES]);
/* Adds the timer, with zeros, if it is not there. The result is good until the next call. */
pass_runs *pass_of(pass_set *set, size_t timer_index);
void clear_pass_set(pass_set *set);
void free_pass_set(pass_set *set);

typedef struct kernel_runs {
    by_run time; /* its chosen_ns, as in tally.h */
    by_run unaccounted;
    pass_set set;
    tally one; /* of the repeat in hand */
} kernel_runs;

kernel_runs new_kernel_runs(const selection *input, const run_plan plans[SIDES]);
void fill_kernel_runs(kernel_runs *k, const match *m);
void free_kernel_runs(kernel_runs *k);

/* The chosen timer whose self time, in a median run, is the most above the other side's. NONE if
 * that is the unaccounted time. */
size_t timer_to_blame(const kernel_runs *k, int slower_side);

#endif
