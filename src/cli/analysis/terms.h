/* Fits a time as a sum of three terms, none of them negative:
 *
 *     fixed + linear * size + top * size ^ exponent
 *
 * A line through the logarithms of such a time is flatter than its top term, even at the large end.
 * This finds the top term's own exponent. It tries each in turn, and fits the three factors for it
 * by least squares. Points are logarithms of size and time, sorted by size. */
#ifndef CLI_ANALYSIS_TERMS_H
#define CLI_ANALYSIS_TERMS_H

#include "statistics.h"

typedef struct top_term {
    double exponent, low, high; /* with its 95% interval */
    size_t leads;               /* at how many of the largest points it is most of the time */
    double variance;            /* of the residuals of the logarithms */
} top_term;

/* It needs five points, and two sizes. */
top_term fit_top_term(const point_list *points);

#endif
