#include "change.h"

/* No side is believed to be steadier than this, so that a few runs that agree by chance prove less.
 */
static const double least_scatter = 0.002;

static double change_at(const change *row, double offset) {
    if (!row->ns[OLD] || !row->ns[NEW])
        return NAN;
    return expm1(row->log_ratio.value + offset);
}

double relative_change(const change *row) {
    return change_at(row, 0);
}

double lowest_change(const change *row) {
    return change_at(row, -margin(row->log_ratio));
}

double highest_change(const change *row) {
    return change_at(row, margin(row->log_ratio));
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
        count += rows->at[i].verdict == wanted;
    return count;
}

/* ---- Measuring ---- */

by_run new_by_run(const run_plan plans[SIDES]) {
    size_t old_runs = plans[OLD].runs, new_runs = plans[NEW].runs;
    double *values = allocate(old_runs + new_runs, sizeof *values);
    return (by_run){.of = {values, values + old_runs}, .runs = {old_runs, new_runs}};
}

void free_by_run(by_run *figures) {
    free(figures->of[OLD]);
}

/* A figure may be zero, so each logarithm is that of one more. */
estimate typical_log(const by_run *figures, const by_run *levels, int side) {
    size_t runs = figures->runs[side];
    double *logs = allocate(runs, sizeof *logs);
    for (size_t run = 0; run < runs; run++) {
        logs[run] = log1p(figures->of[side][run]);
        if (levels)
            logs[run] -= levels->of[side][run];
    }
    estimate e = trimmed_mean(logs, runs);
    e.error = fmax(e.error, least_scatter / sqrt(fmax((double)runs, 1)));
    free(logs);
    return e;
}

estimate measure_change(const by_run *figures, uint64_t typical[SIDES]) {
    estimate logs[SIDES];
    for (int side = OLD; side < SIDES; side++) {
        logs[side] = typical_log(figures, NULL, side);
        typical[side] = rounded(expm1(logs[side].value));
    }
    return difference(logs[OLD], logs[NEW]);
}

/* ---- Judging ---- */

bool is_testable(const change *row) {
    return row->log_ratio.freedom > 0 && row->ns[OLD] && row->ns[NEW] && !row->too_short;
}

size_t count_testable(const change_list *rows) {
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++)
        count += is_testable(&rows->at[i]);
    return count;
}

verdict judge_change(const change *row, test_limits limits) {
    if (!is_testable(row))
        return UNKNOWN;
    if (fabs(relative_change(row)) < limits.threshold || p_value(row->log_ratio) > limits.risk)
        return SAME;
    return row->log_ratio.value > 0 ? REGRESSION : IMPROVEMENT;
}

void judge_changes(change_list *rows, test_limits limits) {
    size_t tests = count_testable(rows);
    if (tests)
        limits.risk /= (double)tests;
    for (size_t i = 0; i < rows->count; i++)
        rows->at[i].verdict = judge_change(&rows->at[i], limits);
}
