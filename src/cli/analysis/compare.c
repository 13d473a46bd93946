#include "compare.h"

#include "kernel_changes.h"
#include "timer_changes.h"

/* The chance of a false alarm that each family of tests may spend; together, under 5%. */
static const double whole_risk = 0.01;
static const double timer_risk = 0.015;
static const double odd_timer_risk = 0.01;
static const double kernel_risk = 0.005;

/* With fewer runs on a side, only large changes show. */
enum { ENOUGH_RUNS = 5 };

static uint64_t distance(const change *row) {
    if (row->ns[NEW] > row->ns[OLD])
        return row->ns[NEW] - row->ns[OLD];
    return row->ns[OLD] - row->ns[NEW];
}

static int by_verdict_then_distance(const void *left, const void *right) {
    const change *a = left, *b = right;
    if (a->verdict != b->verdict && (has_moved(a) || has_moved(b)))
        return ORDER(b->verdict, a->verdict);
    if (distance(a) != distance(b))
        return ORDER(distance(b), distance(a));
    if (a->kernel)
        return ORDER(a->kernel->first, b->kernel->first);
    return ORDER(a->timer, b->timer);
}

/* Sorts the rows, and raises the comparison's verdict to the gravest among them. */
static void conclude_from(comparison *c, change_list *rows) {
    SORT(*rows, by_verdict_then_distance);
    for (size_t i = 0; i < rows->count; i++)
        if (rows->at[i].verdict > c->verdict)
            c->verdict = rows->at[i].verdict;
}

static doubt find_doubt(const comparison *c) {
    size_t fewest_runs = at_most(c->runs[OLD], c->runs[NEW]);
    if (!c->wholes.count)
        return NO_KERNEL_IN_COMMON;
    if (c->verdict == UNKNOWN)
        return fewest_runs < 2 ? ONE_RUN : NO_TIME_TO_TRUST;
    if (c->verdict != SAME)
        return NO_DOUBT;
    if (fewest_runs < ENOUGH_RUNS)
        return FEW_RUNS;
    if (margin(c->wholes.at[0].log_ratio) > log1p(2 * DEFAULT_THRESHOLD))
        return MUCH_NOISE;
    return NO_DOUBT;
}

static void judge_matched(comparison *c, const selection *input, const run_plan plans[SIDES],
                          const repeat_list *repeats) {
    double threshold = c->rules.threshold;
    kernel_changes measured = measure_kernels(input, plans, repeats);
    c->wholes = measured.wholes;
    c->kernels = measured.kernels;
    judge_changes(&c->wholes, (test_limits){whole_risk, threshold});
    judge_changes(&c->kernels, (test_limits){kernel_risk, threshold});
    c->timers = compare_timers(input, plans, repeats,
                               (timer_limits){timer_risk, odd_timer_risk, threshold});
}

comparison compare_sides(const selection *input, const comparison_rules *rules) {
    run_plan plans[SIDES] = {plan_runs(input, OLD), plan_runs(input, NEW)};
    matching matched = match_kernels(input, plans);
    comparison c = {.rules = *rules,
                    .runs = {plans[OLD].runs, plans[NEW].runs},
                    .unmatched = matched.unmatched,
                    .uneven = matched.uneven,
                    .without_unnamed = matched.without_unnamed,
                    .stray_processes = {plans[OLD].left_out, plans[NEW].left_out}};
    judge_matched(&c, input, plans, &matched.repeats);
    free(matched.repeats.at);
    free(plans[OLD].run_of);
    free(plans[NEW].run_of);

    conclude_from(&c, &c.wholes);
    conclude_from(&c, &c.timers);
    conclude_from(&c, &c.kernels);
    conclude_from(&c, &c.unmatched);
    c.doubt = find_doubt(&c);
    return c;
}

void free_comparison(comparison *c) {
    free(c->wholes.at);
    free(c->timers.at);
    free(c->kernels.at);
    free(c->unmatched.at);
}
