/* Like is compared with like: a kernel counts only if every run of both sides has it equally often.
 * A kernel is known by its table, its name and the names around it. Where those are not unique, as
 * with a `main` in many files, the holders are added up. */
#include "compare.h"

/* Unnamed kernels come last, as whether they count depends on the others. */
static int by_kernel_side_run(const void *left, const void *right) {
    const repeat *a = left, *b = right;
    int order = ORDER(!a->kernel->name, !b->kernel->name);
    order = order ? order : ORDER(a->kernel->lineage, b->kernel->lineage);
    order = order ? order : ORDER(a->side, b->side);
    order = order ? order : ORDER(a->run, b->run);
    return order ? order : ORDER(a->kernel->first, b->kernel->first);
}

size_t end_of_kernel(const repeat_list *repeats, size_t start) {
    size_t end = start;
    while (end < repeats->count &&
           repeats->at[end].kernel->lineage == repeats->at[start].kernel->lineage)
        end++;
    return end;
}

static repeat_list list_repeats(const logbook *book, const comparison *c) {
    repeat_list repeats = {0};
    for (size_t i = 0; i < book->sections.count; i++) {
        for (size_t j = 0; j < book->sections.at[i].kernels.count; j++) {
            const kernel *k = book->sections.at[i].kernels.at[j];
            int side = book->processes.at[k->process].side;
            if (c->plans[side].run_of[k->process] != NONE)
                PUSH(repeats, (repeat){k, side, c->plans[side].run_of[k->process]});
        }
    }
    SORT(repeats, by_kernel_side_run);
    return repeats;
}

static bool is_even(const repeat *at, const repeat *end, size_t runs) {
    size_t seen = 0, first_records = 0;
    for (const repeat *run = at; run < end; run = at, seen++) {
        size_t records = 0;
        for (; at < end && at->side == run->side && at->run == run->run; at++) {
            if (at->kernel->unfinished)
                return false;
            records += at->kernel->name ? at->kernel->stretches : 1;
        }
        if (seen && records != first_records)
            return false;
        first_records = records;
    }
    return seen == runs;
}

static change one_sided(const repeat *at, const repeat *end, const comparison *c) {
    change row = {at->kernel->table, NONE, at->kernel, .ran = {at->side == OLD, at->side == NEW}};
    for (const repeat *r = at; r < end; r++)
        row.ns[at->side] = plus(row.ns[at->side], r->kernel->wall_ns);
    row.ns[at->side] /= c->plans[at->side].runs;
    return row;
}

repeat_list match_kernels(const logbook *book, comparison *c) {
    repeat_list all = list_repeats(book, c), matched = {0};
    for (size_t start = 0, stop; start < all.count; start = stop) {
        stop = end_of_kernel(&all, start);
        const repeat *at = all.at + start, *end = all.at + stop;
        bool even = is_even(at, end, c->plans[OLD].runs + c->plans[NEW].runs);
        bool on_both_sides = at->side != end[-1].side, named = at->kernel->name;
        /* Time outside kernels may be spent on behalf of those that are not compared. */
        if (even && on_both_sides && (named || (!c->unmatched.count && !c->uneven)))
            for (; at < end; at++)
                PUSH(matched, *at);
        else if (!named)
            c->without_unnamed = true;
        else if (on_both_sides)
            c->uneven++;
        else
            PUSH(c->unmatched, one_sided(at, end, c));
    }
    free(all.at);
    return matched;
}
