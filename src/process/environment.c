#include "environment.h"

#include "../base/amounts.h"
#include "../base/warn.h"
#include "clocks.h"
#include "files.h"
#include "focus.h"
#include "lifetime.h"
#include "timeline.h"

#define DEFAULT_TRACE_LIMIT ((uint64_t)256 << 20)

/* Each setter gives null, or what is wrong. */
static const char no_memory[] = "out of memory";
static const char expected_bytes[] = "expected a number of bytes, as 500000, 64K, 256M or 2G";

static const char *set_sink(tks_sink *sink, unsigned wanted, const char *value) {
    if (!tks_redirect(sink, value))
        return no_memory;
    tks_want(wanted, *value ? wanted : 0);
    return NULL;
}

static const char *set_log(const char *value) {
    if (tks_wants(TKS_WANT_LOG))
        tks_log_ended_kernels();
    return set_sink(&tks_files.log, TKS_WANT_LOG, value);
}

static const char *set_trace(const char *value) {
    tks_files.trace.moves++;
    tks_end_all_tracks();
    const char *wrong = set_sink(&tks_files.trace.sink, TKS_WANT_TRACE, value);
    tks_files.trace.moves--;
    return wrong;
}

static const char *set_output(const char *value) {
    return set_sink(&tks_files.tables, TKS_WANT_TABLES_FILE, value);
}

static const char *set_igc_dir(const char *value) {
    return set_sink(&tks_files.igc_folder, TKS_WANT_IGC, value);
}

static const char *set_run(const char *value) {
    return tks_set_run(value) ? NULL : no_memory;
}

static const char *set_watch(const char *value) {
    return tks_set_watch_folder(value) ? NULL : no_memory;
}

static const char *set_focus(const char *value) {
    if (!tks_focus_is_valid(value))
        return "expected globs, ranges or exclusions, as blur*,10:20,-main";
    return tks_set_focus(value) ? NULL : no_memory;
}

/* 0 for a word that TICKSLOT_PRINT does not take. */
static unsigned printed_by(const char *word, size_t length) {
    static const struct {
        const char *word;
        unsigned wanted;
    } words[] = {
        {"kernels", TKS_WANT_KERNELS}, {"process", TKS_WANT_PROCESS}, {"phases", TKS_WANT_PHASES}};
    for (size_t i = 0; i < TKS_COUNT_OF(words); i++)
        if (strlen(words[i].word) == length && !strncmp(words[i].word, word, length))
            return words[i].wanted;
    return 0;
}

static const char *set_print(const char *value) {
    unsigned all = 0;
    for (value += strspn(value, ", "); *value; value += strspn(value, ", ")) {
        size_t length = strcspn(value, ", ");
        unsigned wanted = printed_by(value, length);
        if (!wanted)
            return "expected any of kernels,process,phases";
        all |= wanted;
        value += length;
    }
    tks_want(TKS_WANT_KERNELS | TKS_WANT_PROCESS | TKS_WANT_PHASES, all);
    return NULL;
}

static const char *set_log_limit(const char *value) {
    uint64_t limit = tks_parse_bytes(value);
    if (*value && !limit)
        return expected_bytes;
    tks_files.log_limit = limit;
    return NULL;
}

static const char *set_log_over(const char *value) {
    tks_amount over = {0};
    if (*value && !tks_parse_amount(value, &over))
        return "expected a time, as 500us, 16ms or 1.5s; or a plain count in the clock's unit";
    tks_settings.log_over_is_time = over.is_time;
    tks_settings.log_over = over.value;
    return NULL;
}

static const char *set_trace_over(const char *value) {
    tks_amount over = {0};
    if (*value && !(tks_parse_amount(value, &over) && (over.is_time || !over.value)))
        return "expected a time, as 500us, 16ms or 1.5s";
    tks_settings.trace_over_ns = over.value;
    return NULL;
}

static const char *set_trace_limit(const char *value) {
    uint64_t limit = *value ? tks_parse_bytes(value) : DEFAULT_TRACE_LIMIT;
    if (!limit)
        return expected_bytes;
    tks_files.trace.limit = limit;
    return NULL;
}

/* The environment may name a clock that the program has yet to add, so it is judged later. */
static const char *set_clock(const char *value) {
    if (!tks_lock_if_nothing_timed())
        return "it must come before the first timer";
    const char *wrong = tks_gate == TKS_GATE_UNSET ? NULL : tks_why_no_clock(value);
    if (!wrong && !tks_ask_for_clock(value))
        wrong = no_memory;
    tks_unlock(&tks_threads.lock);
    return wrong;
}

static const char *set_off(const char *value) {
    if (*value && strcmp(value, "0") != 0 && strcmp(value, "1") != 0)
        return "expected 1 or 0";
    tks_switch_timers(*value != '1');
    return NULL;
}

static const struct setting {
    const char *name, *(*set)(const char *value);
} settings[] = {{"TICKSLOT_LOG", set_log},
                {"TICKSLOT_LOG_OVER", set_log_over},
                {"TICKSLOT_LOG_LIMIT", set_log_limit},
                {"TICKSLOT_TRACE_OVER", set_trace_over},
                {"TICKSLOT_RUN", set_run},
                {"TICKSLOT_TRACE", set_trace},
                {"TICKSLOT_TRACE_LIMIT", set_trace_limit},
                {"TICKSLOT_PRINT", set_print},
                {"TICKSLOT_OUTPUT", set_output},
                {"TICKSLOT_FOCUS", set_focus},
                {"TICKSLOT_IGC_DIR", set_igc_dir},
                {"TICKSLOT_CLOCK", set_clock},
                {"TICKSLOT_OFF", set_off},
                {"TICKSLOT_WATCH_", set_watch},
                {NULL, NULL}};

int tks_apply_setting(const char *name, const char *value) {
    const struct setting *setting = settings;
    while (setting->name && strcmp(setting->name, name) != 0)
        setting++;
    const char *wrong = setting->name ? setting->set(value) : "there is no such setting";
    if (!wrong)
        return TKS_OK;
    if (wrong == no_memory) {
        tks_report_failed_allocation();
        return TKS_NO_MEMORY;
    }
    tks_warn_of_setting(name, value, wrong);
    return TKS_BAD_ARGUMENT;
}

void tks_read_environment(void) {
    if (tks_locks_held) /* libc has called the host's malloc, which has called us */
        return;
    tks_lock(&tks_settings.start_up_lock);
    if (tks_gate == TKS_GATE_UNSET) {
        tks_watch_process();
        /* A shell that has run other commands leaves their time behind when it execs this one. */
        tks_settings.inherited_children_ns = tks_os_children_ns();
        tks_files.trace.limit = DEFAULT_TRACE_LIMIT;
        for (const struct setting *setting = settings; setting->name; setting++) {
            const char *value = tks_os_setting(setting->name);
            if (value && *value)
                tks_apply_setting(setting->name, value);
        }
        tks_set_gate();
    }
    tks_unlock(&tks_settings.start_up_lock);
}
