/* The public calls on tables and their names. */
#include "operation.h"

#include "../base/warn.h"

void tks_abi_1(void) {}

tks_table *tks_new_table(const char *name) {
    if (!name || tks_locks_held || tks_bounded_length(name) > TKS_MAX_NAME)
        return NULL;
    tks_start_up();
    tks_known_table *known = tks_table_named(name);
    tks_report_failed_allocation();
    return known ? &known->handle : NULL;
}

static int count_listed(const tks_table *table) {
    int count = 0;
    while (table && table->timers && table->timers[count].id)
        count++;
    return count;
}

int tks_new_timer(tks_table *table, const char *name) {
    tks_known_table *known = tks_table_for(table);
    if (!known)
        return count_listed(table);
    int id;
    tks_fault fault = tks_intern_timer(known->names, name, &id);
    if (id != (int)known->names->listed)
        return id;
    tks_lane *lane = tks_begin(table);
    if (lane) {
        if (fault != TKS_NO_FAULT) /* else memory ran out, which tks_done counts */
            tks_count_fault(&lane->recorder, fault, "");
        tks_done(lane);
    }
    return id;
}

const char *tks_label(tks_table *table, int id) {
    tks_known_table *known = tks_table_for(table);
    return known ? tks_timer_label(known->names, id) : "";
}
