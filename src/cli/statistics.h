/* Quantiles, Student's t, a straight line through points, and a test of two samples. */
#ifndef CLI_STATISTICS_H
#define CLI_STATISTICS_H

#include "base.h"

/* Each reorders the values, and gives 0 if there are none. */
double median(double *values, size_t count);
double percentile(double *values, size_t count,
                  unsigned rank); /* the nearest value, from 1 to 100 */

/* The chance that |T| is at least |t|, and the t for which that chance is `tails`. */
double t_tails(double t, double freedom);
double t_critical(double tails, double freedom);

/* A measured value. `freedom` is 0 where there was too little data to know the error. */
typedef struct estimate {
    double value, error, freedom;
} estimate;

/* Half the width of its 95% interval; NAN if the error is not known. */
double margin(estimate e);
/* The chance of a value this far from zero, if the truth is zero; 1 if the error is not known. */
double p_value(estimate e);

typedef struct point {
    double x, y;
} point;

/* By least squares. It needs three points, and two values of x. */
estimate slope(const point *points, size_t count);

/* The mean without the highest and lowest eighth of the values. It reorders them. */
estimate trimmed_mean(double *values, size_t count);
/* b - a, with Welch's degrees of freedom. Between trimmed means, that makes Yuen's test. */
estimate difference(estimate a, estimate b);

#endif
