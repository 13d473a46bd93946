/* Decides which kernels a comparison rests on. Like is compared with like: a kernel counts only if
 * every run of both sides has it equally often, and finished it.
 *
 * A kernel is known by its lineage: its table, its name and the names around it. Where that is not
 * unique, as with a `main` in many files, its holders in a run are added up. */
#ifndef CLI_ANALYSIS_MATCH_H
#define CLI_ANALYSIS_MATCH_H

#include "change.h"

/* A kernel as one run has it. */
typedef struct repeat {
    const kernel *kernel;
    int side;
    size_t run;
} repeat;

typedef LIST(repeat) repeat_list;

typedef struct matching {
    repeat_list repeats;   /* of the kernels that count, with those of one lineage together */
    change_list unmatched; /* kernels that only one side has */
    size_t uneven;         /* kernels that both sides have, but not every run equally often */
    bool without_unnamed;  /* time outside named kernels was left out */
} matching;

/* The caller frees both lists. */
matching match_kernels(const selection *input, const run_plan plans[SIDES]);
/* Where the repeats with the lineage of the one at `start` end. */
size_t end_of_lineage(const repeat_list *repeats, size_t start);

#endif
