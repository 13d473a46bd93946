/* Each run gives one figure for a table, a timer or a kernel. Noise multiplies times, so the tests
 * are on logarithms. */
#include "compare.h"

/* The chance of a false alarm that each family of tests may spend; together, under 5%. */
static const double whole_risk = 0.01, timer_risk = 0.015, odd_timer_risk = 0.01,
                    kernel_risk = 0.005;
/* A timer stands out if a test against the others, with this risk, says so. */
static const double screening_risk = 0.02;
/* No side is believed to be steadier than this, so that a few runs that happen to agree prove less.
 */
static const double least_scatter = 0.002;

/* One figure for each run of each side. */
typedef struct by_run {
    double *of[SIDES];
    size_t runs[SIDES];
} by_run;

static by_run new_by_run(const comparison *c) {
    size_t old = c->plans[OLD].runs, new = c->plans[NEW].runs;
    double *values = allocate(old + new, sizeof *values);
    return (by_run){{values, values + old}, {old, new}};
}

/* ---- One test ---- */

/* Of log(1 + figure), less the run's `level` if there is one. */
static estimate typical(const by_run *figure, const by_run *level, int side) {
    size_t runs = figure->runs[side];
    double *logs = allocate(runs, sizeof *logs);
    for (size_t run = 0; run < runs; run++)
        logs[run] = log1p(figure->of[side][run]) - (level ? level->of[side][run] : 0);
    estimate e = trimmed_mean(logs, runs);
    e.error = fmax(e.error, least_scatter / sqrt(fmax((double)runs, 1)));
    free(logs);
    return e;
}

/* Gives each side's typical figure, and returns the logarithm of their ratio. */
static estimate measure(const by_run *figure, uint64_t *typical_figures) {
    estimate sides[SIDES] = {typical(figure, NULL, OLD), typical(figure, NULL, NEW)};
    for (int side = OLD; side < SIDES; side++)
        typical_figures[side] = rounded(expm1(sides[side].value));
    return difference(sides[OLD], sides[NEW]);
}

static bool is_testable(const change *row) {
    return row->log_ratio.freedom > 0 && row->ns[OLD] && row->ns[NEW] && !row->too_short;
}

static verdict judge(const change *row, double risk, double threshold) {
    if (!is_testable(row))
        return UNKNOWN;
    if (fabs(expm1(row->log_ratio.value)) < threshold || p_value(row->log_ratio) > risk)
        return SAME;
    return row->log_ratio.value > 0 ? REGRESSION : IMPROVEMENT;
}

static size_t count_testable(const change_list *rows) {
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++)
        count += is_testable(&rows->at[i]);
    return count ? count : 1;
}

/* Bonferroni's correction: the rows share the risk. */
static void judge_all(change_list *rows, double risk, double threshold) {
    risk /= (double)count_testable(rows);
    for (size_t i = 0; i < rows->count; i++)
        rows->at[i].verdict = judge(&rows->at[i], risk, threshold);
}

/* ---- Kernels and tables ---- */

static bool is_apart(const logbook *book, const kernel *k) {
    return k->apart && !book->only_spawners;
}

/* The timer whose self time moved furthest in the kernel's own direction. */
static size_t timer_to_blame(const tally *sides, const comparison *c, bool slower) {
    const tally *more = &sides[slower ? NEW : OLD], *less = &sides[slower ? OLD : NEW];
    double more_runs = (double)c->plans[slower ? NEW : OLD].runs;
    double less_runs = (double)c->plans[slower ? OLD : NEW].runs;
    double furthest =
        more->book->chosen->timers.count
            ? 0
            : (double)unaccounted_ns(more) / more_runs - (double)unaccounted_ns(less) / less_runs;
    size_t blamed = NONE;
    for (size_t i = 0; i < more->timers.present.count; i++) {
        size_t index = more->timers.present.at[i];
        double moved = (double)more->timers.of[index].self_ns / more_runs -
                       (double)less->timers.of[index].self_ns / less_runs;
        if (moved > furthest && more->book->timers.at[index].chosen) {
            furthest = moved;
            blamed = index;
        }
    }
    return blamed;
}

/* Adds the repeat to its side's tally, and returns its time. */
static double add_repeat(const repeat *r, tally *sides) {
    uint64_t before = chosen_ns(&sides[r->side]);
    add_kernel(&sides[r->side], r->kernel);
    return (double)(chosen_ns(&sides[r->side]) - before);
}

static void compare_kernels(const logbook *book, const repeat_list *repeats, comparison *c) {
    tally sides[SIDES] = {new_tally(book, FLAT_ONLY), new_tally(book, FLAT_ONLY)};
    dictionary tables = {0};
    LIST(by_run) whole_times = {0};
    for (size_t start = 0, end; start < repeats->count; start = end) {
        end = end_of_kernel(repeats, start);
        const kernel *k = repeats->at[start].kernel;
        size_t table = number_of(&tables, KEY((uintptr_t)k->table));
        if (table >= whole_times.count) {
            PUSH(whole_times, new_by_run(c));
            PUSH(c->wholes, (change){k->table, NONE, .ran = {true, true}});
        }
        by_run time = new_by_run(c);
        for (const repeat *r = repeats->at + start; r < repeats->at + end; r++) {
            double ns = add_repeat(r, sides);
            time.of[r->side][r->run] += ns;
            whole_times.at[table].of[r->side][r->run] += is_apart(book, r->kernel) ? 0 : ns;
        }
        change row = {k->table, NONE, k, .ran = {true, true}};
        row.log_ratio = measure(&time, row.ns);
        row.timer = timer_to_blame(sides, c, row.log_ratio.value > 0);
        if (k->name && !is_apart(book, k) && (row.ns[OLD] || row.ns[NEW]))
            PUSH(c->kernels, row);
        clear_tally(&sides[OLD]);
        clear_tally(&sides[NEW]);
        free(time.of[OLD]);
    }
    for (size_t i = 0; i < whole_times.count; i++) {
        c->wholes.at[i].log_ratio = measure(&whole_times.at[i], c->wholes.at[i].ns);
        free(whole_times.at[i].of[OLD]);
    }
    free(whole_times.at);
    free_dictionary(&tables);
    free_tally(&sides[OLD]);
    free_tally(&sides[NEW]);
}

/* ---- Timers ---- */

typedef struct timer_runs {
    by_run self, total, calls;
    double overhead_ps[SIDES], self_ns[SIDES];
    bool ran[SIDES];
} timer_runs;

static timer_runs *gather_timers(const logbook *book, const repeat_list *repeats,
                                 const comparison *c) {
    timer_runs *timers = allocate(book->timers.count, sizeof *timers);
    for (size_t i = 0; i < book->timers.count; i++)
        timers[i] = (timer_runs){new_by_run(c), new_by_run(c), .calls = new_by_run(c)};
    tally one = new_tally(book, FLAT_ONLY);
    for (size_t i = 0; i < repeats->count; i++) {
        const repeat *r = &repeats->at[i];
        tally_kernel(&one, r->kernel);
        double cost_ps = (double)scope_ps(&one);
        for (size_t j = 0; j < one.timers.present.count; j++) {
            const figures *f = &one.timers.of[one.timers.present.at[j]];
            timer_runs *t = &timers[one.timers.present.at[j]];
            t->self.of[r->side][r->run] += (double)f->self_ns;
            t->total.of[r->side][r->run] += (double)f->total_ns;
            t->calls.of[r->side][r->run] += (double)f->calls;
            t->self_ns[r->side] += (double)f->self_ns;
            t->overhead_ps[r->side] += (double)f->calls * cost_ps;
        }
    }
    for (size_t i = 0; i < book->sections.count; i++) {
        for (size_t j = 0; j < book->sections.at[i].kernels.count; j++) {
            const kernel *k = book->sections.at[i].kernels.at[j];
            tally_kernel(&one, k);
            for (size_t n = 0; n < one.timers.present.count; n++)
                timers[one.timers.present.at[n]].ran[book->processes.at[k->process].side] = true;
        }
    }
    free_tally(&one);
    return timers;
}

static change measure_timer(const logbook *book, size_t index, const timer_runs *t) {
    change row = {book->timers.at[index].table, index, .ran = {t->ran[OLD], t->ran[NEW]},
                  .too_short = true};
    row.log_ratio = measure(&t->self, row.ns);
    measure(&t->total, row.total_ns);
    measure(&t->calls, row.calls);
    for (int side = OLD; side < SIDES; side++)
        row.too_short &= tks_is_too_short(rounded(t->self_ns[side]), 1, rounded(t->overhead_ps[side]));
    return row;
}

/* How slow each run was as a whole: the median, over timers, of its distance from their usual. */
static by_run run_levels(const comparison *c, const timer_runs *timers) {
    by_run levels = new_by_run(c);
    double *distances = allocate(c->timers.count, sizeof *distances);
    for (int side = OLD; side < SIDES; side++) {
        for (size_t run = 0; run < levels.runs[side]; run++) {
            size_t count = 0;
            for (const change *row = c->timers.at; row < c->timers.at + c->timers.count; row++)
                if (is_testable(row))
                    distances[count++] =
                        log1p(timers[row->timer].self.of[side][run]) - log1p((double)row->ns[OLD]);
            levels.of[side][run] = median(distances, count);
        }
    }
    free(distances);
    return levels;
}

/* Drift moves all timers of a run together, and so hides a change in one. A timer that also moved
 * against the others is singled out, and shares a risk only with the others that were. It must
 * still have changed in its own right: a timer that stayed while the rest improved is no
 * regression. */
static void judge_odd_timers(comparison *c, const timer_runs *timers, double threshold) {
    size_t tested = count_testable(&c->timers);
    if (tested < 3)
        return;
    by_run levels = run_levels(c, timers);
    LIST(change *) odd = {0};
    for (change *row = c->timers.at; row < c->timers.at + c->timers.count; row++) {
        const by_run *self = &timers[row->timer].self;
        estimate shift = difference(typical(self, &levels, OLD), typical(self, &levels, NEW));
        if (is_testable(row) && p_value(shift) <= screening_risk / (double)tested &&
            (shift.value > 0) == (row->log_ratio.value > 0))
            PUSH(odd, row);
    }
    for (size_t i = 0; i < odd.count; i++)
        if (odd.at[i]->verdict == SAME)
            odd.at[i]->verdict = judge(odd.at[i], odd_timer_risk / (double)odd.count, threshold);
    free(odd.at);
    free(levels.of[OLD]);
}

/* Adding or removing a timer moves self time out of or into the one around it, but not its total.
 */
static void excuse_moved_time(change_list *rows) {
    for (size_t i = 0; i < rows->count; i++) {
        change *row = &rows->at[i];
        double self = (double)row->ns[NEW] - (double)row->ns[OLD];
        double total = (double)row->total_ns[NEW] - (double)row->total_ns[OLD];
        if (row->verdict > SAME && total / self < 0.5)
            row->verdict = SAME;
    }
}

static void compare_timers(const logbook *book, const repeat_list *repeats, comparison *c) {
    timer_runs *timers = gather_timers(book, repeats, c);
    bool any_new_or_gone = false;
    for (size_t i = 0; i < book->timers.count; i++) {
        any_new_or_gone |= timers[i].ran[OLD] != timers[i].ran[NEW];
        if (book->timers.at[i].chosen && (timers[i].ran[OLD] || timers[i].ran[NEW]))
            PUSH(c->timers, measure_timer(book, i, &timers[i]));
    }
    judge_all(&c->timers, timer_risk, book->chosen->threshold);
    judge_odd_timers(c, timers, book->chosen->threshold);
    if (any_new_or_gone)
        excuse_moved_time(&c->timers);
    for (size_t i = 0; i < book->timers.count; i++) {
        free(timers[i].self.of[OLD]);
        free(timers[i].total.of[OLD]);
        free(timers[i].calls.of[OLD]);
    }
    free(timers);
}

/* ---- The whole comparison ---- */

static uint64_t distance(const change *row) {
    return row->ns[NEW] > row->ns[OLD] ? row->ns[NEW] - row->ns[OLD] : row->ns[OLD] - row->ns[NEW];
}

static int by_verdict_then_distance(const void *left, const void *right) {
    const change *a = left, *b = right;
    int order = a->verdict > SAME || b->verdict > SAME ? ORDER(b->verdict, a->verdict) : 0;
    order = order ? order : ORDER(distance(b), distance(a));
    order = order || !a->kernel ? order : ORDER(a->kernel->first, b->kernel->first);
    return order ? order : ORDER(a->timer, b->timer);
}

comparison compare_sides(const logbook *book) {
    comparison c = {.plans = {plan_runs(book, OLD), plan_runs(book, NEW)}};
    repeat_list repeats = match_kernels(book, &c);
    compare_kernels(book, &repeats, &c);
    judge_all(&c.wholes, whole_risk, book->chosen->threshold);
    judge_all(&c.kernels, kernel_risk, book->chosen->threshold);
    compare_timers(book, &repeats, &c);
    free(repeats.at);

    change_list *lists[] = {&c.wholes, &c.timers, &c.kernels, &c.unmatched};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        SORT(*lists[i], by_verdict_then_distance);
        for (size_t j = 0; j < lists[i]->count; j++)
            c.verdict = lists[i]->at[j].verdict > c.verdict ? lists[i]->at[j].verdict : c.verdict;
    }
    return c;
}

void free_comparison(comparison *c) {
    void *blocks[] = {c->plans[OLD].run_of, c->plans[NEW].run_of, c->wholes.at,
                      c->timers.at,         c->kernels.at,        c->unmatched.at};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}
