#include "best_runs.h"

#include "profile.h"

best_runs new_best_runs(const selection *input, const section *s) {
    return (best_runs){.place_of = allocate(s->slots, sizeof(size_t)), .repeat = new_tally(input)};
}

static best_run *best_run_of(best_runs *found, size_t timer_index) {
    size_t *place = &found->place_of[slot_of(found->repeat.input, timer_index)];
    if (!*place) {
        PUSH(found->timers, (best_run){.timer = timer_index});
        *place = found->timers.count;
    }
    return &found->timers.at[*place - 1];
}

/* A repeat that did not finish was cut short, not fast. Such repeats come last. */
static bool is_better(const kernel *repeat, uint64_t ns, uint64_t best_ns) {
    return !best_ns || (ns && ns < best_ns && !repeat->unfinished);
}

static void take_timer(best_runs *found, const kernel *repeat, size_t timer_index) {
    timer_row row = row_of_timer(&found->repeat, timer_index);
    best_run *best = best_run_of(found, timer_index);
    if (is_better(repeat, row.self_ns, best->self_ns)) {
        best->self_ns = row.self_ns;
        best->wall_ns = found->repeat.wall_ns;
    }
    if (is_better(repeat, row.total_ns, best->total_ns))
        best->total_ns = row.total_ns;
}

static void take_repeat(best_runs *found, const kernel *repeat) {
    tally_kernel(&found->repeat, repeat);
    const ledger *timers = &found->repeat.timers;
    for (size_t i = 0; i < timers->present.count; i++)
        if (found->repeat.input->timers[timers->present.at[i]].chosen)
            take_timer(found, repeat, timers->present.at[i]);
    take_timer(found, repeat, NONE);
}

void find_best_runs(best_runs *found, const sample_set *samples, const sample *s) {
    for (size_t i = 0; i < found->timers.count; i++)
        found->place_of[slot_of(found->repeat.input, found->timers.at[i].timer)] = 0;
    found->timers.count = 0;
    take_repeat(found, s->kernel);
    for (size_t i = 0; i < s->slower_count; i++)
        take_repeat(found, samples->slower.at[s->first_slower + i]);
}

void free_best_runs(best_runs *found) {
    free(found->timers.at);
    free(found->place_of);
    free_tally(&found->repeat);
}
