#include "kernel_runs.h"

/* ---- Sets of passes ---- */

pass_set new_pass_set(const selection *input, const run_plan plans[SIDES]) {
    return (pass_set){plans, .place_of = allocate(input->book->timers.count, sizeof(size_t))};
}

pass_runs *pass_of(pass_set *set, size_t timer_index) {
    if (!set->place_of[timer_index]) {
        if (set->used == set->passes.count)
            PUSH(set->passes, (pass_runs){.self = new_by_run(set->plans),
                                          .total = new_by_run(set->plans),
                                          .calls = new_by_run(set->plans)});
        set->passes.at[set->used].timer = timer_index;
        set->place_of[timer_index] = ++set->used;
    }
    return &set->passes.at[set->place_of[timer_index] - 1];
}

void clear_pass_set(pass_set *set) {
    for (size_t i = 0; i < set->used; i++) {
        pass_runs *p = &set->passes.at[i];
        set->place_of[p->timer] = 0;
        clear_by_run(&p->self);
        clear_by_run(&p->total);
        clear_by_run(&p->calls);
        *p = (pass_runs){.self = p->self, .total = p->total, .calls = p->calls};
    }
    set->used = 0;
}

void free_pass_set(pass_set *set) {
    for (size_t i = 0; i < set->passes.count; i++) {
        free_by_run(&set->passes.at[i].self);
        free_by_run(&set->passes.at[i].total);
        free_by_run(&set->passes.at[i].calls);
    }
    free(set->passes.at);
    free(set->place_of);
}

/* ---- One kernel ---- */

kernel_runs new_kernel_runs(const selection *input, const run_plan plans[SIDES]) {
    return (kernel_runs){new_by_run(plans), new_by_run(plans), new_pass_set(input, plans),
                         new_tally(input)};
}

static void add_repeat(kernel_runs *k, const repeat *r) {
    int side = process_of(k->one.input, r->kernel)->side;
    tally_kernel(&k->one, r->kernel);
    k->time.of[r->run] += (double)chosen_ns(&k->one);
    k->unaccounted.of[r->run] += (double)unaccounted_ns(&k->one);
    double cost_ps = (double)scope_ps(&k->one);
    for (size_t i = 0; i < k->one.timers.present.count; i++) {
        size_t index = k->one.timers.present.at[i];
        const tally_entry *entry = &k->one.timers.of[index];
        pass_runs *p = pass_of(&k->set, index);
        p->self.of[r->run] += (double)entry->self_ns;
        p->total.of[r->run] += (double)entry->total_ns;
        p->calls.of[r->run] += (double)entry->calls;
        p->overhead_ps[side] += (double)entry->calls * cost_ps;
        p->ran[side] = true;
    }
}

void fill_kernel_runs(kernel_runs *k, const match *m) {
    clear_by_run(&k->time);
    clear_by_run(&k->unaccounted);
    clear_pass_set(&k->set);
    for (const repeat *r = m->first; r < m->end; r++)
        add_repeat(k, r);
}

void free_kernel_runs(kernel_runs *k) {
    free_by_run(&k->time);
    free_by_run(&k->unaccounted);
    free_pass_set(&k->set);
    free_tally(&k->one);
}

/* ---- Blame ---- */

static double extra_time(const by_run *ns, int slower_side) {
    double growth = median_of_copy(side_of(ns, NEW), ns->runs[NEW]) -
                    median_of_copy(side_of(ns, OLD), ns->runs[OLD]);
    return slower_side == NEW ? growth : -growth;
}

size_t timer_to_blame(const kernel_runs *k, int slower_side) {
    const selection *input = k->one.input;
    size_t blamed = NONE;
    double most = input->filters_timers ? 0 : extra_time(&k->unaccounted, slower_side);
    for (size_t i = 0; i < k->set.used; i++) {
        const pass_runs *p = &k->set.passes.at[i];
        double extra = extra_time(&p->self, slower_side);
        if (extra > most && input->timers[p->timer].chosen) {
            most = extra;
            blamed = p->timer;
        }
    }
    return blamed;
}
