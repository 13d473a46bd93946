#include "history.h"

/* Logs that began further apart are of different days. */
static const double half_a_day_ns = 12 * 3600e9;

/* ---- What two builds' logs cannot bear ---- */

static const process *first_process(const logbook *book, int side) {
    const process *p = book->processes.at;
    while (p->side != side)
        p++;
    return p;
}

/* Logs that do not tell are taken as `diff` takes them. */
static bool are_of_different_days(const comparison *c) {
    const logbook *book = c->input->book;
    const process *old = first_process(book, OLD), *new = first_process(book, NEW);
    if (!counts_time(book))
        return false;
    if (old->host && new->host && old->host != new->host)
        return true;
    double apart_ns = fabs((double)new->date_ns - (double)old->date_ns);
    return old->date_ns && new->date_ns &&apart_ns > half_a_day_ns;
}

static bool has_folded_kernels(const selection *input) {
    return input->omitted[OLD].folded_kernels || input->omitted[NEW].folded_kernels;
}

/* Folding makes kernels come and go too, so then their names do not tell. */
static bool kernels_came_or_went(const comparison *c) {
    for (size_t i = 0; i < c->rows.unmatched.count; i++)
        if (!is_on_both_sides(&c->rows.unmatched.at[i]))
            return !has_folded_kernels(c->input);
    return false;
}

/* Kernels of one name add up, and folded ones have none. So one more would read as a slower build.
 * This counts the kernels that both sides have, or all if some are folded. */
static bool kernel_counts_differ(const comparison *c) {
    const selection *input = c->input;
    if (c->rows.uneven || c->plan.left_out[OLD] || c->plan.left_out[NEW])
        return false; /* the runs differ among themselves, which the comparison weighs */
    bool is_folded = has_folded_kernels(input);
    uint64_t counts[SIDES] = {input->omitted[OLD].folded_kernels,
                              input->omitted[NEW].folded_kernels};
    index_map unmatched = {0};
    for (size_t i = 0; !is_folded && i < c->rows.unmatched.count; i++)
        *count_for(&unmatched, KEY(c->rows.unmatched.at[i].kernel->lineage)) = 1;
    for (size_t i = 0; i < input->sections.count; i++) {
        const kernel_list *kernels = &input->sections.at[i].kernels;
        for (size_t at = 0; at < kernels->count; at++) {
            const kernel *k = kernels->at[at];
            if (k->name && !*count_for(&unmatched, KEY(k->lineage)))
                counts[process_of(input, k)->side]++;
        }
    }
    return counts[OLD] * c->plan.runs[NEW] != counts[NEW] * c->plan.runs[OLD];
}

static bool sizes_differ(const comparison *c) {
    size_t size = named_size_counter(c->input);
    for (size_t i = 0; i < c->rows.counters.count; i++)
        if (c->rows.counters.at[i].counter == size && growth_of(c->rows.counters.at[i].ns) != 0)
            return true;
    return false;
}

/* Counters and memory do not depend on the day, and a death not on the corpus either. */
static void withhold_verdicts(comparison *c, doubt why) {
    measurements *rows = &c->rows;
    change_list *lists[] = {&rows->wholes,  &rows->timers,   &rows->kernels,
                            &rows->outside, &rows->counters, &rows->costs};
    bool any_regressed = count_with(&rows->unmatched, REGRESSION);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t at = 0; at < lists[i]->count; at++) {
            change *row = &lists[i]->at[at];
            if (why == OTHER_DAY && (row->kind == ONE_COUNTER || row->kind == PEAK_MEMORY))
                continue;
            row->verdict = UNKNOWN;
            row->is_trifle = row->is_unproven = row->is_shifted = false;
        }
        any_regressed |= count_with(lists[i], REGRESSION) > 0;
    }
    for (size_t i = 0; i < rows->tables.count; i++)
        rows->tables.at[i].compared.verdict = rows->tables.at[i].total.verdict = UNKNOWN;
    bool stands = any_regressed && c->verdict == REGRESSION;
    c->verdict = stands ? REGRESSION : UNKNOWN;
    c->doubt = stands ? NO_DOUBT : why;
    c->unsettled = NULL;
    c->ruled_out = NAN;
}

/* ---- Steps ---- */

/* These doubts are about what may be hidden, and take nothing from a move that was proved. */
static bool moves_stand(const comparison *c) {
    return c->doubt == NO_DOUBT || c->doubt == MUCH_NOISE || c->doubt == COUNTS_VARY ||
           c->doubt == MEMORY_UNKNOWN;
}

static bool is_step(const comparison *c, const change *row) {
    bool counts = row->subject ? !row->is_trifle : decides(row);
    return moves_stand(c) && has_moved(row) && counts;
}

static void add_steps(change_list *steps, const comparison *c, const change *rows, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (is_step(c, &rows[i]))
            PUSH(*steps, rows[i]);
}

/* Kernels and the time of a run would only repeat what the timers say, if those say anything. */
static change_list find_steps(const comparison *c) {
    const measurements *rows = &c->rows;
    change_list steps = {0};
    add_steps(&steps, c, rows->wholes.at, rows->wholes.count);
    add_steps(&steps, c, rows->timers.at, rows->timers.count);
    bool is_explained = c->verdict == REGRESSION ? count_with(&steps, REGRESSION) : steps.count;
    add_steps(&steps, c, rows->unmatched.at, rows->unmatched.count);
    add_steps(&steps, c, rows->counters.at, rows->counters.count);
    for (size_t i = 0; i < rows->outside.count; i++)
        if (!is_explained || rows->outside.at[i].kind == PEAK_MEMORY)
            add_steps(&steps, c, &rows->outside.at[i], 1);
    if (!is_explained)
        add_steps(&steps, c, rows->kernels.at, rows->kernels.count);
    add_steps(&steps, c, rows->costs.at, rows->costs.count);
    return steps;
}

/* ---- One comparison ---- */

/* The time outside named kernels grows with the corpus. */
static selection select_named_kernels(const logbook *book, selection_rules choice) {
    static const char *any_name[] = {"*"};
    if (!choice.wanted.kernels.count)
        choice.wanted.kernels = (pattern_list){.at = any_name, .count = 1};
    return select_from(book, &choice);
}

build_comparison compare_builds(const logbook *book, const selection_rules *choice,
                                const comparison_rules *rules) {
    selection *input = allocate(1, sizeof *input);
    *input = select_from(book, choice);
    build_comparison pair = {.result = compare_sides(input, rules)};
    comparison *c = &pair.result;
    pair.corpus_changed = kernels_came_or_went(c);
    if (pair.corpus_changed) {
        bool had_regressed = c->verdict == REGRESSION;
        *input = select_named_kernels(book, *choice);
        *c = compare_sides(input, rules);
        input->wanted = choice->wanted; /* so that only the user's own filters are shown */
        if (had_regressed && c->verdict != REGRESSION && c->doubt == NO_DOUBT)
            withhold_verdicts(c, TOTALS_DISAGREE);
    }
    if (failed_runs(book, OLD) > failed_runs(book, NEW)) {
        withhold_verdicts(c, OLD_SIDE_FAILED);
    } else if (kernel_counts_differ(c) || sizes_differ(c)) {
        pair.corpus_changed = true;
        withhold_verdicts(c, OTHER_CORPUS);
    } else if (are_of_different_days(c)) {
        withhold_verdicts(c, OTHER_DAY);
    }
    pair.steps = find_steps(c);
    if (pair.steps.count)
        c->hotspots = compare_hotspots(c);
    return pair;
}

/* The one that moved most must hold a quarter of the step, and have no close second. If another
 * moved half as far the other way, code may only have been moved or renamed. */
const function_change *function_of_step(const comparison *c, const change *step) {
    if (!c->hotspots || step->kind != ONE_TIMER || step->of_timer.holds_others)
        return NULL;
    const change *row = c->rows.timers.at;
    while (row->section != step->section || row->timer != step->timer)
        row++;
    const function_changes *all = &c->hotspots->of_row[row - c->rows.timers.at].functions;
    if (!all->count)
        return NULL;
    const function_change *grew = all->at, *shrank = &all->at[all->count - 1];
    const function_change *most = step->verdict == REGRESSION ? grew : shrank;
    const function_change *against = step->verdict == REGRESSION ? shrank : grew;
    const function_change *next = most == grew ? most + 1 : most - 1;
    if (all->count > 1 && growth_of(next->ns) / growth_of(most->ns) > 0.75)
        return NULL;
    bool holds_enough = most->is_clear && growth_of(most->ns) / growth_of(step->ns) >= 0.25;
    return holds_enough && growth_of(against->ns) / growth_of(most->ns) > -0.5 ? most : NULL;
}

/* ---- Charts ---- */

chart_point point_of(const build_comparison *pair, const change *row, const size_t builds[SIDES]) {
    chart_point one = {.of = row->kind};
    for (int side = OLD; side < SIDES; side++) {
        one.builds[side] = builds[side];
        one.ns[side] = row->ns[side];
        one.ran[side] = row->ran[side];
    }
    one.step = is_step(&pair->result, row) ? row->verdict : UNKNOWN;
    return one;
}

static chart *chart_for(chart_set *set, const char *key) {
    size_t number = number_of(&set->keys, key, strlen(key));
    if (number == set->charts.count) {
        chart fresh = {.figures = allocate(set->builds, sizeof(double)),
                       .steps = allocate(set->builds, 1)};
        for (size_t i = 0; i < set->builds; i++)
            fresh.figures[i] = NAN;
        PUSH(set->charts, fresh);
    }
    return &set->charts.at[number];
}

/* A build has one figure as the new side, and one as the old. They differ if other kernels or inner
 * timers were compared, and then all that came before is scaled to fit. */
void add_point(chart_set *set, const char *key, const char *title, const chart_point *one) {
    chart *c = chart_for(set, key);
    c->title = intern(&set->titles, title);
    c->of = one->of;
    double scale = (double)one->ns[OLD] / c->figures[one->builds[OLD]];
    for (size_t i = 0; isnormal(scale) && scale != 1 && i < one->builds[OLD]; i++)
        c->figures[i] *= scale;
    for (int side = OLD; side < SIDES; side++)
        if (one->ran[side])
            c->figures[one->builds[side]] = (double)one->ns[side];
    c->steps[one->builds[NEW]] = (unsigned char)one->step;
}

static int by_kind_then_largest(const void *left, const void *right) {
    const chart *a = left, *b = right;
    if (a->of != b->of)
        return ORDER(a->of, b->of);
    return a->high != b->high ? ORDER(b->high, a->high) : strcmp(a->title, b->title);
}

void finish_charts(chart_set *set) {
    size_t kept = 0;
    for (size_t i = 0; i < set->charts.count; i++) {
        chart c = set->charts.at[i];
        c.low = c.high = NAN;
        for (size_t at = 0; at < set->builds; at++) {
            c.low = fmin(c.low, c.figures[at]);
            c.high = fmax(c.high, c.figures[at]);
        }
        if (c.high > 0)
            set->charts.at[kept++] = c;
    }
    set->charts.count = kept;
    SORT(set->charts, by_kind_then_largest);
}
