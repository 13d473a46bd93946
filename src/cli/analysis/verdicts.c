/* Gives each measured row its verdict, by the method of docs/statistics.md.
 *
 * A row has moved if its test says so, and by at least the threshold. Each family of rows shares
 * one risk of a false alarm. */
#include "measure.h"

/* The chance of a false alarm that each family of rows may spend, half of it on each direction. */
static const double whole_risk = 0.01, timer_risk = 0.015, kernel_risk = 0.005;

/* Starting a process varies by about so much, whatever it then does. */
static const double least_outside_ns = 1e6, least_memory_kib = 512;

/* What a ratio may lose on its way through a logarithm. */
static const double rounding = 1e-14;

verdict judge_shift(estimate shift, test_limits limits) {
    if (fabs(expm1(shift.value)) + rounding < limits.threshold || shift.value == 0 ||
        p_value(shift) > limits.risk)
        return SAME;
    return shift.value > 0 ? REGRESSION : IMPROVEMENT;
}

bool has_gap(const table_coverage *c, const comparison_rules *rules) {
    return judge_shift(c->gap, (test_limits){whole_risk, rules->threshold}) != SAME;
}

/* ---- Time that changed hands ---- */

/* A timer's move stands if what is left of it, without the time that may have changed hands, would
 * do too. Or else if its total moved at least half as far, since no inner timer can change that. */
static bool is_only_shifted(const change *row, test_limits limits) {
    const timer_figures *more = &row->of_timer;
    if (!has_moved(row))
        limits.risk = 1; /* a move that is not proved needs no proof of its parts either */
    verdict way = judge_shift(row->log_ratio, limits);
    if (way == SAME || more->shifted_ns == 0)
        return false;
    double ns[SIDES] = {(double)row->ns[OLD], (double)row->ns[NEW]};
    ns[way == REGRESSION ? OLD : NEW] += more->shifted_ns;
    estimate left = row->log_ratio;
    left.value = log1p(ns[NEW]) - log1p(ns[OLD]);
    if (judge_shift(left, limits) == way)
        return false;
    bool total_moved = judge_shift(more->inclusive_ratio, (test_limits){limits.risk, 0}) == way;
    return !total_moved || more->inclusive_growth_ns / growth_of(row->ns) < 0.5;
}

/* ---- What a verdict is worth ---- */

static double least_move(const change *row, const measurements *found, double min_share) {
    if (row->kind == ONE_COUNTER)
        return 0;
    if (!row->section)
        return row->kind == PEAK_MEMORY ? least_memory_kib : least_outside_ns;
    const table_coverage *table = &found->tables.at[row->table];
    double least_ns = min_share * (double)table->total.ns[OLD];
    return row->kernel ? fmin(least_ns, (double)table->median_kernel_ns) : least_ns;
}

bool would_be_trifle(const change *row, double growth, const measurements *found,
                     const comparison_rules *rules) {
    return growth * (double)row->ns[OLD] < least_move(row, found, rules->min_share);
}

/* A threshold near zero would leave every noisy row unproven. */
double provable_growth(const comparison_rules *rules) {
    return rules->is_exact ? rules->threshold : 2 * fmax(rules->threshold, 0.01);
}

/* Whether the row grew by the threshold, or its 95% interval reaches past what is provable. */
static bool may_have_regressed(const change *row, const comparison_rules *rules) {
    estimate to_limit = row->log_ratio;
    if (to_limit.error == 0)
        return false;
    if (to_limit.value > log1p(fmax(rules->threshold, provable_growth(rules) / 2)))
        return true;
    to_limit.value -= log1p(provable_growth(rules));
    return p_value(to_limit) > 0.05;
}

/* ---- Rows ---- */

/* A timer that was called may have cost nothing, as on the clock of pages. */
static bool is_testable(const change *row) {
    return row->log_ratio.freedom > 0 && is_on_both_sides(row) && (row->ns[OLD] || row->ns[NEW]) &&
           !row->too_short;
}

static void judge_row(change *row, test_limits limits, const measurements *found,
                      const comparison_rules *rules) {
    if (!is_testable(row))
        return;
    row->verdict = judge_shift(row->log_ratio, limits);
    row->is_shifted = is_only_shifted(row, limits);
    if (row->is_shifted)
        row->verdict = SAME;
    else if (row->verdict == SAME)
        row->is_unproven = may_have_regressed(row, rules);
    else
        row->is_trifle = fabs(growth_of(row->ns)) < least_move(row, found, rules->min_share);
}

/* They share the risk, by Bonferroni's correction. */
static void judge_family(change_list *rows, double risk, const measurements *found,
                         const comparison_rules *rules) {
    size_t tests = 0;
    for (size_t i = 0; i < rows->count; i++)
        tests += is_testable(&rows->at[i]);
    test_limits limits = {risk / fmax((double)tests, 1), rules->threshold};
    for (size_t i = 0; i < rows->count; i++)
        judge_row(&rows->at[i], limits, found, rules);
}

/* ---- Which rows decide ---- */

bool judges_memory(const comparison_rules *rules) {
    for (size_t i = 0; i < rules->judged.count; i++)
        if (!strcmp(rules->judged.at[i], MEMORY_NAME))
            return true;
    return false;
}

bool names_counter(const pattern_list *patterns, const counter *c) {
    return !c->is_fault && (matches(patterns, c->id) || matches(patterns, c->label));
}

/* The time of the whole run stands for the timers only if they count the system's time, and all of
 * them are asked about. */
static bool judges_outside_time(const selection *input) {
    const filters *wanted = &input->wanted;
    bool is_filtered = wanted->kernels.count || wanted->skipped_kernels.count ||
                       wanted->tables.count || wanted->timers.count || wanted->tags.count;
    return input->book->has_system_time && !is_filtered;
}

static void choose_what_decides(measurements *found, const selection *input,
                                const comparison_rules *rules) {
    for (size_t i = 0; i < found->outside.count; i++) {
        change *row = &found->outside.at[i];
        row->is_judged =
            row->kind == PEAK_MEMORY ? judges_memory(rules) : judges_outside_time(input);
    }
    for (size_t i = 0; i < found->counters.count; i++) {
        change *row = &found->counters.at[i];
        row->is_judged = names_counter(&rules->judged, &input->book->counters.at[row->counter]);
    }
}

void judge_rows(measurements *found, const selection *input, const comparison_rules *rules) {
    choose_what_decides(found, input, rules);
    judge_family(&found->wholes, whole_risk, found, rules);
    judge_family(&found->timers, timer_risk, found, rules);
    judge_family(&found->kernels, kernel_risk, found, rules);
    judge_family(&found->costs, timer_risk, found, rules);
    test_limits alone = {whole_risk, rules->threshold};
    for (size_t i = 0; i < found->tables.count; i++) {
        judge_row(&found->tables.at[i].compared, alone, found, rules);
        judge_row(&found->tables.at[i].total, alone, found, rules);
    }
    for (size_t i = 0; i < found->outside.count; i++)
        judge_row(&found->outside.at[i], alone, found, rules);
    for (size_t i = 0; i < found->counters.count; i++)
        judge_row(&found->counters.at[i], alone, found, rules);
}

/* ---- Which paths get their timer's verdict ---- */

/* A path can only share its timer's verdict, so the tree raises no alarm of its own. A timer's only
 * path always shares it. Of several, those do whose own figures show a move that way. */

/* The chance that any of a timer's paths gets its verdict without having moved. */
static const double path_risk = 0.05;

static bool has_moved_alike(const path_change *path, const change *row, double threshold,
                            double risk) {
    if (!path->self_ns[OLD] || !path->self_ns[NEW])
        return false;
    double direction = row->verdict == REGRESSION ? 1 : -1;
    return direction * path->log_ratio.value > 0 &&
           fabs(expm1(path->log_ratio.value)) >= threshold && p_value(path->log_ratio) <= risk;
}

void hand_down_verdicts(tree_changes *trees, const change_list *timers, double threshold) {
    dictionary rows = {0};
    for (size_t i = 0; i < timers->count; i++)
        number_of(&rows, KEY((uintptr_t)timers->at[i].section, timers->at[i].timer));
    size_t *paths_of_row = allocate(timers->count, sizeof *paths_of_row);
    for (size_t t = 0; t < trees->count; t++) {
        const tree_change *tree = &trees->at[t];
        for (size_t i = 0; i < tree->paths.count; i++) {
            size_t row = number_of(&rows, KEY((uintptr_t)tree->section, tree->paths.at[i].timer));
            tree->paths.at[i].row = row < timers->count ? row : NONE;
            if (row < timers->count)
                paths_of_row[row]++;
        }
        for (size_t i = 0; i < tree->paths.count; i++) {
            path_change *path = &tree->paths.at[i];
            if (path->row == NONE || !has_moved(&timers->at[path->row]))
                continue;
            double risk = path_risk / (double)paths_of_row[path->row];
            path->has_verdict = paths_of_row[path->row] == 1 ||
                                has_moved_alike(path, &timers->at[path->row], threshold, risk);
        }
    }
    free(paths_of_row);
    free_dictionary(&rows);
}
