/* All that the page shows: the results of `report`, `outliers` and `scaling` for one selection.
 * Nothing is judged here. Each table only gains a list of the kernels that those results name, so
 * that the page can open any of them. */
#ifndef CLI_ANALYSIS_OVERVIEW_H
#define CLI_ANALYSIS_OVERVIEW_H

#include "outliers.h"
#include "scaling.h"
#include "summary.h"

typedef struct overview_table {
    const summary *summary;
    const outlier_table *slowest;
    const outlier_table *for_size; /* null unless the selection names a size */
    const scaling_table *growth;   /* likewise; one for each group, or one for all */
    size_t growth_count;
    sample_set samples;
    /* First those of `slowest`, in its order. Then any repeat that a result names in place of the
     * fastest: a timer's worst kernel, or one that did not finish. */
    kernel_list listed;
} overview_table;

/* What the page knows of one kernel. */
typedef struct kernel_entry {
    const sample *sample; /* that it is a repeat of; null if it is in no ranking */
    bool is_listed;
    size_t place; /* in its table's list */
} kernel_entry;

typedef struct overview {
    report report;
    outliers slowest, for_size;
    selection by_group; /* what `scaling` was given */
    scaling scaling;
    LIST(overview_table) tables; /* one for each section */
    kernel_entry *entries;
} overview;

/* The selection must not be split by group. */
overview take_overview(const selection *input);
void free_overview(overview *result);

const kernel_entry *entry_of(const overview *result, const selection *input, const kernel *k);
/* Its place in its table's list, or else that of its fastest repeat, or else NONE. */
size_t place_to_open(const overview *result, const selection *input, const kernel *k);

#endif
