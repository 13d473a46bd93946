#include "closing.h"

#include "../process/delivery.h"
#include "../process/timeline.h"

/* ---- Kernels ---- */

void tks_decide_focus(tks_kernel *kernel) {
    kernel->in_focus = tks_in_focus(kernel->id.name.bytes, kernel->sequence);
}

void tks_check_name(tks_lane *lane, const char *name) {
    if (tks_bounded_length(name) > TKS_MAX_NAME)
        tks_count_fault(&lane->recorder, TKS_FAULT_NAME, "");
}

/* A kernel ends in three steps. The first and the last are the same for every kind of end. */
typedef struct kernel_end {
    bool paused, has_report;
} kernel_end;

/* Takes the recorder's lock. */
static kernel_end begin_ending(tks_lane *lane) {
    kernel_end end = {.paused = tks_wants(TKS_WANT_REPORT)};
    if (end.paused) {
        tks_pause(lane);
        tks_deliver_faults(lane);
    }
    tks_lock(&lane->recorder.lock);
    tks_drain_into_innermost(&lane->recorder);
    return end;
}

static void report_on(tks_lane *lane, kernel_end *end, size_t index, tks_ending ending) {
    const tks_kernel *kernel = &lane->recorder.kernels.open[index];
    if (lane->timeline)
        tks_play_timeline(lane, index);
    end->has_report = end->paused && !lane->closed && tks_is_worth_a_record(kernel, &kernel->own);
    if (!end->has_report)
        return;
    tks_make_report(&lane->report, &lane->recorder, lane->thread->id, index, ending);
    if (kernel->is_stretch)
        tks_add_to_backlog(&lane->backlog, &lane->report.lines, kernel->start,
                           tks_reading(&lane->recorder.hot));
    else
        tks_empty_backlog(&lane->backlog, &lane->report.lines);
}

static void finish_ending(tks_lane *lane, const kernel_end *end) {
    tks_unlock(&lane->recorder.lock);
    if (end->has_report)
        tks_deliver_report(&lane->report);
    if (end->paused)
        tks_resume(lane->thread);
}

static void end_named_kernel(tks_lane *lane, size_t index) {
    kernel_end end = begin_ending(lane);
    report_on(lane, &end, index, TKS_ENDED);
    tks_drop_kernel(&lane->recorder, index);
    finish_ending(lane, &end);
}

void tks_reset_kernel(tks_lane *lane) {
    tks_recorder *recorder = &lane->recorder;
    size_t index = recorder->kernels.count - 1;
    tks_note_restart(recorder);
    kernel_end end = begin_ending(lane);
    report_on(lane, &end, index, TKS_ENDED);
    tks_restart_kernel(recorder, index);
    if (index)
        tks_decide_focus(tks_innermost(recorder));
    finish_ending(lane, &end);
}

/* The record takes the dump's name, unless that would hide the kernels that ran inside it. */
void tks_end_dumped_kernel(tks_lane *lane, const char *name) {
    tks_recorder *recorder = &lane->recorder;
    tks_check_name(lane, name);
    kernel_end end = begin_ending(lane);
    tks_kernel *kernel = tks_innermost(recorder);
    bool named = tks_set_name(&kernel->id, name);
    bool ran = tks_is_on() || tks_tally_has_news(&kernel->own);
    if (named && ran && !kernel->had_inner && !kernel->sequence)
        tks_number_kernel(recorder, kernel);
    if (kernel->sequence)
        tks_decide_focus(kernel);
    report_on(lane, &end, 0, named ? TKS_DUMPED : TKS_ENDED);
    if (named)
        tks_restart_after_dump(recorder);
    else
        tks_restart_kernel(recorder, 0);
    finish_ending(lane, &end);
}

/* ---- Frames ---- */

void tks_close_frame(tks_lane *lane, tks_frame *frame) {
    tks_recorder *recorder = &lane->recorder;
    bool is_hook = tks_kind(frame) == TKS_FRAME_HOOK;
    size_t kernel = tks_is_kernel(frame) ? tks_kernel_at(recorder, frame) : 0;
    tks_remove_frame(recorder, frame);
    if (kernel)
        end_named_kernel(lane, kernel);
    else if (is_hook)
        tks_resume_after_hook(lane->thread);
}

static void count_abandoned(tks_lane *lane, tks_frame *frame) {
    tks_recorder *recorder = &lane->recorder;
    if (tks_has_timer(frame)) {
        tks_count_abandoned_timer(recorder, TKS_GET(frame->node));
    } else if (tks_is_kernel(frame)) {
        const tks_kernel *kernel = &recorder->kernels.open[tks_kernel_at(recorder, frame)];
        tks_count_fault(recorder, TKS_FAULT_ABANDONED, kernel->id.name.bytes);
    } else if (tks_kind(frame) == TKS_FRAME_HOOK) {
        tks_count_fault(recorder, TKS_FAULT_ABANDONED, "a pass hook");
    }
    tks_tell_of_faults(lane);
}

void tks_close_frames_since(tks_lane *lane, uint64_t event) {
    while (tks_event_of(tks_top(&lane->recorder)) > event) {
        tks_close_frame(lane, tks_top(&lane->recorder));
        tks_catch_up(lane);
    }
}

void tks_abandon_frames_since(tks_lane *lane, uint64_t event, unsigned kind_bits) {
    for (tks_frame *frame = tks_top(&lane->recorder); tks_event_of(frame) > event; frame--) {
        if (!(kind_bits & TKS_KIND_BIT(tks_kind(frame))))
            continue;
        count_abandoned(lane, frame);
        tks_close_frame(lane, frame);
        tks_catch_up(lane);
    }
}

void tks_abandon_hooks_above(tks_lane *lane, const tks_frame *frame) {
    if (TKS_GET(lane->recorder.hot.frozen)) /* as it is while any hook is open */
        tks_abandon_frames_since(lane, tks_event_of(frame), TKS_KIND_BIT(TKS_FRAME_HOOK));
}
