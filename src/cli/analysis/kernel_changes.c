#include "kernel_changes.h"

#include "tally.h"

typedef struct table_time {
    const char *table;
    by_run time;
} table_time;

typedef struct measurer {
    const selection *input;
    const run_plan *plans;
    tally sides[SIDES]; /* of the kernel in hand */
    dictionary table_numbers;
    LIST(table_time) tables;
} measurer;

static by_run *time_of_table(measurer *m, const char *table) {
    size_t number = number_of(&m->table_numbers, KEY((uintptr_t)table));
    if (number >= m->tables.count)
        PUSH(m->tables, (table_time){table, new_by_run(m->plans)});
    return &m->tables.at[number].time;
}

/* A timer's self time in a side's average run. NONE gives the unaccounted time. */
static double self_time_a_run(const measurer *m, int side, size_t timer_index) {
    const tally *sum = &m->sides[side];
    uint64_t ns = timer_index == NONE ? unaccounted_ns(sum) : sum->timers.of[timer_index].self_ns;
    return (double)ns / (double)m->plans[side].runs;
}

static double extra_time(const measurer *m, int slower_side, size_t timer_index) {
    int faster_side = slower_side == NEW ? OLD : NEW;
    return self_time_a_run(m, slower_side, timer_index) -
           self_time_a_run(m, faster_side, timer_index);
}

/* The timer whose self time moved furthest in the kernel's own direction. */
static size_t timer_to_blame(const measurer *m, int slower_side) {
    size_t blamed = NONE;
    double most = m->input->filters_timers ? 0 : extra_time(m, slower_side, NONE);
    const index_list *timers = &m->sides[slower_side].timers.present;
    for (size_t i = 0; i < timers->count; i++) {
        size_t index = timers->at[i];
        double extra = extra_time(m, slower_side, index);
        if (extra > most && m->input->timers[index].chosen) {
            most = extra;
            blamed = index;
        }
    }
    return blamed;
}

/* Adds the repeat to its side's tally, and returns its time. */
static double add_repeat(measurer *m, const repeat *r) {
    tally *sum = &m->sides[r->side];
    uint64_t before = chosen_ns(sum);
    add_kernel(sum, r->kernel);
    return (double)(chosen_ns(sum) - before);
}

/* Also adds the kernel's time to its table's. */
static change measure_kernel(measurer *m, const repeat *repeats, size_t count) {
    const kernel *k = repeats->kernel;
    by_run *whole = time_of_table(m, k->table);
    by_run time = new_by_run(m->plans);
    clear_tally(&m->sides[OLD]);
    clear_tally(&m->sides[NEW]);
    for (const repeat *r = repeats; r < repeats + count; r++) {
        double ns = add_repeat(m, r);
        time.of[r->side][r->run] += ns;
        if (!is_apart(m->input, r->kernel))
            whole->of[r->side][r->run] += ns;
    }
    change row = {.table = k->table, .kernel = k, .ran = {true, true}};
    row.log_ratio = measure_change(&time, row.ns);
    row.timer = timer_to_blame(m, row.log_ratio.value > 0 ? NEW : OLD);
    free_by_run(&time);
    return row;
}

static change measure_table(const table_time *whole) {
    change row = {.table = whole->table, .timer = NONE, .ran = {true, true}};
    row.log_ratio = measure_change(&whole->time, row.ns);
    return row;
}

kernel_changes measure_kernels(const selection *input, const run_plan plans[SIDES],
                               const repeat_list *repeats) {
    kernel_changes found = {0};
    measurer m = {input, plans, .sides = {new_tally(input), new_tally(input)}};
    for (size_t start = 0, end; start < repeats->count; start = end) {
        end = end_of_lineage(repeats, start);
        change row = measure_kernel(&m, repeats->at + start, end - start);
        bool took_time = row.ns[OLD] || row.ns[NEW];
        if (row.kernel->name && !is_apart(input, row.kernel) && took_time)
            PUSH(found.kernels, row);
    }
    for (size_t i = 0; i < m.tables.count; i++) {
        PUSH(found.wholes, measure_table(&m.tables.at[i]));
        free_by_run(&m.tables.at[i].time);
    }
    free(m.tables.at);
    free_dictionary(&m.table_numbers);
    free_tally(&m.sides[OLD]);
    free_tally(&m.sides[NEW]);
    return found;
}
