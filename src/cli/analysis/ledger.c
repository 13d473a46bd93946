#include "ledger.h"

struct ledger_store {
    size_t entries[FIGURE_KINDS];
    LIST(ledger) spare[FIGURE_KINDS];
};

ledger_store *new_ledger_store(const logbook *book) {
    ledger_store *store = allocate(1, sizeof *store);
    store->entries[OF_COUNTERS] = book->counters.count;
    store->entries[OF_TIMERS] = book->timers.count;
    store->entries[OF_PATHS] = book->paths.count;
    return store;
}

void free_ledger_store(ledger_store *store) {
    for (size_t kind = 0; store && kind < FIGURE_KINDS; kind++) {
        for (size_t i = 0; i < store->spare[kind].count; i++) {
            free(store->spare[kind].at[i].of);
            free(store->spare[kind].at[i].present.at);
        }
        free(store->spare[kind].at);
    }
    free(store);
}

ledger borrow_ledger(ledger_store *store, figure_kind kind) {
    if (store->spare[kind].count)
        return store->spare[kind].at[--store->spare[kind].count];
    return (ledger){.of = allocate(store->entries[kind], sizeof(tally_entry))};
}

void return_ledger(ledger_store *store, figure_kind kind, ledger l) {
    PUSH(store->spare[kind], cleared(l));
}

ledger cleared(ledger l) {
    for (size_t i = 0; i < l.present.count; i++)
        l.of[l.present.at[i]] = (tally_entry){0};
    l.present.count = 0;
    return l;
}
