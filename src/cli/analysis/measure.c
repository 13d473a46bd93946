#include "measure.h"

#include "../../profile/marks.h"
#include "moments.h"

typedef struct measurer {
    const selection *input;
    const run_plan *plans;
    measurements found;
    kernel_runs kernel;     /* the one in hand */
    coverage_sums coverage; /* of the table in hand */

    /* Of the section in hand. */
    const section *section;
    by_run whole;
    size_t compared;
    pass_set passes;
    moments moments;
} measurer;

static change new_row(const measurer *m) {
    return (change){
        .section = m->section, .table = m->found.tables.count, .timer = NONE, .ran = {true, true}};
}

/* ---- Kernels ---- */

static void note_which_passes_ran(measurer *m) {
    for (size_t i = 0; i < m->kernel.set.used; i++) {
        const pass_runs *p = &m->kernel.set.passes.at[i];
        pass_runs *sum = pass_of(&m->passes, p->timer);
        sum->ran[OLD] |= p->ran[OLD];
        sum->ran[NEW] |= p->ran[NEW];
    }
}

static void add_to_section(measurer *m) {
    m->compared++;
    add_by_run(&m->whole, &m->kernel.time);
    for (size_t i = 0; i < m->kernel.set.used; i++) {
        const pass_runs *p = &m->kernel.set.passes.at[i];
        pass_runs *sum = pass_of(&m->passes, p->timer);
        add_by_run(&sum->self, &p->self);
        add_by_run(&sum->total, &p->total);
        add_by_run(&sum->calls, &p->calls);
        sum->overhead_ps[OLD] += p->overhead_ps[OLD];
        sum->overhead_ps[NEW] += p->overhead_ps[NEW];
    }
}

static void add_kernel_row(measurer *m, const kernel *k) {
    change row = new_row(m);
    row.kernel = k;
    row.log_ratio = measure_change(&m->kernel.time, row.ns);
    row.spread = spread_of_runs(&m->kernel.time);
    row.timer = timer_to_blame(&m->kernel, row.log_ratio.value > 0 ? NEW : OLD);
    if (row.ns[OLD] || row.ns[NEW])
        PUSH(m->found.kernels, row);
}

static double sum_of_side(const by_run *figures, int side) {
    double sum = 0;
    for (size_t run = 0; run < figures->runs[side]; run++)
        sum += side_of(figures, side)[run];
    return sum;
}

/* Its time is that of an average run among those that have it. */
static void add_unmatched_row(measurer *m, const match *found) {
    change row = new_row(m);
    row.kernel = found->first->kernel;
    for (int side = OLD; side < SIDES; side++) {
        row.ran[side] = found->runs[side] > 0;
        if (row.ran[side])
            row.ns[side] = rounded(sum_of_side(&m->kernel.time, side) / (double)found->runs[side]);
    }
    if (found->standing == CUT_SHORT) {
        row.ran[NEW] = true;
        row.unfinished_runs = found->unfinished_runs[NEW];
    }
    PUSH(m->found.unmatched, row);
}

static void take_kernel(measurer *m, const match *found) {
    fill_kernel_runs(&m->kernel, found);
    add_to_coverage(&m->coverage, found, &m->kernel);
    note_which_passes_ran(m);
    if (found->is_in_sums)
        add_to_section(m);
    if (found->is_in_sums && found->standing != COMPARED && found->first->kernel->name)
        m->found.in_sums_only++;
    switch (found->standing) {
    case COMPARED:
        if (!m->whole.is_exact)
            add_moments(&m->moments, &m->kernel);
        if (found->first->kernel->name)
            add_kernel_row(m, found->first->kernel);
        break;
    case ONE_SIDED:
    case CUT_SHORT:
        add_unmatched_row(m, found);
        break;
    case UNEVEN:
        m->found.uneven += !found->is_in_sums;
        break;
    case IN_NO_RUN:
        break;
    }
}

/* ---- Timers ---- */

/* It is the self time that is compared, so that is what the overhead is held against. All the
 * scopes' cost is passed as that of one. */
static bool is_too_short_on(const pass_runs *p, int side) {
    return tks_is_too_short(rounded(sum_of_side(&p->self, side)), 1, rounded(p->overhead_ps[side]));
}

static bool any_new_or_gone(const pass_set *set) {
    for (size_t i = 0; i < set->used; i++)
        if (set->passes.at[i].ran[OLD] != set->passes.at[i].ran[NEW])
            return true;
    return false;
}

static change measure_timer(const measurer *m, const pass_runs *p) {
    change row = new_row(m);
    row.timer = p->timer;
    row.ran[OLD] = p->ran[OLD];
    row.ran[NEW] = p->ran[NEW];
    row.too_short = is_too_short_on(p, OLD) && is_too_short_on(p, NEW);
    row.log_ratio = measure_change(&p->self, row.ns);
    row.spread = spread_of_runs(&p->self);
    measure_change(&p->total, row.total_ns);
    measure_change(&p->calls, row.calls);
    return row;
}

static void add_timer_rows(measurer *m) {
    bool timers_differ = any_new_or_gone(&m->passes);
    level_change rest = shift_of_level(&m->moments);
    for (size_t i = 0; i < m->passes.used; i++) {
        const pass_runs *p = &m->passes.passes.at[i];
        if (!m->input->timers[p->timer].chosen)
            continue;
        change row = measure_timer(m, p);
        bool encloses = row.total_ns[OLD] != row.ns[OLD] || row.total_ns[NEW] != row.ns[NEW];
        row.may_hold_moved_time = timers_differ && encloses;
        row.against_rest = shift_against_rest(&m->moments, p->timer);
        row.rest = rest;
        PUSH(m->found.timers, row);
    }
}

/* ---- Sections ---- */

static void measure_section(measurer *m, const section *s) {
    m->section = s;
    m->whole = new_by_run(m->plans);
    m->compared = 0;
    clear_pass_set(&m->passes);
    clear_moments(&m->moments);

    repeat_list repeats = list_repeats(m->input, s, m->plans);
    for (const repeat *r = repeats.at; r < repeats.at + repeats.count;) {
        match found = match_from(m->input, &repeats, r, m->plans);
        take_kernel(m, &found);
        r = found.next;
    }
    free(repeats.at);

    if (m->compared) {
        change row = new_row(m);
        row.log_ratio = measure_change(&m->whole, row.ns);
        row.spread = spread_of_runs(&m->whole);
        PUSH(m->found.wholes, row);
        add_timer_rows(m);
    }
    free_by_run(&m->whole);
}

/* Takes the sections from `first` on that share its table, and returns the one after them. */
static size_t measure_table(measurer *m, size_t first) {
    const section *sections = m->input->sections.at;
    m->coverage = new_coverage_sums(m->input, m->plans);
    size_t next = first;
    while (next < m->input->sections.count && sections[next].table == sections[first].table)
        measure_section(m, &sections[next++]);
    table_coverage coverage =
        finish_coverage(&m->coverage, &sections[first], m->found.tables.count);
    PUSH(m->found.tables, coverage);
    return next;
}

/* ---- Memory ---- */

static memory_change measure_memory(const logbook *book, const run_plan plans[SIDES]) {
    by_run peaks = new_by_run(plans);
    peaks.is_exact = false;
    for (size_t i = 0; i < book->processes.count; i++) {
        const process *p = &book->processes.at[i];
        size_t run = plans[p->side].run_of[i];
        if (run == NONE)
            continue;
        double *peak = &side_of(&peaks, p->side)[run];
        *peak = fmax(*peak, (double)p->peak_kib);
    }
    bool is_known = true;
    for (size_t run = 0; run < count_runs(&peaks); run++)
        is_known &= peaks.of[run] > 0;
    memory_change found = {0};
    if (is_known)
        found.log_ratio = measure_change(&peaks, found.kib);
    free_by_run(&peaks);
    return found;
}

measurements measure_sides(const selection *input, const run_plan plans[SIDES]) {
    measurer m = {input, plans, .kernel = new_kernel_runs(input, plans),
                  .passes = new_pass_set(input, plans), .moments = new_moments(input, plans)};
    for (size_t next = 0; next < input->sections.count;)
        next = measure_table(&m, next);
    m.found.memory = measure_memory(input->book, plans);
    free_kernel_runs(&m.kernel);
    free_pass_set(&m.passes);
    free_moments(&m.moments);
    return m.found;
}

void free_measurements(measurements *found) {
    free(found->tables.at);
    free(found->wholes.at);
    free(found->timers.at);
    free(found->kernels.at);
    free(found->unmatched.at);
}
