#include "rows.h"

#include "../base/memory.h"
#include "../base/numbers.h"
#include "../base/sort.h"
#include "labels.h"
#include "marks.h"

/* A row that has yet to find its place. */
typedef struct loose_row {
    tks_row row;
    int index, parent; /* in the profile */
    uint64_t weight;   /* the larger comes first among siblings */
    uint64_t scopes;   /* calls at and under this row: the ones that its total pays for */
} loose_row;

/* Where a row of the profile stands once siblings are sorted. No first child stands at 0. */
typedef struct row_place {
    size_t own, first_child;
} row_place;

static void take_flat_rows(loose_row *rows, const tks_entry *entries, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const tks_entry *entry = &entries[i];
        tks_row row = {.label = entry->label,
                       .calls = entry->calls,
                       .total_ns = entry->total_ns,
                       .self_ns = entry->self_ns,
                       .marks = entry->marks};
        rows[i] = (loose_row){row, (int)i, -1, entry->self_ns, entry->calls};
    }
}

/* Children come after their parents, so going backwards adds their scopes up. */
static void take_tree_rows(loose_row *rows, const tks_entry *entries, const tks_profile *profile) {
    for (size_t i = profile->path_count; i--;) {
        const tks_path *path = &profile->paths[i];
        tks_row row = {.label = entries[path->entry].label,
                       .calls = path->calls,
                       .total_ns = path->total_ns,
                       .self_ns = path->self_ns,
                       .marks = path->marks};
        uint64_t scopes = rows[i].scopes + path->calls;
        rows[i] = (loose_row){row, (int)i, path->parent, path->total_ns, scopes};
        if (path->parent >= 0)
            rows[path->parent].scopes += scopes;
    }
}

static int by_parent_then_weight(const void *left, const void *right) {
    const loose_row *a = left, *b = right;
    if (a->parent != b->parent)
        return a->parent < b->parent ? -1 : 1;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return a->index - b->index;
}

static bool is_last_sibling(const loose_row *rows, size_t count, size_t at) {
    return at + 1 == count || rows[at + 1].parent != rows[at].parent;
}

/* Sorted rows lie in runs of siblings. The walk keeps no stack, as a tree may be very deep. */
static void put_in_order(tks_row *to, loose_row *rows, row_place *places, size_t count) {
    tks_heapsort(rows, count, sizeof *rows, by_parent_then_weight);
    for (size_t at = count; at--;) {
        places[rows[at].index].own = at;
        if (rows[at].parent >= 0)
            places[rows[at].parent].first_child = at;
    }
    size_t at = 0, depth = 0;
    for (size_t done = 0; done < count; done++) {
        to[done] = rows[at].row;
        to[done].depth = depth;
        size_t child = places[rows[at].index].first_child;
        if (child) {
            at = child;
            depth++;
            continue;
        }
        for (; depth && is_last_sibling(rows, count, at); depth--)
            at = places[rows[at].parent].own;
        at++;
    }
}

/* A list repeats no label, but a timer that is named at run time may repeat one of the list's. */
static tks_entry *copy_with_shown_labels(const tks_profile *profile) {
    tks_entry *entries = tks_alloc(profile->entry_count * sizeof *entries);
    for (size_t i = 0; entries && i < profile->entry_count; i++)
        entries[i] = profile->entries[i];
    if (entries && tks_tell_labels_apart(entries, profile->entry_count, sizeof *entries))
        return entries;
    tks_free(entries);
    return NULL;
}

bool tks_list_rows(tks_rows *rows, const tks_full_profile *full, tks_arrangement arrangement) {
    const tks_profile *profile = &full->profile;
    bool flat = arrangement == TKS_AS_FLAT_LIST || !profile->path_count;
    size_t count = flat ? profile->entry_count : profile->path_count;
    *rows = (tks_rows){tks_alloc(count * sizeof *rows->items), 0, profile->wall_ns};
    loose_row *loose = tks_alloc(count * sizeof *loose);
    row_place *places = tks_alloc(count * sizeof *places);
    tks_entry *entries = copy_with_shown_labels(profile);

    bool whole = rows->items && loose && places && entries;
    if (whole) {
        if (flat)
            take_flat_rows(loose, entries, count);
        else
            take_tree_rows(loose, entries, profile);
        for (size_t i = 0; i < count; i++) {
            tks_row *row = &loose[i].row;
            row->too_short = tks_is_too_short(row->total_ns, loose[i].scopes, full->scope_ps);
            rows->unaccounted_ns = tks_minus(rows->unaccounted_ns, row->self_ns);
        }
        put_in_order(rows->items, loose, places, count);
        rows->count = count;
    }
    tks_free(loose);
    tks_free(places);
    tks_free(entries);
    return whole;
}

uint64_t tks_count_scopes(const tks_profile *profile) {
    uint64_t scopes = 0;
    for (size_t i = 0; i < profile->entry_count; i++)
        scopes += profile->entries[i].calls;
    return scopes;
}
