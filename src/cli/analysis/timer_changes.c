#include "timer_changes.h"

#include "../../profile/marks.h"
#include "tally.h"

/* A timer stands out if a test against the others, with this risk, says so. */
static const double screening_risk = 0.02;

typedef struct timer_runs {
    by_run self, total, calls;
    double overhead_ps[SIDES], self_ns[SIDES]; /* over all runs */
    bool ran[SIDES];                           /* in any kernel, matched or not */
} timer_runs;

/* ---- Gathering ---- */

/* By index in the logbook. */
static timer_runs *new_timer_runs(size_t count, const run_plan plans[SIDES]) {
    timer_runs *timers = allocate(count, sizeof *timers);
    for (size_t i = 0; i < count; i++) {
        timers[i].self = new_by_run(plans);
        timers[i].total = new_by_run(plans);
        timers[i].calls = new_by_run(plans);
    }
    return timers;
}

static void free_timer_runs(timer_runs *timers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        free_by_run(&timers[i].self);
        free_by_run(&timers[i].total);
        free_by_run(&timers[i].calls);
    }
    free(timers);
}

static void add_repeats(timer_runs *timers, const selection *input, const repeat_list *repeats) {
    tally one = new_tally(input);
    for (size_t i = 0; i < repeats->count; i++) {
        const repeat *r = &repeats->at[i];
        tally_kernel(&one, r->kernel);
        double cost_ps = (double)scope_ps(&one);
        for (size_t j = 0; j < one.timers.present.count; j++) {
            size_t index = one.timers.present.at[j];
            const tally_entry *entry = &one.timers.of[index];
            timer_runs *t = &timers[index];
            t->self.of[r->side][r->run] += (double)entry->self_ns;
            t->total.of[r->side][r->run] += (double)entry->total_ns;
            t->calls.of[r->side][r->run] += (double)entry->calls;
            t->self_ns[r->side] += (double)entry->self_ns;
            t->overhead_ps[r->side] += (double)entry->calls * cost_ps;
        }
    }
    free_tally(&one);
}

static void note_which_ran(timer_runs *timers, const selection *input, int side) {
    tally sum = new_tally(input);
    for (size_t i = 0; i < input->sections.count; i++) {
        const kernel_list *kernels = &input->sections.at[i].kernels;
        for (size_t j = 0; j < kernels->count; j++)
            if (process_of(input, kernels->at[j])->side == side)
                add_kernel(&sum, kernels->at[j]);
    }
    for (size_t i = 0; i < sum.timers.present.count; i++)
        timers[sum.timers.present.at[i]].ran[side] = true;
    free_tally(&sum);
}

/* It is the self time that is compared, so that is what the overhead is held against. All the
 * scopes' cost is passed as that of one. */
static bool is_too_short_on(const timer_runs *t, int side) {
    return tks_is_too_short(rounded(t->self_ns[side]), 1, rounded(t->overhead_ps[side]));
}

static change measure_timer(const selection *input, size_t index, const timer_runs *t) {
    change row = {.table = input->timers[index].table,
                  .timer = index,
                  .ran = {t->ran[OLD], t->ran[NEW]},
                  .too_short = is_too_short_on(t, OLD) && is_too_short_on(t, NEW)};
    row.log_ratio = measure_change(&t->self, row.ns);
    measure_change(&t->total, row.total_ns);
    measure_change(&t->calls, row.calls);
    return row;
}

/* ---- Against the other timers ---- */

/* How slow each run was as a whole: the median, over timers, of its distance from their usual. */
static by_run run_levels(const change_list *rows, const timer_runs *timers,
                         const run_plan plans[SIDES]) {
    by_run levels = new_by_run(plans);
    double *distances = allocate(rows->count, sizeof *distances);
    for (int side = OLD; side < SIDES; side++) {
        for (size_t run = 0; run < levels.runs[side]; run++) {
            size_t count = 0;
            for (const change *row = rows->at; row < rows->at + rows->count; row++)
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
static void judge_odd_timers(change_list *rows, const timer_runs *timers,
                             const run_plan plans[SIDES], test_limits limits) {
    size_t tested = count_testable(rows);
    if (tested < 3)
        return;
    by_run levels = run_levels(rows, timers, plans);
    LIST(change *) odd = {0};
    for (change *row = rows->at; row < rows->at + rows->count; row++) {
        const by_run *self = &timers[row->timer].self;
        estimate shift =
            difference(typical_log(self, &levels, OLD), typical_log(self, &levels, NEW));
        if (is_testable(row) && p_value(shift) <= screening_risk / (double)tested &&
            (shift.value > 0) == (row->log_ratio.value > 0))
            PUSH(odd, row);
    }
    for (size_t i = 0; i < odd.count; i++) {
        test_limits shared = {limits.risk / (double)odd.count, limits.threshold};
        if (odd.at[i]->verdict == SAME)
            odd.at[i]->verdict = judge_change(odd.at[i], shared);
    }
    free(odd.at);
    free_by_run(&levels);
}

/* ---- Timers that were added or removed ---- */

static bool any_new_or_gone(const timer_runs *timers, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (timers[i].ran[OLD] != timers[i].ran[NEW])
            return true;
    return false;
}

/* Adding or removing a timer moves self time out of or into the one around it, but leaves its
 * total. So a change in self time stands only if the total moved at least half as far. */
static void excuse_moved_time(change_list *rows) {
    for (size_t i = 0; i < rows->count; i++) {
        change *row = &rows->at[i];
        double self = (double)row->ns[NEW] - (double)row->ns[OLD];
        double total = (double)row->total_ns[NEW] - (double)row->total_ns[OLD];
        if (has_moved(row) && total / self < 0.5)
            row->verdict = SAME;
    }
}

change_list compare_timers(const selection *input, const run_plan plans[SIDES],
                           const repeat_list *repeats, timer_limits limits) {
    size_t count = input->book->timers.count;
    timer_runs *timers = new_timer_runs(count, plans);
    add_repeats(timers, input, repeats);
    note_which_ran(timers, input, OLD);
    note_which_ran(timers, input, NEW);

    change_list rows = {0};
    for (size_t i = 0; i < count; i++)
        if (input->timers[i].chosen && (timers[i].ran[OLD] || timers[i].ran[NEW]))
            PUSH(rows, measure_timer(input, i, &timers[i]));
    judge_changes(&rows, (test_limits){limits.risk, limits.threshold});
    judge_odd_timers(&rows, timers, plans, (test_limits){limits.odd_risk, limits.threshold});
    if (any_new_or_gone(timers, count))
        excuse_moved_time(&rows);
    free_timer_runs(timers, count);
    return rows;
}
