/* The switch, the callbacks, and the settings, which come from the environment or from tks_set. */
#include "process.h"

#include <stdlib.h>

#define DEFAULT_TRACE_LIMIT ((uint64_t)256 << 20)

atomic_uint tks_gate = TKS_GATE_UNSET;
tks_settings_state tks_settings;
static bool switched_off;

/* Needs the lock. The gate stays unset until all of the environment has been read. */
static void set_gate(bool even_if_unset) {
    unsigned gate = tks_gate;
    if (gate == TKS_GATE_UNSET && !even_if_unset)
        return;
    if (!switched_off)
        tks_gate = tks_wants(TKS_WANT_TIMELINE) ? TKS_GATE_TIMELINE : TKS_GATE_OPEN;
    else if (gate != TKS_GATE_SHUT)
        tks_gate = TKS_GATE_JUST_SHUT;
}

/* Needs the lock. */
static void want(unsigned mask, unsigned bits) {
    tks_settings.wanted = (tks_settings.wanted & ~mask) | bits;
    set_gate(false);
}

static void switch_off(bool off) {
    tks_lock(&tks_settings.lock);
    switched_off = off;
    set_gate(false);
    tks_unlock(&tks_settings.lock);
}

void tks_enable(bool on) {
    tks_start_up();
    switch_off(!on);
}

/* ---- Settings. Each takes "" for its default, and gives null or what is wrong. ---- */

static const char no_memory[] = "out of memory";

void tks_finish_sink(tks_sink *sink) {
    if (sink == &tks_settings.trace.sink)
        tks_trace_finish(&tks_settings.trace);
    tks_sink_close(sink);
}

static const char *set_sink(tks_sink *sink, unsigned bit, const char *value) {
    char *path = *value ? tks_sink_path(value) : NULL;
    if (*value && !path)
        return no_memory;
    tks_lock(&sink->lock);
    tks_finish_sink(sink);
    tks_lock(&tks_settings.lock);
    sink->stopped = sink->complained = false;
    tks_free(sink->path);
    sink->path = path;
    want(bit, path ? bit : 0);
    tks_unlock(&tks_settings.lock);
    tks_unlock(&sink->lock);
    return NULL;
}

static const char *set_string(char **setting, unsigned bit, const char *value) {
    char *copy = *value ? tks_copy(value, strlen(value)) : NULL;
    if (*value && !copy)
        return no_memory;
    tks_lock(&tks_settings.lock);
    tks_free(*setting);
    *setting = copy;
    tks_settings.origin_version++;
    want(bit, copy ? bit : 0);
    tks_unlock(&tks_settings.lock);
    return NULL;
}

static const char *set_log(const char *value) {
    return set_sink(&tks_settings.log, TKS_WANT_LOG, value);
}

static const char *set_trace(const char *value) {
    tks_end_all_tracks();
    return set_sink(&tks_settings.trace.sink, TKS_WANT_TRACE, value);
}

static const char *set_output(const char *value) {
    return set_sink(&tks_settings.output, 0, value);
}

static const char *set_igc_dir(const char *value) {
    return set_sink(&tks_settings.igc, TKS_WANT_IGC, value);
}

static const char *set_run(const char *value) {
    return set_string(&tks_settings.run, 0, value);
}

static const char *set_focus(const char *value) {
    return tks_focus_is_valid(value) ? set_string(&tks_settings.focus, TKS_WANT_FOCUS, value)
                                     : "expected globs, ranges or exclusions, as blur*,10:20,-main";
}

static const char *set_print(const char *value) {
    static const struct {
        const char *word;
        unsigned bit;
    } words[] = {
        {"kernels", TKS_WANT_KERNELS}, {"process", TKS_WANT_PROCESS}, {"phases", TKS_WANT_PHASES}};
    unsigned bits = 0;
    for (size_t length; *(value += strspn(value, ", ")); value += length) {
        unsigned bit = 0;
        length = strcspn(value, ", ");
        for (size_t i = 0; i < sizeof words / sizeof *words; i++)
            if (strlen(words[i].word) == length && !strncmp(words[i].word, value, length))
                bit = words[i].bit;
        if (!bit)
            return "expected any of kernels,process,phases";
        bits |= bit;
    }
    tks_lock(&tks_settings.lock);
    want(TKS_WANT_KERNELS | TKS_WANT_PROCESS | TKS_WANT_PHASES, bits);
    tks_unlock(&tks_settings.lock);
    return NULL;
}

static const char *set_trace_limit(const char *value) {
    const char *units = "KMG", *end = value;
    uint64_t limit = *value ? tks_parse_number(&end) : DEFAULT_TRACE_LIMIT;
    const char *unit = *end ? strchr(units, *end) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    if (end[unit ? 1 : 0] || !limit || limit > (uint64_t)INT64_MAX >> shift)
        return "expected a number of bytes, as 500000, 64K, 256M or 2G";
    tks_settings.trace.limit = limit << shift;
    return NULL;
}

static const char *set_clock(const char *value) {
    bool monotonic = !strcmp(value, "monotonic");
    if (!monotonic && *value)
        return "expected monotonic";
    if (!tks_lock_if_nothing_timed())
        return "it must come before the first timer";
    tks_clock.avoid_counter = monotonic;
    if (tks_clock.kind != TKS_CLOCK_USERS)
        tks_clock.kind = TKS_CLOCK_UNCHOSEN;
    tks_unlock(&tks_process.lock);
    return NULL;
}

static const char *set_off(const char *value) {
    if (*value && strcmp(value, "0") != 0 && strcmp(value, "1") != 0)
        return "expected 1 or 0";
    switch_off(*value == '1');
    return NULL;
}

static const struct setting {
    const char *name, *(*set)(const char *value);
} settings[] = {{"TICKSLOT_LOG", set_log},
                {"TICKSLOT_RUN", set_run},
                {"TICKSLOT_TRACE", set_trace},
                {"TICKSLOT_TRACE_LIMIT", set_trace_limit},
                {"TICKSLOT_PRINT", set_print},
                {"TICKSLOT_OUTPUT", set_output},
                {"TICKSLOT_FOCUS", set_focus},
                {"TICKSLOT_IGC_DIR", set_igc_dir},
                {"TICKSLOT_CLOCK", set_clock},
                {"TICKSLOT_OFF", set_off},
                {NULL, NULL}};

static int conclude(const char *name, const char *value, const char *wrong) {
    if (wrong == no_memory) {
        tks_report_memory(NULL);
        return TKS_NO_MEMORY;
    }
    if (wrong) {
        tks_text both = {0};
        tks_put(&both, name);
        tks_put(&both, "=");
        tks_put(&both, value);
        tks_warn("ignoring", tks_text_string(&both), wrong);
        tks_text_free(&both);
    }
    return wrong ? TKS_BAD_ARGUMENT : TKS_OK;
}

int tks_set(const char *name, const char *value) {
    tks_start_up();
    name = name ? name : "";
    value = value ? value : "";
    for (const struct setting *setting = settings; setting->name; setting++)
        if (!strcmp(setting->name, name))
            return conclude(name, value, setting->set(value));
    return conclude(name, value, "there is no such setting");
}

void tks_read_environment(void) {
    tks_lock(&tks_process.start_up_lock);
    if (tks_gate == TKS_GATE_UNSET) {
        tks_os_install_hooks();
        /* A shell that has run other commands leaves their time behind when it execs this one. */
        uint64_t peak_kib;
        tks_os_usage(&peak_kib, &tks_process.inherited_children_ns);
        tks_settings.trace.limit = DEFAULT_TRACE_LIMIT;
        for (const struct setting *setting = settings; setting->name; setting++) {
            const char *value = tks_os_setting(setting->name);
            if (value && *value)
                conclude(setting->name, value, setting->set(value));
        }
        tks_lock(&tks_settings.lock);
        set_gate(true);
        tks_unlock(&tks_settings.lock);
    }
    tks_unlock(&tks_process.start_up_lock);
}

/* ---- Callbacks ---- */

tks_callbacks tks_get_callbacks(void) {
    tks_lock(&tks_settings.lock);
    tks_callbacks callbacks = tks_settings.callbacks;
    tks_unlock(&tks_settings.lock);
    return callbacks;
}

static tks_callbacks *lock_callbacks(bool adding) {
    static atomic_bool exit_is_watched;
    tks_start_up();
    if (adding && !atomic_exchange(&exit_is_watched, true)) {
        int host_errno = errno;
        atexit(tks_before_host_destructors);
        errno = host_errno;
    }
    tks_lock(&tks_settings.lock);
    return &tks_settings.callbacks;
}

void tks_on_text(tks_text_callback *callback, void *user) {
    tks_callbacks *callbacks = lock_callbacks(callback);
    callbacks->text = callback;
    callbacks->text_user = user;
    tks_unlock(&tks_settings.lock);
}

void tks_on_record(tks_record_callback *callback, void *user) {
    tks_callbacks *callbacks = lock_callbacks(callback);
    callbacks->record = callback;
    callbacks->record_user = user;
    want(TKS_WANT_RECORDS, callback ? TKS_WANT_RECORDS : 0);
    tks_unlock(&tks_settings.lock);
}

void tks_on_fault(tks_fault_callback *callback, void *user) {
    tks_callbacks *callbacks = lock_callbacks(callback);
    callbacks->fault = callback;
    callbacks->fault_user = user;
    want(TKS_WANT_FAULTS, callback ? TKS_WANT_FAULTS : 0);
    tks_unlock(&tks_settings.lock);
}

/* ---- The process's identity, and starting over ---- */

const tks_identity *tks_get_identity(void) {
    if (!tks_settings.identity.pid)
        tks_os_identify(&tks_settings.identity);
    return &tks_settings.identity;
}

tks_sink *const tks_sinks[] = {&tks_settings.log, &tks_settings.output, &tks_settings.igc,
                               &tks_settings.trace.sink, NULL};

/* The child opens its own files: a path may hold %p, and a file lock goes with the open file. A
 * stream of trace events cannot be shared, so that stays with the parent. */
void tks_restart_sinks_in_child(void) {
    bool streaming = tks_settings.trace.sink.open && !tks_settings.trace.sink.file.regular;
    for (tks_sink *const *sink = tks_sinks; *sink; sink++) {
        tks_sink_close(*sink);
        (*sink)->lock = 0; /* its holder, if any, is not in this process */
    }
    tks_settings.trace.sink.stopped = streaming;
    tks_settings.identity.pid = 0;
    tks_settings.origin_version++;
}

void tks_free_settings(void) {
    for (tks_sink *const *sink = tks_sinks; *sink; sink++)
        set_sink(*sink, 0, "");
    set_run("");
    set_focus("");
    tks_settings.callbacks = (tks_callbacks){0};
    tks_settings.wanted = 0;
    switched_off = false;
    tks_gate = TKS_GATE_UNSET;
}
