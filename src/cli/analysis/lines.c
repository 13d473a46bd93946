#include "lines.h"

/* ---- One line ---- */

/* Sums of squares and products about the centre, kept up to date as points are added (Welford). */
typedef struct moments {
    double count, xx, xy, yy;
    point centre;
} moments;

static void add_point(moments *m, point p) {
    double x = p.x - m->centre.x, y = p.y - m->centre.y;
    m->count++;
    m->centre.x += x / m->count;
    m->centre.y += y / m->count;
    m->xx += x * (p.x - m->centre.x);
    m->xy += x * (p.y - m->centre.y);
    m->yy += y * (p.y - m->centre.y);
}

static double residual_squares(const moments *m) {
    return fmax(m->yy - m->xy * m->xy / m->xx, 0);
}

static estimate slope_of(const moments *m, double freedom) {
    return (estimate){m->xy / m->xx, sqrt(residual_squares(m) / freedom / m->xx), freedom};
}

line fit_line(const point *points, size_t count) {
    moments m = {0};
    for (size_t i = 0; i < count; i++)
        add_point(&m, points[i]);
    return (line){.slope = slope_of(&m, m.count - 2),
                  .centre = m.centre,
                  .variance = residual_squares(&m) / (m.count - 2),
                  .explained = m.yy > 0 ? 1 - residual_squares(&m) / m.yy : 1};
}

double height_at(const line *l, double x) {
    return l->centre.y + l->slope.value * (x - l->centre.x);
}

/* Twice the logarithm of the ratio of likelihoods, which by chance is about chi-squared. A scatter
 * of 1% counts as none, or exact data would make much of any trifle. */
static double evidence(double variance, double other_variance, size_t count) {
    const double trifle = 0.01 * 0.01;
    double gain = (other_variance + trifle) / (variance + trifle);
    return gain > 1.1 ? (double)count * log(gain) : 0;
}

bool fits_better(double variance, double other_variance, size_t count) {
    return evidence(variance, other_variance, count) > 14;
}

bool may_fit_better(double variance, double other_variance, size_t count) {
    return evidence(variance, other_variance, count) > 6;
}

/* ---- Spikes ---- */

enum { NEIGHBOURS = 5 }; /* on each side */

/* The median slope between points half the list apart (Theil), which spikes do not move. */
static double rough_slope(const point_list *points) {
    series slopes = {0};
    size_t half = points->count / 2;
    for (size_t i = half; i < points->count; i++) {
        point a = points->at[i - half], b = points->at[i];
        if (b.x > a.x)
            PUSH(slopes, (b.y - a.y) / (b.x - a.x));
    }
    double middle = median(slopes.at, slopes.count);
    free(slopes.at);
    return middle;
}

/* The standard deviation of the noise, from the steps between neighbours. */
static double noise_of(const series *levels) {
    const double median_step_of_unit_noise = 0.954;
    series steps = {0};
    for (size_t i = 1; i < levels->count; i++)
        PUSH(steps, fabs(levels->at[i] - levels->at[i - 1]));
    double step = median(steps.at, steps.count);
    free(steps.at);
    return step / median_step_of_unit_noise;
}

/* The higher of the medians on either side, so that neither a step nor a bend makes a spike. The
 * last point is its own level: only a larger kernel could show that it is no trend. */
static double level_around(const series *levels, size_t i) {
    size_t before = at_most(i, NEIGHBOURS), after = at_most(levels->count - 1 - i, NEIGHBOURS);
    if (!after)
        return levels->at[i];
    double level = median_of_copy(&levels->at[i + 1], after);
    return before ? fmax(level, median_of_copy(&levels->at[i - before], before)) : level;
}

smoothed remove_spikes(const point_list *points) {
    double trend = rough_slope(points);
    series levels = {0};
    for (size_t i = 0; i < points->count; i++)
        PUSH(levels, points->at[i].y - trend * points->at[i].x);

    smoothed result = {.noise = noise_of(&levels)};
    double limit = fmax(log(1.5), 3.5 * result.noise);
    double all_time = 0, spike_time = 0;
    for (size_t i = 0; i < points->count; i++) {
        point p = points->at[i];
        double rise = levels.at[i] - level_around(&levels, i);
        all_time += exp(p.y);
        if (rise <= limit) {
            PUSH(result.points, p);
            continue;
        }
        double excess = exp(p.y) - exp(p.y - rise);
        PUSH(result.spikes, (point){p.x, log(excess)});
        spike_time += excess;
    }
    result.spikes_share = spike_time / all_time;
    free(levels.at);
    return result;
}

void free_smoothed(smoothed *s) {
    free(s->points.at);
    free(s->spikes.at);
}

/* ---- Two lines, end to end ---- */

/* For each count of points from the last one back, what a line through them leaves. */
static double *squares_of_upper_parts(const point_list *points) {
    double *squares = allocate(points->count, sizeof *squares);
    moments upper = {0};
    for (size_t i = points->count; i-- > 0;) {
        add_point(&upper, points->at[i]);
        squares[i] = upper.xx > 0 ? residual_squares(&upper) : INFINITY;
    }
    return squares;
}

broken_line fit_broken_line(const point_list *points) {
    broken_line best = {.variance = INFINITY};
    double *upper_squares = squares_of_upper_parts(points);
    moments lower = {0};
    for (size_t i = 1; i + 3 <= points->count; i++) {
        add_point(&lower, points->at[i - 1]);
        if (i < LINE_POINTS || lower.xx <= 0 || points->at[i].x == points->at[i - 1].x)
            continue;
        double variance =
            (residual_squares(&lower) + upper_squares[i]) / (double)(points->count - 5);
        if (variance < best.variance)
            best = (broken_line){.lower_count = i, .variance = variance};
    }
    free(upper_squares);
    if (best.lower_count) {
        best.lower = fit_line(points->at, best.lower_count);
        best.upper = fit_line(points->at + best.lower_count, points->count - best.lower_count);
    }
    return best;
}

/* ---- Two lines, side by side ---- */

static double level_of(point p, double slope) {
    return p.y - slope * p.x;
}

/* By k-means: part the points at a line, fit one slope to both parts, and move the line to midway
 * between them. */
parallel_lines fit_parallel_lines(const point_list *points, double first_slope) {
    const parallel_lines none = {.variance = INFINITY};
    parallel_lines found = {.slope.value = first_slope};
    double border = level_of(fit_line(points->at, points->count).centre, first_slope);
    for (int round = 0; round < 10; round++) {
        moments low = {0}, high = {0};
        for (size_t i = 0; i < points->count; i++) {
            bool is_high = level_of(points->at[i], found.slope.value) > border;
            add_point(is_high ? &high : &low, points->at[i]);
        }
        moments within = {.xx = low.xx + high.xx, .xy = low.xy + high.xy, .yy = low.yy + high.yy};
        if (fmin(low.count, high.count) < 3 || within.xx <= 0)
            return none;
        double freedom = (double)points->count - 4;
        found.slope = slope_of(&within, freedom);
        found.variance = residual_squares(&within) / freedom;
        double low_level = level_of(low.centre, found.slope.value);
        found.gap = level_of(high.centre, found.slope.value) - low_level;
        border = low_level + found.gap / 2;
    }
    /* One band of scatter, cut in two, has halves that are up to 3.5 deviations apart. */
    return found.gap > 4 * sqrt(found.variance) ? found : none;
}
