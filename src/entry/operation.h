/* What the public calls have in common. Each finds the calling thread's lane for its table. One
 * that times anything lies between tks_begin and tks_done, and acts at the one instant that
 * tks_begin read from the clock. */
#ifndef TKS_OPERATION_H
#define TKS_OPERATION_H

#include "../process/environment.h"
#include "../process/pause.h"

static inline bool tks_is_on(void) {
    tks_start_up();
    return tks_gate_is_open();
}

/* For a scope. If timers are off, the gate takes note that a scope was skipped. */
static inline bool tks_is_on_or_skip(void) {
    if (tks_is_on())
        return true;
    unsigned just_shut = TKS_GATE_JUST_SHUT;
    atomic_compare_exchange_strong(&tks_gate, &just_shut, TKS_GATE_SHUT);
    return false;
}

/* Each is made at its first use. Null for a null table, without memory, and when the library is
 * entered again while it holds a lock, as from the host's malloc. */
tks_known_table *tks_table_for(tks_table *table);
tks_lane *tks_lane_for(tks_table *table);

/* The lane, with its time brought up to now. Null also inside a callback. */
tks_lane *tks_begin(tks_table *table);
/* Sees to what the operation has left pending, and opens the hot path to this lane. */
void tks_done(tks_lane *lane);

#endif
