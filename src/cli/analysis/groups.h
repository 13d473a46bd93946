/* Adds up kernels by their group, and ranks the groups: what --group-by means in `report` and
 * `outliers`. One header that is included 3,000 times may matter more than any one kernel. */
#ifndef CLI_ANALYSIS_GROUPS_H
#define CLI_ANALYSIS_GROUPS_H

#include "profile.h"
#include "samples.h"

typedef struct kernel_group {
    const char *table, *name; /* the name is null for the kernels that lack the tag */
    size_t kernels;
    uint64_t ns;
    uint64_t score;      /* what it ranks by: the sum of its kernels' scores */
    const kernel *worst; /* the one with the highest score */
    uint64_t worst_score;
    timer_row pass; /* the one with the most self time, unless the caller knows better */
} kernel_group;

typedef LIST(kernel_group) group_list;

/* Gathers the kernels of one section. It starts as zeros. */
typedef struct grouper {
    dictionary numbers;
    group_list groups;
    LIST(kernel_list) members; /* by group */
} grouper;

/* Returns the kernel's group, which is good until the next call. */
kernel_group *add_to_group(grouper *g, const kernel *k, uint64_t ns, uint64_t score);
/* Gives each group the pass that its kernels spent most in. */
void blame_largest_passes(grouper *g, const selection *input);
/* Highest score first. */
void sort_groups(group_list *groups);
/* Sorts the groups, moves them to the end of the ranking, and frees the rest. */
void rank_groups(grouper *g, group_list *ranking);

/* All those steps, for samples that rank by their time. */
void rank_groups_by_time(const selection *input, const sample_set *samples, group_list *ranking);

#endif
