/* Sorts the processes of one side of a comparison into runs, which are its independent samples.
 *
 * Processes with the same `run` are one run. Those without one are repeats of each other only if
 * they compile the same kernels, so the hundred different processes of one make are one run. Last,
 * a run with far fewer kernels than the others is left out, as it must have died early. */
#ifndef CLI_ANALYSIS_RUNS_H
#define CLI_ANALYSIS_RUNS_H

#include "selection.h"

typedef struct run_plan {
    size_t runs;
    size_t *run_of;  /* by process; NONE for the other side's, and for those left out */
    size_t left_out; /* processes that are in no whole run */
    bool is_exact;   /* the clock is, so the runs should give the same figures */
} run_plan;

/* The caller frees run_of. */
run_plan plan_runs(const selection *input, int side);

#endif
