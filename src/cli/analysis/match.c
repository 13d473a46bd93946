#include "match.h"

static int by_lineage_then_run(const void *left, const void *right) {
    const repeat *a = left, *b = right;
    if (a->kernel->lineage != b->kernel->lineage)
        return ORDER(a->kernel->lineage, b->kernel->lineage);
    if (a->run != b->run)
        return ORDER(a->run, b->run);
    return ORDER(a->kernel->first, b->kernel->first);
}

repeat_list list_repeats(const selection *input, const section *s, const run_plan plans[SIDES]) {
    repeat_list repeats = {0};
    RESERVE(repeats, s->kernels.count);
    for (size_t i = 0; i < s->kernels.count; i++) {
        const kernel *k = s->kernels.at[i];
        int side = process_of(input, k)->side;
        size_t run = plans[side].run_of[k->process];
        if (side == NEW && run != NONE)
            run += plans[OLD].runs;
        PUSH(repeats, (repeat){k, run});
    }
    SORT(repeats, by_lineage_then_run);
    return repeats;
}

static void count_runs_with_it(const selection *input, match *m) {
    size_t last_run = NONE, last_unfinished_run = NONE;
    for (const repeat *r = m->first; r < m->next; r++) {
        int side = process_of(input, r->kernel)->side;
        if (r->kernel->unfinished && (r->run == NONE || r->run != last_unfinished_run)) {
            m->unfinished_runs[side]++;
            last_unfinished_run = r->run;
        }
        if (r->run != NONE && r->run != last_run) {
            m->runs[side]++;
            last_run = r->run;
        }
    }
}

static standing standing_of(const match *m, const run_plan plans[SIDES]) {
    bool is_named = m->first->kernel->name;
    if (m->first == m->end)
        return IN_NO_RUN;
    if (!is_named)
        return COMPARED;
    if (m->runs[OLD] && !m->unfinished_runs[OLD] && m->unfinished_runs[NEW])
        return CUT_SHORT;
    if (!m->runs[OLD] || !m->runs[NEW])
        return ONE_SIDED;
    for (const repeat *r = m->first; r < m->end; r++)
        if (r->kernel->unfinished)
            return UNEVEN;
    bool in_every_run = m->runs[OLD] == plans[OLD].runs && m->runs[NEW] == plans[NEW].runs;
    return in_every_run ? COMPARED : UNEVEN;
}

match match_from(const selection *input, const repeat_list *repeats, const repeat *first,
                 const run_plan plans[SIDES]) {
    const repeat *last = repeats->at + repeats->count - 1;
    match m = {.first = first, .end = first, .next = first};
    while (m.next <= last && m.next->kernel->lineage == first->kernel->lineage)
        m.next++;
    while (m.end < m.next && m.end->run != NONE)
        m.end++;
    count_runs_with_it(input, &m);
    m.standing = standing_of(&m, plans);
    return m;
}
