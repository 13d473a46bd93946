#include "change.h"

static const change_range no_range = {NAN, NAN, NAN};

change_range range_of(estimate log_ratio) {
    double reach = margin(log_ratio);
    return (change_range){expm1(log_ratio.value), expm1(log_ratio.value - reach),
                          expm1(log_ratio.value + reach)};
}

static bool has_ratio(const change *row) {
    return row->ns[OLD] && row->ns[NEW] && !row->unfinished_runs;
}

change_range own_range(const change *row) {
    return has_ratio(row) ? range_of(row->log_ratio) : no_range;
}

change_range range_against_rest(const change *row) {
    return row->against_rest.freedom > 0 ? range_of(row->against_rest) : no_range;
}

double relative_change(const change *row) {
    return has_ratio(row) ? expm1(row->log_ratio.value) : NAN;
}

bool is_on_both_sides(const change *row) {
    return row->ran[OLD] && row->ran[NEW];
}

bool has_moved(const change *row) {
    return row->verdict == IMPROVEMENT || row->verdict == REGRESSION;
}

size_t count_with(const change_list *rows, verdict wanted) {
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++)
        count += rows->at[i].verdict == wanted && !rows->at[i].is_trifle;
    return count;
}

/* ---- Measuring ---- */

by_run new_by_run(const run_plan plans[SIDES]) {
    size_t old_runs = plans[OLD].runs, new_runs = plans[NEW].runs;
    return (by_run){
        allocate(old_runs + new_runs, sizeof(double)), {old_runs, new_runs}, plans[OLD].is_exact};
}

void clear_by_run(by_run *figures) {
    memset(figures->of, 0, count_runs(figures) * sizeof *figures->of);
}

void add_by_run(by_run *to, const by_run *more) {
    for (size_t run = 0; run < count_runs(to); run++)
        to->of[run] += more->of[run];
}

void free_by_run(by_run *figures) {
    free(figures->of);
}

static double unchanged(double figure) {
    return figure;
}

double spread_of_runs(const by_run *figures) {
    double widest = 0;
    for (int side = OLD; side < SIDES; side++) {
        double least = INFINITY, most = 0;
        for (size_t run = 0; run < figures->runs[side]; run++) {
            least = fmin(least, side_of(figures, side)[run]);
            most = fmax(most, side_of(figures, side)[run]);
        }
        if (most > least)
            widest = fmax(widest, (most - least) / most);
    }
    return widest;
}

static estimate typical_of(const by_run *figures, int side, double (*scale)(double)) {
    size_t runs = figures->runs[side];
    double *scaled = allocate(runs, sizeof *scaled);
    for (size_t run = 0; run < runs; run++)
        scaled[run] = scale(side_of(figures, side)[run]);
    estimate e = trimmed_mean(scaled, runs);
    if (!figures->is_exact)
        e.error = fmax(e.error, LEAST_SCATTER / sqrt(fmax((double)runs, 1)));
    free(scaled);
    return e;
}

/* On an exact clock, a lone run is taken to be as steady as a run of the other side. */
static estimate difference_of_sides(const by_run *figures, const estimate typical[SIDES]) {
    estimate shift = difference(typical[OLD], typical[NEW]);
    if (!figures->is_exact || at_most(figures->runs[OLD], figures->runs[NEW]) != 1)
        return shift;
    int other = figures->runs[OLD] == 1 ? NEW : OLD;
    shift.error = typical[other].error * sqrt(1 + (double)figures->runs[other]);
    shift.freedom = fmax(typical[other].freedom, 1);
    return shift;
}

estimate measure_shift(const by_run *logs) {
    estimate typical[SIDES] = {typical_of(logs, OLD, unchanged), typical_of(logs, NEW, unchanged)};
    return difference_of_sides(logs, typical);
}

/* A figure may be zero, so each logarithm is that of one more. Counts that repeat need no such
 * help, which would put a growth of just 1% under that threshold. */
estimate measure_change(const by_run *figures, uint64_t typical[SIDES]) {
    estimate logs[SIDES];
    for (int side = OLD; side < SIDES; side++) {
        logs[side] = typical_of(figures, side, log1p);
        typical[side] = rounded(expm1(logs[side].value));
    }
    estimate shift = difference_of_sides(figures, logs);
    if (figures->is_exact && typical[OLD] && typical[NEW] && spread_of_runs(figures) == 0) {
        shift.value = log((double)typical[NEW] / (double)typical[OLD]);
        shift.error = 0;
    }
    return shift;
}
