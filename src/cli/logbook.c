#include "logbook.h"

#include <errno.h>

/* As in the library's tables, the id stands in for each holder of a repeated label. */
static void tell_labels_apart(logbook *book) {
    dictionary labels = {0};
    index_list first_holders = {0};
    for (size_t i = 0; i < book->timers.count; i++) {
        timer *t = &book->timers.at[i];
        size_t number = number_of(&labels, KEY((uintptr_t)t->table, (uintptr_t)t->label));
        if (number >= first_holders.count) {
            PUSH(first_holders, i);
            continue;
        }
        timer *first = &book->timers.at[first_holders.at[number]];
        first->label = first->id;
        t->label = t->id;
    }
    free(first_holders.at);
    free_dictionary(&labels);
}

void assemble(logbook *book) {
    tell_labels_apart(book);
    set_spawners_apart(book);
    join_records(book);
    choose_kernels(book);
}

void free_logbook(logbook *book) {
    dictionary *dictionaries[] = {&book->names, &book->timer_numbers, &book->path_numbers,
                                  &book->counter_numbers, &book->process_numbers};
    for (size_t i = 0; i < COUNT_OF(dictionaries); i++)
        free_dictionary(dictionaries[i]);
    for (size_t i = 0; i < book->sections.count; i++)
        free(book->sections.at[i].kernels.at);
    void *lists[] = {book->timers.at,  book->paths.at,  book->counters.at, book->processes.at,
                     book->records.at, book->packed.at, book->kernels.at,  book->sections.at};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        free(lists[i]);
}

/* ---- Options that name nothing in the logs ---- */

/* Ends with the first few of the names that would have done. */
static _Noreturn void die_offering(const char *thing, const char *wanted, dictionary *names) {
    enum { MOST = 12 };
    tks_text list = {0};
    for (size_t i = 0; i < at_most(names->keys.count, MOST); i++) {
        tks_put(&list, i ? ", " : "");
        tks_put(&list, names->keys.at[i].bytes);
    }
    tks_put(&list, names->keys.count > MOST ? ", ..." : names->keys.count ? "" : "none");
    die("no %s matches '%s'; the log has %s", thing, wanted, string_of(&list));
}

static void check_size_counter(const logbook *book) {
    for (size_t i = 0; i < book->records.count; i++)
        if (book->records.at[i].size_counter != NONE)
            return;
    dictionary names = {0};
    for (size_t i = 0; i < book->counters.count; i++)
        if (!book->counters.at[i].is_fault)
            intern(&names, book->counters.at[i].id);
    die_offering("counter", book->chosen->by, &names);
}

static void check_timers(const logbook *book) {
    for (size_t i = 0; i < book->timers.count; i++)
        if (book->timers.at[i].chosen)
            return;
    dictionary names = {0};
    for (size_t i = 0; i < book->timers.count; i++)
        intern(&names, book->timers.at[i].id);
    die_offering("timer", book->chosen->timers.at[0], &names);
}

static _Noreturn void explain_no_kernels(const logbook *book) {
    const options *chosen = book->chosen;
    dictionary tables = {0}, kernels = {0};
    bool any_table = !chosen->tables.count;
    for (size_t i = 0; i < book->kernels.count; i++) {
        const kernel *k = &book->kernels.at[i];
        any_table |= matches(&chosen->tables, intern(&tables, k->table));
        if (k->name)
            intern(&kernels, k->name);
    }
    if (!any_table)
        die_offering("table", chosen->tables.at[0], &tables);
    if (!chosen->skipped_kernels.count && chosen->kernels.count)
        die_offering("kernel", chosen->kernels.at[0], &kernels);
    die("the filters leave no kernel");
}

/* ---- Loading ---- */

static void read_side(logbook *book, char *const *paths, size_t count, int side) {
    size_t before = book->records.count;
    for (size_t i = 0; i < count; i++) {
        bool is_stdin = !strcmp(paths[i], "-");
        FILE *stream = is_stdin ? stdin : fopen(paths[i], "rb");
        if (!stream)
            die("cannot read %s: %s", paths[i], strerror(errno));
        if (!read_stream(book, stream, is_stdin ? "standard input" : paths[i], side))
            exit(EXIT_ERROR);
        if (!is_stdin)
            fclose(stream);
    }
    if (count && book->records.count == before)
        exit(EXIT_ERROR); /* the reader has said why */
}

void load_logs(logbook *book, char *const *paths, size_t count, size_t old_count) {
    read_side(book, paths, old_count, OLD);
    read_side(book, paths + old_count, count - old_count, NEW);
    assemble(book);
    if (book->chosen->by)
        check_size_counter(book);
    if (book->chosen->timers.count)
        check_timers(book);
    if (!book->sections.count)
        explain_no_kernels(book);
}
