#include "verdicts.h"

/* The chance of a false alarm that each family of tests may spend; together, under 5%. */
static const double whole_risk = 0.01;
static const double timer_risk = 0.015;
static const double against_rest_risk = 0.003;
static const double timer_risk_beside_rest = 0.007;
static const double kernel_risk = 0.005;

/* Most passes are taken to have moved together if a test with this risk says so, or if their
 * fastest runs moved this far. */
static const double level_risk = 0.05;
static const double plain_level_change = 0.13;

/* A threshold near zero would leave every row unproven. */
static const double least_provable = 0.01;

/* What a ratio may lose on its way through a logarithm. */
static const double rounding = 1e-14;

typedef struct test_limits {
    double risk, threshold;
} test_limits;

static verdict judge_shift(estimate shift, test_limits limits) {
    if (fabs(expm1(shift.value)) + rounding < limits.threshold || p_value(shift) > limits.risk)
        return SAME;
    return shift.value > 0 ? REGRESSION : IMPROVEMENT;
}

/* ---- Each row by itself ---- */

/* A timer that was called may have cost nothing, as on the clock of pages. */
static bool has_figure_on(const change *row, int side) {
    return row->ns[side] || row->calls[side];
}

static bool is_testable(const change *row) {
    bool has_figures = has_figure_on(row, OLD) && has_figure_on(row, NEW);
    return row->log_ratio.freedom > 0 && has_figures && (row->ns[OLD] || row->ns[NEW]) &&
           !row->too_short;
}

static verdict judge_change(const change *row, test_limits limits) {
    return is_testable(row) ? judge_shift(row->log_ratio, limits) : UNKNOWN;
}

/* Bonferroni's correction. */
static test_limits shared_by(const change_list *rows, test_limits limits) {
    size_t tests = 0;
    for (size_t i = 0; i < rows->count; i++)
        tests += is_testable(&rows->at[i]);
    if (tests)
        limits.risk /= (double)tests;
    return limits;
}

static void judge_changes(change_list *rows, test_limits limits) {
    limits = shared_by(rows, limits);
    for (size_t i = 0; i < rows->count; i++)
        rows->at[i].verdict = judge_change(&rows->at[i], limits);
}

/* Adding or removing a timer moves self time out of or into the one around it, but leaves its
 * total. So a change in self time then stands only if the total moved at least half as far. */
static bool is_only_moved_time(const change *row) {
    double self = (double)row->ns[NEW] - (double)row->ns[OLD];
    double total = (double)row->total_ns[NEW] - (double)row->total_ns[OLD];
    return row->may_hold_moved_time && total / self < 0.5;
}

static void excuse_moved_time(change *row) {
    if (has_moved(row) && is_only_moved_time(row))
        row->verdict = SAME;
}

/* ---- Timers against the rest ---- */

static bool has_rest(const change *row) {
    return row->against_rest.freedom > 0 && is_testable(row) && !row->may_hold_moved_time;
}

/* `direction` is 1 for slower, or -1. */
static bool has_level_moved(level_change level, double direction) {
    bool is_shown = direction * level.typical.value > 0 && p_value(level.typical) <= level_risk;
    return is_shown || direction * level.at_best > plain_level_change;
}

/* A pass that stays while the rest improve stands out, and has not regressed. So if the rest went
 * the other way, all that they may have moved is first taken off. And the pass's own interval must
 * reach the threshold. */
static bool is_its_own_move(const change *row, double threshold) {
    double move = row->against_rest.value, direction = copysign(1, move);
    if (has_level_moved(row->rest, -direction))
        move += row->rest.typical.value -
                direction * hypot(margin(row->rest.typical), margin(row->against_rest));
    double furthest = row->log_ratio.value + direction * margin(row->log_ratio);
    return direction * expm1(move) >= threshold && direction * expm1(furthest) >= threshold;
}

/* How far the median timer lies from the level. Where the passes went two ways, this is large, and
 * there is no rest to stand out from. */
static double usual_distance(const change *first, const change *end) {
    series distances = {0};
    for (const change *row = first; row < end; row++)
        if (row->against_rest.freedom > 0)
            PUSH(distances, fabs(row->against_rest.value));
    double usual = distances.count < 3 ? 0 : median(distances.at, distances.count);
    free(distances.at);
    return usual;
}

static void judge_section_against_rest(change *first, const change *end, test_limits limits) {
    double least_distance = 1.5 * usual_distance(first, end);
    for (change *row = first; row < end; row++) {
        if (row->verdict != SAME || !has_rest(row) ||
            fabs(row->against_rest.value) < least_distance)
            continue;
        verdict found = judge_shift(row->against_rest, limits);
        row->by_the_rest = found != SAME && is_its_own_move(row, limits.threshold);
        if (row->by_the_rest)
            row->verdict = found;
    }
}

static void judge_against_rest(change_list *rows, test_limits limits) {
    limits = shared_by(rows, limits);
    for (size_t start = 0, end = 0; start < rows->count; start = end) {
        while (end < rows->count && rows->at[end].section == rows->at[start].section)
            end++;
        judge_section_against_rest(rows->at + start, rows->at + end, limits);
    }
}

/* Where the sides' levels lie far apart, the figure at an equal level is a guess from a long way
 * off. It then says less than the row's own. */
static void forget_vague_rest(change *row, double threshold) {
    if (!row->by_the_rest && margin(row->against_rest) > fmax(margin(row->log_ratio), threshold))
        row->against_rest = (estimate){0};
}

/* ---- What a verdict is worth ---- */

static double moved_ns(const change *row) {
    if (row->by_the_rest)
        return fabs((double)row->ns[OLD] * expm1(row->against_rest.value));
    return fabs((double)row->ns[NEW] - (double)row->ns[OLD]);
}

/* A row that moved by less is a trifle. */
static double least_move_ns(const change *row, const measurements *found, double min_share) {
    const table_coverage *table = &found->tables.at[row->table];
    double least_ns = min_share * (double)table->total.ns[OLD];
    return row->kernel ? fmin(least_ns, (double)table->median_kernel_ns) : least_ns;
}

static void mark_trifles(change_list *rows, const measurements *found, double min_share) {
    for (size_t i = 0; i < rows->count; i++) {
        change *row = &rows->at[i];
        row->is_trifle = has_moved(row) && moved_ns(row) < least_move_ns(row, found, min_share);
    }
}

/* Timers that get a second test have less risk to spend on the first. But once a whole has moved
 * the alarm is raised, and that test only says where. */
static double risk_for_timers(const measurements *found) {
    if (count_with(&found->wholes, REGRESSION) || count_with(&found->wholes, IMPROVEMENT))
        return timer_risk;
    for (size_t i = 0; i < found->timers.count; i++)
        if (has_rest(&found->timers.at[i]))
            return timer_risk_beside_rest;
    return timer_risk;
}

void judge_rows(measurements *found, const comparison_rules *rules) {
    double threshold = rules->threshold;
    judge_changes(&found->wholes, (test_limits){whole_risk, threshold});
    judge_changes(&found->kernels, (test_limits){kernel_risk, threshold});
    judge_changes(&found->timers, (test_limits){risk_for_timers(found), threshold});
    judge_against_rest(&found->timers, (test_limits){against_rest_risk, threshold});
    for (size_t i = 0; i < found->timers.count; i++) {
        forget_vague_rest(&found->timers.at[i], threshold);
        excuse_moved_time(&found->timers.at[i]);
    }
    for (size_t i = 0; i < found->unmatched.count; i++)
        if (found->unmatched.at[i].unfinished_runs)
            found->unmatched.at[i].verdict = REGRESSION;
    for (size_t i = 0; i < found->tables.count; i++) {
        table_coverage *table = &found->tables.at[i];
        table->compared.verdict =
            judge_change(&table->compared, (test_limits){whole_risk, threshold});
        table->total.verdict = judge_change(&table->total, (test_limits){whole_risk, threshold});
    }
    mark_trifles(&found->wholes, found, rules->min_share);
    mark_trifles(&found->timers, found, rules->min_share);
    mark_trifles(&found->kernels, found, rules->min_share);
}

bool has_gap(const table_coverage *c, const comparison_rules *rules) {
    return judge_shift(c->gap, (test_limits){whole_risk, rules->threshold}) != SAME;
}

bool is_unproven(const change *row, const comparison_rules *rules) {
    if (row->verdict != SAME || is_only_moved_time(row))
        return false;
    if (rules->is_exact)
        return row->spread > 0 && own_range(row).high >= rules->threshold;
    double reach = fabs(row->log_ratio.value) + margin(row->log_ratio);
    return expm1(reach) > 2 * fmax(rules->threshold, least_provable);
}

bool may_hide_regression(const measurements *found, const comparison_rules *rules) {
    const change_list *lists[] = {&found->wholes, &found->timers, &found->kernels};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t at = 0; at < lists[i]->count; at++) {
            const change *row = &lists[i]->at[at];
            if (is_unproven(row, rules) && (double)row->ns[OLD] * own_range(row).high >=
                                               least_move_ns(row, found, rules->min_share))
                return true;
        }
    }
    return false;
}
