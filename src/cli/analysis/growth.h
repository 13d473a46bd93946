/* The exponent with which a time grows with size. Points are logarithms of both, sorted by size, so
 * the slope of a line through them is an exponent.
 *
 * A pass with a fixed cost and a quadratic term looks flat over many small kernels. So the largest
 * kernels are fitted by themselves too, and decide where they are surely steeper. */
#ifndef CLI_ANALYSIS_GROWTH_H
#define CLI_ANALYSIS_GROWTH_H

#include "statistics.h"

/* A fit needs this many kernels, and sizes that differ by this factor. */
enum { FIT_KERNELS = 5, FIT_SPAN = 3 };

typedef struct fit {
    double exponent, low, high; /* with its 95% interval; NAN if there is no fit */
    size_t kernels;             /* 0 if there is no fit */
    uint64_t from_size;
} fit;

typedef enum growth_verdict { UNCLEAR, SUBLINEAR, LINEAR, SUPERLINEAR } growth_verdict;

typedef struct growth {
    fit all, large_end;
    bool steeper_at_the_end; /* and surely so; then the large end is what counts */
    growth_verdict verdict;
} growth;

growth measure_growth(const point_list *points);
const fit *deciding_fit(const growth *g);
/* Whether its exponent is known well enough to rank by. */
bool is_supported(const fit *f);
/* Whether the last point's size is at least `factor` times the first's. */
bool spans(const point *first, const point *last, double factor);

#endif
