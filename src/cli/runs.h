/* Sorts the processes of one side of a comparison into runs, which are its independent samples. */
#ifndef CLI_RUNS_H
#define CLI_RUNS_H

#include "logbook.h"

typedef struct run_plan {
    size_t runs;
    size_t *run_of;  /* by process; NONE for the other side's, and for those left out */
    size_t left_out; /* processes that are in no whole run */

} run_plan;

/* The caller frees run_of. */
run_plan plan_runs(const logbook *book, int side);

#endif
