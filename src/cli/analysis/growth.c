#include "growth.h"

#include "terms.h"

#define NO_FIT                                                                                     \
    { .exponent = NAN, .low = NAN, .high = NAN }

static const fit no_fit = NO_FIT;
static const growth no_growth = {
    .all = NO_FIT, .large_end = NO_FIT, .small_end = NO_FIT, .beyond = NO_FIT, .doubt = TOO_FEW};

/* ---- Fits ---- */

bool spans(const point *first, const point *last, double factor) {
    const double rounding = 1e-9; /* of the logarithms */
    return last->x - first->x >= log(factor) - rounding;
}

static bool can_be_fitted(const point_list *points) {
    return points->count >= FIT_KERNELS &&
           spans(points->at, &points->at[points->count - 1], FIT_SPAN);
}

static fit fit_with_slope(estimate slope, const point *points, size_t count) {
    double half = margin(slope);
    return (fit){.exponent = slope.value,
                 .low = slope.value - half,
                 .high = slope.value + half,
                 .kernels = count,
                 .from_size = rounded(exp(points[0].x)),
                 .to_size = rounded(exp(points[count - 1].x))};
}

static fit fit_points(const point *points, size_t count) {
    return fit_with_slope(fit_line(points, count).slope, points, count);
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
    if (f->exponent < 1.25 && f->high < 1.5 && f->low > 0.5)
        return LINEAR;
    return UNCLEAR;
}

static bool is_supported(const fit *f) {
    return is_narrow(f) || judge(f) != UNCLEAR;
}

/* ---- The large end ---- */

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
    return fit_points(first, (size_t)(last + 1 - first));
}

/* Each timer's large end is tried twice, and there are many timers, so some interval will clear the
 * overall exponent by chance. It must do so with room to spare. */
static bool is_surely_steeper(const fit *end, const fit *all) {
    double room = clamped(end->exponent - end->low, 0.01, 0.15);
    return end->low > all->exponent + room && is_supported(end);
}

/* A narrow end is steeper where a square has just taken over; a wide one is surer. */
static void try_large_end(growth *g, const point_list *points) {
    fit narrow = fit_large_end(points, 4);
    fit wide = fit_large_end(points, 16);
    g->large_end = wide.low > narrow.low ? wide : narrow;
    if (is_surely_steeper(&g->large_end, &g->all))
        g->decided_by = LARGE_END;
}

static fit fit_of_top_term(const top_term *top, const point_list *points) {
    return (fit){.exponent = top->exponent,
                 .low = top->low,
                 .high = top->high,
                 .kernels = top->leads,
                 .from_size = rounded(exp(points->at[points->count - top->leads].x)),
                 .to_size = rounded(exp(points->at[points->count - 1].x))};
}

/* Where a sum of terms fits better than a line, the large end is where its top term leads. */
static void try_top_term(growth *g, const point_list *points) {
    top_term top = fit_top_term(points);
    if (!may_fit_better(top.variance, g->variance, points->count))
        return;
    bool is_sure = fits_better(top.variance, g->variance, points->count);
    g->variance = top.variance;
    /* One slow kernel is no trend, unless the large end is steeper too. */
    size_t least_leads = g->decided_by == LARGE_END ? 1 : 2;
    if (top.leads < least_leads)
        return;
    fit end = fit_of_top_term(&top, points);
    if (is_sure && top.leads > 1 && judge(&end) == SUPERLINEAR && end.high - end.low <= 0.5) {
        g->large_end = end;
        g->decided_by = LARGE_END;
        g->verdict = SUPERLINEAR;
    } else if (g->verdict != SUPERLINEAR && end.exponent >= 1.5) {
        cast_doubt(g, STEEPENING);
    }
}

/* It needs points that can be fitted. */
static growth fit_smooth_growth(const point_list *points) {
    growth g = no_growth;
    line all = fit_line(points->at, points->count);
    g.all = fit_with_slope(all.slope, points->at, points->count);
    g.variance = all.variance;
    g.doubt = SOUND_FIT;
    try_large_end(&g, points);
    g.verdict = judge(deciding_fit(&g));
    try_top_term(&g, points);
    g.follows_size = (1 - all.explained) * g.variance <= 0.2 * all.variance;
    if (g.verdict == UNCLEAR && g.doubt == SOUND_FIT)
        g.doubt = IMPRECISE;
    return g;
}

/* ---- Checks of the residuals ---- */

/* Whether a fit points to another verdict, and rules the deciding exponent out. */
static bool contradicts(const fit *other, const growth *g) {
    double exponent = deciding_fit(g)->exponent;
    bool rules_out = exponent < other->low - 0.1 || exponent > other->high + 0.1;
    fit if_exact = {.exponent = other->exponent, .low = other->exponent, .high = other->exponent};
    return rules_out && judge(&if_exact) != g->verdict;
}

static parallel_lines best_parallel_lines(const growth *g, const point_list *points) {
    parallel_lines from_linear = fit_parallel_lines(points, 1);
    parallel_lines from_overall = fit_parallel_lines(points, g->all.exponent);
    return from_overall.variance < from_linear.variance ? from_overall : from_linear;
}

/* Two kinds of kernel, one larger and dearer, make a steep line out of two gentle ones. */
static void check_kinds(growth *g, const point_list *points, const parallel_lines *kinds) {
    fit each = fit_with_slope(kinds->slope, points->at, points->count);
    if (contradicts(&each, g)) {
        g->kinds_ratio = exp(kinds->gap);
        cast_doubt(g, TWO_KINDS);
    }
}

static bool is_flat(const fit *f) {
    return f->high < 0.5;
}

/* A size with a fixed part, such as a header, makes a linear pass start steep and then ease off. */
static bool eases_off(const fit *upper, const growth *g) {
    return g->verdict == LINEAR && upper->exponent < 1 && !is_flat(upper);
}

static void check_break(growth *g, const point_list *points, const broken_line *two) {
    point_list below = {.at = points->at, .count = two->lower_count};
    if (!can_be_fitted(&below))
        return;
    const point *first_above = &points->at[below.count];
    growth lower = fit_smooth_growth(&below);
    fit upper = fit_with_slope(two->upper.slope, first_above, points->count - below.count);
    bool starts_steep = lower.verdict == SUPERLINEAR;
    double drop =
        height_at(&two->lower, first_above[-1].x) - height_at(&two->upper, first_above->x);
    if (starts_steep && drop > log(3) && judge(&upper) != SUPERLINEAR) {
        lower.small_end = *deciding_fit(&lower);
        lower.all = g->all;
        lower.large_end = g->large_end;
        lower.decided_by = SMALL_END;
        *g = lower;
    } else if ((starts_steep && is_flat(&upper)) ||
               (contradicts(&upper, g) && !eases_off(&upper, g))) {
        g->small_end = *deciding_fit(&lower);
        g->beyond = upper;
        cast_doubt(g, BENT);
    }
}

/* Returns the variance that is left, which is less if two kinds of kernel grow alike. */
static double check_shape(growth *g, const point_list *points) {
    broken_line two = fit_broken_line(points);
    parallel_lines kinds = best_parallel_lines(g, points);
    bool has_kinds = fits_better(kinds.variance, g->variance, points->count) &&
                     !fits_better(two.variance, kinds.variance, points->count);
    if (has_kinds)
        check_kinds(g, points, &kinds);
    if (g->doubt != TWO_KINDS && fits_better(two.variance, g->variance, points->count))
        check_break(g, points, &two);
    return has_kinds ? kinds.variance : g->variance;
}

/* A stall is no longer in a large kernel than in a small one. */
static bool spikes_may_hide_growth(const smoothed *kept) {
    if (kept->spikes_share <= 0.5)
        return false;
    if (!can_be_fitted(&kept->spikes))
        return true;
    fit of_spikes = fit_points(kept->spikes.at, kept->spikes.count);
    return judge(&of_spikes) != SUBLINEAR;
}

/* Time that the fit leaves out can hide a square, but it cannot explain one away. */
static void check_scatter(growth *g, const smoothed *kept, double scatter) {
    bool is_unrelated = !g->follows_size && scatter > log(2);
    bool is_more_than_noise = scatter > log(1.5) && scatter > 3 * kept->noise;
    if (is_unrelated || (is_more_than_noise && g->verdict != SUPERLINEAR))
        cast_doubt(g, SCATTERED);
    else if (spikes_may_hide_growth(kept) && g->verdict != SUPERLINEAR)
        cast_doubt(g, SPIKY);
}

/* ---- The verdict ---- */

growth measure_growth(const point_list *points) {
    growth g = no_growth;
    if (!can_be_fitted(points))
        return g;
    smoothed kept = remove_spikes(points);
    if (can_be_fitted(&kept.points)) {
        g = fit_smooth_growth(&kept.points);
        double variance = check_shape(&g, &kept.points);
        if (!is_refuted(&g))
            check_scatter(&g, &kept, sqrt(variance));
    }
    free_smoothed(&kept);
    return g;
}

const fit *deciding_fit(const growth *g) {
    if (g->decided_by == SMALL_END)
        return &g->small_end;
    return g->decided_by == LARGE_END ? &g->large_end : &g->all;
}

bool is_refuted(const growth *g) {
    return g->doubt != SOUND_FIT && g->doubt != TOO_FEW && g->doubt != IMPRECISE;
}

double known_exponent(const growth *g) {
    const fit *f = deciding_fit(g);
    return !is_refuted(g) && is_supported(f) ? f->exponent : NAN;
}

void cast_doubt(growth *g, fit_doubt why) {
    g->verdict = UNCLEAR;
    g->doubt = why;
}
