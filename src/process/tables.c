#include "tables.h"

#include "../base/memory.h"
#include "../profile/labels.h"
#include "settings.h"

tks_known_table *_Atomic tks_tables;

static void free_table(tks_known_table *known) {
    if (known->names)
        tks_free_names(known->names);
    tks_free_sums(&known->ended_threads);
    tks_free_tree(&known->cleared);
    tks_free(known);
}

static tks_known_table *copy_table(const tks_table *table) {
    tks_known_table *known = tks_alloc(sizeof *known);
    if (!known)
        return NULL;
    tks_names *names = known->names = tks_copy_names(table);
    if (names && tks_choose_listed_labels(names->timers, names->listed) &&
        tks_choose_listed_labels(names->counters, names->counter_count))
        return known;
    free_table(known);
    return NULL;
}

/* Needs the settings' lock. */
static tks_known_table *add_table(const tks_table *table) {
    static unsigned last_key;
    tks_known_table *known = copy_table(table);
    if (!known)
        return NULL;
    known->key = last_key += TKS_GATE_STATES;
    if (!table->timers)
        known->handle = (tks_table){.key = known->key, .name = known->names->table};
    tks_known_table *_Atomic *link = &tks_tables;
    while (*link)
        link = &(*link)->next;
    *link = known;
    return known;
}

/* One list is one table, whichever modules hold a copy of it. A plugin that is loaded again goes on
 * with its table, but not with hooks that it set, as their code may have changed. */
static tks_known_table *find_same_list(const tks_table *table) {
    for (tks_known_table *known = tks_tables; known; known = known->next) {
        if (known->handle.key || !tks_is_copy_of(known->names, table))
            continue;
        if (known->hooks_set_through == (uintptr_t)table)
            known->has_hooks = false;
        return known;
    }
    return NULL;
}

tks_known_table *tks_find_table(tks_table *table) {
    unsigned key = atomic_load(tks_shared(&table->key));
    tks_known_table *known = tks_tables;
    while (known && known->key != key)
        known = known->next;
    return known;
}

tks_known_table *tks_learn_table(tks_table *table) {
    tks_lock(&tks_settings.lock);
    tks_known_table *known = tks_find_table(table);
    if (!known)
        known = find_same_list(table);
    if (!known)
        known = add_table(table);
    if (known)
        atomic_store(tks_shared(&table->key), known->key);
    tks_unlock(&tks_settings.lock);
    return known;
}

tks_known_table *tks_table_named(const char *name) {
    tks_lock(&tks_settings.lock);
    tks_known_table *known = tks_tables;
    while (known && !(known->handle.key && !strcmp(known->names->table, name)))
        known = known->next;
    if (!known)
        known = add_table(&(tks_table){.name = name});
    tks_unlock(&tks_settings.lock);
    return known;
}

void tks_put_table_in(tks_full_profile *full, const tks_names *names) {
    full->profile.table = names->table;
    full->one_of_several = tks_tables->next != NULL;
}

void tks_restart_tables_in_child(void) {
    for (tks_known_table *known = tks_tables; known; known = known->next) {
        known->names->last_sequence = 0;
        tks_free_sums(&known->ended_threads);
        tks_free_tree(&known->cleared);
    }
}

void tks_forget_tables(void) {
    for (tks_known_table *known = atomic_exchange(&tks_tables, NULL), *next; known; known = next) {
        next = known->next;
        free_table(known);
    }
}
