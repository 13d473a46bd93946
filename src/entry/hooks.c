/* The hooks of TIME_PASS. A running hook is a frame on the stack that holds a pause, so a hook that
 * is left by longjmp is closed as a scope would be, or by the next hook, and time goes on. */
#include "closing.h"
#include "timers.h"

#include <errno.h>

void tks_set_hooks(tks_table *table, tks_pass_hook *before, tks_pass_hook *after, void *user) {
    tks_known_table *known = tks_table_for(table);
    if (!known)
        return;
    tks_lock(&known->names->lock);
    known->hooks = (tks_pass_hooks){before, after, user};
    known->hooks_set_through = (uintptr_t)table;
    known->has_hooks = before || after;
    tks_unlock(&known->names->lock);
}

static tks_scope enter_hook(tks_table *table, uintptr_t depth) {
    tks_lane *lane = tks_begin(table);
    if (!lane)
        return 0;
    tks_recorder *recorder = &lane->recorder;
    if (depth <= lane->hook_depth) /* not inside the last hook, so that has been left */
        tks_abandon_hooks_above(lane, recorder->hot.frames);
    if (!TKS_GET(recorder->hot.frozen))
        lane->hook_depth = depth;
    tks_scope scope = 0;
    if (tks_make_room(recorder)) {
        tks_pause(lane);
        scope = tks_push_untimed(recorder, TKS_FRAME_HOOK);
    }
    tks_done(lane);
    return scope;
}

static void leave_thrown_hook(tks_table *table) {
    tks_lane *lane = tks_begin(table);
    tks_frame *frame = lane ? tks_newest_frame(&lane->recorder, TKS_FRAME_HOOK) : NULL;
    if (frame)
        tks_leave_generally(tks_event_of(frame));
}

void tks_run_hook(tks_table *table, int id, const void *unit, int when) {
    if (when == TKS_THROWN) {
        leave_thrown_hook(table);
        return;
    }
    tks_known_table *known = tks_table_for(table);
    if (!known || !TKS_GET(known->has_hooks))
        return;
    tks_lock(&known->names->lock);
    tks_pass_hooks hooks = known->hooks;
    tks_unlock(&known->names->lock);
    tks_pass_hook *hook = when == TKS_AFTER ? hooks.after : hooks.before;
    if (!hook)
        return;
    tks_scope scope = enter_hook(table, TKS_STACK_DEPTH());
    int host_errno = errno; /* an after hook runs between a pass and the code that reads it */
    hook(tks_timer_label(known->names, id), (void *)unit, hooks.user);
    errno = host_errno;
    tks_leave_generally(scope);
}
