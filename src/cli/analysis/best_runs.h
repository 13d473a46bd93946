/* For each timer, the repeat by which a kernel would rank if that timer alone were chosen: the one
 * in which its self time is least, among those that have any. A pass may run in only one repeat, as
 * on a cache miss, and that need not be the kernel's fastest. */
#ifndef CLI_ANALYSIS_BEST_RUNS_H
#define CLI_ANALYSIS_BEST_RUNS_H

#include "samples.h"

typedef struct best_run {
    size_t timer;               /* NONE for unaccounted time */
    uint64_t self_ns, total_ns; /* each the least that is not zero */
    uint64_t wall_ns;           /* of the repeat that has that self time */
} best_run;

/* One serves each sample of a section in turn. */
typedef struct best_runs {
    LIST(best_run) timers;
    size_t *place_of; /* by slot: its place in `timers` plus one, or 0 */
    tally repeat;
} best_runs;

best_runs new_best_runs(const selection *input, const section *s);
void find_best_runs(best_runs *found, const sample_set *samples, const sample *s);
void free_best_runs(best_runs *found);

#endif
