#include "tally.h"

static ledger new_ledger(size_t count) {
    return (ledger){allocate(count, sizeof(figures)), {0}};
}

tally new_tally(const logbook *book, bool with_paths) {
    return (tally){book, new_ledger(book->timers.count),
                   new_ledger(with_paths ? book->paths.count : 0), new_ledger(book->counters.count),
                   .with_paths = with_paths};
}

static figures *open_entry(ledger *l, size_t index) {
    if (!l->of[index].present) {
        l->of[index].present = true;
        PUSH(l->present, index);
    }
    return &l->of[index];
}

static void count_self_time(tally *sum, size_t timer_index, uint64_t ns) {
    sum->self_ns = plus(sum->self_ns, ns);
    if (sum->book->timers.at[timer_index].chosen)
        sum->chosen_self_ns = plus(sum->chosen_self_ns, ns);
}

static void add_record_figures(tally *sum, const record *r) {
    const unsigned char *at = sum->book->packed.at + r->packed;
    for (uint64_t left = unpack(&at); left; left--) {
        figures *f = open_entry(&sum->counters, (size_t)unpack(&at));
        f->value = signed_plus(f->value, (int64_t)unpack(&at));
    }
    uint64_t timers = unpack(&at), scopes = 0;
    for (uint64_t left = timers; left; left--) {
        size_t index = (size_t)unpack(&at);
        figures *f = open_entry(&sum->timers, index);
        uint64_t calls = unpack(&at), total = unpack(&at), self = unpack(&at);
        f->calls = plus(f->calls, calls);
        f->total_ns = plus(f->total_ns, total);
        f->self_ns = plus(f->self_ns, self);
        scopes = plus(scopes, calls);
        count_self_time(sum, index, self);
    }
    for (uint64_t left = sum->with_paths ? unpack(&at) : 0; left; left--) {
        figures *f = open_entry(&sum->paths, (size_t)unpack(&at));
        f->calls = plus(f->calls, unpack(&at));
        f->self_ns = plus(f->self_ns, unpack(&at));
        f->marks |= (unsigned)unpack(&at);
    }
    sum->records++;
    sum->wall_ns = plus(sum->wall_ns, r->wall_ns);
    sum->scopes = plus(sum->scopes, scopes);
    sum->overhead_ps += (double)scopes * (double)r->scope_ps;
    sum->has_tree |= timers && r->has_tree;
    sum->lacks_tree |= !r->has_tree;
}

void add_kernel(tally *sum, const kernel *k) {
    for (size_t i = k->first; i != NONE; i = sum->book->records.at[i].next)
        add_record_figures(sum, &sum->book->records.at[i]);
}

void add_section(tally *sum, const section *s) {
    for (size_t i = 0; i < s->kernels.count; i++)
        add_kernel(sum, s->kernels.at[i]);
}

static ledger cleared(ledger l) {
    while (l.present.count)
        l.of[l.present.at[--l.present.count]] = (figures){0};
    return l;
}

void clear_tally(tally *sum) {
    *sum = (tally){sum->book, cleared(sum->timers), cleared(sum->paths), cleared(sum->counters),
                   .with_paths = sum->with_paths};
}

void tally_kernel(tally *sum, const kernel *k) {
    clear_tally(sum);
    add_kernel(sum, k);
}

void keep_least(tally *sum, const tally *other) {
    uint64_t rest = unaccounted_ns(sum), other_rest = unaccounted_ns(other);
    sum->self_ns = sum->chosen_self_ns = 0;
    for (size_t i = 0; i < sum->timers.present.count; i++) {
        size_t index = sum->timers.present.at[i];
        figures *f = &sum->timers.of[index];
        if (other->timers.of[index].present && other->timers.of[index].self_ns < f->self_ns)
            *f = other->timers.of[index];
        count_self_time(sum, index, f->self_ns);
    }
    sum->wall_ns = plus(sum->self_ns, rest < other_rest ? rest : other_rest);
}

void free_tally(tally *sum) {
    ledger *ledgers[] = {&sum->timers, &sum->paths, &sum->counters};
    for (size_t i = 0; i < COUNT_OF(ledgers); i++) {
        free(ledgers[i]->of);
        free(ledgers[i]->present.at);
    }
}

uint64_t unaccounted_ns(const tally *sum) {
    return sum->wall_ns > sum->self_ns ? sum->wall_ns - sum->self_ns : 0;
}

uint64_t chosen_ns(const tally *sum) {
    return sum->book->chosen->timers.count ? sum->chosen_self_ns : sum->wall_ns;
}

uint64_t scope_ps(const tally *sum) {
    return sum->scopes ? rounded(sum->overhead_ps / (double)sum->scopes) : 0;
}

bool is_too_short(const tally *sum, size_t timer_index) {
    const figures *f = &sum->timers.of[timer_index];
    return tks_is_too_short(f->total_ns, f->calls, scope_ps(sum));
}

typedef struct ranked_timer {
    uint64_t self_ns;
    size_t index;
} ranked_timer;

static int by_self_time(const void *left, const void *right) {
    const ranked_timer *a = left, *b = right;
    int order = ORDER(b->self_ns, a->self_ns);
    return order ? order : ORDER(a->index, b->index);
}

index_list ranked_timers(const tally *sum) {
    LIST(ranked_timer) ranked = {0};
    for (size_t i = 0; i < sum->timers.present.count; i++) {
        size_t index = sum->timers.present.at[i];
        if (sum->book->timers.at[index].chosen)
            PUSH(ranked, (ranked_timer){sum->timers.of[index].self_ns, index});
    }
    SORT(ranked, by_self_time);
    index_list indexes = {0};
    for (size_t i = 0; i < ranked.count; i++)
        PUSH(indexes, ranked.at[i].index);
    free(ranked.at);
    return indexes;
}
