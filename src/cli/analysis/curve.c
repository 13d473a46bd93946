#include "curve.h"

#include "growth.h"

enum { STEEPEST_SLOPE = 4 };

const curve no_curve = {.tolerance = 1};

static double slope_between(const point *a, const point *b) {
    return (b->y - a->y) / (b->x - a->x);
}

/* Theil's estimate: the median slope between points that lie half the list apart. Where the sizes
 * are too alike to tell, growth is taken to be linear. */
static double find_trend(const point_list *points, double *scratch) {
    size_t slopes = 0;
    size_t apart = (points->count + 1) / 2;
    for (size_t i = 0; i + apart < points->count; i++)
        if (spans(&points->at[i], &points->at[i + apart], 1.1))
            scratch[slopes++] = slope_between(&points->at[i], &points->at[i + apart]);
    if (!slopes)
        return 1;
    return clamped(median(scratch, slopes), 0, STEEPEST_SLOPE);
}

/* The middle of a group, once the points have been slid along the trend to one size. */
static point knot_of(const point *group, size_t count, double trend, double *scratch) {
    double x = group[count / 2].x;
    for (size_t i = 0; i < count; i++)
        scratch[i] = group[i].y - trend * (group[i].x - x);
    return (point){x, median(scratch, count)};
}

/* A group holds enough kernels to outvote a slow one, and leaves enough for the next group. It
 * takes all within a factor of two of its largest, and never parts kernels of one size. */
static size_t start_of_group(const point *points, size_t end) {
    for (size_t start = end - at_most(end, FIT_KERNELS); start >= FIT_KERNELS; start--) {
        const point *before = &points[start - 1];
        if (before->x != points[start].x && spans(before, &points[end - 1], 2))
            return start;
    }
    return 0;
}

/* Groups are cut from the top, where kernels are few and times are large. */
static void place_knots(curve *c, const point_list *points, double *scratch) {
    for (size_t end = points->count; end;) {
        size_t start = start_of_group(points->at, end);
        PUSH(c->knots, knot_of(points->at + start, end - start, c->trend, scratch));
        end = start;
    }
}

static double curve_at(const curve *c, double x) {
    const point *largest = c->knots.at;
    const point *smallest = largest + c->knots.count - 1;
    if (x < smallest->x)
        return smallest->y + c->trend * (x - smallest->x);

    const point *upper = largest;
    double rise = c->trend;
    if (c->knots.count > 1) {
        while (upper + 1 < smallest && x < upper[1].x)
            upper++;
        rise = slope_between(upper + 1, upper);
    }
    /* Beyond the largest knot, no pass is expected to do better than its trend, or than linear. */
    if (x > largest->x)
        rise = fmax(fmin(rise, STEEPEST_SLOPE), fmax(c->trend, 1));
    return upper->y + rise * (x - upper->x);
}

/* Four median deviations are about 2.7 standard ones. */
static double find_tolerance(const curve *c, const point_list *points, double *scratch) {
    for (size_t i = 0; i < points->count; i++)
        scratch[i] = fabs(points->at[i].y - curve_at(c, points->at[i].x));
    return clamped(exp(4 * median(scratch, points->count)), 1.25, 2);
}

curve fit_curve(const point_list *points, size_t kernels) {
    /* What hardly any kernel runs, such as one-off set-up, usually costs nothing. */
    bool is_rare = points->count < FIT_KERNELS && 2 * points->count < kernels;
    if (!points->count || is_rare)
        return no_curve;
    double *scratch = allocate(points->count, sizeof *scratch);
    curve c = {.trend = find_trend(points, scratch)};
    place_knots(&c, points, scratch);
    c.tolerance = find_tolerance(&c, points, scratch);
    free(scratch);
    return c;
}

double usual_ns(const curve *c, int64_t size) {
    if (!c->knots.count)
        return 0;
    return exp(curve_at(c, log((double)size)));
}
