/* The hot path. Each function checks that this is the usual case, reads the clock once and does the
 * accounting of recorder.h. All else goes, untouched, to the general path of stack.c.
 *
 * Each is compiled twice. The `bare` form reads the processor's counter and makes only tail calls,
 * so it saves no register. The other takes any clock, and makes notes for a timeline. */
#include "process.h"

TKS_HOT uint64_t now_of(tks_recorder *recorder, bool bare) {
    return (bare ? tks_counter() : tks_read_clock()) + TKS_OWN(recorder->offset);
}

/* One comparison says that timers are on, that this thread's last recorder is this table's, and
 * that it has a timeline just if one is wanted. */
TKS_HOT bool is_usual(const tks_recorder *recorder, tks_table *table, unsigned gate) {
    return table && TKS_GET(*tks_shared(&table->key)) + gate == recorder->key;
}

static tks_scope enter_on_other_path(tks_table *table, int id, unsigned kind);

TKS_HOT tks_scope enter(tks_recorder *recorder, tks_table *table, int id, unsigned kind,
                        bool bare) {
    tks_frame *top = TKS_GET(recorder->top);
    if (TKS_RARELY((unsigned)id >= recorder->slot_count || top == recorder->limit))
        return tks_enter_generally(table, id, kind);
    tks_slot *slot = &recorder->slots[(unsigned)id];
    tks_node *parent = TKS_GET(top->node), *node;
    if (!tks_recall_path(slot, parent, &node))
        return enter_on_other_path(table, id, kind);

    uint64_t now = now_of(recorder, bare);
    if (!tks_charge(recorder, parent, now))
        return tks_enter_generally(table, id, kind);
    tks_run(recorder, slot, node, now);
    tks_scope scope = tks_push(recorder, top + 1, node, kind);
    if (!bare && recorder->timeline)
        tks_note_timer(recorder, node->name);
    return scope;
}

/* False, with nothing done, if the clock has stepped back. */
TKS_HOT bool pop(tks_recorder *recorder, tks_frame *top, bool bare) {
    tks_node *node = TKS_GET(top->node);
    uint64_t now = now_of(recorder, bare);
    if (!tks_charge(recorder, node, now))
        return false;
    tks_halt(node->slot, now);
    tks_set_top(recorder, top - 1);
    if (!bare && recorder->timeline)
        tks_note_removal(recorder, 0);
    return true;
}

/* ---- The ways in: the bare form if it will do, else the other, else the general path ---- */

static TKS_APART tks_scope enter_on_any_clock(tks_table *table, int id, unsigned kind) {
    tks_recorder *recorder = tks_this.recent;
    if (!is_usual(recorder, table, TKS_GET(tks_gate)))
        return tks_enter_generally(table, id, kind);
    return enter(recorder, table, id, kind, false);
}

TKS_HOT tks_scope enter_as(tks_table *table, int id, unsigned gate, unsigned kind) {
    tks_recorder *recorder = tks_this.bare;
    if (TKS_RARELY(!is_usual(recorder, table, gate)))
        return enter_on_any_clock(table, id, kind);
    return enter(recorder, table, id, kind, true);
}

/* Apart, so that a scope that is switched off pays for none of its set-up. */
static TKS_APART tks_scope enter_while_on(tks_table *table, int id, unsigned gate) {
    return enter_as(table, id, gate, TKS_FRAME_SCOPE);
}

tks_scope tks_enter(tks_table *table, int id) {
    unsigned gate = TKS_GET(tks_gate);
    return gate == TKS_GATE_SHUT ? 0 : enter_while_on(table, id, gate);
}

static TKS_APART void leave_on_any_clock(tks_scope scope) {
    tks_frame *top = TKS_GET(tks_this.recent->top);
    if (top->token != scope || !pop(tks_this.recent, top, false))
        tks_leave_generally(scope);
}

void tks_leave(tks_scope scope) {
    tks_recorder *recorder = tks_this.bare;
    tks_frame *top = TKS_GET(recorder->top);
    if (TKS_RARELY(top->token != scope))
        leave_on_any_clock(scope);
    else if (!pop(recorder, top, true))
        tks_leave_generally(scope);
}

/* A timer that is called from many places: its slot remembers two paths, and the tree the rest. */
static TKS_APART tks_scope enter_on_other_path(tks_table *table, int id, unsigned kind) {
    tks_recorder *recorder = tks_this.recent;
    tks_slot *slot = &recorder->slots[id];
    tks_node *parent = TKS_GET(TKS_GET(recorder->top)->node);
    const tks_name *name = tks_name_in(slot);
    tks_node *node = name ? tks_find_child(&recorder->totals.tree, parent, name) : NULL;
    if (!node)
        return tks_enter_generally(table, id, kind);
    tks_remember_path(slot, parent, node);
    return enter_on_any_clock(table, id, kind);
}

/* ---- The same for the other frequent calls ---- */

void tks_start(tks_table *table, int id) {
    enter_as(table, id, TKS_GET(tks_gate), TKS_FRAME_STARTED);
}

TKS_HOT bool stop(tks_recorder *recorder, tks_table *table, int id, bool bare) {
    tks_frame *top = TKS_GET(recorder->top);
    return is_usual(recorder, table, TKS_GET(tks_gate)) && tks_kind(top) == TKS_FRAME_STARTED &&
           TKS_GET(top->node)->name->index == id && pop(recorder, top, bare);
}

static TKS_APART void stop_on_any_clock(tks_table *table, int id) {
    if (!stop(tks_this.recent, table, id, false))
        tks_stop_generally(table, id);
}

void tks_stop(tks_table *table, int id) {
    if (TKS_RARELY(!stop(tks_this.bare, table, id, true)))
        stop_on_any_clock(table, id);
}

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
    tks_recorder *recorder = tks_this.bare;
    unsigned key = atomic_load_explicit(tks_shared(&site->key), memory_order_acquire);
    if (TKS_RARELY(key + gate != recorder->key))
        return look_up_site(table, site, name);
    return enter(recorder, table, (int)TKS_GET(*tks_shared(&site->id)), TKS_FRAME_SCOPE, true);
}

void tks_next(tks_table *table, int id) {
    tks_recorder *recorder = tks_this.bare;
    tks_frame *top = TKS_GET(recorder->top);
    if (!TKS_RARELY(!is_usual(recorder, table, TKS_GET(tks_gate)) ||
                    (unsigned)id >= recorder->slot_count || tks_kind(top) != TKS_FRAME_SCOPE)) {
        tks_slot *slot = &recorder->slots[(unsigned)id];
        tks_node *old = TKS_GET(top->node), *node;
        uint64_t now = now_of(recorder, true);
        if (tks_recall_path(slot, TKS_GET(top[-1].node), &node) && tks_charge(recorder, old, now)) {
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
    tks_recorder *recorder = tks_this.recent;
    bool known = is_usual(recorder, table, TKS_GET(tks_gate)) &&
                 (size_t)counter < recorder->names->counter_count && recorder->counters[counter];
    if (known)
        tks_count_up(recorder, recorder->counters[counter], amount);
    else
        tks_add_generally(table, counter, amount);
}
