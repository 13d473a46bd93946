#include "compare.h"

/* With fewer runs on a side, only large changes show. */
enum { ENOUGH_RUNS = 5 };
/* With less of a side's time compared, nothing can be promised of it. */
static const double least_coverage = 0.5;

/* ---- Order ---- */

static uint64_t distance(const change *row) {
    if (row->ns[NEW] > row->ns[OLD])
        return row->ns[NEW] - row->ns[OLD];
    return row->ns[OLD] - row->ns[NEW];
}

static int by_verdict_then_distance(const void *left, const void *right) {
    const change *a = left, *b = right;
    if (a->verdict != b->verdict && (has_moved(a) || has_moved(b)))
        return ORDER(b->verdict, a->verdict);
    if (a->is_trifle != b->is_trifle)
        return ORDER(a->is_trifle, b->is_trifle);
    if (distance(a) != distance(b))
        return ORDER(distance(b), distance(a));
    if (a->section != b->section)
        return ORDER(a->section, b->section);
    if (a->kernel)
        return ORDER(a->kernel->first, b->kernel->first);
    return ORDER(a->timer, b->timer);
}

/* ---- The conclusion ---- */

/* Raises each table's verdict to the gravest among its rows. */
static void raise_verdicts(verdict *of_table, const change_list *rows) {
    for (size_t i = 0; i < rows->count; i++) {
        const change *row = &rows->at[i];
        verdict counted = row->is_trifle ? SAME : row->verdict;
        if (counted > of_table[row->table])
            of_table[row->table] = counted;
    }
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

/* Sets the gravest verdict of the tables that are not in doubt, and the doubt of one that is. */
static void weigh_tables(comparison *c) {
    verdict *of_table = allocate(c->rows.tables.count, sizeof *of_table);
    raise_verdicts(of_table, &c->rows.wholes);
    raise_verdicts(of_table, &c->rows.timers);
    raise_verdicts(of_table, &c->rows.kernels);
    for (size_t i = 0; i < c->rows.tables.count; i++) {
        doubt found = doubt_coverage(&c->rows.tables.at[i], of_table[i], &c->rules);
        if (found != NO_DOUBT)
            c->doubt = found;
        else if (of_table[i] > c->verdict)
            c->verdict = of_table[i];
    }
    free(of_table);
}

static doubt doubt_evidence(const comparison *c) {
    size_t fewest_runs = at_most(c->runs[OLD], c->runs[NEW]);
    if (!c->rows.wholes.count)
        return NO_KERNEL_IN_COMMON;
    if (fewest_runs < 2 && !c->rules.is_exact)
        return ONE_RUN;
    if (c->doubt != NO_DOUBT)
        return c->doubt;
    if (c->verdict == UNKNOWN)
        return NO_TIME_TO_TRUST;
    if (c->verdict != SAME || c->rules.is_exact)
        return NO_DOUBT;
    if (fewest_runs < ENOUGH_RUNS)
        return FEW_RUNS;
    return is_unproven(&c->rows.wholes.at[0], &c->rules) ? MUCH_NOISE : NO_DOUBT;
}

static void conclude(comparison *c) {
    weigh_tables(c);
    if (c->verdict == REGRESSION || count_with(&c->rows.unmatched, REGRESSION)) {
        c->verdict = REGRESSION;
        c->doubt = NO_DOUBT;
        return;
    }
    if (c->doubt == NO_DOUBT && c->rules.is_exact && may_hide_regression(&c->rows, &c->rules))
        c->doubt = COUNTS_VARY;
    if (c->doubt != NO_DOUBT)
        c->verdict = UNKNOWN;
    c->doubt = doubt_evidence(c);
}

/* What a log lacks might hold a regression. One that shows in the rest stands. */
static void doubt_omissions(comparison *c, const omissions omitted[SIDES]) {
    bool is_cut = omitted[OLD].limit_bytes || omitted[NEW].limit_bytes;
    bool lacks_kernels = omitted[OLD].missing_kernels || omitted[NEW].missing_kernels;
    if (c->verdict == REGRESSION || !(is_cut || lacks_kernels))
        return;
    c->verdict = UNKNOWN;
    c->doubt = is_cut ? LOG_CUT : KERNEL_MISSING;
}

/* A command that fails may stop early, and so seem fast. */
static void doubt_failures(comparison *c) {
    if (c->verdict == REGRESSION || !c->rules.new_side_failed)
        return;
    c->verdict = UNKNOWN;
    c->doubt = NEW_SIDE_FAILED;
}

/* ---- Exact clocks ---- */

static comparison_rules rules_for_clock(comparison_rules rules, const logbook *book) {
    rules.is_exact = is_exact_clock(book->clock.name);
    if (isnan(rules.threshold))
        rules.threshold = rules.is_exact ? DEFAULT_EXACT_THRESHOLD : DEFAULT_THRESHOLD;
    return rules;
}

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
    bool differ = c->spread > 0 || c->stray_processes[OLD] || c->stray_processes[NEW];
    for (size_t i = 0; i < c->rows.tables.count; i++)
        differ |= c->rows.tables.at[i].runs_differ;
    if (differ)
        return NOT_REPEATED;
    bool is_checked = at_most(c->runs[OLD], c->runs[NEW]) > 1 && c->rows.wholes.count;
    return is_checked ? REPEATED : NOT_CHECKED;
}

/* ---- The whole comparison ---- */

comparison compare_sides(const selection *input, const comparison_rules *rules) {
    run_plan plans[SIDES] = {plan_runs(input, OLD), plan_runs(input, NEW)};
    comparison c = {.rules = rules_for_clock(*rules, input->book),
                    .runs = {plans[OLD].runs, plans[NEW].runs},
                    .stray_processes = {plans[OLD].left_out, plans[NEW].left_out},
                    .rows = measure_sides(input, plans)};
    free(plans[OLD].run_of);
    free(plans[NEW].run_of);

    judge_rows(&c.rows, &c.rules);
    SORT(c.rows.wholes, by_verdict_then_distance);
    SORT(c.rows.timers, by_verdict_then_distance);
    SORT(c.rows.kernels, by_verdict_then_distance);
    SORT(c.rows.unmatched, by_verdict_then_distance);
    conclude(&c);
    doubt_omissions(&c, input->omitted);
    doubt_failures(&c);
    c.spread = widest_spread(&c.rows);
    c.repetition = repetition_of(&c);
    return c;
}

void free_comparison(comparison *c) {
    free_measurements(&c->rows);
}
