#include "match.h"

/* The repeats of one lineage, by side and run. */
typedef struct repeat_range {
    const repeat *first, *end;
} repeat_range;

/* Unnamed kernels come last, as whether they count depends on the others. */
static int by_lineage_side_run(const void *left, const void *right) {
    const repeat *a = left, *b = right;
    bool a_is_named = a->kernel->name, b_is_named = b->kernel->name;
    if (a_is_named != b_is_named)
        return ORDER(b_is_named, a_is_named);
    if (a->kernel->lineage != b->kernel->lineage)
        return ORDER(a->kernel->lineage, b->kernel->lineage);
    if (a->side != b->side)
        return ORDER(a->side, b->side);
    if (a->run != b->run)
        return ORDER(a->run, b->run);
    return ORDER(a->kernel->first, b->kernel->first);
}

size_t end_of_lineage(const repeat_list *repeats, size_t start) {
    uint64_t lineage = repeats->at[start].kernel->lineage;
    size_t end = start;
    while (end < repeats->count && repeats->at[end].kernel->lineage == lineage)
        end++;
    return end;
}

static repeat_list list_repeats(const selection *input, const run_plan plans[SIDES]) {
    repeat_list repeats = {0};
    for (size_t i = 0; i < input->sections.count; i++) {
        const kernel_list *kernels = &input->sections.at[i].kernels;
        for (size_t j = 0; j < kernels->count; j++) {
            const kernel *k = kernels->at[j];
            int side = process_of(input, k)->side;
            size_t run = plans[side].run_of[k->process];
            if (run != NONE)
                PUSH(repeats, (repeat){k, side, run});
        }
    }
    SORT(repeats, by_lineage_side_run);
    return repeats;
}

static bool any_unfinished(repeat_range range) {
    for (const repeat *r = range.first; r < range.end; r++)
        if (r->kernel->unfinished)
            return true;
    return false;
}

/* Moves the range past its first run, and returns how often that run had the kernel. A named kernel
 * counts once for each of its records. */
static size_t take_run(repeat_range *range) {
    const repeat *first = range->first, *r = first;
    size_t times = 0;
    for (; r < range->end && r->side == first->side && r->run == first->run; r++)
        times += r->kernel->name ? r->kernel->stretches : 1;
    range->first = r;
    return times;
}

static bool is_in_every_run_alike(repeat_range range, size_t all_runs) {
    size_t times = take_run(&range);
    size_t runs = 1;
    for (; range.first < range.end; runs++)
        if (take_run(&range) != times)
            return false;
    return runs == all_runs;
}

static change one_sided(repeat_range range, const run_plan plans[SIDES]) {
    const kernel *k = range.first->kernel;
    int side = range.first->side;
    change row = {.table = k->table, .timer = NONE, .kernel = k};
    row.ran[side] = true;
    for (const repeat *r = range.first; r < range.end; r++)
        row.ns[side] = plus(row.ns[side], r->kernel->wall_ns);
    row.ns[side] /= plans[side].runs;
    return row;
}

static void match_lineage(matching *m, repeat_range range, const run_plan plans[SIDES]) {
    bool is_named = range.first->kernel->name;
    bool on_both_sides = range.first->side != range.end[-1].side;
    bool counts = on_both_sides && !any_unfinished(range) &&
                  is_in_every_run_alike(range, plans[OLD].runs + plans[NEW].runs);
    /* Time outside kernels may be spent on behalf of those that are not compared. */
    if (!is_named && (m->unmatched.count || m->uneven))
        counts = false;

    if (counts) {
        for (const repeat *r = range.first; r < range.end; r++)
            PUSH(m->repeats, *r);
    } else if (!is_named) {
        m->without_unnamed = true;
    } else if (on_both_sides) {
        m->uneven++;
    } else {
        PUSH(m->unmatched, one_sided(range, plans));
    }
}

matching match_kernels(const selection *input, const run_plan plans[SIDES]) {
    matching m = {0};
    repeat_list all = list_repeats(input, plans);
    for (size_t start = 0, end; start < all.count; start = end) {
        end = end_of_lineage(&all, start);
        match_lineage(&m, (repeat_range){all.at + start, all.at + end}, plans);
    }
    free(all.at);
    return m;
}
