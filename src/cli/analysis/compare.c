/* Draws a comparison's conclusion from its judged rows.
 *
 * First some verdicts are taken back: an improvement that is only work not done, and a small
 * regression beside a large gain. The gravest that is left is the comparison's. A regression then
 * stands; anything better must also get past each doubt in find_doubt. */
#include "measure.h"

/* With less of a side's time compared, nothing can be promised of it. */
static const double least_coverage = 0.5;

/* Null if the logs do not tell. */
static const change *outside_row(const comparison *c, change_kind kind) {
    for (size_t i = 0; i < c->rows.outside.count; i++)
        if (c->rows.outside.at[i].kind == kind)
            return &c->rows.outside.at[i];
    return NULL;
}

/* ---- Order ---- */

static int by_distance(const void *left, const void *right) {
    const change *a = left, *b = right;
    double a_distance = fabs(growth_of(a->ns)), b_distance = fabs(growth_of(b->ns));
    if (a_distance != b_distance)
        return ORDER(b_distance, a_distance);
    if (a->section != b->section)
        return ORDER(a->section, b->section);
    if (a->kernel)
        return ORDER(a->kernel->first, b->kernel->first);
    return a->timer != b->timer ? ORDER(a->timer, b->timer) : ORDER(a->counter, b->counter);
}

static int by_verdict_then_distance(const void *left, const void *right) {
    const change *a = left, *b = right;
    if (a->verdict != b->verdict && (has_moved(a) || has_moved(b)))
        return ORDER(b->verdict, a->verdict);
    if (decides(a) != decides(b))
        return ORDER(decides(b), decides(a));
    if (has_died(a) != has_died(b))
        return ORDER(has_died(b), has_died(a));
    return by_distance(a, b);
}

/* ---- Work that was not done ---- */

size_t failed_runs(const logbook *book, int side) {
    size_t count = 0;
    for (size_t i = 0; i < book->runs.count; i++)
        count += book->runs.at[i].side == side && book->runs.at[i].status;
    return count;
}

static bool new_side_died(const comparison *c) {
    for (size_t i = 0; i < c->rows.unmatched.count; i++)
        if (c->rows.unmatched.at[i].unfinished_runs[NEW] >
            c->rows.unmatched.at[i].unfinished_runs[OLD])
            return true;
    return false;
}

static void withhold_praise(change *rows, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (rows[i].verdict == IMPROVEMENT) {
            rows[i].verdict = UNKNOWN;
            rows[i].is_trifle = false;
        }
    }
}

/* A side that stopped early seems fast everywhere; one that lacks kernels, in its totals. */
static void discount_work_not_done(comparison *c, const selection *input) {
    measurements *rows = &c->rows;
    bool stopped_early =
        c->rules.new_side_failed || new_side_died(c) || may_lack_records(&input->omitted[NEW]);
    bool lacks_kernels = false;
    for (size_t i = 0; i < rows->tables.count; i++) {
        table_coverage *table = &rows->tables.at[i];
        lacks_kernels |= is_partial(table);
        if (stopped_early || table->compared.verdict != IMPROVEMENT)
            withhold_praise(&table->total, 1);
        if (stopped_early)
            withhold_praise(&table->compared, 1);
    }
    if (stopped_early || lacks_kernels)
        withhold_praise(rows->outside.at, rows->outside.count);
    change_list *lists[] = {&rows->wholes, &rows->timers, &rows->kernels, &rows->counters,
                            &rows->costs};
    for (size_t i = 0; stopped_early && i < COUNT_OF(lists); i++)
        withhold_praise(lists[i]->at, lists[i]->count);
}

static void stop_judging(change_list *rows) {
    for (size_t i = 0; i < rows->count; i++)
        rows->at[i].is_judged &= rows->at[i].kind == PEAK_MEMORY;
}

/* A real speed-up also moves its neighbours a little, through the layout of code and the caches
 * that it no longer warms. */
static void forgive_side_effects(comparison *c, change_list *rows) {
    for (size_t i = 0; i < rows->count && !c->rules.is_exact; i++) {
        change *row = &rows->at[i];
        const change *whole = &c->rows.tables.at[row->table].compared;
        double most = fmax(1.5 * c->rules.threshold, -expm1(whole->log_ratio.value) / 2);
        if (whole->verdict == IMPROVEMENT && row->verdict == REGRESSION && !has_died(row))
            row->is_judged &= expm1(row->log_ratio.value) >= most;
    }
}

/* ---- What the rows show ---- */

static void raise_verdict(verdict *so_far, const change *row) {
    verdict counted = row->is_trifle ? SAME : row->verdict;
    if (row->is_judged && counted > *so_far)
        *so_far = counted;
}

/* Why the verdict of a table's rows cannot stand for all of its time. */
static doubt doubt_coverage(const table_coverage *table, verdict of_rows,
                            const comparison_rules *rules) {
    bool total_grew = table->total.verdict == REGRESSION;
    if (!is_partial(table) || (total_grew && of_rows == REGRESSION))
        return NO_DOUBT;
    bool disagree = total_grew || table->compared.verdict == REGRESSION || has_gap(table, rules);
    if (!disagree && of_rows == REGRESSION)
        return NO_DOUBT;
    if (table->runs_differ)
        return RUNS_DIFFER;
    if (disagree)
        return TOTALS_DISAGREE;
    return fmin(table->share[OLD], table->share[NEW]) < least_coverage ? LITTLE_COMPARED : NO_DOUBT;
}

/* Sets the gravest verdict of the tables that are not in doubt, and returns the doubt of one that
 * is. */
static doubt weigh_tables(comparison *c) {
    verdict *of_table = allocate(c->rows.tables.count, sizeof *of_table);
    const change_list *lists[] = {&c->rows.wholes, &c->rows.timers, &c->rows.kernels};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t at = 0; at < lists[i]->count; at++)
            raise_verdict(&of_table[lists[i]->at[at].table], &lists[i]->at[at]);
    doubt any = NO_DOUBT;
    for (size_t i = 0; i < c->rows.tables.count; i++) {
        raise_verdict(&of_table[i], &c->rows.tables.at[i].compared);
        doubt found = doubt_coverage(&c->rows.tables.at[i], of_table[i], &c->rules);
        if (found != NO_DOUBT)
            any = found;
        else if (of_table[i] > c->verdict)
            c->verdict = of_table[i];
    }
    free(of_table);
    return any;
}

/* These can fail the gate, but only the timers can pass it. */
static void weigh_the_rest(comparison *c) {
    const change_list *lists[] = {&c->rows.outside, &c->rows.counters, &c->rows.unmatched};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t at = 0; at < lists[i]->count; at++)
            if (c->verdict != UNKNOWN || lists[i]->at[at].verdict == REGRESSION)
                raise_verdict(&c->verdict, &lists[i]->at[at]);
}

/* ---- What the noise may hide ---- */

static bool may_hide_regression(const comparison *c, const change *row) {
    return row->is_judged && row->is_unproven &&
           !would_be_trifle(row, range_of(row).high, &c->rows, &c->rules);
}

static const change *first_that_may_hide(const comparison *c, const change_list *rows) {
    for (size_t i = 0; i < rows->count; i++)
        if (may_hide_regression(c, &rows->at[i]))
            return &rows->at[i];
    return NULL;
}

/* Its own interval lies above the threshold: only the number of rows keeps it from a verdict. */
static bool is_suspect(const comparison *c, const change *row) {
    double low = row->is_judged && row->is_unproven ? range_of(row).low : NAN;
    return low >= c->rules.threshold && !would_be_trifle(row, low, &c->rows, &c->rules);
}

static const change *whole_of(const table_coverage *table) {
    return is_partial(table) ? &table->total : &table->compared;
}

static double largest_whole_ns(const comparison *c) {
    uint64_t most = 1;
    for (size_t i = 0; i < c->rows.tables.count; i++)
        raise_to(&most, whole_of(&c->rows.tables.at[i])->ns[OLD]);
    return (double)most;
}

/* The top of the row's interval, as a share of the largest table. So a small table may be noisy. */
static double most_growth_of_table(const change *whole, double largest_ns) {
    return range_of(whole).high * (double)whole->ns[OLD] / largest_ns;
}

/* The runs by turns that go with pairs are too few to prove that there is no change. */
static bool must_be_proved(const comparison *c, const change *outside) {
    return outside->kind != ELAPSED_TIME || !c->rows.runs_by_turns;
}

static const change *find_unsettled(const comparison *c) {
    double largest_ns = largest_whole_ns(c);
    for (size_t i = 0; i < c->rows.tables.count; i++) {
        const change *whole = whole_of(&c->rows.tables.at[i]);
        if (whole->is_unproven && most_growth_of_table(whole, largest_ns) > c->rules.threshold)
            return whole;
    }
    for (size_t i = 0; i < c->rows.outside.count; i++) {
        const change *row = &c->rows.outside.at[i];
        if (must_be_proved(c, row) ? may_hide_regression(c, row) : is_suspect(c, row))
            return row;
    }
    for (size_t i = 0; i < c->rows.timers.count; i++)
        if (is_suspect(c, &c->rows.timers.at[i]))
            return &c->rows.timers.at[i];
    return first_that_may_hide(c, &c->rows.counters);
}

/* A row is settled once its 99% interval reaches no further than the threshold each way. */
size_t runs_to_settle(const comparison *c) {
    double runs = (double)at_most(c->plan.runs[OLD], c->plan.runs[NEW]);
    double too_wide = 2.6 * c->unsettled->log_ratio.error / (provable_growth(&c->rules) / 2);
    return 10 * (size_t)ceil(runs * clamped(too_wide * too_wide, 2, 1e4) / 10);
}

static bool counts_may_hide_regression(const comparison *c) {
    return first_that_may_hide(c, &c->rows.wholes) || first_that_may_hide(c, &c->rows.timers) ||
           first_that_may_hide(c, &c->rows.kernels);
}

/* fmax passes over a row that has no interval. */
static double find_ruled_out(const comparison *c) {
    double most = -INFINITY, largest_ns = largest_whole_ns(c);
    for (size_t i = 0; i < c->rows.tables.count; i++)
        most = fmax(most, most_growth_of_table(whole_of(&c->rows.tables.at[i]), largest_ns));
    for (size_t i = 0; i < c->rows.outside.count; i++) {
        const change *row = &c->rows.outside.at[i];
        double high = range_of(row).high;
        if (row->is_judged && row->kind != PEAK_MEMORY && must_be_proved(c, row) &&
            !would_be_trifle(row, high, &c->rows, &c->rules))
            most = fmax(most, high);
    }
    return fmax(most, 0);
}

/* ---- The conclusion ---- */

static bool any_grew(const change_list *rows) {
    for (size_t i = 0; i < rows->count; i++)
        if (rows->at[i].verdict == REGRESSION && !rows->at[i].is_trifle)
            return true;
    return false;
}

/* Why a build that shows no regression cannot be passed. The most basic cause comes first. */
static doubt find_doubt(comparison *c, const selection *input, doubt of_coverage) {
    if (c->rules.new_side_failed)
        return NEW_SIDE_FAILED;
    if (new_side_died(c))
        return NEW_SIDE_DIED;
    if (input->omitted[OLD].gaps.limit_bytes || input->omitted[NEW].gaps.limit_bytes)
        return LOG_CUT;
    if (may_lack_records(&input->omitted[OLD]) || may_lack_records(&input->omitted[NEW]))
        return RECORDS_LOST;
    if (!c->rows.wholes.count)
        return NO_KERNEL_IN_COMMON;
    if (at_most(c->plan.runs[OLD], c->plan.runs[NEW]) < 2 && !c->rules.is_exact)
        return ONE_RUN;
    if (of_coverage != NO_DOUBT)
        return of_coverage;
    if (c->rows.chosen_timers_shifted && any_grew(&c->rows.wholes))
        return TIMERS_SHIFTED;
    if (c->verdict == UNKNOWN)
        return NO_TIME_TO_TRUST;
    if (judges_memory(&c->rules) && !outside_row(c, PEAK_MEMORY))
        return MEMORY_UNKNOWN;
    if (c->rules.is_exact && counts_may_hide_regression(c))
        return COUNTS_VARY;
    c->unsettled = find_unsettled(c);
    return c->unsettled ? MUCH_NOISE : NO_DOUBT;
}

static void conclude(comparison *c, const selection *input) {
    doubt of_coverage = weigh_tables(c);
    /* The time of a run stands for the build only if both sides did the same work. */
    if (of_coverage != NO_DOUBT || failed_runs(input->book, OLD) != failed_runs(input->book, NEW))
        stop_judging(&c->rows.outside);
    weigh_the_rest(c);
    if (may_mislead(&input->omitted[OLD]) || may_mislead(&input->omitted[NEW]))
        c->doubt = RECORDS_WRONG;
    else if (c->verdict == REGRESSION)
        return;
    else
        c->doubt = find_doubt(c, input, of_coverage);
    if (c->doubt != NO_DOUBT)
        c->verdict = UNKNOWN;
    else
        c->ruled_out = find_ruled_out(c);
}

bool wants_more_runs(const comparison *c) {
    const double large_ns = 0.05 * largest_whole_ns(c);
    bool is_open = c->doubt == MUCH_NOISE;
    for (size_t i = 0; c->doubt == NO_DOUBT && i < c->rows.timers.count; i++) {
        const change *row = &c->rows.timers.at[i];
        bool fails = row->verdict == REGRESSION && row->is_judged && !row->is_trifle;
        if (fails && range_of(row).low >= c->rules.threshold)
            return false;
        is_open |= fails || (row->is_unproven && (double)row->ns[OLD] >= large_ns);
    }
    return is_open;
}

/* ---- Exact clocks ---- */

static double widest_spread(const measurements *found) {
    const change_list *lists[] = {&found->wholes, &found->timers, &found->kernels};
    double widest = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t at = 0; at < lists[i]->count; at++)
            widest = fmax(widest, lists[i]->at[at].spread);
    return widest;
}

static repetition repetition_of(const comparison *c) {
    if (!c->rules.is_exact)
        return NOT_EXPECTED;
    bool differ = c->spread > 0 || c->plan.left_out[OLD] || c->plan.left_out[NEW];
    for (size_t i = 0; i < c->rows.tables.count; i++)
        differ |= c->rows.tables.at[i].runs_differ;
    if (differ)
        return NOT_REPEATED;
    bool is_checked = at_most(c->plan.runs[OLD], c->plan.runs[NEW]) > 1 && c->rows.wholes.count;
    return is_checked ? REPEATED : NOT_CHECKED;
}

/* ---- The whole comparison ---- */

static comparison_rules rules_for_logs(comparison_rules rules, const logbook *book) {
    rules.is_exact = is_exact_clock(book->clock.name);
    if (isnan(rules.threshold))
        rules.threshold = rules.is_exact ? DEFAULT_EXACT_THRESHOLD : DEFAULT_THRESHOLD;
    rules.new_side_failed |= failed_runs(book, NEW) > failed_runs(book, OLD);
    return rules;
}

/* Their sums are of the chosen timers' self time, which has changed hands. */
static void stop_judging_sums(measurements *rows) {
    stop_judging(&rows->wholes);
    stop_judging(&rows->kernels);
    for (size_t i = 0; i < rows->tables.count; i++)
        rows->tables.at[i].compared.is_judged = false;
}

comparison compare_sides(const selection *input, const comparison_rules *rules) {
    comparison c = {.input = input,
                    .rules = rules_for_logs(*rules, input->book),
                    .plan = plan_runs(input),
                    .ruled_out = NAN};
    c.rows = measure_sides(input, &c.plan, c.rules.min_share);
    judge_rows(&c.rows, input, &c.rules);
    if (c.rows.chosen_timers_shifted)
        stop_judging_sums(&c.rows);
    discount_work_not_done(&c, input);
    forgive_side_effects(&c, &c.rows.timers);
    forgive_side_effects(&c, &c.rows.kernels);

    SORT(c.rows.wholes, by_verdict_then_distance);
    SORT(c.rows.timers, by_verdict_then_distance);
    SORT(c.rows.kernels, by_verdict_then_distance);
    SORT(c.rows.counters, by_verdict_then_distance);
    SORT(c.rows.costs, by_distance);
    SORT(c.rows.unmatched, by_verdict_then_distance);
    conclude(&c, input);
    hand_down_verdicts(&c.rows.trees, &c.rows.timers, c.rules.threshold);
    c.spread = widest_spread(&c.rows);
    c.repetition = repetition_of(&c);
    return c;
}
