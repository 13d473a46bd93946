#include "timers.h"

#include "closing.h"

/* ---- Starting ---- */

static tks_scope enter_scope(tks_table *table, int id) {
    tks_lane *lane = tks_is_on_or_skip() ? tks_begin(table) : NULL;
    if (!lane)
        return 0;
    tks_recorder *recorder = &lane->recorder;
    const tks_name *timer = tks_use_timer(recorder, id);
    tks_scope scope = 0;
    if (timer)
        scope = tks_push_timer(recorder, timer, TKS_FRAME_SCOPE);
    else if (tks_make_room(recorder))
        scope = tks_push_untimed(recorder, TKS_FRAME_EMPTY_SCOPE);
    tks_done(lane);
    return scope;
}

static void start_timer(tks_table *table, int id) {
    tks_lane *lane = tks_begin(table);
    if (!lane)
        return;
    tks_recorder *recorder = &lane->recorder;
    const tks_name *timer = tks_use_timer(recorder, id);
    bool started = timer && tks_is_on() && tks_push_timer(recorder, timer, TKS_FRAME_STARTED);
    if (timer && !started)
        recorder->hot.slots[id].skipped++;
    tks_done(lane);
}

tks_scope tks_enter_generally(tks_table *table, int id, unsigned kind) {
    if (kind == TKS_FRAME_SCOPE)
        return enter_scope(table, id);
    start_timer(table, id);
    return 0;
}

void tks_next_generally(tks_table *table, int id) {
    bool on = tks_is_on();
    /* After a skipped scope, the one on top may not be the one that this call was written for. */
    tks_lane *lane = TKS_GET(tks_gate) == TKS_GATE_SHUT ? NULL : tks_begin(table);
    if (!lane)
        return;
    tks_recorder *recorder = &lane->recorder;
    const tks_name *timer = on ? tks_use_timer(recorder, id) : NULL;
    unsigned kind = tks_kind(tks_top(recorder));
    if (kind == TKS_FRAME_SCOPE || kind == TKS_FRAME_EMPTY_SCOPE)
        tks_replace_top(recorder, timer);
    else if (timer)
        tks_count_fault(recorder, TKS_FAULT_UNMATCHED, timer->label);
    tks_done(lane);
}

void tks_add_generally(tks_table *table, int counter, int64_t amount) {
    tks_lane *lane = tks_is_on() ? tks_begin(table) : NULL;
    if (!lane)
        return;
    tks_add_to_counter(&lane->recorder, counter, amount);
    tks_done(lane);
}

/* ---- Stopping ---- */

void tks_leave_generally(tks_scope scope) {
    tks_lane *lane = tks_is_inside() || !tks_this.thread ? NULL : tks_this.thread->awake;
    while (lane && !tks_has_issued(&lane->recorder, scope))
        lane = lane->next_awake;
    tks_frame *frame = lane ? tks_find_scope(&lane->recorder, scope) : NULL;
    if (!frame)
        return;
    tks_tick(lane);
    unsigned outlive_scopes =
        TKS_KIND_BIT(TKS_FRAME_STARTED) | TKS_KIND_BIT(TKS_FRAME_KERNEL_BEGUN);
    if (frame != tks_top(&lane->recorder))
        tks_abandon_frames_since(lane, scope, ~outlive_scopes);
    tks_close_frame(lane, frame);
    tks_done(lane);
}

static void stop_timer(tks_lane *lane, const tks_name *timer) {
    tks_slot *slot = &lane->recorder.hot.slots[timer->index];
    tks_frame *frame = tks_newest_run(&lane->recorder, timer);
    if (frame)
        tks_close_frame(lane, frame);
    else if (slot->skipped)
        slot->skipped--;
    else if (!tks_this.ended_early)
        tks_count_fault(&lane->recorder, TKS_FAULT_UNMATCHED, timer->label);
}

void tks_stop_generally(tks_table *table, int id) {
    tks_lane *lane = tks_begin(table);
    if (!lane)
        return;
    const tks_name *timer = tks_use_timer(&lane->recorder, id);
    if (timer)
        stop_timer(lane, timer);
    tks_done(lane);
}

/* ---- Marks ---- */

tks_mark tks_get_mark(tks_table *table) {
    tks_lane *lane = tks_lane_for(table);
    return lane ? lane->recorder.hot.last_event : 0;
}

void tks_unwind(tks_table *table, tks_mark mark) {
    tks_lane *lane = tks_begin(table);
    if (!lane)
        return;
    if (tks_has_issued(&lane->recorder, mark))
        tks_close_frames_since(lane, mark);
    else
        tks_count_fault(&lane->recorder, TKS_FAULT_UNMATCHED, "");
    tks_done(lane);
}
