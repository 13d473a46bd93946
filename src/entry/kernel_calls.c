/* The public calls that begin and end kernels. Each named kernel is a frame on the stack, so it is
 * closed by the same rules as a timer. */
#include "closing.h"

#include "../process/timeline.h"

static tks_kernel *add_kernel(tks_lane *lane, const char *name) {
    /* A batch of notes gets the focus and the phases of one kernel, so none may span two. */
    bool plays = lane->timeline && tks_wants(TKS_WANT_FOCUS | TKS_WANT_PHASES);
    if (plays)
        tks_pause(lane);
    tks_lock(&lane->recorder.lock);
    if (plays) {
        tks_innermost(&lane->recorder)->had_inner = true;
        tks_play_timeline(lane, TKS_NO_KERNEL);
    }
    tks_kernel *kernel = tks_open_kernel(&lane->recorder, name);
    if (kernel)
        tks_decide_focus(kernel);
    tks_unlock(&lane->recorder.lock);
    if (plays)
        tks_resume(lane->thread);
    return kernel;
}

static tks_scope push_kernel(tks_lane *lane, const char *name, unsigned kind) {
    if (!tks_is_on() || !tks_make_room(&lane->recorder))
        return 0;
    const tks_kernel *kernel = add_kernel(lane, name ? name : "unnamed");
    if (!kernel)
        return 0;
    if (name && kernel->name.length == TKS_MAX_NAME)
        tks_check_name(lane, name);
    return tks_push_untimed(&lane->recorder, kind);
}

tks_scope tks_enter_kernel(tks_table *table, const char *name) {
    tks_lane *lane = tks_is_on() ? tks_begin(table) : NULL;
    if (!lane)
        return 0;
    tks_scope scope = push_kernel(lane, name, TKS_FRAME_KERNEL_SCOPE);
    tks_done(lane);
    return scope;
}

void tks_begin_kernel(tks_table *table, const char *name) {
    tks_lane *lane = tks_begin(table);
    if (!lane)
        return;
    if (!push_kernel(lane, name, TKS_FRAME_KERNEL_BEGUN))
        lane->recorder.kernels.skipped++;
    tks_done(lane);
}

void tks_end_kernel(tks_table *table) {
    tks_lane *lane = tks_begin(table);
    if (!lane)
        return;
    tks_recorder *recorder = &lane->recorder;
    tks_frame *frame = tks_newest_frame(recorder, TKS_FRAME_KERNEL_BEGUN);
    if (frame) {
        tks_abandon_hooks_above(lane, frame);
        tks_close_frame(lane, frame);
    } else if (recorder->kernels.skipped) {
        recorder->kernels.skipped--;
    } else {
        tks_count_fault(recorder, TKS_FAULT_UNMATCHED, "endKernel");
    }
    tks_done(lane);
}

void tks_reset(tks_table *table, bool abandon) {
    tks_lane *lane = tks_begin(table);
    if (!lane)
        return;
    if (abandon)
        tks_abandon_frames_since(lane, lane->recorder.first_event,
                                 TKS_KIND_BIT(TKS_FRAME_STARTED) | TKS_KIND_BIT(TKS_FRAME_HOOK));
    tks_reset_kernel(lane);
    tks_done(lane);
}
