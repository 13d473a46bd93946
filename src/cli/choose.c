/* Applies the filters and the roll-up, and sorts the kernels that are left into sections. */
#include "logbook.h"

static bool is_skipped(const options *chosen, const kernel *k) {
    return (chosen->tables.count && !matches(&chosen->tables, k->table)) ||
           (k->name && matches(&chosen->skipped_kernels, k->name));
}

static bool is_wanted(const options *chosen, const kernel *k) {
    return !chosen->kernels.count || (k->name && matches(&chosen->kernels, k->name));
}

/* A record leaves out the kernels inside it, so adding theirs counts nothing twice. */
static void roll_into(logbook *book, kernel *outer, const kernel *inner) {
    book->records.at[outer->last].next = inner->first;
    outer->last = inner->last;
    outer->wall_ns = plus(outer->wall_ns, inner->wall_ns);
    outer->unfinished |= inner->unfinished;
    outer->apart |= inner->apart;
    if (outer->size_counter == NONE)
        outer->size_counter = inner->size_counter;
    if (outer->size_counter == inner->size_counter)
        outer->size = signed_plus(outer->size, inner->size);
}

/* With --roll-up, a kernel goes into the outermost wanted kernel around it, or is skipped with any
 * kernel around it. */
static kernel_list pick_kernels(logbook *book) {
    const options *chosen = book->chosen;
    kernel_list picked = {0};
    kernel **home = allocate(book->kernels.count, sizeof *home);
    bool *skipped = allocate(book->kernels.count, sizeof *skipped);
    for (size_t i = 0; i < book->kernels.count; i++) {
        kernel *k = &book->kernels.at[i];
        bool rolls_up = chosen->roll_up && k->parent != NONE;
        skipped[i] = is_skipped(chosen, k) || (rolls_up && skipped[k->parent]);
        if (skipped[i])
            continue;
        if (rolls_up && home[k->parent]) {
            home[i] = home[k->parent];
            roll_into(book, home[i], k);
        } else if (is_wanted(chosen, k)) {
            home[i] = k;
            PUSH(picked, k);
        }
    }
    free(skipped);
    free(home);
    return picked;
}

static int by_section_then_log(const void *left, const void *right) {
    const kernel *a = *(const kernel *const *)left, *b = *(const kernel *const *)right;
    int order = ORDER(a->apart, b->apart);
    order = order || a->table == b->table ? order : strcmp(a->table, b->table);
    return order ? order : ORDER(a->first, b->first);
}

void choose_kernels(logbook *book) {
    kernel_list picked = pick_kernels(book);
    SORT(picked, by_section_then_log);
    book->only_spawners = picked.count && picked.at[0]->apart;
    for (size_t i = 0; i < picked.count; i++) {
        const kernel *k = picked.at[i];
        if (!i || k->table != picked.at[i - 1]->table || k->apart != picked.at[i - 1]->apart)
            PUSH(book->sections, (section){k->table, k->apart && !book->only_spawners, {0}});
        PUSH(book->sections.at[book->sections.count - 1].kernels, k);
        book->several_tables |= k->table != picked.at[0]->table;
    }
    free(picked.at);
}
