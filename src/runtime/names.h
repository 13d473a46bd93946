/* The runtime's own copy of each table: names, and what all threads share of it. */
#ifndef TKS_NAMES_H
#define TKS_NAMES_H

#include "tree.h"

enum { TKS_MAX_TIMERS = 100000, TKS_MAX_NAME = 65536 };

typedef struct tks_names {
    struct tks_names *_Atomic next;
    unsigned key;     /* never used again, so a descriptor that outlives this copy finds nothing */
    uintptr_t origin; /* where the descriptor was */
    const char *name;
    size_t listed, counter_count;
    tks_name *timers, *counters; /* those of the list; one allocation, with their strings */
    tks_name faults[TKS_FAULT_KINDS];
    tks_table handle; /* of a table made at run time */
    tks_atomic64 last_sequence;

    tks_mutex lock; /* guards the next three groups */
    tks_name **made;
    size_t made_count, made_capacity;

    struct tks_word *words; /* a hash table of ids and labels */
    size_t word_count, word_capacity;

    atomic_bool has_hooks;
    tks_pass_hook *before, *after;
    void *hook_user;

    /* Guarded by the process's lock. */
    tks_totals ended_threads;
    tks_tree cleared; /* what the process's profile leaves out */
} tks_names;

/* Registers the table on first use. Null without memory. */
tks_names *tks_names_of(tks_table *table);
void tks_free_names(tks_names *names);

/* Null if there is no such timer. */
tks_name *tks_timer_name(tks_names *names, int id);
/* The id of a name known at run time; or else the number of listed timers, and why in `fault`. */
int tks_intern_timer(tks_names *names, const char *text, tks_fault *fault);
/* The name's length, or TKS_MAX_NAME + 1 if it is longer. */
size_t tks_bounded_length(const char *name);

#endif
