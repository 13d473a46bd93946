/* A function that is parsed early and emitted late is two records and one kernel. Records join when
 * they share a process, a table, an enclosing kernel and a name, unless each has a size of its own.
 * The enclosing kernel may be in stretches too, so the outermost records are joined first. */
#include "logbook.h"

typedef struct stretch {
    size_t record, outer; /* the record, and the one around it or NONE */
    size_t depth, group;
} stretch;

/* ---- Which record is around which ---- */

/* The place that holds the record last filed under a key, or NONE. */
static size_t *filed(dictionary *keys, index_list *records, const record *r, uint64_t seq,
                     const char *name) {
    size_t number = number_of(keys, KEY(r->process, (uintptr_t)r->table, seq, (uintptr_t)name));
    if (number >= records->count)
        PUSH(*records, NONE);
    return &records->at[number];
}

/* A link leads to a lower sequence number or, from a record with none, to a later record. So links
 * never form a loop. */
static void link_outer_records(const logbook *book, stretch *stretches) {
    dictionary keys = {0};
    index_list found = {0};
    const record *records = book->records.at;
    for (size_t i = 0; i < book->records.count; i++)
        if (records[i].seq && records[i].name)
            *filed(&keys, &found, &records[i], records[i].seq, NULL) = i;
    for (size_t i = book->records.count; i--;) {
        const record *r = &records[i];
        stretches[i] = (stretch){i, NONE, 0, 0};
        if (r->outer_seq && r->outer_seq < r->seq)
            stretches[i].outer = *filed(&keys, &found, r, r->outer_seq, NULL);
        else if (r->outer && !r->seq)
            stretches[i].outer = *filed(&keys, &found, r, 0, r->outer);
        if (r->name && !r->seq)
            *filed(&keys, &found, r, 0, r->name) = i;
    }
    free(found.at);
    free_dictionary(&keys);
}

/* Depths count from 1. Each chain is climbed only as far as a depth that is known. */
static void measure_depths(stretch *stretches, size_t count) {
    for (size_t i = 0; i < count; i++) {
        size_t depth = 0, top = i;
        for (; top != NONE && !stretches[top].depth; top = stretches[top].outer)
            depth++;
        depth += top == NONE ? 0 : stretches[top].depth;
        for (size_t at = i; at != top; at = stretches[at].outer)
            stretches[at].depth = depth--;
    }
}

static int by_depth_group_record(const void *left, const void *right) {
    const stretch *a = left, *b = right;
    int order = ORDER(a->depth, b->depth);
    order = order ? order : ORDER(a->group, b->group);
    return order ? order : ORDER(a->record, b->record);
}

/* ---- Which counter is the size ---- */

static bool holds(const logbook *book, const record *r, size_t wanted) {
    const unsigned char *at = book->packed.at + r->packed;
    for (uint64_t left = unpack(&at); left; left--) {
        uint64_t number = unpack(&at), value = unpack(&at);
        if (number == wanted)
            return value != 0;
    }
    return false;
}

/* Without --by, the size is a guess among the first record's counters. Two kernels run the same
 * passes, and two stretches of one kernel do not. So a counter gains by each record that holds it
 * and starts a timer that the first did, and loses by each other holder. */
static size_t find_size_counter(const logbook *book, const stretch *group, size_t count) {
    const record *records = book->records.at, *first = NULL;
    for (size_t i = 0; i < count && !first; i++)
        if (records[group[i].record].size_counter != NONE)
            first = &records[group[i].record];
    if (!first || count == 1 || book->chosen->by)
        return first ? first->size_counter : NONE;

    size_t best = NONE;
    int64_t best_score = INT64_MIN;
    const unsigned char *at = book->packed.at + first->packed;
    for (uint64_t left = unpack(&at); left; left--) {
        size_t number = (size_t)unpack(&at);
        if (!unpack(&at) || book->counters.at[number].is_fault)
            continue;
        int64_t score = 0;
        for (size_t i = 0; i < count; i++) {
            const record *r = &records[group[i].record];
            if (holds(book, r, number))
                score += r->started == first->started || r->started & first->started ? 1 : -1;
        }
        if (score > best_score) {
            best = number;
            best_score = score;
        }
    }
    return best;
}

/* ---- Making kernels ---- */

static void begin_kernel(logbook *book, const record *r, size_t parent) {
    uint64_t lineage = parent != NONE ? book->kernels.at[parent].lineage : tks_hash(r->table);
    if (parent == NONE && r->outer)
        lineage = mix(lineage, tks_hash(r->outer));
    PUSH(book->kernels, (kernel){r->table, r->name, r->outer, r->process, .first = NONE,
                                 .parent = parent, .place = r->place, .size_counter = NONE,
                                 .lineage = mix(lineage, r->name ? tks_hash(r->name) : 0)});
}

static void add_stretch(logbook *book, kernel *k, size_t index) {
    const record *r = &book->records.at[index];
    if (k->first == NONE) {
        k->first = index;
        k->place = r->place;
    } else {
        book->records.at[k->last].next = index;
    }
    k->last = index;
    k->stretches++;
    k->wall_ns = plus(k->wall_ns, r->wall_ns);
    k->unfinished |= r->unfinished;
    k->apart |= r->apart;
    if (k->size_counter == NONE) {
        k->size_counter = r->size_counter;
        k->size = r->size;
    }
}

/* Each record with a size makes a kernel. If the others divide evenly among them they are dealt out
 * in order, which is right whether the size comes first or last; else each joins the latest. */
static void join_group(logbook *book, const stretch *group, size_t count, size_t *kernel_of) {
    const record *records = book->records.at, *first = &records[group->record];
    size_t size_counter = first->name ? find_size_counter(book, group, count) : NONE, sized = 0;
    for (size_t i = 0; i < count && size_counter != NONE; i++)
        sized += holds(book, &records[group[i].record], size_counter);
    size_t base = book->kernels.count, others = count - sized;
    do
        begin_kernel(book, first, group->outer == NONE ? NONE : kernel_of[group->outer]);
    while (book->kernels.count < base + sized);

    size_t each = sized && others % sized == 0 ? others / sized : 0;
    for (size_t i = 0, sized_so_far = 0; i < count; i++) {
        size_t index = group[i].record, which;
        if (sized && holds(book, &records[index], size_counter))
            which = sized_so_far++;
        else if (each)
            which = (i - sized_so_far) / each;
        else
            which = sized_so_far ? sized_so_far - 1 : 0;
        kernel_of[index] = base + which;
        add_stretch(book, &book->kernels.at[base + which], index);
    }
}

static void join_level(logbook *book, stretch *level, size_t count, size_t *kernel_of) {
    dictionary groups = {0};
    for (size_t i = 0; i < count; i++) {
        const record *r = &book->records.at[level[i].record];
        /* A killed process leaves no record of the kernel that was open. */
        uint64_t around = level[i].outer == NONE ? r->outer_seq : kernel_of[level[i].outer];
        level[i].group = number_of(&groups, KEY(r->process, (uintptr_t)r->table, (uintptr_t)r->name,
                                                (uintptr_t)r->outer, around));
    }
    free_dictionary(&groups);
    tks_sort(level, count, sizeof *level, by_depth_group_record);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && level[end].group == level[start].group)
            end++;
        join_group(book, level + start, end - start, kernel_of);
    }
}

void join_records(logbook *book) {
    size_t count = book->records.count, *kernel_of = allocate(count, sizeof *kernel_of);
    stretch *stretches = allocate(count, sizeof *stretches);
    link_outer_records(book, stretches);
    measure_depths(stretches, count);
    tks_sort(stretches, count, sizeof *stretches, by_depth_group_record);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && stretches[end].depth == stretches[start].depth)
            end++;
        join_level(book, stretches + start, end - start, kernel_of);
    }
    for (size_t i = book->kernels.count; i--;)
        if (book->kernels.at[i].parent != NONE)
            book->kernels.at[book->kernels.at[i].parent].inner += book->kernels.at[i].inner + 1;
    free(stretches);
    free(kernel_of);
}
