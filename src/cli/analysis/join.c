#include "join.h"

#include "../log/figures.h"
#include "nesting.h"

#include <strings.h>

/* A record on its way into a kernel. Those of one group have all that joining asks in common. */
typedef struct stretch {
    size_t record, depth, group;
} stretch;

typedef struct joiner {
    const logbook *book;
    const char *size_name;
    renamer *names;
    bool *may_be_size; /* by counter */
    nesting *nesting;  /* by record */
    size_t *kernel_of; /* by record, once it is joined */
    kernel_set set;
} joiner;

/* ---- Which counter is the size ---- */

static bool *find_possible_sizes(const logbook *book, const char *size_name) {
    bool *may_be_size = allocate(book->counters.count, sizeof *may_be_size);
    for (size_t i = 0; i < book->counters.count; i++) {
        const counter *c = &book->counters.at[i];
        bool fits = !size_name || !strcasecmp(size_name, c->id) || !strcasecmp(size_name, c->label);
        may_be_size[i] = fits && !c->is_fault;
    }
    return may_be_size;
}

typedef struct record_size {
    size_t counter; /* NONE if the record has no size */
    int64_t value;
} record_size;

/* The first of its counters that may be the size, and is not zero. */
static record_size size_of_record(const joiner *j, const record *r) {
    for (figure_walk each = figures_of(j->book, r, OF_COUNTERS); next_figures(&each);)
        if (each.value && j->may_be_size[each.index])
            return (record_size){each.index, each.value};
    return (record_size){NONE, 0};
}

static bool holds(const logbook *book, const record *r, size_t wanted) {
    for (figure_walk each = figures_of(book, r, OF_COUNTERS); next_figures(&each);)
        if (each.index == wanted)
            return each.value != 0;
    return false;
}

/* A bit for each timer that the record started, by its index modulo 64. */
static uint64_t started_timers(const logbook *book, const record *r) {
    uint64_t started = 0;
    for (figure_walk each = figures_of(book, r, OF_TIMERS); next_figures(&each);)
        started |= (uint64_t)(each.calls > 0) << each.index % 64;
    return started;
}

/* Without --by, the size is a guess among the first record's counters. Two kernels run the same
 * passes, and two stretches of one kernel do not. So a counter gains by each record that holds it
 * and starts a timer that the first did, and loses by each other holder. */
static size_t find_size_counter(const joiner *j, const stretch *group, size_t count) {
    const logbook *book = j->book;
    const record *records = book->records.at, *first = NULL;
    for (size_t i = 0; i < count && !first; i++)
        if (size_of_record(j, &records[group[i].record]).counter != NONE)
            first = &records[group[i].record];
    if (!first)
        return NONE;
    if (count == 1 || j->size_name)
        return size_of_record(j, first).counter;

    int *votes = allocate(count, sizeof *votes);
    uint64_t first_started = started_timers(book, first);
    for (size_t i = 0; i < count; i++) {
        uint64_t started = started_timers(book, &records[group[i].record]);
        votes[i] = started == first_started || started & first_started ? 1 : -1;
    }
    size_t best = NONE;
    int64_t best_score = INT64_MIN;
    for (figure_walk each = figures_of(book, first, OF_COUNTERS); next_figures(&each);) {
        if (!each.value || book->counters.at[each.index].is_fault)
            continue;
        int64_t score = 0;
        for (size_t i = 0; i < count; i++)
            if (holds(book, &records[group[i].record], each.index))
                score += votes[i];
        if (score > best_score) {
            best = each.index;
            best_score = score;
        }
    }
    free(votes);
    return best;
}

/* ---- Making kernels ---- */

static uint64_t lineage_of(const kernel *k, const kernel *parent) {
    uint64_t lineage = parent ? parent->lineage : tks_hash(k->table);
    if (!parent && k->outer)
        lineage = mix(lineage, tks_hash(k->outer));
    lineage = mix(lineage, k->name ? tks_hash(k->name) : 0);
    for (const tag *each = k->tags; each && each->name; each++)
        lineage = mix(mix(lineage, tks_hash(each->name)), tks_hash(each->value));
    return lineage;
}

/* Adds an empty kernel with the names of this record. */
static void begin_kernel(joiner *j, size_t record_index) {
    const record *r = &j->book->records.at[record_index];
    size_t outer = j->nesting[record_index].outer;
    size_t parent = outer == NONE ? NONE : j->kernel_of[outer];
    kernel k = {.table = r->table,
                .name = renamed(j->names, r->name),
                .outer = renamed(j->names, r->outer),
                .tags = r->tags,
                .process = r->process,
                .first = NONE,
                .parent = parent,
                .size_counter = NONE};
    k.lineage = lineage_of(&k, parent == NONE ? NULL : &j->set.kernels.at[parent]);
    PUSH(j->set.kernels, k);
}

static void add_stretch(joiner *j, size_t kernel_index, size_t record_index) {
    kernel *k = &j->set.kernels.at[kernel_index];
    const record *r = &j->book->records.at[record_index];
    j->kernel_of[record_index] = kernel_index;
    j->set.next_record[record_index] = NONE;
    if (k->first == NONE) {
        k->first = record_index;
        k->place = r->place;
    } else {
        j->set.next_record[k->last] = record_index;
    }
    k->last = record_index;
    k->stretches++;
    k->wall_ns = plus(k->wall_ns, r->wall_ns);
    k->unfinished |= r->unfinished;
    if (k->size_counter == NONE) {
        record_size size = size_of_record(j, r);
        k->size_counter = size.counter;
        k->size = size.value;
    }
}

/* Each record with a size makes a kernel. If the others divide evenly among them they are dealt out
 * in order, which is right whether the size comes first or last; else each joins the latest. */
static void join_group(joiner *j, const stretch *group, size_t count) {
    const record *records = j->book->records.at, *first = &records[group->record];
    size_t size_counter = first->name ? find_size_counter(j, group, count) : NONE, sized = 0;
    for (size_t i = 0; i < count && size_counter != NONE; i++)
        sized += holds(j->book, &records[group[i].record], size_counter);
    size_t base = j->set.kernels.count, others = count - sized;
    do
        begin_kernel(j, group->record);
    while (j->set.kernels.count < base + sized);

    size_t each = sized && others % sized == 0 ? others / sized : 0;
    for (size_t i = 0, sized_so_far = 0; i < count; i++) {
        size_t index = group[i].record, which;
        if (sized && holds(j->book, &records[index], size_counter))
            which = sized_so_far++;
        else if (each)
            which = (i - sized_so_far) / each;
        else
            which = sized_so_far ? sized_so_far - 1 : 0;
        add_stretch(j, base + which, index);
    }
}

/* ---- One level of nesting at a time ---- */

static int by_depth_group_record(const void *left, const void *right) {
    const stretch *a = left, *b = right;
    if (a->depth != b->depth)
        return ORDER(a->depth, b->depth);
    if (a->group != b->group)
        return ORDER(a->group, b->group);
    return ORDER(a->record, b->record);
}

static void number_groups(const joiner *j, stretch *level, size_t count) {
    dictionary groups = {0};
    for (size_t i = 0; i < count; i++) {
        const record *r = &j->book->records.at[level[i].record];
        size_t outer = j->nesting[level[i].record].outer;
        /* A killed process leaves no record of the kernel that was open, only its number. */
        uint64_t around = outer == NONE ? r->outer_seq : j->kernel_of[outer];
        level[i].group = number_of(&groups, KEY(r->process, (uintptr_t)r->table, (uintptr_t)r->name,
                                                (uintptr_t)r->outer, (uintptr_t)r->tags, around));
    }
    free_dictionary(&groups);
}

static void join_level(joiner *j, stretch *level, size_t count) {
    number_groups(j, level, count);
    tks_sort(level, count, sizeof *level, by_depth_group_record);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && level[end].group == level[start].group)
            end++;
        join_group(j, level + start, end - start);
    }
}

static void join_levels(joiner *j) {
    size_t count = j->book->records.count;
    stretch *stretches = allocate(count, sizeof *stretches);
    for (size_t i = 0; i < count; i++)
        stretches[i] = (stretch){.record = i, .depth = j->nesting[i].depth};
    tks_sort(stretches, count, sizeof *stretches, by_depth_group_record);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && stretches[end].depth == stretches[start].depth)
            end++;
        join_level(j, stretches + start, end - start);
    }
    free(stretches);
}

static void count_inner_kernels(kernel_set *set) {
    for (size_t i = set->kernels.count; i--;) {
        const kernel *k = &set->kernels.at[i];
        if (k->parent != NONE)
            set->kernels.at[k->parent].inner += k->inner + 1;
    }
}

kernel_set join_records(const logbook *book, const char *size_name, renamer *names) {
    joiner j = {.book = book,
                .names = names,
                .size_name = size_name,
                .may_be_size = find_possible_sizes(book, size_name),
                .nesting = find_nesting(book),
                .kernel_of = allocate(book->records.count, sizeof(size_t)),
                .set.next_record = allocate(book->records.count, sizeof(size_t))};
    join_levels(&j);
    count_inner_kernels(&j.set);
    free(j.may_be_size);
    free(j.nesting);
    free(j.kernel_of);
    return j.set;
}

void free_kernel_set(kernel_set *set) {
    free(set->kernels.at);
    free(set->next_record);
}
