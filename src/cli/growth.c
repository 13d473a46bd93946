#include "growth.h"

/* ---- Exponents ---- */

static const fit no_fit = {NAN, NAN, NAN, 0, 0};

/* A hair is allowed for the rounding of logarithms. */
static bool spans(const point *first, const point *last, double factor) {
    return last->x - first->x >= log(factor) - 1e-9;
}

static fit fit_line(const point *points, size_t count) {
    estimate e = slope(points, count);
    double half = margin(e);
    return (fit){e.value, e.value - half, e.value + half, count, rounded(exp(points->x))};
}

/* The kernels within `factor` of the largest, and as many more as a fit needs. */
static fit fit_large_end(const point_list *points, double factor) {
    const point *last = &points->at[points->count - 1], *first = last + 1 - FIT_KERNELS;
    while (first > points->at &&
           (!spans(first - 1, last, factor) || !spans(first, last, 2) || first[-1].x == first->x))
        first--;
    return first > points->at ? fit_line(first, (size_t)(last + 1 - first)) : no_fit;
}

static bool is_narrow(const fit *f) {
    return f->high - f->low <= 1;
}

/* Caches and n log n bring a sound pass a little above 1, so that much is called linear. */
static growth_verdict judge(const fit *f) {
    if (f->exponent >= 1.25 && f->low > 1.1)
        return SUPERLINEAR;
    if (f->high < 0.8)
        return SUBLINEAR;
    return f->exponent < 1.25 && is_narrow(f) ? LINEAR : UNCLEAR;
}

bool is_supported(const fit *f) {
    return is_narrow(f) || judge(f) != UNCLEAR;
}

/* Each timer's large end is tried twice, and there are many timers, so some interval will clear the
 * overall exponent by chance. It must do so with room to spare. */
static bool is_surely_steeper(const fit *end, const fit *all) {
    double room = fmin(fmax(end->exponent - end->low, 0.01), 0.15);
    return end->low > all->exponent + room && is_supported(end);
}

growth measure_growth(const point_list *points) {
    growth g = {no_fit, no_fit, false, UNCLEAR};
    if (points->count < FIT_KERNELS || !spans(points->at, &points->at[points->count - 1], FIT_SPAN))
        return g;
    g.all = fit_line(points->at, points->count);
    /* A narrow end is steeper where a square has just taken over; a wide one is surer. */
    fit narrow = fit_large_end(points, 4), wide = fit_large_end(points, 16);
    g.large_end = wide.low > narrow.low ? wide : narrow;
    g.steeper_at_the_end = is_surely_steeper(&g.large_end, &g.all);
    g.verdict = judge(deciding_fit(&g));
    return g;
}

const fit *deciding_fit(const growth *g) {
    return g->steeper_at_the_end ? &g->large_end : &g->all;
}

/* ---- The usual time ---- */

/* Theil's estimate: the median slope between points that lie half the list apart. */
static double robust_slope(const point *points, size_t count, double *scratch, double otherwise) {
    size_t slopes = 0, apart = (count + 1) / 2;
    for (size_t i = 0; i + apart < count; i++)
        if (spans(&points[i], &points[i + apart], 1.1))
            scratch[slopes++] =
                (points[i + apart].y - points[i].y) / (points[i + apart].x - points[i].x);
    return slopes ? fmin(fmax(median(scratch, slopes), 0), 4) : otherwise;
}

/* The middle of a group, once the points have been slid along the trend to one size. */
static point knot_of(const point *group, size_t count, double trend, double *scratch) {
    double x = group[count / 2].x;
    for (size_t i = 0; i < count; i++)
        scratch[i] = group[i].y - trend * (group[i].x - x);
    return (point){x, median(scratch, count)};
}

/* Each group spans a factor of two and holds enough kernels to outvote a slow one. They are cut
 * from the top, where kernels are few and times are large. */
static void place_knots(curve *c, const point_list *points, double *scratch) {
    for (size_t end = points->count, start; end; end = start) {
        start = end > FIT_KERNELS ? end - FIT_KERNELS : 0;
        while (start && (start < FIT_KERNELS || points->at[start - 1].x == points->at[start].x ||
                         !spans(&points->at[start - 1], &points->at[end - 1], 2)))
            start--;
        PUSH(c->knots, knot_of(points->at + start, end - start, c->trend, scratch));
    }
}

/* Knots run from the largest size down. Above them, no pass is expected to be better than linear.
 */
static double curve_at(const curve *c, double x) {
    const point *upper = c->knots.at, *last = upper + c->knots.count - 1;
    double rise = c->trend;
    if (upper < last) {
        while (upper + 1 < last && x < upper[1].x)
            upper++;
        rise = (upper->y - upper[1].y) / (upper->x - upper[1].x);
    }
    if (x > c->knots.at->x)
        rise = fmax(fmin(rise, 4), fmax(c->trend, 1));
    return x < last->x ? last->y + c->trend * (x - last->x) : upper->y + rise * (x - upper->x);
}

curve fit_curve(const point_list *points, size_t kernels) {
    curve c = {.tolerance = 1};
    /* What hardly any kernel runs, such as one-off set-up, usually costs nothing. */
    if (!points->count || (points->count < FIT_KERNELS && 2 * points->count < kernels))
        return c;
    double *scratch = allocate(points->count, sizeof *scratch);
    c.trend = robust_slope(points->at, points->count, scratch, 1);
    place_knots(&c, points, scratch);
    for (size_t i = 0; i < points->count; i++)
        scratch[i] = fabs(points->at[i].y - curve_at(&c, points->at[i].x));
    /* Four median deviations are about 2.7 standard ones. */
    c.tolerance = fmin(fmax(exp(4 * median(scratch, points->count)), 1.25), 2);
    free(scratch);
    return c;
}

double usual_ns(const curve *c, int64_t size) {
    return c->knots.count ? exp(curve_at(c, log((double)size))) : 0;
}
