/* The hooks of TIME_PASS. A running hook is a frame on the stack that holds a pause, so a hook that
 * is left by longjmp is closed as a scope would be, or by the next hook, and time goes on. */
#include "process.h"

void tks_set_hooks(tks_table *table, tks_pass_hook *before, tks_pass_hook *after, void *user) {
    tks_names *names = tks_names_of(table);
    if (!names)
        return;
    tks_lock(&names->lock);
    names->before = before;
    names->after = after;
    names->hook_user = user;
    names->has_hooks = before || after;
    tks_unlock(&names->lock);
}

static tks_scope enter_hook(tks_table *table, uintptr_t depth) {
    tks_recorder *recorder = tks_begin(table);
    if (!recorder)
        return 0;
    if (depth <= recorder->hook_depth) /* not inside the last hook, so that has been left */
        tks_abandon_hooks(recorder, recorder->frames);
    if (!TKS_GET(recorder->frozen))
        recorder->hook_depth = depth;
    tks_scope scope = 0;
    if (tks_make_room(recorder)) {
        tks_pause(recorder);
        scope = tks_push_untimed(recorder, TKS_FRAME_HOOK);
    }
    tks_done(recorder);
    return scope;
}

static void leave_thrown_hook(tks_table *table) {
    tks_recorder *recorder = tks_begin(table);
    if (recorder)
        tks_leave_generally(tks_newest(recorder, TKS_FRAME_HOOK)->token - TKS_FRAME_HOOK);
}

void tks_run_hook(tks_table *table, int id, const void *unit, int when) {
    if (when == TKS_THROWN) {
        leave_thrown_hook(table);
        return;
    }
    tks_names *names = tks_names_of(table);
    if (!names || !TKS_GET(names->has_hooks))
        return;
    tks_lock(&names->lock);
    tks_pass_hook *hook = when == TKS_AFTER ? names->after : names->before;
    void *user = names->hook_user;
    tks_unlock(&names->lock);
    if (!hook)
        return;
    tks_scope scope = enter_hook(table, TKS_STACK_DEPTH());
    int host_errno = errno; /* an after hook runs between a pass and the code that reads it */
    hook(tks_label(table, id), (void *)unit, user);
    errno = host_errno;
    tks_leave_generally(scope);
}
