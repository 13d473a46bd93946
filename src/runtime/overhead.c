/* Measures what a scope costs, by running the hot path's accounting on a recorder of its own. It
 * takes a few microseconds, once, when the first table or record is written. */
#include "process.h"

enum { PROBE_ROUNDS = 7, PROBE_SCOPES = 32 };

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

static uint64_t probe(void) {
    tks_slot slot = {0};
    tks_node root = {0}, node = {.slot = &slot};
    tks_frame frames[2] = {{0, &root}};
    tks_recorder recorder = {.slots = &slot, .top = frames, .touched = &root};
    slot.paths[0].node = &node;

    uint64_t best = UINT64_MAX;
    for (int round = 0; round < PROBE_ROUNDS; round++) {
        uint64_t start = tks_read_clock();
        for (int i = 0; i < PROBE_SCOPES; i++) {
            probe_enter(&recorder);
            probe_leave(&recorder);
        }
        uint64_t ticks = TKS_GET(recorder.last) - start;
        best = ticks < best ? ticks : best;
    }
    return best * 1000 / PROBE_SCOPES + 1;
}

uint64_t tks_scope_cost(void) {
    if (tks_clock.kind == TKS_CLOCK_USERS)
        return 0;
    if (!TKS_GET(tks_process.scope_cost))
        TKS_SET(tks_process.scope_cost, probe());
    return TKS_GET(tks_process.scope_cost);
}
