#include "terms.h"

enum { FIXED, LINEAR_TERM, TOP, TERMS };
enum { BINS = 32 };
enum { EXPONENTS = 291 }; /* from 1.1 to 4 */
static const double least_exponent = 1.1, exponent_step = 0.01;

/* The mean of points of like size, so that the search costs the same for any number of them. Sizes
 * and times are relative to the last point's. */
typedef struct bin {
    point mean;
    double count;
} bin;

typedef LIST(bin) bin_list;

typedef struct sum_of_terms {
    double exponent, factors[TERMS];
    double squares; /* of the bins' residuals */
} sum_of_terms;

static point relative_to_last(const point_list *points, size_t i) {
    point last = points->at[points->count - 1];
    return (point){points->at[i].x - last.x, points->at[i].y - last.y};
}

static bin_list make_bins(const point_list *points) {
    bin_list bins = {0};
    double width = -relative_to_last(points, 0).x / BINS, end = 0;
    for (size_t i = 0; i < points->count; i++) {
        point p = relative_to_last(points, i);
        if (!bins.count || p.x > end) {
            PUSH(bins, (bin){0});
            end = p.x + width;
        }
        bin *b = &bins.at[bins.count - 1];
        b->count++;
        b->mean.x += (p.x - b->mean.x) / b->count;
        b->mean.y += (p.y - b->mean.y) / b->count;
    }
    return bins;
}

static double top_at(const sum_of_terms *sum, double x) {
    return sum->factors[TOP] * exp(sum->exponent * x);
}

static double time_at(const sum_of_terms *sum, double x) {
    return sum->factors[FIXED] + sum->factors[LINEAR_TERM] * exp(x) + top_at(sum, x);
}

/* The normal equations of least squares. The last column is their right side. */
typedef struct equations {
    double at[TERMS][TERMS + 1];
} equations;

/* One step of Gauss and Newton, from an earlier sum, or from the times themselves if it is null. */
static equations linearise(const bin_list *bins, double exponent, const sum_of_terms *earlier) {
    equations e = {0};
    for (size_t i = 0; i < bins->count; i++) {
        point p = bins->at[i].mean;
        double time = earlier ? time_at(earlier, p.x) : exp(p.y);
        double row[] = {1 / time, exp(p.x) / time, exp(exponent * p.x) / time, 1 + p.y - log(time)};
        for (int j = 0; j < TERMS; j++)
            for (int k = 0; k <= TERMS; k++)
                e.at[j][k] += bins->at[i].count * row[j] * row[k];
    }
    return e;
}

/* Solves for the terms whose bits are set. False unless all their factors come out positive. */
static bool solve(equations e, unsigned terms, double factors[TERMS]) {
    for (int pivot = 0; pivot < TERMS; pivot++) {
        if (!(terms >> pivot & 1))
            continue;
        for (int j = 0; j < TERMS; j++) {
            double times = j == pivot ? 0 : e.at[j][pivot] / e.at[pivot][pivot];
            for (int k = 0; k <= TERMS; k++)
                e.at[j][k] -= times * e.at[pivot][k];
        }
    }
    for (int j = 0; j < TERMS; j++) {
        bool is_used = terms >> j & 1;
        factors[j] = is_used ? e.at[j][TERMS] / e.at[j][j] : 0;
        if (is_used && !(isfinite(factors[j]) && factors[j] > 0))
            return false;
    }
    return true;
}

/* Tries each choice of terms, and keeps the one that explains most. */
static sum_of_terms solve_without_negatives(const equations *e, double exponent) {
    sum_of_terms best = {.exponent = exponent, .factors[TOP] = 1};
    double most = 0;
    for (unsigned terms = 1; terms < 1 << TERMS; terms++) {
        sum_of_terms sum = {.exponent = exponent};
        if (!solve(*e, terms, sum.factors))
            continue;
        double explained = 0;
        for (int j = 0; j < TERMS; j++)
            explained += sum.factors[j] * e->at[j][TERMS];
        if (explained > most) {
            most = explained;
            best = sum;
        }
    }
    return best;
}

static double squared_residual(const sum_of_terms *sum, point p) {
    return pow(p.y - log(time_at(sum, p.x)), 2);
}

static sum_of_terms fit_factors(const bin_list *bins, double exponent) {
    equations e = linearise(bins, exponent, NULL);
    sum_of_terms rough = solve_without_negatives(&e, exponent);
    e = linearise(bins, exponent, &rough);
    sum_of_terms sum = solve_without_negatives(&e, exponent);
    for (size_t i = 0; i < bins->count; i++)
        sum.squares += bins->at[i].count * squared_residual(&sum, bins->at[i].mean);
    return sum;
}

top_term fit_top_term(const point_list *points) {
    bin_list bins = make_bins(points);
    sum_of_terms tried[EXPONENTS];
    const sum_of_terms *best = tried;
    for (int i = 0; i < EXPONENTS; i++) {
        tried[i] = fit_factors(&bins, least_exponent + i * exponent_step);
        if (tried[i].squares < best->squares)
            best = &tried[i];
    }
    free(bins.at);

    top_term top = {.exponent = best->exponent, .low = INFINITY};
    double freedom = (double)points->count - TERMS - 1;
    for (size_t i = 0; i < points->count; i++) {
        point p = relative_to_last(points, i);
        top.variance += squared_residual(best, p) / freedom;
        top.leads += top_at(best, p.x) > time_at(best, p.x) / 2;
    }
    /* The interval holds the exponents that fit about as well: a profile of the likelihood. */
    double allowed = best->squares + pow(t_critical(0.05, freedom), 2) * top.variance;
    for (int i = 0; i < EXPONENTS; i++) {
        if (tried[i].squares > allowed)
            continue;
        top.low = fmin(top.low, tried[i].exponent - exponent_step / 2);
        top.high = tried[i].exponent + exponent_step / 2;
    }
    return top;
}
