#include "stack.h"

#include "../base/clock.h"

static tks_node *node_of(tks_frame *frame) {
    return TKS_GET(frame->node);
}

/* ---- Time ---- */

static void renew_budget(tks_recorder *recorder, uint64_t reading) {
    tks_wait_meter *meter = &recorder->cpu_meter;
    recorder->hot.budget =
        TKS_GET(meter->on) ? tks_ticks_until_asking(meter, reading) : TKS_ENDLESS;
}

void tks_advance(tks_recorder *recorder, uint64_t reading) {
    tks_hot *hot = &recorder->hot;
    tks_node *node = node_of(tks_top(recorder));
    if (TKS_RARELY(TKS_GET(recorder->cpu_meter.on)))
        TKS_SUBTRACT(hot->offset,
                     tks_ticks_to_leave_out(&recorder->cpu_meter, tks_reading(hot), &reading));
    hot->budget = TKS_ENDLESS;
    if (!tks_charge(hot, node, reading + TKS_GET(hot->offset))) {
        TKS_SET(hot->offset, TKS_GET(hot->last) - reading);
        tks_count_fault(recorder, TKS_FAULT_CLOCK, node->name ? node->name->label : "");
    }
    renew_budget(recorder, reading);
}

void tks_freeze(tks_recorder *recorder) {
    TKS_SET(recorder->hot.frozen, true);
    tks_check_meter(&recorder->kernels.meter, tks_reading(&recorder->hot));
}

void tks_prepare_to_thaw(tks_recorder *recorder) {
    if (TKS_GET(recorder->kernels.meter.on))
        tks_skip_meter(&recorder->kernels.meter);
    if (TKS_GET(recorder->cpu_meter.on))
        tks_skip_meter(&recorder->cpu_meter);
}

void tks_thaw(tks_recorder *recorder, uint64_t reading, tks_note_kind cause) {
    tks_hot *hot = &recorder->hot;
    if (hot->notes && reading > tks_reading(hot))
        tks_add_note(hot, cause, (tks_note_subject){.still_ticks = reading - tks_reading(hot)});
    renew_budget(recorder, reading);
    TKS_SET(hot->offset, TKS_GET(hot->last) - reading);
    atomic_store_explicit(&hot->frozen, false, memory_order_release);
}

/* ---- Room, slots and nodes ---- */

bool tks_make_room(tks_recorder *recorder) {
    tks_hot *hot = &recorder->hot;
    if (tks_top(recorder) != hot->limit)
        return true;
    size_t depth = (size_t)(hot->limit - hot->frames), capacity = depth + 1;
    if (capacity >= TKS_MAX_DEPTH) {
        tks_count_fault(recorder, TKS_FAULT_DEPTH, "");
        return false;
    }
    tks_lock(&recorder->lock);
    bool grown = TKS_RESERVE(hot->frames, capacity, capacity + 1);
    hot->limit = hot->frames + capacity - 1;
    tks_set_top(hot, hot->frames + depth);
    tks_unlock(&recorder->lock);
    return grown;
}

/* Timers made at run time get slots above the listed ones. */
static bool grow_slots(tks_recorder *recorder, size_t needed) {
    tks_hot *hot = &recorder->hot;
    size_t capacity = hot->slot_count;
    tks_lock(&recorder->lock);
    bool grown = TKS_RESERVE_ZEROED(hot->slots, capacity, needed);
    hot->slot_count = (unsigned)capacity;
    for (tks_node *node = recorder->sums.tree.root.next; node; node = node->next)
        if (node->slot)
            node->slot = &hot->slots[node->name->index];
    tks_unlock(&recorder->lock);
    return grown;
}

const tks_name *tks_use_timer(tks_recorder *recorder, int id) {
    tks_hot *hot = &recorder->hot;
    bool has_slot = (unsigned)id < hot->slot_count;
    if (has_slot && tks_name_in(&hot->slots[id]))
        return tks_name_in(&hot->slots[id]);
    const tks_name *name = tks_timer_name(recorder->names, id);
    if (!name && (size_t)id != recorder->names->listed && !tks_allocation_failed)
        tks_count_fault(recorder, TKS_FAULT_ID, "");
    if (name && !has_slot && !grow_slots(recorder, (size_t)id + 1))
        return NULL;
    return name;
}

/* Null without memory. */
static tks_node *make_path(tks_recorder *recorder, tks_node *parent, const tks_name *timer) {
    tks_tree *tree = &recorder->sums.tree;
    tks_slot *slot = &recorder->hot.slots[timer->index];
    tks_keep_clock();
    tks_lock(&recorder->lock);
    tks_node *above = slot->depth ? tks_fold_recursion(tree, parent, timer) : NULL;
    tks_node *node = above ? above : tks_child(tree, parent, timer);
    if (node)
        node->slot = slot;
    tks_unlock(&recorder->lock);
    if (!node)
        return NULL;

    bool moved_to_root = !above && node->parent != parent;
    tks_remember_path(slot, moved_to_root ? node->parent : parent, node);
    if (moved_to_root)
        tks_count_fault(recorder, TKS_FAULT_PATHS, timer->label);
    return node;
}

static tks_node *child_of(tks_recorder *recorder, tks_node *parent, const tks_name *timer) {
    tks_slot *slot = &recorder->hot.slots[timer->index];
    tks_node *node;
    if (tks_recall_path(slot, parent, &node))
        return node;
    node = tks_find_child(&recorder->sums.tree, parent, timer);
    if (!node)
        return make_path(recorder, parent, timer);
    tks_remember_path(slot, parent, node);
    return node;
}

/* ---- Pushing ---- */

static tks_scope push_frame(tks_recorder *recorder, tks_node *node, unsigned kind) {
    tks_frame *frame = tks_top(recorder) + 1;
    tks_scope scope = tks_push(&recorder->hot, frame, node, kind);
    if (recorder->hot.notes) {
        tks_note note = tks_note_of_push(frame);
        tks_add_note(&recorder->hot, note.kind, note.of);
    }
    return scope;
}

tks_scope tks_push_untimed(tks_recorder *recorder, unsigned kind) {
    return push_frame(recorder, node_of(tks_top(recorder)), kind);
}

tks_scope tks_push_timer(tks_recorder *recorder, const tks_name *timer, unsigned kind) {
    tks_hot *hot = &recorder->hot;
    tks_node *node = child_of(recorder, node_of(tks_top(recorder)), timer);
    if (!node)
        return 0;
    if (!tks_make_room(recorder)) {
        tks_count_up(hot, node, 1); /* the call counts; and if it recurses, its total is right */
        return 0;
    }
    tks_run(hot, node->slot, node, TKS_GET(hot->last));
    return push_frame(recorder, node, kind);
}

/* ---- Finding frames ---- */

tks_frame *tks_find_scope(tks_recorder *recorder, tks_scope scope) {
    tks_frame *frame = tks_top(recorder);
    while (tks_event_of(frame) > scope)
        frame--;
    return frame > recorder->hot.frames && tks_event_of(frame) == scope ? frame : NULL;
}

tks_frame *tks_newest_frame(tks_recorder *recorder, unsigned kind) {
    for (tks_frame *frame = tks_top(recorder); frame > recorder->hot.frames; frame--)
        if (tks_kind(frame) == kind)
            return frame;
    return NULL;
}

tks_frame *tks_newest_run(tks_recorder *recorder, const tks_name *timer) {
    uint32_t runs = recorder->hot.slots[timer->index].depth;
    for (tks_frame *frame = tks_top(recorder); runs; frame--) {
        if (!tks_has_timer(frame) || node_of(frame)->name != timer)
            continue;
        if (tks_kind(frame) == TKS_FRAME_STARTED)
            return frame;
        runs--;
    }
    return NULL;
}

size_t tks_kernel_at(tks_recorder *recorder, const tks_frame *frame) {
    size_t index = recorder->kernels.count - 1;
    for (tks_frame *above = tks_top(recorder); above > frame; above--)
        index -= tks_is_kernel(above);
    return index;
}

/* ---- Changing frames ---- */

/* The node that a frame gets when it moves down onto `parent`. */
static tks_node *node_after_move(tks_recorder *recorder, tks_frame *frame, tks_node *parent) {
    if (!tks_has_timer(frame))
        return parent;
    tks_node *node = child_of(recorder, parent, node_of(frame)->name);
    if (!node)
        node = node_of(frame);
    tks_touch(&recorder->hot, node);
    return node;
}

void tks_remove_frame(tks_recorder *recorder, tks_frame *frame) {
    tks_hot *hot = &recorder->hot;
    tks_frame *top = tks_top(recorder);
    if (hot->notes)
        tks_add_note(hot, TKS_NOTE_REMOVAL,
                     (tks_note_subject){.frames_above = (size_t)(top - frame)});
    if (tks_has_timer(frame))
        tks_halt(node_of(frame)->slot, TKS_GET(hot->last));
    for (; frame < top; frame++) {
        tks_node *node = node_after_move(recorder, frame + 1, node_of(frame - 1));
        frame->token = frame[1].token;
        atomic_store_explicit(&frame->node, node, memory_order_release);
    }
    tks_set_top(hot, top - 1);
}

void tks_replace_top(tks_recorder *recorder, const tks_name *timer) {
    tks_frame *top = tks_top(recorder);
    uint64_t event = tks_event_of(top);
    tks_remove_frame(recorder, top);
    if (!timer || !tks_push_timer(recorder, timer, TKS_FRAME_SCOPE))
        tks_push_untimed(recorder, TKS_FRAME_EMPTY_SCOPE);
    top->token = event + tks_kind(top);
}

void tks_note_restart(tks_recorder *recorder) {
    if (!recorder->hot.notes || recorder->kernels.count == 1)
        return;
    size_t above = 0;
    while (!tks_is_kernel(tks_top(recorder) - above))
        above++;
    tks_add_note(&recorder->hot, TKS_NOTE_RESTART, (tks_note_subject){.frames_above = above});
}
