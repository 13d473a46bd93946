/* Straight lines through points, and what their residuals show. Points are logarithms of size and
 * time, sorted by size. Nothing here gives a verdict: growth.h does that.
 *
 * Each model comes with the variance of its residuals, so that any two can be compared. */
#ifndef CLI_ANALYSIS_LINES_H
#define CLI_ANALYSIS_LINES_H

#include "statistics.h"

enum { LINE_POINTS = 5 }; /* the fewest that a fit rests on */

typedef struct line {
    estimate slope;
    point centre;
    double variance;  /* of the residuals */
    double explained; /* the share of y's variance that it accounts for */
} line;

/* By least squares. It needs three points, and two values of x. */
line fit_line(const point *points, size_t count);
double height_at(const line *l, double x);

/* Whether a model leaves less variance than another: by enough to matter, and by more than chance
 * would. The first allows for a search among many models. The second is enough to raise a doubt. */
bool fits_better(double variance, double other_variance, size_t count);
bool may_fit_better(double variance, double other_variance, size_t count);

/* The points without those that stand far above their neighbours on both sides. */
typedef struct smoothed {
    point_list points;
    point_list spikes;   /* with the time that each has above its neighbours */
    double spikes_share; /* of all the time */
    double noise;        /* its standard deviation, judged from one neighbour to the next */
} smoothed;

smoothed remove_spikes(const point_list *points);
void free_smoothed(smoothed *s);

/* The best two lines, one for the smaller sizes and one for the larger. They need not meet. */
typedef struct broken_line {
    line lower, upper;
    size_t lower_count;
    double variance; /* infinite if there are too few points */
} broken_line;

broken_line fit_broken_line(const point_list *points);

/* The best two parallel lines with a clear gap between them. Each point goes with the nearer. */
typedef struct parallel_lines {
    estimate slope;
    double gap;
    double variance; /* infinite if the points do not part so */
} parallel_lines;

/* The search starts from lines of the given slope. */
parallel_lines fit_parallel_lines(const point_list *points, double first_slope);

#endif
