/* Looks in the log for a better account of a pass's time than the size gives: another counter to
 * take as the size, or a tag to take the kernels apart by. Each is tried as the user would try it,
 * and must both reach a verdict and leave much less scatter. */
#ifndef CLI_ANALYSIS_RIVALS_H
#define CLI_ANALYSIS_RIVALS_H

#include "growth.h"
#include "sizes.h"

/* A pass's self time in one of a study's samples. */
typedef struct timing {
    size_t sample;
    uint64_t ns;
} timing;

typedef LIST(timing) timing_list; /* smallest kernel first */

typedef struct rival {
    const char *name; /* the counter's id, or the tag; null if there is no rival */
    double variance;
    double exponent; /* of a counter */
    bool disagrees;  /* it gives another verdict than the size does */
} rival;

typedef struct candidate_counter {
    const char *id;
    int64_t *counts; /* by sample */
} candidate_counter;

/* What the samples of a study offer. */
typedef struct rival_finder {
    const size_study *study;
    LIST(candidate_counter) counters;
    LIST(const char *) tag_names;
} rival_finder;

rival_finder new_rival_finder(const size_study *study);
void free_rival_finder(rival_finder *finder);

rival find_rival_counter(const rival_finder *finder, const timing_list *timings, const growth *g);
rival find_rival_tag(const rival_finder *finder, const timing_list *timings, const growth *g);

/* The timings against the size. The caller frees the list. */
point_list points_by_size(const size_study *study, const timing_list *timings);

#endif
