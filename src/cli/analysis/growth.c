#include "growth.h"

static const fit no_fit = {NAN, NAN, NAN, 0, 0};

bool spans(const point *first, const point *last, double factor) {
    const double rounding = 1e-9; /* of the logarithms */
    return last->x - first->x >= log(factor) - rounding;
}

static fit fit_line(const point *points, size_t count) {
    estimate e = slope(points, count);
    double half = margin(e);
    return (fit){.exponent = e.value,
                 .low = e.value - half,
                 .high = e.value + half,
                 .kernels = count,
                 .from_size = rounded(exp(points->x))};
}

/* The large end takes all kernels within `factor` of the largest. It takes more until its sizes
 * span a factor of two, and never parts kernels of one size. */
static bool takes_one_more(const point *first, const point *last, double factor) {
    const point *next = first - 1;
    return !spans(next, last, factor) || !spans(first, last, 2) || next->x == first->x;
}

/* There is no fit if the large end turns out to be all the points. */
static fit fit_large_end(const point_list *points, double factor) {
    const point *last = &points->at[points->count - 1];
    const point *first = last + 1 - FIT_KERNELS;
    while (first > points->at && takes_one_more(first, last, factor))
        first--;
    if (first == points->at)
        return no_fit;
    return fit_line(first, (size_t)(last + 1 - first));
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
    if (f->exponent < 1.25 && is_narrow(f))
        return LINEAR;
    return UNCLEAR;
}

bool is_supported(const fit *f) {
    return is_narrow(f) || judge(f) != UNCLEAR;
}

/* Each timer's large end is tried twice, and there are many timers, so some interval will clear the
 * overall exponent by chance. It must do so with room to spare. */
static bool is_surely_steeper(const fit *end, const fit *all) {
    double room = clamped(end->exponent - end->low, 0.01, 0.15);
    return end->low > all->exponent + room && is_supported(end);
}

growth measure_growth(const point_list *points) {
    growth g = {.all = no_fit, .large_end = no_fit, .verdict = UNCLEAR};
    if (points->count < FIT_KERNELS || !spans(points->at, &points->at[points->count - 1], FIT_SPAN))
        return g;
    g.all = fit_line(points->at, points->count);
    /* A narrow end is steeper where a square has just taken over; a wide one is surer. */
    fit narrow = fit_large_end(points, 4);
    fit wide = fit_large_end(points, 16);
    g.large_end = wide.low > narrow.low ? wide : narrow;
    g.steeper_at_the_end = is_surely_steeper(&g.large_end, &g.all);
    g.verdict = judge(deciding_fit(&g));
    return g;
}

const fit *deciding_fit(const growth *g) {
    return g->steeper_at_the_end ? &g->large_end : &g->all;
}
