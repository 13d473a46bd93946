/* Measures and judges how each chosen timer's self time changed.
 *
 * A timer's figure in a run is its sum over the matched kernels. Each timer is tested by itself,
 * and then against the others, to see through drift that moves them all. Last, a change is excused
 * if it only reflects a timer that was added or removed. */
#ifndef CLI_ANALYSIS_TIMER_CHANGES_H
#define CLI_ANALYSIS_TIMER_CHANGES_H

#include "match.h"

typedef struct timer_limits {
    double risk;     /* of a false alarm in the timers by themselves */
    double odd_risk; /* and in those that moved against the others */
    double threshold;
} timer_limits;

/* The caller frees the list. */
change_list compare_timers(const selection *input, const run_plan plans[SIDES],
                           const repeat_list *repeats, timer_limits limits);

#endif
