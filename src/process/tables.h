/* The tables that the process has used, and what its threads share of each.
 *
 * A program's `tks_table` is given a key at its first use, which leads here from then on. The list
 * only grows, so it is read with no lock; the settings' lock guards additions. */
#ifndef TKS_TABLES_H
#define TKS_TABLES_H

#include "../profile/profile.h"
#include "../record/sums.h"
#include "settings.h"

typedef struct tks_pass_hooks {
    tks_pass_hook *before, *after;
    void *user;
} tks_pass_hooks;

typedef struct tks_known_table {
    struct tks_known_table *_Atomic next;
    struct tks_known_table *next_by_key, *next_by_name; /* in two hash tables */
    unsigned key;     /* never used again, so a tks_table that outlives this finds nothing */
    tks_table handle; /* of a table made at run time */
    tks_names *names;

    tks_pass_hooks hooks; /* guarded by the names' lock */
    atomic_bool has_hooks;
    atomic_uintptr_t hooks_set_through; /* where that tks_table was */

    /* Guarded by the lock of the list of threads. */
    tks_sums ended_threads;
    tks_tree cleared; /* what the process's profile leaves out */
} tks_known_table;

extern TKS_INTERNAL tks_known_table *_Atomic tks_tables;

extern TKS_INTERNAL unsigned tks_key_before_first;

/* A table's place in the list. A key that is no table's gives a number that is nobody's. */
static inline size_t tks_index_of_key(unsigned key) {
    return (key - tks_key_before_first) / TKS_GATE_STATES - 1;
}

/* The public structs must suit C99 and C++, so their shared words are not declared atomic. */
static inline atomic_uint *tks_shared(unsigned *word) {
    return (atomic_uint *)word;
}

/* Null before its first use. */
tks_known_table *tks_find_table(tks_table *table);
/* Each adds the table if it is new. Null without memory. */
tks_known_table *tks_learn_table(tks_table *table);
tks_known_table *tks_table_named(const char *name);

/* Says in a profile which table it is of. */
void tks_put_table_in(tks_full_profile *full, const tks_names *names);

void tks_restart_tables_in_child(void);
void tks_forget_tables(void);

#endif
