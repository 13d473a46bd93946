#include "overhead.h"

#include "../base/clock.h"
#include "hot.h"

enum { PROBE_ROUNDS = 5, PROBE_SCOPES = 64, PROBE_STEPS = 16 };

static TKS_APART void probe_enter(tks_hot *hot) {
    tks_frame *top = TKS_GET(hot->top);
    uint64_t now = tks_read_clock() + TKS_GET(hot->offset);
    tks_charge(hot, TKS_GET(top->node), now);
    tks_run(hot, hot->slots, hot->slots->paths[0].node, now);
    tks_push(hot, top + 1, hot->slots->paths[0].node, TKS_FRAME_SCOPE);
}

static TKS_APART void probe_leave(tks_hot *hot) {
    tks_frame *top = TKS_GET(hot->top);
    tks_node *node = TKS_GET(top->node);
    uint64_t now = tks_read_clock() + TKS_GET(hot->offset);
    tks_charge(hot, node, now);
    tks_halt(node->slot, now);
    tks_set_top(hot, top - 1);
}

/* Each step waits for the last, which leaves the processor free to read the clock meanwhile. */
static TKS_APART uint32_t probe_work(uint32_t value) {
    for (int step = 0; step < PROBE_STEPS; step++)
        value = value * value * 1664525 + 1013904223;
    return value;
}

enum { PROBE_WITH_SCOPES = 1, PROBE_WITH_WORK = 2 };

/* The fewest ticks that a round takes. */
static uint64_t probe_round(unsigned parts) {
    bool with_scopes = parts & PROBE_WITH_SCOPES, with_work = parts & PROBE_WITH_WORK;
    tks_slot slot = {0};
    tks_node root = {0}, node = {.slot = &slot};
    tks_frame frames[2] = {{0, &root}};
    tks_hot hot = {.slots = &slot, .top = frames, .touched = &root, .budget = TKS_ENDLESS};
    slot.paths[0].node = &node;

    hot.last = tks_read_clock();
    uint64_t best = UINT64_MAX;
    volatile uint32_t kept = 1;
    for (int round = 0; round < PROBE_ROUNDS; round++) {
        uint64_t start = tks_read_clock();
        uint32_t value = kept;
        for (int i = 0; i < PROBE_SCOPES; i++) {
            if (with_scopes)
                probe_enter(&hot);
            if (with_work)
                value = probe_work(value);
            if (with_scopes)
                probe_leave(&hot);
        }
        kept = value;
        best = tks_least(best, tks_read_clock() - start);
    }
    return best;
}

/* An empty scope costs the most. One that overlaps work costs less, but seldom under 3/5 of that.
 * Their harmonic mean is off from each by the same share, the least that any one figure can be. */
static uint64_t probe(void) {
    uint64_t most = probe_round(PROBE_WITH_SCOPES);
    uint64_t work = probe_round(PROBE_WITH_WORK);
    uint64_t overlapped = tks_minus(probe_round(PROBE_WITH_SCOPES | PROBE_WITH_WORK), work);
    uint64_t least = tks_most(most * 3 / 5, tks_least(overlapped, most));
    return 2000 * most * least / (most + least + 1) / PROBE_SCOPES + 1;
}

static bool scopes_add_ticks(void) {
    if (tks_clock.kind == TKS_CLOCK_COUNT)
        return !strcmp(tks_clock.name, "instructions");
    return tks_clock.kind != TKS_CLOCK_USERS;
}

uint64_t tks_scope_cost(void) {
    if (!scopes_add_ticks())
        return 0;
    if (!TKS_GET(tks_clock.scope_cost))
        TKS_SET(tks_clock.scope_cost, probe());
    return TKS_GET(tks_clock.scope_cost);
}
