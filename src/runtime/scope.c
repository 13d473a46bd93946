/* The hot path. Each function checks that this is the usual case, reads the counter once and does
 * the accounting of recorder.h. All else goes, untouched, to the general path of stack.c.
 * Every call here is a tail call, so no register is saved. */
#include "process.h"

TKS_HOT uint64_t counter_now(tks_recorder *recorder) {
    return tks_counter() + TKS_GET(recorder->offset);
}

/* One comparison says that timers are on, that no timeline is wanted, and that this thread's last
 * recorder is this table's. */
TKS_HOT bool is_usual(const tks_recorder *recorder, tks_table *table, unsigned gate) {
    return table && TKS_GET(*tks_shared(&table->key)) + gate == recorder->key;
}

static tks_scope enter_on_other_path(tks_table *table, int id);

TKS_HOT tks_scope enter(tks_recorder *recorder, tks_table *table, int id) {
    tks_frame *top = TKS_GET(recorder->top);
    if (TKS_RARELY((unsigned)id >= recorder->slot_count || top == recorder->limit))
        return tks_enter_generally(table, id);
    tks_slot *slot = &recorder->slots[(unsigned)id];
    tks_node *parent = TKS_GET(top->node);
    if (TKS_RARELY(slot->parent != parent))
        return enter_on_other_path(table, id);

    uint64_t now = counter_now(recorder);
    if (!tks_charge(recorder, parent, now))
        return tks_enter_generally(table, id);
    tks_node *node = slot->node;
    tks_run(recorder, slot, node, now);
    return tks_push(recorder, top + 1, node, TKS_FRAME_SCOPE);
}

tks_scope tks_enter(tks_table *table, int id) {
    unsigned gate = TKS_GET(tks_gate);
    if (gate == TKS_GATE_SHUT)
        return 0;
    tks_recorder *recorder = tks_this.fast;
    if (TKS_RARELY(!is_usual(recorder, table, gate)))
        return tks_enter_generally(table, id);
    return enter(recorder, table, id);
}

void tks_leave(tks_scope scope) {
    tks_recorder *recorder = tks_this.fast;
    tks_frame *top = TKS_GET(recorder->top);
    if (!TKS_RARELY(top->token != scope)) {
        tks_node *node = TKS_GET(top->node);
        uint64_t now = counter_now(recorder);
        if (tks_charge(recorder, node, now)) {
            tks_halt(node->slot, now);
            tks_set_top(recorder, top - 1);
            return;
        }
    }
    tks_leave_generally(scope);
}

/* A timer that is called from several places: its slot remembers one path, and the tree the rest.
 */
static TKS_APART tks_scope enter_on_other_path(tks_table *table, int id) {
    tks_recorder *recorder = tks_this.fast;
    tks_slot *slot = &recorder->slots[id];
    tks_node *parent = TKS_GET(TKS_GET(recorder->top)->node);
    tks_node *node =
        slot->node ? tks_find_child(&recorder->totals.tree, parent, slot->node->name) : NULL;
    if (!node)
        return tks_enter_generally(table, id);
    slot->parent = parent;
    slot->node = node;
    return enter(recorder, table, id);
}

/* ---- The same for the other frequent calls ---- */

static TKS_APART tks_scope look_up_site(tks_table *table, tks_site *site, const char *name) {
    tks_names *names = tks_is_on_or_skip() ? tks_names_of(table) : NULL;
    if (!names)
        return 0;
    if (atomic_load(tks_shared(&site->key)) == names->key)
        return tks_enter(table, (int)TKS_GET(*tks_shared(&site->id)));
    int id = tks_new_timer(table, name);
    if (id != (int)names->listed) {
        TKS_SET(*tks_shared(&site->id), (unsigned)id);
        atomic_store(tks_shared(&site->key), names->key);
    }
    return tks_enter(table, id);
}

tks_scope tks_enter_site(tks_table *table, tks_site *site, const char *name) {
    unsigned gate = TKS_GET(tks_gate);
    if (gate == TKS_GATE_SHUT)
        return 0;
    tks_recorder *recorder = tks_this.fast;
    unsigned key = atomic_load_explicit(tks_shared(&site->key), memory_order_acquire);
    if (TKS_RARELY(key + gate != recorder->key))
        return look_up_site(table, site, name);
    return enter(recorder, table, (int)TKS_GET(*tks_shared(&site->id)));
}

void tks_next(tks_table *table, int id) {
    tks_recorder *recorder = tks_this.fast;
    tks_frame *top = TKS_GET(recorder->top);
    if (!TKS_RARELY(!is_usual(recorder, table, TKS_GET(tks_gate)) ||
                    (unsigned)id >= recorder->slot_count || tks_kind(top) != TKS_FRAME_SCOPE)) {
        tks_slot *slot = &recorder->slots[(unsigned)id];
        tks_node *old = TKS_GET(top->node);
        uint64_t now = counter_now(recorder);
        if (!TKS_RARELY(slot->parent != TKS_GET(top[-1].node)) && tks_charge(recorder, old, now)) {
            tks_node *node = slot->node;
            tks_halt(old->slot, now);
            tks_run(recorder, slot, node, now);
            TKS_SET(top->node, node);
            recorder->serial += TKS_SERIAL_STEP;
            return;
        }
    }
    tks_next_generally(table, id);
}

void tks_add(tks_table *table, int counter, int64_t amount) {
    tks_recorder *recorder = tks_this.fast;
    bool known = is_usual(recorder, table, TKS_GET(tks_gate)) &&
                 (size_t)counter < recorder->names->counter_count && recorder->counters[counter];
    if (known)
        tks_count_up(recorder, recorder->counters[counter], amount);
    else
        tks_add_generally(table, counter, amount);
}
