/* Which kernels are slow, and in which pass: the result that `outliers` prints.
 *
 * If the selection names no size, all kernels rank by their time, and the largest pass is blamed.
 * If it does, each pass of a kernel is held against its usual time at that size (curve.h). What it
 * took beyond that is its excess. Kernels rank by the sum, and the largest excess is blamed.
 *
 * Groups rank by the sum of their kernels. By size, only the kernels that are slow count, and the
 * worst of them gives the pass to blame. */
#ifndef CLI_ANALYSIS_OUTLIERS_H
#define CLI_ANALYSIS_OUTLIERS_H

#include "groups.h"
#include "sizes.h"

typedef struct outlier {
    const kernel *kernel;
    uint64_t ns;
    uint64_t score;    /* by size, its excess; else its time */
    uint64_t usual_ns; /* by size, that of its passes; else the median kernel's */
    timer_row pass;    /* the one to blame */
    uint64_t pass_usual_ns;
} outlier;

typedef struct outlier_table {
    const section *of;
    size_t found;            /* how many of the rows are this table's */
    index_list rows, groups; /* which of the result's those are, in their order there */
    kernel_list unfinished;  /* however short, and whether or not they have a size */
    uint64_t median_ns;      /* if not by size */
    size_coverage coverage;  /* if by size */
} outlier_table;

typedef struct outliers {
    bool by_size;
    LIST(outlier_table) tables;
    LIST(outlier) rows; /* of all tables, highest score first */
    group_list groups;  /* likewise, under --group-by */
} outliers;

outliers find_outliers(const selection *input);
/* By time, even if the selection names a size. */
outliers find_slowest(const selection *input);
void free_outliers(outliers *result);

#endif
