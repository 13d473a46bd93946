/* What the user has asked for: whether timers are on, which outputs are wanted, and the callbacks.
 * environment.c fills these in. Any thread may read or change them.
 *
 * The library's locks are taken in this order: the start-up's, the list of threads', a recorder's,
 * a sink's, the settings', a table's, the heap's. No callback runs under any of them. */
#ifndef TKS_SETTINGS_H
#define TKS_SETTINGS_H

#include "../base/locks.h"
#include "../base/public.h"

/* The one word that the start of a scope reads. Tables' keys are multiples of TKS_GATE_STATES, so a
 * key plus the gate says both things in one comparison. */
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
       TKS_WANT_TABLES_FILE = 512,
       TKS_WANT_WATCH = 1024,
       TKS_WANT_TIMELINE = TKS_WANT_TRACE | TKS_WANT_PHASES,
       TKS_WANT_REPORT = TKS_WANT_LOG | TKS_WANT_KERNELS | TKS_WANT_RECORDS | TKS_WANT_TIMELINE
};

typedef struct tks_callbacks {
    tks_text_callback *text;
    tks_record_callback *record;
    tks_fault_callback *fault;
    void *text_user, *record_user, *fault_user;
} tks_callbacks;

typedef struct tks_setting_values {
    tks_mutex start_up_lock; /* held while the environment is read */
    tks_mutex lock;          /* guards the rest; the atomics may be read without it */
    atomic_uint wanted;
    bool switched_off;
    char *run, *focus, *watch_folder;
    tks_atomic64 log_over, trace_over_ns; /* what is shorter gets no record, or no span */
    atomic_bool log_over_is_time;
    tks_callbacks callbacks;
    atomic_bool text_callback_retired; /* at exit; stderr does not take its place */
    tks_identity identity;             /* found when first needed */
    atomic_uint origin_version;        /* rises when `run` or `identity` changes */
    uint64_t inherited_children_ns;    /* what the process had before it ran this program */
    char module[TKS_OS_NAME_SIZE];     /* the shared library that holds this copy, or "" */
} tks_setting_values;

extern TKS_INTERNAL tks_setting_values tks_settings;

static inline bool tks_wants(unsigned bits) {
    return TKS_GET(tks_settings.wanted) & bits;
}

static inline bool tks_gate_is_open(void) {
    unsigned gate = TKS_GET(tks_gate);
    return gate == TKS_GATE_OPEN || gate == TKS_GATE_TIMELINE;
}

/* The gate is unset until this is called, once all of the environment has been read. */
void tks_set_gate(void);
void tks_switch_timers(bool on);
/* Of the bits in `mask`, just those in `bits` are wanted from now on. */
void tks_want(unsigned mask, unsigned bits);

/* Each takes "" for none, and gives false without memory. */
bool tks_set_run(const char *run);
bool tks_set_focus(const char *focus);
bool tks_set_watch_folder(const char *folder);
bool tks_in_focus(const char *name_or_null, uint64_t sequence);

tks_callbacks tks_get_callbacks(void);
/* Between these two the callbacks may be changed. */
tks_callbacks *tks_lock_callbacks(void);
void tks_unlock_callbacks(void);
void tks_drop_callbacks(void);

/* Needs the lock. */
const tks_identity *tks_get_identity(void);
void tks_restart_settings_in_child(void);
void tks_forget_settings(void);

#endif
