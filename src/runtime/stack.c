/* The stack of running timers, in every case: any clock, new paths, timelines, and frames that are
 * closed out of order. scope.c is a short cut through this file for the usual case. */
#include "process.h"

#define KIND_BIT(kind) (1u << (kind))

static tks_frame *top_of(tks_recorder *recorder) {
    return TKS_GET(recorder->top);
}

static tks_node *node_of(tks_frame *frame) {
    return TKS_GET(frame->node);
}

/* ---- Room, slots and nodes ---- */

bool tks_make_room(tks_recorder *recorder) {
    if (top_of(recorder) != recorder->limit)
        return true;
    size_t depth = (size_t)(recorder->limit - recorder->frames), capacity = depth + 1;
    if (capacity >= TKS_MAX_DEPTH) {
        tks_count_fault(recorder, TKS_FAULT_DEPTH, "");
        return false;
    }
    tks_lock(&recorder->lock);
    bool grown = TKS_RESERVE(recorder->frames, capacity, capacity + 1);
    recorder->limit = recorder->frames + capacity - 1;
    tks_set_top(recorder, recorder->frames + depth);
    tks_unlock(&recorder->lock);
    return grown;
}

/* Timers made at run time get slots above the listed ones. */
static bool grow_slots(tks_recorder *recorder, size_t needed) {
    size_t old = recorder->slot_count, capacity = old;
    tks_lock(&recorder->lock);
    bool grown = TKS_RESERVE(recorder->slots, capacity, needed);
    memset(recorder->slots + old, 0, (capacity - old) * sizeof *recorder->slots);
    recorder->slot_count = (unsigned)capacity;
    for (tks_node *node = recorder->totals.tree.root.next; node; node = node->next)
        if (node->slot)
            node->slot = &recorder->slots[node->name->index];
    tks_unlock(&recorder->lock);
    return grown;
}

/* The timer's name, once it has a slot. Null for no timer, and with a fault for a bad id. */
static const tks_name *use_timer(tks_recorder *recorder, int id) {
    if ((unsigned)id < recorder->slot_count && tks_name_in(&recorder->slots[id]))
        return tks_name_in(&recorder->slots[id]);
    const tks_name *name = tks_timer_name(recorder->names, id);
    if (!name && (size_t)id != recorder->names->listed && !tks_allocation_failed)
        tks_count_fault(recorder, TKS_FAULT_ID, "");
    if (name && (unsigned)id >= recorder->slot_count && !grow_slots(recorder, (size_t)id + 1))
        return NULL;
    return name;
}

static tks_node *child_of(tks_recorder *recorder, tks_node *parent, const tks_name *name) {
    tks_slot *slot = &recorder->slots[name->index];
    tks_node *node;
    if (tks_recall_path(slot, parent, &node))
        return node;
    tks_tree *tree = &recorder->totals.tree;
    node = tks_find_child(tree, parent, name);
    bool moved = false;
    if (!node) {
        TKS_SET(tks_process.has_timed, true);
        tks_lock(&recorder->lock);
        node = tks_add_child(tree, parent, name, slot->depth > 0, &moved);
        if (node)
            node->slot = slot;
        tks_unlock(&recorder->lock);
    }
    if (node)
        tks_remember_path(slot, moved ? node->parent : parent, node);
    if (moved)
        tks_count_fault(recorder, TKS_FAULT_PATHS, name->label);
    return node;
}

/* ---- Pushing ---- */

static tks_scope push_frame(tks_recorder *recorder, tks_node *node, unsigned kind) {
    tks_scope scope = tks_push(recorder, top_of(recorder) + 1, node, kind);
    if (recorder->timeline)
        tks_note_push(recorder, top_of(recorder));
    return scope;
}

tks_scope tks_push_untimed(tks_recorder *recorder, unsigned kind) {
    return push_frame(recorder, node_of(top_of(recorder)), kind);
}

static tks_scope push_timer(tks_recorder *recorder, const tks_name *name, unsigned kind) {
    tks_node *node = child_of(recorder, node_of(top_of(recorder)), name);
    if (node && tks_make_room(recorder)) {
        tks_run(recorder, node->slot, node, TKS_GET(recorder->last));
        return push_frame(recorder, node, kind);
    }
    if (node) /* its call still counts; and if it recurses, its total is right too */
        tks_count_up(recorder, node, 1);
    return 0;
}

static tks_scope enter_scope(tks_table *table, int id) {
    tks_recorder *recorder = tks_is_on_or_skip() ? tks_begin(table) : NULL;
    if (!recorder)
        return 0;
    const tks_name *name = use_timer(recorder, id);
    tks_scope scope = name                      ? push_timer(recorder, name, TKS_FRAME_SCOPE)
                      : tks_make_room(recorder) ? tks_push_untimed(recorder, TKS_FRAME_EMPTY_SCOPE)
                                                : 0;
    tks_done(recorder);
    return scope;
}

static void start_timer(tks_table *table, int id) {
    tks_recorder *recorder = tks_begin(table);
    if (!recorder)
        return;
    const tks_name *name = use_timer(recorder, id);
    if (name && !(tks_is_on() && push_timer(recorder, name, TKS_FRAME_STARTED)))
        recorder->slots[id].skipped++;
    tks_done(recorder);
}

tks_scope tks_enter_generally(tks_table *table, int id, unsigned kind) {
    if (kind == TKS_FRAME_SCOPE)
        return enter_scope(table, id);
    start_timer(table, id);
    return 0;
}

void tks_add_generally(tks_table *table, int counter, int64_t amount) {
    tks_recorder *recorder = tks_is_on() ? tks_begin(table) : NULL;
    if (!recorder)
        return;
    if ((size_t)counter >= recorder->names->counter_count) {
        tks_count_fault(recorder, TKS_FAULT_ID, "");
    } else {
        tks_node **node = &recorder->counters[counter];
        if (!*node) {
            TKS_SET(tks_process.has_timed, true);
            *node = tks_cell_for(recorder, NULL, &recorder->names->counters[counter]);
        }
        if (*node)
            tks_count_up(recorder, *node, amount);
    }
    tks_done(recorder);
}

/* ---- Closing ---- */

/* The frames above go on, one place down the stack and one level up the tree. */
static void take_out(tks_recorder *recorder, tks_frame *frame) {
    tks_frame *top = top_of(recorder);
    if (recorder->timeline)
        tks_note_removal(recorder, (size_t)(top - frame));
    if (tks_has_timer(frame))
        tks_halt(node_of(frame)->slot, TKS_GET(recorder->last));
    for (; frame < top; frame++) {
        tks_node *node = node_of(frame - 1), *old = node_of(frame + 1);
        if (tks_has_timer(frame + 1)) {
            node = child_of(recorder, node, old->name);
            node = node ? node : old;
            tks_touch(recorder, node);
        }
        frame->token = frame[1].token;
        atomic_store_explicit(&frame->node, node, memory_order_release);
    }
    tks_set_top(recorder, top - 1);
}

void tks_close_frame(tks_recorder *recorder, tks_frame *frame, bool abandoned) {
    size_t kernel = tks_is_kernel(frame) ? recorder->kernel_count - 1 : 0;
    for (tks_frame *above = top_of(recorder); kernel && above > frame; above--)
        kernel -= tks_is_kernel(above);
    bool hook = tks_kind(frame) == TKS_FRAME_HOOK;
    if (abandoned && kernel)
        tks_count_fault(recorder, TKS_FAULT_ABANDONED, recorder->kernels[kernel].name.bytes);
    else if (abandoned && tks_has_timer(frame))
        tks_count_fault_under(recorder, node_of(frame), TKS_FAULT_ABANDONED,
                              node_of(frame)->name->label);
    else if (abandoned && hook)
        tks_count_fault(recorder, TKS_FAULT_ABANDONED, "a pass hook");
    take_out(recorder, frame);
    if (kernel)
        tks_finish_kernel(recorder, kernel, false, NULL);
    if (hook)
        tks_resume(recorder->thread, true);
}

/* Closes, newest first, the frames of these kinds that were pushed after `serial`. */
static void close_since(tks_recorder *recorder, uint64_t serial, unsigned kinds, bool abandoned) {
    for (tks_frame *frame = top_of(recorder); frame->token >= serial + TKS_SERIAL_STEP; frame--)
        if (kinds & KIND_BIT(tks_kind(frame)))
            tks_close_frame(recorder, frame, abandoned);
}

void tks_abandon_hooks(tks_recorder *recorder, const tks_frame *below) {
    if (TKS_GET(recorder->frozen))
        close_since(recorder, below->token - tks_kind(below), KIND_BIT(TKS_FRAME_HOOK), true);
}

static bool issued(const tks_recorder *recorder, uint64_t serial) {
    return serial - recorder->first_serial <= recorder->serial - recorder->first_serial;
}

static tks_frame *find_scope(tks_recorder *recorder, tks_scope scope) {
    tks_frame *frame = top_of(recorder);
    while (frame->token >= scope + TKS_SERIAL_STEP)
        frame--;
    return frame > recorder->frames && frame->token - tks_kind(frame) == scope ? frame : NULL;
}

void tks_leave_generally(tks_scope scope) {
    tks_recorder *recorder =
        tks_this.thread && !tks_is_inside() ? TKS_GET(tks_this.thread->recorders) : NULL;
    while (recorder && !issued(recorder, scope))
        recorder = recorder->next;
    tks_frame *frame = recorder ? find_scope(recorder, scope) : NULL;
    if (!frame)
        return;
    tks_tick(recorder);
    if (frame != top_of(recorder))
        close_since(recorder, scope,
                    ~(KIND_BIT(TKS_FRAME_STARTED) | KIND_BIT(TKS_FRAME_KERNEL_BEGUN)), true);
    tks_close_frame(recorder, frame, false);
    tks_done(recorder);
}

tks_frame *tks_newest(tks_recorder *recorder, unsigned kind) {
    tks_frame *frame = top_of(recorder);
    while (frame > recorder->frames && tks_kind(frame) != kind)
        frame--;
    return frame;
}

static tks_frame *newest_run(tks_recorder *recorder, const tks_name *name) {
    uint32_t runs = recorder->slots[name->index].depth;
    for (tks_frame *frame = top_of(recorder); runs; frame--) {
        if (!tks_has_timer(frame) || node_of(frame)->name != name)
            continue;
        if (tks_kind(frame) == TKS_FRAME_STARTED)
            return frame;
        runs--;
    }
    return NULL;
}

void tks_stop_generally(tks_table *table, int id) {
    tks_recorder *recorder = tks_begin(table);
    if (!recorder)
        return;
    const tks_name *name = use_timer(recorder, id);
    tks_frame *frame = name ? newest_run(recorder, name) : NULL;
    if (frame)
        tks_close_frame(recorder, frame, false);
    else if (name && recorder->slots[id].skipped)
        recorder->slots[id].skipped--;
    else if (name)
        tks_count_fault(recorder, TKS_FAULT_UNMATCHED, name->label);
    tks_done(recorder);
}

/* The new frame keeps the old one's serial, so the scope's variable ends it. */
static void replace_top(tks_recorder *recorder, const tks_name *name) {
    tks_frame *top = top_of(recorder);
    uint64_t serial = top->token - tks_kind(top);
    take_out(recorder, top);
    if (!name || !push_timer(recorder, name, TKS_FRAME_SCOPE))
        tks_push_untimed(recorder, TKS_FRAME_EMPTY_SCOPE);
    top->token = serial + tks_kind(top);
}

void tks_next_generally(tks_table *table, int id) {
    bool on = tks_is_on();
    /* After a skipped scope, the one on top may not be the one that this call was written for. */
    tks_recorder *recorder = on || TKS_GET(tks_gate) != TKS_GATE_SHUT ? tks_begin(table) : NULL;
    if (!recorder)
        return;
    const tks_name *name = on ? use_timer(recorder, id) : NULL;
    unsigned kind = tks_kind(top_of(recorder));
    if (kind == TKS_FRAME_SCOPE || kind == TKS_FRAME_EMPTY_SCOPE)
        replace_top(recorder, name);
    else if (name)
        tks_count_fault(recorder, TKS_FAULT_UNMATCHED, name->label);
    tks_done(recorder);
}

tks_mark tks_get_mark(tks_table *table) {
    tks_recorder *recorder = tks_recorder_for(table);
    return recorder ? recorder->serial : 0;
}

void tks_unwind(tks_table *table, tks_mark mark) {
    tks_recorder *recorder = tks_begin(table);
    if (!recorder)
        return;
    if (issued(recorder, mark))
        close_since(recorder, mark, ~0u, false);
    else
        tks_count_fault(recorder, TKS_FAULT_UNMATCHED, "");
    tks_done(recorder);
}

void tks_reset(tks_table *table, bool abandon) {
    tks_recorder *recorder = tks_begin(table);
    if (!recorder)
        return;
    if (abandon)
        close_since(recorder, recorder->first_serial,
                    KIND_BIT(TKS_FRAME_STARTED) | KIND_BIT(TKS_FRAME_HOOK), true);
    if (recorder->timeline && recorder->kernel_count > 1) {
        size_t above = 0;
        while (!tks_is_kernel(top_of(recorder) - above))
            above++;
        tks_note_restart(recorder, above);
    }
    tks_finish_kernel(recorder, recorder->kernel_count - 1, true, NULL);
    tks_done(recorder);
}

int tks_new_timer(tks_table *table, const char *name) {
    tks_names *names = tks_names_of(table);
    int none = 0;
    if (!names) {
        while (table && table->timers && table->timers[none].id)
            none++;
        return none;
    }
    tks_fault fault;
    int id = tks_intern_timer(names, name, &fault);
    tks_recorder *recorder = id == (int)names->listed ? tks_begin(table) : NULL;
    if (recorder) {
        if (fault != TKS_NO_FAULT)
            tks_count_fault(recorder, fault, "");
        tks_done(recorder);
    }
    return id;
}
