#include "waiting.h"

#include "../log/figures.h"
#include "children.h"

/* cpu_ns is only right to within this. */
static const uint64_t resolution_ns = 200000;

static uint64_t off_processor_ns(const record *r) {
    uint64_t ns = r->wall_ns - r->cpu_ns;
    return ns > resolution_ns ? ns : 0;
}

/* ---- Which timers waited ---- */

/* The self time of one of a record's paths or, if the path is NONE, its unaccounted time. */
typedef struct place {
    size_t path;
    uint64_t ns;
} place;

typedef LIST(place) place_list;

static uint64_t unaccounted_in(const logbook *book, const record *r) {
    uint64_t ns = r->wall_ns;
    for (figure_walk each = figures_of(book, r, OF_TIMERS); next_figures(&each);)
        ns = minus(ns, each.self_ns);
    return ns;
}

static int longest_first(const void *left, const void *right) {
    const place *a = left, *b = right;
    return a->ns != b->ns ? ORDER(b->ns, a->ns) : ORDER(b->path, a->path);
}

/* Longest first. The caller frees them. */
static place_list places_in(const logbook *book, const record *r) {
    place_list places = {0};
    PUSH(places, (place){NONE, unaccounted_in(book, r)});
    for (figure_walk each = figures_of(book, r, OF_PATHS); next_figures(&each);)
        PUSH(places, (place){each.index, each.self_ns});
    SORT(places, longest_first);
    return places;
}

static uint64_t distance(uint64_t a, uint64_t b) {
    return a > b ? a - b : b - a;
}

/* Of the places from `first` on that can hold `ns`, the nearest in length to `waited_ns`. If none
 * can, it is the first. */
static size_t likeliest_place(const place_list *places, size_t first, uint64_t ns,
                              uint64_t waited_ns) {
    size_t best = first;
    for (size_t i = first; i < places->count && places->at[i].ns >= ns; i++)
        if (distance(places->at[i].ns, waited_ns) < distance(places->at[best].ns, waited_ns))
            best = i;
    return best;
}

/* Every timer above the path loses the time from its total: once, even if it recurs. */
static void add_portions(waits *all, const logbook *book, size_t path, uint64_t ns) {
    index_list upwards = {0};
    for (size_t at = path; at != NONE; at = book->paths.at[at].parent)
        PUSH(upwards, at);
    dictionary timers = {0};
    for (size_t i = upwards.count; i--;) {
        portion next = {.path = upwards.at[i]};
        size_t known = timers.keys.count;
        if (number_of(&timers, KEY(book->paths.at[next.path].timer)) == known)
            next.total_ns = ns;
        if (next.path == path)
            next.self_ns = ns;
        PUSH(all->portions, next);
    }
    free_dictionary(&timers);
    free(upwards.at);
}

/* Returns how much of the wait it took from unaccounted time. */
static uint64_t place_wait(waits *all, const logbook *book, size_t record_index) {
    const record *r = &book->records.at[record_index];
    record_wait *wait = &all->of[record_index];
    place_list places = places_in(book, r);
    uint64_t left_ns = wait->child_ns, waited_ns = off_processor_ns(r), from_unaccounted = 0;
    wait->first_portion = all->portions.count;
    for (size_t first = 0; left_ns && first < places.count; first++) {
        const place *chosen = &places.at[likeliest_place(&places, first, left_ns, waited_ns)];
        uint64_t ns = lesser(left_ns, chosen->ns);
        if (chosen->path == NONE)
            from_unaccounted = ns;
        else
            add_portions(all, book, chosen->path, ns);
        left_ns -= ns;
        waited_ns = minus(waited_ns, ns);
    }
    wait->portions = all->portions.count - wait->first_portion;
    free(places.at);
    return from_unaccounted;
}

/* ---- How long each record waited ---- */

/* By record: for how much of its own time a logged child was running. The caller frees it. */
static uint64_t *measure_overlaps(const logbook *book, const nesting *nested, const children *of) {
    uint64_t *overlaps = allocate(book->records.count, sizeof *overlaps);
    for (size_t i = 0; i < book->records.count; i++) {
        const record *r = &book->records.at[i];
        if (!of[r->process].running.count)
            continue;
        /* Writing the log is in no record's time, so a thread outlasts its span. */
        bool is_open_ended = !r->name && r->has_cpu;
        uint64_t end_ns = is_open_ended ? INT64_MAX : plus(r->start_ns, nested[i].span_ns);
        uint64_t whole = time_with_a_child(&of[r->process], r->start_ns, end_ns);
        /* So far its place holds the overlap of the records inside it, which came earlier. */
        overlaps[i] = minus(whole, overlaps[i]);
        if (nested[i].holder != NONE)
            overlaps[nested[i].holder] = plus(overlaps[nested[i].holder], whole);
    }
    return overlaps;
}

/* Children with no time of day are put down to the first records that can have waited for them. */
static void estimate_wait(record_wait *wait, const record *r, uint64_t overlap_ns, children *of) {
    if (!r->after_a_child)
        return;
    wait->child_ns = lesser(r->wall_ns, plus(overlap_ns, of->undated_ns));
    of->undated_ns = minus(of->undated_ns, wait->child_ns);
    if (wait->child_ns && !r->name) {
        wait->is_whole = true;
        wait->child_ns = r->wall_ns;
    }
}

static bool may_have_logged_children(const logbook *book, const process *p, const children *of) {
    return of->running.count || of->undated_ns || (p->children_ns && book->processes.count > 1);
}

static void measure_record(waits *all, const logbook *book, size_t index, uint64_t overlap_ns,
                           children *of) {
    const record *r = &book->records.at[index];
    const process *p = &book->processes.at[r->process];
    record_wait *wait = &all->of[index];
    uint64_t waited_ns = off_processor_ns(r);
    if (waited_ns) {
        wait->child_ns = lesser(waited_ns, overlap_ns);
    } else if (!p->has_cpu && may_have_logged_children(book, p, of)) {
        wait->is_unmeasured = true;
        estimate_wait(wait, r, overlap_ns, of);
    }
    uint64_t from_unaccounted = 0;
    if (wait->child_ns && !wait->is_whole)
        from_unaccounted = place_wait(all, book, index);
    if (waited_ns && !r->name)
        wait->idle_ns =
            lesser(waited_ns - wait->child_ns, unaccounted_in(book, r) - from_unaccounted);
}

waits set_nothing_apart(const logbook *book) {
    return (waits){.of = allocate(book->records.count, sizeof(record_wait))};
}

waits set_waiting_apart(const logbook *book, const nesting *nested, kernel_set *set) {
    waits all = set_nothing_apart(book);
    children *of = find_children(book, nested);
    uint64_t *overlaps = measure_overlaps(book, nested, of);
    for (size_t i = 0; i < book->records.count; i++)
        measure_record(&all, book, i, overlaps[i], &of[book->records.at[i].process]);
    free(overlaps);
    free_children(of, book->processes.count);

    for (size_t i = 0; i < set->kernels.count; i++) {
        kernel *k = &set->kernels.at[i];
        for (size_t at = k->first; at != NONE; at = set->next_record[at]) {
            k->child_wait_ns = plus(k->child_wait_ns, all.of[at].child_ns);
            k->idle_ns = plus(k->idle_ns, all.of[at].idle_ns);
        }
    }
    return all;
}

void free_waits(waits *all) {
    free(all->of);
    free(all->portions.at);
}

void add_waiting(waiting *sum, const logbook *book, const waits *all, size_t record_index) {
    const record *r = &book->records.at[record_index];
    const record_wait *wait = &all->of[record_index];
    uint64_t apart_ns = wait->child_ns + wait->idle_ns;
    sum->net_ns = plus(sum->net_ns, r->wall_ns - apart_ns);
    sum->child_ns = plus(sum->child_ns, wait->child_ns);
    sum->idle_ns = plus(sum->idle_ns, wait->idle_ns);
    sum->other_ns = plus(sum->other_ns, minus(off_processor_ns(r), apart_ns));
    sum->is_unmeasured |= wait->is_unmeasured;
}
