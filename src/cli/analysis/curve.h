/* The usual time of a pass at each size: a line that bends with the data, and that outliers do not
 * move. Points are logarithms of size and time, sorted by size.
 *
 * The points are cut into groups of like size. The median of each group is a knot, and the curve
 * runs straight from knot to knot. */
#ifndef CLI_ANALYSIS_CURVE_H
#define CLI_ANALYSIS_CURVE_H

#include "statistics.h"

typedef struct curve {
    point_list knots; /* largest size first; the caller frees them */
    double trend;     /* the slope over all sizes */
    double tolerance; /* how many times the usual time is still ordinary scatter */
} curve;

/* Its usual time is zero at every size. */
extern const curve no_curve;

/* `kernels` is how many there are, with or without this pass. */
curve fit_curve(const point_list *points, size_t kernels);
double usual_ns(const curve *c, int64_t size);

#endif
