/* What all threads share: the switch, the settings, and the lists of tables and threads.
 *
 * Locks are taken in this order: the process's, a recorder's, a sink's, the settings', a table's.
 * No callback runs under any of them. */
#ifndef TKS_PROCESS_H
#define TKS_PROCESS_H

#include "recorder.h"

#include "../output/trace.h"

/* The one word that the start of a scope reads. Tables' keys are multiples of TKS_GATE_STATES. */
enum {
    TKS_GATE_SHUT,      /* off, and a scope has been skipped since */
    TKS_GATE_OPEN,      /* on */
    TKS_GATE_TIMELINE,  /* on, with a timeline */
    TKS_GATE_JUST_SHUT, /* off */
    TKS_GATE_UNSET,     /* the environment has not been read */
    TKS_GATE_STATES = 8
};
extern TKS_INTERNAL atomic_uint tks_gate;

enum { /* bits of `wanted` */
       TKS_WANT_LOG = 1,
       TKS_WANT_TRACE = 2,
       TKS_WANT_KERNELS = 4,
       TKS_WANT_PROCESS = 8,
       TKS_WANT_PHASES = 16,
       TKS_WANT_FOCUS = 32,
       TKS_WANT_IGC = 64,
       TKS_WANT_RECORDS = 128,
       TKS_WANT_FAULTS = 256,
       TKS_WANT_TIMELINE = TKS_WANT_TRACE | TKS_WANT_PHASES,
       TKS_WANT_REPORT = TKS_WANT_LOG | TKS_WANT_KERNELS | TKS_WANT_RECORDS | TKS_WANT_TIMELINE
};

typedef struct tks_callbacks {
    tks_text_callback *text;
    tks_record_callback *record;
    tks_fault_callback *fault;
    void *text_user, *record_user, *fault_user;
} tks_callbacks;

typedef struct tks_settings_state {
    tks_mutex lock;
    atomic_uint wanted;
    atomic_uint origin_version; /* rises when `run` or `identity` changes */
    char *run, *focus;
    tks_identity identity; /* found when first needed */
    tks_callbacks callbacks;
    tks_sink log, output, igc;
    tks_trace trace;
} tks_settings_state;

typedef struct tks_process_state {
    tks_mutex start_up_lock; /* comes before all others */
    uint64_t inherited_children_ns;

    tks_mutex lock;
    tks_thread *threads;
    tks_thread *left_behind; /* by fork, in whatever state; kept so that leak checkers are quiet */
    uint64_t recorders_made;
    atomic_bool has_timed, told_of_memory, summary_printed;
    atomic_uint deliveries; /* reports that are made and not yet written */
    tks_cell scope_cost;

    /* Changed under the settings lock. */
    tks_names *_Atomic tables;
    unsigned last_key;
} tks_process_state;

extern TKS_INTERNAL tks_settings_state tks_settings;
extern TKS_INTERNAL tks_sink *const tks_sinks[]; /* those of the settings, then a null */
extern TKS_INTERNAL tks_process_state tks_process;

/* The public structs must suit C99 and C++, so their shared words are not declared atomic. */
static inline atomic_uint *tks_shared(unsigned *word) {
    return (atomic_uint *)word;
}

static inline bool tks_wants(unsigned bits) {
    return TKS_GET(tks_settings.wanted) & bits;
}

/* ---- settings.c ---- */

void tks_read_environment(void);

static inline void tks_start_up(void) {
    if (TKS_RARELY(atomic_load_explicit(&tks_gate, memory_order_acquire) == TKS_GATE_UNSET))
        tks_read_environment();
}

static inline bool tks_is_on(void) {
    tks_start_up();
    unsigned gate = TKS_GET(tks_gate);
    return gate == TKS_GATE_OPEN || gate == TKS_GATE_TIMELINE;
}

/* For a scope, which is skipped if timers are off. */
static inline bool tks_is_on_or_skip(void) {
    unsigned just_shut = TKS_GATE_JUST_SHUT;
    if (tks_is_on())
        return true;
    atomic_compare_exchange_strong(&tks_gate, &just_shut, TKS_GATE_SHUT);
    return false;
}

tks_callbacks tks_get_callbacks(void);
/* Needs the settings lock. */
const tks_identity *tks_get_identity(void);
/* Needs the sink's lock. Writes what its file must end with, and closes it. */
void tks_finish_sink(tks_sink *sink);
void tks_restart_sinks_in_child(void);
void tks_free_settings(void);

/* ---- focus.c ---- */

/* Reads the digits at `at`, and stops at the largest value. */
uint64_t tks_parse_number(const char **at);
bool tks_focus_is_valid(const char *focus);
/* `name` is null, and `sequence` 0, for a kernel that has none. */
bool tks_in_focus(const char *name, uint64_t sequence);

/* ---- lifetime.c ---- */

/* Takes the process's lock if the clock can still be changed. */
bool tks_lock_if_nothing_timed(void);
void tks_before_host_destructors(void);
/* Needs the process's lock. Visits each recorder of a table, or of all, under its lock. Gives the
 * number passed over because their owners, stopped in an operation, kept it for a second. */
typedef void tks_visitor(tks_recorder *recorder, void *context);
uint64_t tks_visit_recorders(const tks_names *names_or_null, tks_visitor *visit, void *context);

/* ---- summary.c ---- */

/* Needs the recorder's lock. Adds its finished kernels, and its open ones up to now. */
void tks_add_recorder(tks_totals *totals, tks_recorder *recorder, bool with_idle);
/* Needs the process's lock. Gives the number of threads that could not be read. */
uint64_t tks_add_all_threads(tks_totals *totals, tks_names *names);
/* Reading takes time, which is no timer's. Gives the thread to resume, or null. */
tks_thread *tks_pause_this_thread(void);
void tks_print_summaries(bool even_if_empty);
/* True if a thread other than the caller has timed something with this table. */
bool tks_others_have_timed(const tks_recorder *recorder);

#endif
