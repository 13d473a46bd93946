/* Measures what a scope costs, by running the hot path's accounting on a recorder of its own. It
 * takes some tens of microseconds, once, when the first table or record is written. */
#include "process.h"

enum { PROBE_ROUNDS = 5, PROBE_SCOPES = 64, PROBE_STEPS = 16 };

static TKS_APART void probe_enter(tks_recorder *recorder) {
    tks_frame *top = TKS_GET(recorder->top);
    uint64_t now = tks_read_clock() + TKS_GET(recorder->offset);
    tks_charge(recorder, TKS_GET(top->node), now);
    tks_run(recorder, recorder->slots, recorder->slots->paths[0].node, now);
    tks_push(recorder, top + 1, recorder->slots->paths[0].node, TKS_FRAME_SCOPE);
}

static TKS_APART void probe_leave(tks_recorder *recorder) {
    tks_frame *top = TKS_GET(recorder->top);
    tks_node *node = TKS_GET(top->node);
    uint64_t now = tks_read_clock() + TKS_GET(recorder->offset);
    tks_charge(recorder, node, now);
    tks_halt(node->slot, now);
    tks_set_top(recorder, top - 1);
}

/* Each step waits for the last, which leaves the processor free to read the clock meanwhile. */
static TKS_APART uint32_t probe_work(uint32_t value) {
    for (int step = 0; step < PROBE_STEPS; step++)
        value = value * value * 1664525 + 1013904223;
    return value;
}

/* The fewest ticks that a round takes. */
static uint64_t probe_round(bool with_scopes, bool with_work) {
    tks_slot slot = {0};
    tks_node root = {0}, node = {.slot = &slot};
    tks_frame frames[2] = {{0, &root}};
    tks_recorder recorder = {.slots = &slot, .top = frames, .touched = &root};
    slot.paths[0].node = &node;

    uint64_t best = UINT64_MAX;
    volatile uint32_t kept = 1;
    for (int round = 0; round < PROBE_ROUNDS; round++) {
        uint64_t start = tks_read_clock();
        uint32_t value = kept;
        for (int i = 0; i < PROBE_SCOPES; i++) {
            if (with_scopes)
                probe_enter(&recorder);
            if (with_work)
                value = probe_work(value);
            if (with_scopes)
                probe_leave(&recorder);
        }
        kept = value;
        uint64_t ticks = tks_read_clock() - start;
        best = ticks < best ? ticks : best;
    }
    return best;
}

/* An empty scope costs the most. One that overlaps work costs less, but seldom under 3/5 of that.
 * Their harmonic mean is off from each by the same share, the least that any one figure can be. */
static uint64_t probe(void) {
    uint64_t most = probe_round(true, false), work = probe_round(false, true);
    uint64_t both = probe_round(true, true), least = both > work ? both - work : 0;
    least = least < most * 3 / 5 ? most * 3 / 5 : least > most ? most : least;
    return 2000 * most * least / (most + least + 1) / PROBE_SCOPES + 1;
}

uint64_t tks_scope_cost(void) {
    if (tks_clock.kind == TKS_CLOCK_USERS)
        return 0;
    if (!TKS_GET(tks_process.scope_cost))
        TKS_SET(tks_process.scope_cost, probe());
    return TKS_GET(tks_process.scope_cost);
}
