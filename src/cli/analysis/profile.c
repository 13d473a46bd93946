/* Adds records into tallies, and finishes tallies into profiles.
 *
 * Making a ledger costs as much as the logbook is large, which is too much to pay for each of many
 * tables or kernels. So a tally borrows its ledgers from the selection's store, and they go back to
 * it cleared. */
#include "profile.h"

/* ---- Ledgers ---- */

typedef struct ledger_store {
    size_t entries[FIGURE_KINDS];
    LIST(ledger) spare[FIGURE_KINDS];
} ledger_store;

ledger_store *new_ledger_store(const logbook *book) {
    ledger_store *store = allocate(1, sizeof *store);
    store->entries[OF_COUNTERS] = book->counters.count;
    store->entries[OF_TIMERS] = book->timers.count;
    store->entries[OF_PATHS] = book->paths.count;
    return store;
}

static ledger cleared(ledger l) {
    for (size_t i = 0; i < l.present.count; i++)
        l.of[l.present.at[i]] = (tally_entry){0};
    l.present.count = 0;
    return l;
}

static ledger borrow_ledger(ledger_store *store, figure_kind kind) {
    if (store->spare[kind].count)
        return store->spare[kind].at[--store->spare[kind].count];
    return (ledger){.of = allocate(store->entries[kind], sizeof(tally_entry))};
}

static void return_ledger(ledger_store *store, figure_kind kind, ledger l) {
    PUSH(store->spare[kind], cleared(l));
}

/* ---- Tallies ---- */

tally new_tally(const selection *input) {
    return (tally){.input = input, .timers = borrow_ledger(input->ledgers, OF_TIMERS)};
}

tally new_full_tally(const selection *input) {
    tally sum = new_tally(input);
    sum.paths = borrow_ledger(input->ledgers, OF_PATHS);
    sum.counters = borrow_ledger(input->ledgers, OF_COUNTERS);
    sum.is_full = true;
    return sum;
}

void free_tally(tally *sum) {
    return_ledger(sum->input->ledgers, OF_TIMERS, sum->timers);
    if (sum->is_full) {
        return_ledger(sum->input->ledgers, OF_PATHS, sum->paths);
        return_ledger(sum->input->ledgers, OF_COUNTERS, sum->counters);
    }
}

static void count_self_time(tally *sum, size_t timer_index, uint64_t ns) {
    sum->self_ns = plus(sum->self_ns, ns);
    if (sum->input->timers[timer_index].chosen)
        sum->chosen_self_ns = plus(sum->chosen_self_ns, ns);
}

static void add_timers(tally *sum, const record *r) {
    const shown_timer *shown = sum->input->timers;
    uint64_t scopes = 0, self_ns = sum->self_ns, chosen_self_ns = sum->chosen_self_ns;
    bool has_timers = false;
    for (figure_walk each = figures_of(sum->input->book, r, OF_TIMERS); next_figures(&each);) {
        tally_entry *entry = open_entry(&sum->timers, each.index);
        entry->calls = plus(entry->calls, each.calls);
        entry->total_ns = plus(entry->total_ns, each.total_ns);
        entry->self_ns = plus(entry->self_ns, each.self_ns);
        scopes = plus(scopes, each.calls);
        self_ns = plus(self_ns, each.self_ns);
        if (shown[each.index].chosen)
            chosen_self_ns = plus(chosen_self_ns, each.self_ns);
        has_timers = true;
    }
    sum->self_ns = self_ns;
    sum->chosen_self_ns = chosen_self_ns;
    sum->has_tree |= has_timers && r->has_tree;
    sum->lacks_tree |= !r->has_tree;
    sum->scopes = plus(sum->scopes, scopes);
    sum->overhead_ps += (double)scopes * (double)r->scope_ps;
}

static void add_paths(tally *sum, const record *r) {
    for (figure_walk each = figures_of(sum->input->book, r, OF_PATHS); next_figures(&each);) {
        tally_entry *entry = open_entry(&sum->paths, each.index);
        entry->calls = plus(entry->calls, each.calls);
        entry->self_ns = plus(entry->self_ns, each.self_ns);
        entry->marks |= each.marks;
    }
}

static void add_counters(tally *sum, const record *r) {
    for (figure_walk each = figures_of(sum->input->book, r, OF_COUNTERS); next_figures(&each);) {
        tally_entry *entry = open_entry(&sum->counters, each.index);
        entry->value = signed_plus(entry->value, each.value);
    }
}

static void add_inner_figures(tally *sum, const inner_figures *inner) {
    sum->wall_ns = plus(sum->wall_ns, inner->wall_ns);
    sum->overhead_ps += inner->overhead_ps;
    for (size_t i = 0; i < inner->timer_count; i++) {
        const struct inner_timer *each = &inner->timers[i];
        tally_entry *entry = open_entry(&sum->timers, each->index);
        entry->calls = plus(entry->calls, each->calls);
        entry->total_ns = plus(entry->total_ns, each->total_ns);
        entry->self_ns = plus(entry->self_ns, each->self_ns);
        sum->scopes = plus(sum->scopes, each->calls);
        count_self_time(sum, each->index, each->self_ns);
    }
}

void add_kernel(tally *sum, const kernel *k) {
    const selection *input = sum->input;
    for (size_t i = k->first; i != NONE; i = input->all.next_record[i]) {
        const record *r = &input->book->records.at[i];
        sum->records++;
        sum->wall_ns = plus(sum->wall_ns, r->wall_ns - input->waits[i].idle_ns);
        add_timers(sum, r);
        if (sum->is_full) {
            add_paths(sum, r);
            add_counters(sum, r);
        }
    }
    if (input->inner)
        add_inner_figures(sum, &input->inner[k - input->all.kernels.at]);
}

void clear_tally(tally *sum) {
    *sum = (tally){.input = sum->input,
                   .timers = cleared(sum->timers),
                   .paths = cleared(sum->paths),
                   .counters = cleared(sum->counters),
                   .is_full = sum->is_full};
}

void tally_kernel(tally *sum, const kernel *k) {
    clear_tally(sum);
    add_kernel(sum, k);
}

void keep_least(tally *sum, const tally *other) {
    uint64_t rest = unaccounted_ns(sum);
    if (unaccounted_ns(other) < rest)
        rest = unaccounted_ns(other);
    sum->self_ns = 0;
    sum->chosen_self_ns = 0;
    for (size_t i = 0; i < sum->timers.present.count; i++) {
        size_t index = sum->timers.present.at[i];
        tally_entry *ours = &sum->timers.of[index];
        const tally_entry *theirs = &other->timers.of[index];
        if (theirs->present) {
            if (theirs->self_ns < ours->self_ns)
                ours->calls = theirs->calls;
            ours->self_ns = lesser(ours->self_ns, theirs->self_ns);
            ours->total_ns = lesser(ours->total_ns, theirs->total_ns);
        }
        count_self_time(sum, index, ours->self_ns);
    }
    sum->wall_ns = plus(sum->self_ns, rest);
}

uint64_t unaccounted_ns(const tally *sum) {
    return sum->wall_ns > sum->self_ns ? sum->wall_ns - sum->self_ns : 0;
}

uint64_t chosen_ns(const tally *sum) {
    return sum->input->filters_timers ? sum->chosen_self_ns : sum->wall_ns;
}
uint64_t scope_ps(const tally *sum) {
    return sum->scopes ? rounded(sum->overhead_ps / (double)sum->scopes) : 0;
}

static bool is_too_short(const tally *sum, size_t timer_index) {
    const tally_entry *entry = &sum->timers.of[timer_index];
    return tks_is_too_short(entry->total_ns, entry->calls, scope_ps(sum));
}

/* ---- Rows ---- */

timer_row row_of_unaccounted(uint64_t ns) {
    return (timer_row){.timer = NONE, .total_ns = ns, .self_ns = ns};
}

timer_row row_of_timer(const tally *sum, size_t timer_index) {
    if (timer_index == NONE)
        return row_of_unaccounted(unaccounted_ns(sum));
    const tally_entry *entry = &sum->timers.of[timer_index];
    return (timer_row){.timer = timer_index,
                       .calls = entry->calls,
                       .total_ns = entry->total_ns,
                       .self_ns = entry->self_ns,
                       .too_short = is_too_short(sum, timer_index)};
}

int largest_self_time_first(const timer_row *a, const timer_row *b) {
    if (a->self_ns != b->self_ns)
        return ORDER(b->self_ns, a->self_ns);
    return ORDER(a->timer, b->timer);
}

static int by_self_time(const void *left, const void *right) {
    return largest_self_time_first(left, right);
}

timer_rows rank_timers(const profile *p) {
    timer_rows ranked = {0};
    for (size_t i = 0; i < p->timers.count; i++)
        PUSH(ranked, p->timers.at[i]);
    SORT(ranked, by_self_time);
    return ranked;
}

/* ---- Finishing a tally ---- */

/* Gives the row of each of the tally's timers, by its place there. The caller frees those. */
static size_t *list_timers(profile *p, const tally *sum) {
    size_t *row_at = allocate(sum->timers.present.count, sizeof *row_at);
    for (size_t i = 0; i < sum->timers.present.count; i++) {
        size_t index = sum->timers.present.at[i];
        row_at[i] = NONE;
        if (sum->input->timers[index].chosen) {
            row_at[i] = p->timers.count;
            PUSH(p->timers, row_of_timer(sum, index));
        }
    }
    return row_at;
}

/* A tally meets each path after its parent, so the parent's row is there already. */
static void list_path(profile *p, const tally *sum, size_t index, const size_t *timer_row_at) {
    const call_path *path = &sum->input->book->paths.at[index];
    const tally_entry *entry = &sum->paths.of[index];
    const tally_entry *of_timer = &sum->timers.of[path->timer];
    path_row row = {.path = index,
                    .timer = path->timer,
                    .parent_row = NONE,
                    .timer_row = timer_row_at[of_timer->place],
                    .calls = entry->calls,
                    .self_ns = entry->self_ns,
                    .total_ns = entry->self_ns,
                    .scopes = entry->calls,
                    .marks = entry->marks};
    /* "Running" tells of the moment at which one record ended. In a sum it would say nothing. */
    if (sum->records > 1)
        row.marks &= ~(unsigned)TKS_RUNNING;
    if (path->parent != NONE) {
        row.parent_row = sum->paths.of[path->parent].place;
        row.within_chosen = p->paths.at[row.parent_row].within_chosen;
    }
    if (row.timer_row != NONE) {
        row.within_chosen = true;
        p->timers.at[row.timer_row].marks |= row.marks;
    }
    PUSH(p->paths, row);
}

/* Children come after their parents, so going backwards meets them first. */
static void add_up_paths(profile *p) {
    for (size_t i = p->paths.count; i--;) {
        path_row *row = &p->paths.at[i];
        row->too_short = tks_is_too_short(row->total_ns, row->scopes, p->scope_ps);
        row->is_shown |= row->within_chosen;
        if (row->parent_row == NONE)
            continue;
        path_row *parent = &p->paths.at[row->parent_row];
        parent->total_ns = plus(parent->total_ns, row->total_ns);
        parent->scopes = plus(parent->scopes, row->scopes);
        parent->is_shown |= row->is_shown;
    }
}

void finish_tally(profile *p, const tally *sum) {
    p->records = sum->records;
    p->wall_ns = sum->wall_ns;
    p->unaccounted_ns = unaccounted_ns(sum);
    p->scope_ps = scope_ps(sum);
    p->chosen_ns = chosen_ns(sum);
    p->has_whole_tree = sum->has_tree && !sum->lacks_tree;

    p->timers.count = p->paths.count = p->counts.count = 0;
    size_t *timer_row_at = list_timers(p, sum);
    for (size_t i = 0; i < sum->paths.present.count; i++)
        list_path(p, sum, sum->paths.present.at[i], timer_row_at);
    free(timer_row_at);
    add_up_paths(p);
    for (size_t i = 0; i < sum->counters.present.count; i++) {
        size_t index = sum->counters.present.at[i];
        PUSH(p->counts, (count_row){index, sum->counters.of[index].value});
    }
}

void profile_kernels(profile *p, const selection *input, const kernel_list *kernels) {
    tally sum = new_full_tally(input);
    for (size_t i = 0; i < kernels->count; i++)
        add_kernel(&sum, kernels->at[i]);
    finish_tally(p, &sum);
    free_tally(&sum);
}

void profile_kernel(profile *p, const selection *input, const kernel *k) {
    profile_kernels(p, input, &(kernel_list){.at = &k, .count = 1});
}
