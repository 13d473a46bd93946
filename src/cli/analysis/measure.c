/* Measures every row of a comparison, and judges none.
 *
 * Each section is taken apart, one kernel at a time. A compared kernel gets a row of its own, and
 * adds to its section's whole, timers and counters. Any other only counts against the coverage of
 * its table.
 *
 * A commit may add, remove, rename, merge or split timers. So the self time of a timer that only
 * one side has counts in the figure of the timer around it, or else in unaccounted time. */
#include "measure.h"

typedef struct measurer {
    const selection *input;
    const run_plan *plan;
    measurements found;
    kernel_runs kernel;     /* the one in hand */
    coverage_sums coverage; /* of the table in hand */
    subject_book subjects;
    double min_share;

    /* Of the section in hand. */
    const section *section;
    by_run whole;
    size_t compared;
    bool lacks_tree;
    item_set passes, paths, counters, costs;
} measurer;

static change new_row(const measurer *m, change_kind kind) {
    return new_change(kind, m->section, m->found.tables.count);
}

/* ---- Kernels ---- */

static void note_which_passes_ran(measurer *m) {
    for (size_t i = 0; i < m->kernel.passes.used; i++) {
        const item_runs *p = &m->kernel.passes.items.at[i];
        item_runs *sum = item_of(&m->passes, p->index);
        sum->ran[OLD] |= p->ran[OLD];
        sum->ran[NEW] |= p->ran[NEW];
    }
}

static void add_paths_and_counters(measurer *m, const repeat *r) {
    const logbook *book = m->input->book;
    int side = process_of(m->input, r->kernel)->side;
    for (size_t i = r->kernel->first; i != NONE; i = m->input->all.next_record[i]) {
        const record *line = &book->records.at[i];
        m->lacks_tree |= !line->has_tree;
        for (figure_walk each = figures_of(book, line, OF_PATHS); next_figures(&each);) {
            item_runs *path = item_of(&m->paths, each.index);
            path->self.of[r->run] += (double)each.self_ns;
            path->calls.of[r->run] += (double)each.calls;
            path->ran[side] = true;
        }
        for (figure_walk each = figures_of(book, line, OF_COUNTERS); next_figures(&each);)
            if (!book->counters.at[each.index].is_fault)
                item_of(&m->counters, each.index)->self.of[r->run] += (double)each.value;
    }
}

/* Files and functions are kernels, so they have rows already. */
static void add_costs(measurer *m, const repeat *r) {
    list_charges(&m->subjects, r->kernel);
    for (size_t i = 0; i < m->subjects.charges.count; i++) {
        const charge *one = &m->subjects.charges.at[i];
        cost_kind kind = m->subjects.subjects.at[one->subject].kind;
        if (kind < HEADER_COST || kind == FUNCTION_COST)
            continue;
        item_runs *cost = item_of(&m->costs, one->subject);
        cost->self.of[r->run] += (double)one->ns;
        cost->calls.of[r->run]++;
        cost->ran[process_of(m->input, r->kernel)->side] = true;
    }
}

static void add_to_section(measurer *m, const match *found) {
    m->compared++;
    add_by_run(&m->whole, &m->kernel.time);
    for (size_t i = 0; i < m->kernel.passes.used; i++) {
        const item_runs *p = &m->kernel.passes.items.at[i];
        item_runs *sum = item_of(&m->passes, p->index);
        add_by_run(&sum->self, &p->self);
        add_by_run(&sum->total, &p->total);
        add_by_run(&sum->calls, &p->calls);
        sum->overhead_ps[OLD] += p->overhead_ps[OLD];
        sum->overhead_ps[NEW] += p->overhead_ps[NEW];
    }
    for (const repeat *r = found->first; r < found->end; r++) {
        add_paths_and_counters(m, r);
        if (m->input->book->costs.count && !m->input->filters_timers)
            add_costs(m, r);
    }
}

static void add_kernel_row(measurer *m, const kernel *k) {
    change row = new_row(m, ONE_KERNEL);
    row.kernel = k;
    measure_row(&row, &m->kernel.time);
    lay_blame(&row, &m->kernel);
    if (row.ns[OLD] || row.ns[NEW])
        PUSH(m->found.kernels, row);
}

static void add_unmatched_row(measurer *m, const match *found) {
    change row = new_row(m, ONE_KERNEL);
    describe_unmatched(&row, found, &m->kernel);
    PUSH(m->found.unmatched, row);
}

static void take_kernel(measurer *m, const match *found) {
    const kernel *k = found->first->kernel;
    fill_kernel_runs(&m->kernel, found);
    add_to_coverage(&m->coverage, found, &m->kernel);
    note_which_passes_ran(m);
    if (found->is_in_sums)
        add_to_section(m, found);
    if (!k->name)
        return;
    bool died = found->unfinished_runs[OLD] || found->unfinished_runs[NEW];
    if (found->standing == COMPARED)
        add_kernel_row(m, k);
    else if (found->is_in_sums)
        m->found.in_sums_only++;
    else if (found->standing == UNEVEN)
        m->found.uneven++;
    if (found->standing == ONE_SIDED || (died && found->standing != COMPARED))
        add_unmatched_row(m, found);
}

/* ---- The call tree ---- */

/* A path is measured as a timer is, over the same kernels and run by run. */

/* Sets each path's total from the self times. A path comes after its parent, so going backwards
 * meets it first. */
static void add_up_paths(const logbook *book, item_set *paths) {
    for (size_t i = 0; i < paths->used; i++)
        clear_by_run(&paths->items.at[i].total);
    for (size_t i = paths->used; i--;) {
        item_runs *path = &paths->items.at[i];
        size_t parent = book->paths.at[path->index].parent;
        add_by_run(&path->total, &path->self);
        if (parent != NONE)
            add_by_run(&item_of(paths, parent)->total, &path->total);
    }
}

static void add_path(tree_change *tree, size_t timer_index, size_t parent, const item_runs *item,
                     const by_run *total) {
    path_change path = {timer_index, parent, .ran = {item->ran[OLD], item->ran[NEW]}};
    path.log_ratio = measure_change(&item->self, path.self_ns);
    measure_change(total, path.total_ns);
    measure_change(&item->calls, path.calls);
    PUSH(tree->paths, path);
}

static void add_nested_paths(tree_change *tree, const selection *input, item_set *paths) {
    const call_path *nodes = input->book->paths.at;
    item_runs *first = paths->items.at;
    for (size_t i = 0; i < paths->used; i++)
        if (!input->timers[nodes[first[i].index].timer].chosen)
            clear_by_run(&first[i].self);
    add_up_paths(input->book, paths);
    for (size_t i = 0; i < paths->used; i++) {
        call_path node = nodes[first[i].index];
        size_t parent = node.parent == NONE ? NONE : place_in(paths, node.parent);
        add_path(tree, node.timer, parent, &first[i], &first[i].total);
    }
}

/* Fills in the tree's paths. It wipes the self time of those in `paths` that are not chosen. */
static void measure_tree(tree_change *tree, const selection *input, const item_set *passes,
                         item_set *paths) {
    const item_runs *unaccounted = passes->items.at, *end = passes->items.at + passes->used;
    if (!tree->is_flat)
        add_nested_paths(tree, input, paths);
    for (const item_runs *p = unaccounted + 1; tree->is_flat && p < end; p++)
        if (input->timers[p->index].chosen)
            add_path(tree, p->index, NONE, p, &p->self);
    if (!input->filters_timers)
        add_path(tree, NONE, NONE, unaccounted, &unaccounted->self);
}

/* ---- Time that changed hands ---- */

/* What a timer takes over from the paths inside it that only one side has. */
typedef struct holding {
    by_run figure;    /* its self time, and that of the timers inside it that only one side has */
    double gained_ns; /* in an average run: what such paths have on the new side, less the old */
    bool holds_others, inner_timers_differ;
} holding;

static double mean_on(const by_run *figures, int side) {
    return sum_of_side(figures, side) / fmax((double)figures->runs[side], 1);
}

static double mean_growth(const by_run *figures) {
    return mean_on(figures, NEW) - mean_on(figures, OLD);
}

/* By place in m->passes. */
static holding *find_holdings(measurer *m) {
    holding *held = allocate(m->passes.used, sizeof *held);
    for (size_t i = 0; i < m->passes.used; i++) {
        held[i].figure = new_by_run(m->plan);
        add_by_run(&held[i].figure, &m->passes.items.at[i].self);
    }
    add_up_paths(m->input->book, &m->paths);
    /* By place in m->paths: the nearest timer at or above it that both sides have. */
    size_t *owner = allocate(m->paths.used, sizeof *owner);
    for (size_t i = 0; i < m->paths.used; i++) {
        const item_runs *path = &m->paths.items.at[i];
        call_path node = m->input->book->paths.at[path->index];
        size_t around = node.parent == NONE ? NONE : owner[place_in(&m->paths, node.parent)];
        bool is_common = ran_on_both_sides(item_of(&m->passes, node.timer));
        owner[i] = is_common ? node.timer : around;
        if (ran_on_both_sides(path))
            continue;
        holding *holder = &held[place_in(&m->passes, around)];
        holder->inner_timers_differ = true;
        holder->gained_ns += mean_growth(is_common ? &path->total : &path->self);
        if (!is_common)
            add_by_run(&holder->figure, &path->self);
        holder->holds_others |= !is_common;
    }
    free(owner);
    return held;
}

/* A merge takes time from the holder of the timer that is gone, and gives it to some other timer.
 * A split does the opposite. So what holders lost or gained that way may have moved any row. */
static void measure_shifted_time(change *rows, const holding *held, size_t count) {
    double lost_ns = 0, gained_ns = 0;
    for (size_t i = 0; i < count; i++) {
        double growth = growth_of(rows[i].ns), bound = fabs(held[i].gained_ns);
        lost_ns += clamped(-growth, 0, bound);
        gained_ns += clamped(growth, 0, bound);
    }
    for (size_t i = 0; i < count; i++) {
        double from_others = growth_of(rows[i].ns) > 0 ? lost_ns : gained_ns;
        rows[i].of_timer.shifted_ns = fabs(held[i].gained_ns) + from_others;
    }
}

/* ---- Timers and counters ---- */

/* It is the self time that is compared, so that is what the overhead is held against. All the
 * scopes' cost is passed as that of one. */
static bool is_too_short_on(const item_runs *p, const holding *held, int side) {
    return tks_is_too_short(rounded(sum_of_side(&held->figure, side)), 1,
                            rounded(p->overhead_ps[side]));
}

static change measure_timer(const measurer *m, const item_runs *p, const holding *held) {
    change row = new_row(m, ONE_TIMER);
    row.timer = p->index;
    row.ran[OLD] = p->ran[OLD];
    row.ran[NEW] = p->ran[NEW];
    row.too_short = is_too_short_on(p, held, OLD) && is_too_short_on(p, held, NEW);
    measure_row(&row, &held->figure);

    timer_figures *more = &row.of_timer;
    more->holds_others = held->holds_others;
    measure_change(&p->self, more->self_ns);
    measure_change(&p->calls, more->calls);
    measure_change(&p->total, more->total_ns);
    if (held->inner_timers_differ) {
        uint64_t ns[SIDES];
        more->inclusive_ratio = measure_change(p->index == NONE ? &m->whole : &p->total, ns);
        more->inclusive_growth_ns = growth_of(ns);
    }
    return row;
}

static void add_timer_rows(measurer *m) {
    size_t count = m->passes.used;
    holding *held = find_holdings(m);
    change *rows = allocate(count, sizeof *rows);
    for (size_t i = 0; i < count; i++)
        rows[i] = measure_timer(m, &m->passes.items.at[i], &held[i]);
    measure_shifted_time(rows, held, count);

    for (size_t i = 0; i < count; i++) {
        const change *row = &rows[i];
        free_by_run(&held[i].figure);
        if (row->timer == NONE ? m->input->filters_timers || !(row->ns[OLD] || row->ns[NEW])
                               : !m->input->timers[row->timer].chosen)
            continue;
        PUSH(m->found.timers, *row);
        bool is_shifted = row->of_timer.holds_others || !is_on_both_sides(row) ||
                          row->of_timer.shifted_ns > 0.01 * (double)row->ns[OLD];
        m->found.chosen_timers_shifted |= is_shifted && m->input->filters_timers;
    }
    free(rows);
    free(held);
}

/* A count is taken to repeat, whatever the clock. */
static void add_counter_rows(measurer *m) {
    for (size_t i = 0; i < m->counters.used; i++) {
        by_run values = m->counters.items.at[i].self;
        values.is_exact = true;
        change row = new_row(m, ONE_COUNTER);
        row.counter = m->counters.items.at[i].index;
        measure_row(&row, &values);
        PUSH(m->found.counters, row);
    }
}

/* A build has thousands of small costs, which would only take power from the test of the rest. */
static void add_cost_rows(measurer *m) {
    double least_ns = m->min_share * mean_on(&m->whole, OLD);
    for (size_t i = 0; i < m->costs.used; i++) {
        const item_runs *cost = &m->costs.items.at[i];
        if (fmax(mean_on(&cost->self, OLD), mean_on(&cost->self, NEW)) < least_ns)
            continue;
        change row = new_row(m, ONE_COST);
        subject *copy = allocate(1, sizeof *copy); /* the book's list may yet move */
        *copy = m->subjects.subjects.at[cost->index];
        row.subject = copy;
        row.counter = cost->index; /* to settle ties */
        row.ran[OLD] = cost->ran[OLD];
        row.ran[NEW] = cost->ran[NEW];
        row.is_judged = false;
        measure_row(&row, &cost->self);
        measure_change(&cost->calls, row.of_timer.calls);
        PUSH(m->found.costs, row);
    }
}

/* ---- Sections ---- */

static void measure_section(measurer *m, const section *s) {
    m->section = s;
    m->compared = 0;
    m->lacks_tree = false;
    clear_by_run(&m->whole);
    clear_item_set(&m->passes);
    clear_item_set(&m->paths);
    clear_item_set(&m->counters);
    clear_item_set(&m->costs);

    repeat_list repeats = list_repeats(s, m->plan);
    for (const repeat *r = repeats.at; r < repeats.at + repeats.count;) {
        match found = match_from(m->input, &repeats, r, m->plan);
        take_kernel(m, &found);
        r = found.next;
    }
    free(repeats.at);
    if (!m->compared)
        return;
    change row = new_row(m, WHOLE);
    measure_row(&row, &m->whole);
    row.tree = m->found.trees.count;
    PUSH(m->found.wholes, row);
    add_timer_rows(m);
    add_counter_rows(m);
    add_cost_rows(m);
    tree_change tree = {s, .is_flat = m->lacks_tree};
    measure_tree(&tree, m->input, &m->passes, &m->paths);
    PUSH(m->found.trees, tree);
}

/* Takes the sections from `first` on that share its table, and returns the one after them. */
static size_t measure_table(measurer *m, size_t first) {
    const section *sections = m->input->sections.at;
    m->coverage = new_coverage_sums(m->input, m->plan);
    size_t next = first;
    while (next < m->input->sections.count && sections[next].table == sections[first].table)
        measure_section(m, &sections[next++]);
    table_coverage coverage =
        finish_coverage(&m->coverage, &sections[first], m->found.tables.count);
    PUSH(m->found.tables, coverage);
    return next;
}

/* ---- The runs, from outside ---- */

/* Adds the row if every run tells. Either way it frees the figures. */
static bool add_outside_row(measurements *found, change_kind kind, by_run figures) {
    bool is_known = figures.runs[OLD] && figures.runs[NEW];
    for (size_t run = 0; run < count_runs(&figures); run++)
        is_known &= figures.of[run] > 0;
    if (is_known) {
        change row = new_change(kind, NULL, NONE);
        measure_row(&row, &figures);
        PUSH(found->outside, row);
    }
    free_by_run(&figures);
    return is_known;
}

/* No time is exact. Memory is taken to repeat where the work does. */
static by_run outside_figures(const run_plan *plan, change_kind kind) {
    by_run figures = new_by_run(plan);
    figures.is_exact &= kind == PEAK_MEMORY;
    for (size_t i = 0; i < plan->outside.count; i++) {
        const outside_run *run = plan->outside.at[i];
        if (run)
            figures.of[i] = (double)(kind == ELAPSED_TIME     ? run->elapsed_ns
                                     : kind == PROCESSOR_TIME ? run->cpu_ns
                                                              : run->peak_kib);
    }
    return figures;
}

/* A pair shares one core, so its elapsed time says nothing. Runs by turns go with the pairs. */
static by_run elapsed_by_turns(const logbook *book) {
    series ns = {0};
    size_t runs[SIDES] = {0};
    for (int side = OLD; side < SIDES; side++) {
        for (size_t i = 0; i < book->runs.count; i++) {
            const outside_run *run = &book->runs.at[i];
            if (run->side != side || run->timers_logged)
                continue;
            PUSH(ns, (double)run->elapsed_ns);
            runs[side]++;
        }
    }
    return (by_run){ns.at, {runs[OLD], runs[NEW]}, .is_exact = false};
}

/* For logs that were not made by `record` or `ab`. */
static by_run peaks_in_records(const logbook *book, const run_plan *plan) {
    by_run peaks = new_by_run(plan);
    for (size_t i = 0; i < book->processes.count; i++) {
        size_t run = plan->run_of[i];
        if (run != NONE)
            peaks.of[run] = fmax(peaks.of[run], (double)book->processes.at[i].peak_kib);
    }
    return peaks;
}

/* The records would miss what one side has been seen to take from outside. */
static bool has_peak_from_outside(const run_plan *plan) {
    bool has_any = false;
    for (size_t i = 0; i < plan->outside.count; i++) {
        if (!plan->outside.at[i])
            return false;
        has_any |= plan->outside.at[i]->peak_kib != 0;
    }
    return has_any;
}

static void measure_from_outside(measurements *found, const logbook *book, const run_plan *plan) {
    if (!add_outside_row(found, ELAPSED_TIME, outside_figures(plan, ELAPSED_TIME))) {
        by_run elapsed = elapsed_by_turns(book);
        found->runs_by_turns = at_most(elapsed.runs[OLD], elapsed.runs[NEW]);
        add_outside_row(found, ELAPSED_TIME, elapsed);
    }
    add_outside_row(found, PROCESSOR_TIME, outside_figures(plan, PROCESSOR_TIME));
    add_outside_row(found, PEAK_MEMORY,
                    has_peak_from_outside(plan) ? outside_figures(plan, PEAK_MEMORY)
                                                : peaks_in_records(book, plan));
}

measurements measure_sides(const selection *input, const run_plan *plan, double min_share) {
    const logbook *book = input->book;
    measurer m = {.input = input,
                  .plan = plan,
                  .kernel = new_kernel_runs(input, plan),
                  .whole = new_by_run(plan),
                  .passes = new_item_set(plan, book->timers.count),
                  .paths = new_item_set(plan, book->paths.count),
                  .counters = new_item_set(plan, book->counters.count),
                  .costs = new_item_set(plan, most_subjects(input)),
                  .subjects = new_subject_book(input),
                  .min_share = min_share};
    for (size_t next = 0; next < input->sections.count;)
        next = measure_table(&m, next);
    measure_from_outside(&m.found, book, plan);
    return m.found;
}
