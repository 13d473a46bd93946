#include "settings.h"

#include "../base/memory.h"
#include "focus.h"

#include <string.h>

atomic_uint tks_gate = TKS_GATE_UNSET;
tks_setting_values tks_settings;

/* ---- The gate ---- */

static unsigned gate_for_settings(void) {
    if (tks_settings.switched_off)
        return tks_gate == TKS_GATE_SHUT ? TKS_GATE_SHUT : TKS_GATE_JUST_SHUT;
    return tks_wants(TKS_WANT_TIMELINE) ? TKS_GATE_TIMELINE : TKS_GATE_OPEN;
}

/* Needs the lock. */
static void update_gate(void) {
    if (tks_gate != TKS_GATE_UNSET)
        tks_gate = gate_for_settings();
}

/* Needs the lock. */
static void change_wanted(unsigned mask, unsigned bits) {
    tks_settings.wanted = (tks_settings.wanted & ~mask) | bits;
    update_gate();
}

void tks_set_gate(void) {
    tks_lock(&tks_settings.lock);
    tks_gate = gate_for_settings();
    tks_unlock(&tks_settings.lock);
}

void tks_switch_timers(bool on) {
    tks_lock(&tks_settings.lock);
    tks_settings.switched_off = !on;
    update_gate();
    tks_unlock(&tks_settings.lock);
}

void tks_want(unsigned mask, unsigned bits) {
    tks_lock(&tks_settings.lock);
    change_wanted(mask, bits);
    tks_unlock(&tks_settings.lock);
}

/* ---- Settings that are text ---- */

static bool set_string(char **setting, const char *value) {
    char *copy = *value ? tks_copy(value, strlen(value)) : NULL;
    if (*value && !copy)
        return false;
    tks_lock(&tks_settings.lock);
    tks_free(*setting);
    *setting = copy;
    tks_settings.origin_version++;
    change_wanted(TKS_WANT_FOCUS, tks_settings.focus ? TKS_WANT_FOCUS : 0);
    change_wanted(TKS_WANT_WATCH, tks_settings.watch_folder ? TKS_WANT_WATCH : 0);
    tks_unlock(&tks_settings.lock);
    return true;
}

bool tks_set_run(const char *run) {
    return set_string(&tks_settings.run, run);
}

bool tks_set_focus(const char *focus) {
    return set_string(&tks_settings.focus, focus);
}

bool tks_set_watch_folder(const char *folder) {
    return set_string(&tks_settings.watch_folder, folder);
}

bool tks_in_focus(const char *name, uint64_t sequence) {
    if (!tks_wants(TKS_WANT_FOCUS))
        return true;
    tks_lock(&tks_settings.lock);
    bool taken = !tks_settings.focus || tks_focus_takes(tks_settings.focus, name, sequence);
    tks_unlock(&tks_settings.lock);
    return taken;
}

/* ---- Callbacks ---- */

tks_callbacks tks_get_callbacks(void) {
    tks_lock(&tks_settings.lock);
    tks_callbacks callbacks = tks_settings.callbacks;
    tks_unlock(&tks_settings.lock);
    return callbacks;
}

tks_callbacks *tks_lock_callbacks(void) {
    tks_lock(&tks_settings.lock);
    return &tks_settings.callbacks;
}

void tks_unlock_callbacks(void) {
    change_wanted(TKS_WANT_RECORDS, tks_settings.callbacks.record ? TKS_WANT_RECORDS : 0);
    change_wanted(TKS_WANT_FAULTS, tks_settings.callbacks.fault ? TKS_WANT_FAULTS : 0);
    tks_unlock(&tks_settings.lock);
}

void tks_drop_callbacks(void) {
    *tks_lock_callbacks() = (tks_callbacks){0};
    tks_unlock_callbacks();
}

/* ---- The process's identity, and starting over ---- */

const tks_identity *tks_get_identity(void) {
    if (!tks_settings.identity.pid)
        tks_os_identify(&tks_settings.identity);
    return &tks_settings.identity;
}

void tks_restart_settings_in_child(void) {
    tks_settings.identity.pid = 0;
    tks_settings.origin_version++;
    tks_settings.inherited_children_ns = 0;
}

void tks_forget_settings(void) {
    tks_set_run("");
    tks_set_focus("");
    tks_set_watch_folder("");
    tks_drop_callbacks();
    tks_settings.wanted = 0;
    tks_settings.log_over = tks_settings.trace_over_ns = 0;
    tks_settings.switched_off = false;
    tks_gate = TKS_GATE_UNSET;
}
