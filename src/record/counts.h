/* Counters and faults. Each is a node of the call tree, made when it is first counted, so it
 * reaches the kernel's record as a timer's figures do.
 *
 * A fault also joins a list. The recorder's caller takes it from there, to tell the user. */
#ifndef TKS_COUNTS_H
#define TKS_COUNTS_H

#include "tree.h"

struct tks_recorder;

typedef struct tks_new_fault {
    tks_fault kind;
    const char *subject; /* must last until the fault is taken */
} tks_new_fault;

typedef struct tks_new_faults {
    tks_new_fault *items;
    size_t taken, count, capacity;
} tks_new_faults;

void tks_add_to_counter(struct tks_recorder *recorder, int counter, int64_t amount);

/* Sets aside what the fault `memory` needs, since that cannot be had when it is needed. */
bool tks_prepare_for_faults(struct tks_recorder *recorder);
void tks_count_fault(struct tks_recorder *recorder, tks_fault kind, const char *subject);
/* Counts it under the timer's node, so that its row is marked. */
void tks_count_abandoned_timer(struct tks_recorder *recorder, tks_node *timer);
/* The oldest that has not been taken; false if there is none. */
bool tks_take_fault(tks_new_faults *faults, tks_new_fault *fault);

#endif
