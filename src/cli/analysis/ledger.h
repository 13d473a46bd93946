/* A ledger has an entry for every timer of a logbook, or every path, or every counter, and lists
 * those that are in use. So clearing one costs only as much as was added.
 *
 * Making one costs as much as the logbook is large, which is too much to pay for each of many
 * tables. So ledgers are borrowed from a store, and go back to it cleared. */
#ifndef CLI_ANALYSIS_LEDGER_H
#define CLI_ANALYSIS_LEDGER_H

#include "../log/logbook.h"

typedef struct tally_entry {
    uint64_t calls, self_ns; /* of a timer or a path */
    uint64_t total_ns;       /* of a timer */
    int64_t value;           /* of a counter */
    unsigned marks;          /* of a path */
    bool present;
    size_t place; /* in its ledger's `present` */
} tally_entry;

typedef struct ledger {
    tally_entry *of;    /* by index in the logbook */
    index_list present; /* the indexes that were added to, in the order first met */
} ledger;

typedef struct ledger_store ledger_store;

ledger_store *new_ledger_store(const logbook *book);
/* Every ledger must have been returned. */
void free_ledger_store(ledger_store *store);

ledger borrow_ledger(ledger_store *store, figure_kind kind);
void return_ledger(ledger_store *store, figure_kind kind, ledger l);
ledger cleared(ledger l);

static inline tally_entry *open_entry(ledger *l, size_t index) {
    tally_entry *entry = &l->of[index];
    if (!entry->present) {
        entry->present = true;
        entry->place = l->present.count;
        PUSH(l->present, index);
    }
    return entry;
}

#endif
