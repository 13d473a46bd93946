/* How a timer's time grows with size. Points are logarithms of both, sorted by size, so the slope
 * of a line through them is an exponent. */
#ifndef CLI_GROWTH_H
#define CLI_GROWTH_H

#include "samples.h"

/* A fit needs this many kernels, and sizes that differ by this factor. */
enum { FIT_KERNELS = 5, FIT_SPAN = 3 };

typedef struct fit {
    double exponent, low, high; /* with its 95% interval; NAN if there is no fit */
    size_t kernels;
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

/* The usual time at each size: a line that bends with the data, and that outliers do not move. */
typedef struct curve {
    point_list knots;
    double trend;     /* the slope over all sizes */
    double tolerance; /* how many times the usual time is still ordinary scatter */
} curve;

/* `kernels` is how many there are, with or without this timer. */
curve fit_curve(const point_list *points, size_t kernels);
double usual_ns(const curve *c, int64_t size);

#endif
