#include "tables.h"

#include "../base/memory.h"
#include "../profile/labels.h"

enum { TABLE_BUCKETS = 2048 };

tks_known_table *_Atomic tks_tables;
unsigned tks_key_before_first;

static struct {
    tks_known_table *last;
    tks_known_table *_Atomic by_key[TABLE_BUCKETS];
    tks_known_table *by_name[TABLE_BUCKETS];
} table_index;

static tks_known_table *_Atomic *bucket_of_key(unsigned key) {
    return &table_index.by_key[key / TKS_GATE_STATES % TABLE_BUCKETS];
}

static tks_known_table **bucket_of_name(const char *name) {
    return &table_index.by_name[tks_hash(name) % TABLE_BUCKETS];
}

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
    tks_known_table *known = copy_table(table);
    if (!known)
        return NULL;
    tks_known_table *last = table_index.last;
    known->key = (last ? last->key : tks_key_before_first) + TKS_GATE_STATES;
    if (!table->timers)
        known->handle = (tks_table){.key = known->key, .name = known->names->table};
    known->next_by_key = *bucket_of_key(known->key);
    known->next_by_name = *bucket_of_name(table->name);
    if (last)
        last->next = known;
    else
        tks_tables = known;
    table_index.last = known;
    *bucket_of_name(table->name) = known;
    *bucket_of_key(known->key) = known;
    return known;
}

/* One list is one table, whichever modules hold a copy of it. A plugin that is loaded again goes on
 * with its table, but not with hooks that it set, as their code may have changed. */
static tks_known_table *find_same_list(const tks_table *table) {
    for (tks_known_table *known = *bucket_of_name(table->name); known;
         known = known->next_by_name) {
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
    tks_known_table *known = *bucket_of_key(key);
    while (known && known->key != key)
        known = known->next_by_key;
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
    tks_known_table *known = *bucket_of_name(name);
    while (known && !(known->handle.key && !strcmp(known->names->table, name)))
        known = known->next_by_name;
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
    if (table_index.last)
        tks_key_before_first = table_index.last->key;
    memset(&table_index, 0, sizeof table_index);
    for (tks_known_table *known = atomic_exchange(&tks_tables, NULL), *next; known; known = next) {
        next = known->next;
        free_table(known);
    }
}
