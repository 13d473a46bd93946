#include "nesting.h"

/* Records, filed under their process and table, and a number or a name. */
typedef struct record_index {
    dictionary keys;
    index_list records;
} record_index;

/* The place that holds the record last filed under a key, or NONE. */
static size_t *filed(record_index *index, const record *r, uint64_t seq, const char *name) {
    size_t key =
        number_of(&index->keys, KEY(r->process, (uintptr_t)r->table, seq, (uintptr_t)name));
    if (key >= index->records.count)
        PUSH(index->records, NONE);
    return &index->records.at[key];
}

static bool has_inner_records(const logbook *book) {
    for (size_t i = 0; i < book->records.count; i++)
        if (book->records.at[i].outer || book->records.at[i].outer_seq)
            return true;
    return false;
}

/* A link leads to a lower sequence number or, from a record with none, to a later record. So links
 * never form a loop. */
static void link_outer_records(const logbook *book, nesting *of) {
    record_index index = {0};
    const record *records = book->records.at;
    for (size_t i = 0; i < book->records.count; i++)
        if (records[i].seq && records[i].name)
            *filed(&index, &records[i], records[i].seq, NULL) = i;
    for (size_t i = book->records.count; i--;) {
        const record *r = &records[i];
        if (r->outer_seq && r->outer_seq < r->seq)
            of[i].outer = *filed(&index, r, r->outer_seq, NULL);
        else if (r->outer && !r->seq)
            of[i].outer = *filed(&index, r, 0, r->outer);
        if (r->name && !r->seq)
            *filed(&index, r, 0, r->name) = i;
    }
    free(index.records.at);
    free_dictionary(&index.keys);
}

/* Climbs until it meets a depth that is known, then fills in the records that it passed. */
static void measure_depth(nesting *of, size_t start) {
    size_t depth = 0;
    size_t top = start;
    for (; top != NONE && !of[top].depth; top = of[top].outer)
        depth++;
    if (top != NONE)
        depth += of[top].depth;
    for (size_t at = start; at != top; at = of[at].outer)
        of[at].depth = depth--;
}

/* A thread's unnamed record follows its named ones. */
static void link_holders(const logbook *book, nesting *of) {
    record_index unnamed = {0};
    for (size_t i = book->records.count; i--;) {
        const record *r = &book->records.at[i];
        size_t *of_thread = filed(&unnamed, r, r->thread, NULL);
        of[i].holder = NONE;
        if (!r->name)
            *of_thread = i;
        else if (of[i].outer == NONE)
            of[i].holder = *of_thread;
        else if (of[i].outer > i)
            of[i].holder = of[i].outer;
    }
    free(unnamed.records.at);
    free_dictionary(&unnamed.keys);
}

static void measure_spans(const logbook *book, nesting *of) {
    for (size_t i = 0; i < book->records.count; i++) {
        of[i].span_ns = plus(of[i].span_ns, book->records.at[i].wall_ns);
        if (of[i].holder != NONE)
            of[of[i].holder].span_ns = plus(of[of[i].holder].span_ns, of[i].span_ns);
    }
}

nesting *find_nesting(const logbook *book) {
    nesting *of = allocate(book->records.count, sizeof *of);
    for (size_t i = 0; i < book->records.count; i++)
        of[i].outer = NONE;
    if (has_inner_records(book))
        link_outer_records(book, of);
    for (size_t i = 0; i < book->records.count; i++)
        measure_depth(of, i);
    link_holders(book, of);
    measure_spans(book, of);
    return of;
}
