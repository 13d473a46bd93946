/* The public calls that act on the whole process: the switch, settings, the clock and callbacks. */
#include "operation.h"

#include "../base/warn.h"
#include "../process/clocks.h"
#include "../process/lifetime.h"

void tks_enable(bool on) {
    tks_start_up();
    tks_switch_timers(on);
}

int tks_set(const char *name, const char *value) {
    tks_start_up();
    return tks_apply_setting(name ? name : "", value ? value : "");
}

void tks_set_clock(uint64_t (*read)(void), uint64_t ticks_per_second) {
    tks_start_up();
    if (!read || !ticks_per_second) {
        tks_warn("tks_set_clock is ignored", "", "it needs a function, and a rate above zero");
    } else if (tks_lock_if_nothing_timed()) {
        tks_use_users_time(read, ticks_per_second);
        tks_unlock(&tks_threads.lock);
    } else if (read != tks_clock.read || ticks_per_second != tks_clock.rate) {
        tks_warn("tks_set_clock is ignored", "", "it must come before the first timer");
    }
}

int tks_add_clock(const char *name, uint64_t (*read)(void), const char *unit) {
    tks_start_up();
    const char *wrong = "it must come before the first timer";
    if (tks_lock_if_nothing_timed()) {
        wrong = tks_add_named_clock(name, read, unit);
        tks_unlock(&tks_threads.lock);
    }
    if (wrong)
        tks_warn("tks_add_clock is ignored", "", wrong);
    return wrong ? TKS_BAD_ARGUMENT : TKS_OK;
}

const char *tks_unit(void) {
    tks_start_up();
    tks_lock(&tks_threads.lock);
    tks_choose_clock();
    const char *unit = tks_clock.unit ? tks_clock.unit : "ns";
    tks_unlock(&tks_threads.lock);
    return unit;
}

void tks_on_text(tks_text_callback *callback, void *user) {
    tks_start_up();
    if (callback)
        tks_retire_callbacks_at_exit();
    tks_callbacks *callbacks = tks_lock_callbacks();
    callbacks->text = callback;
    callbacks->text_user = user;
    tks_unlock_callbacks();
}

void tks_on_record(tks_record_callback *callback, void *user) {
    tks_start_up();
    if (callback)
        tks_retire_callbacks_at_exit();
    tks_callbacks *callbacks = tks_lock_callbacks();
    callbacks->record = callback;
    callbacks->record_user = user;
    tks_unlock_callbacks();
}

void tks_on_fault(tks_fault_callback *callback, void *user) {
    tks_start_up();
    if (callback)
        tks_retire_callbacks_at_exit();
    tks_callbacks *callbacks = tks_lock_callbacks();
    callbacks->fault = callback;
    callbacks->fault_user = user;
    tks_unlock_callbacks();
}

void tks_release(void) {
    if (!tks_is_inside())
        tks_start_afresh();
}
