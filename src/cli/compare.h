/* Compares the OLD and NEW sides of a logbook. docs/command.md gives the method. */
#ifndef CLI_COMPARE_H
#define CLI_COMPARE_H

#include "runs.h"
#include "statistics.h"
#include "tally.h"

typedef enum verdict { UNKNOWN, SAME, IMPROVEMENT, REGRESSION } verdict;

/* What became of a whole table's time, a timer's self time or a kernel's time. */
typedef struct change {
    const char *table;
    size_t timer;         /* for a kernel, the timer that changed most; NONE for none */
    const kernel *kernel; /* one of its repeats; null for a table or a timer */
    uint64_t ns[SIDES];   /* in a typical run */
    uint64_t total_ns[SIDES], calls[SIDES]; /* a timer's, in a typical run */
    bool ran[SIDES];                        /* in any kernel, compared or not */
    bool too_short;
    estimate log_ratio; /* of new to old */
    verdict verdict;
} change;

typedef LIST(change) change_list;

typedef struct comparison {
    run_plan plans[SIDES];
    change_list wholes, timers, kernels; /* verdicts first, then the largest changes */
    change_list unmatched;               /* kernels that only one side has */
    size_t uneven;                       /* kernels that not every run has equally often */
    bool without_unnamed;                /* time outside named kernels was left out */
    verdict verdict;                     /* UNKNOWN if nothing could be judged */
} comparison;

comparison compare_sides(const logbook *book);
void free_comparison(comparison *c);

/* ---- Between match.c and compare.c ---- */

typedef struct repeat {
    const kernel *kernel;
    int side;
    size_t run;
} repeat;

typedef LIST(repeat) repeat_list;

/* The repeats of the kernels that every run has equally often, with those of one kernel together.
 * Notes the other kernels in the comparison, whose plans must be made. */
repeat_list match_kernels(const logbook *book, comparison *c);
/* Where the repeats of the kernel at `start` end. */
size_t end_of_kernel(const repeat_list *repeats, size_t start);

#endif
