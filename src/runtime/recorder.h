/* A recorder is one thread's use of one table: its slots, its stack and its open kernels.
 *
 * Time here is the recorder's own. It is the clock's reading plus `offset`, which absorbs pauses
 * and steps back, so it never falls. Every operation first charges the time since `last` to the
 * node on top of the stack, and then acts at that one instant.
 *
 * The owner starts and stops timers with no lock. It takes `lock` to move memory or to end a
 * kernel. Another thread takes `lock` and may then read everything, the cells as they change. */
#ifndef TKS_RECORDER_H
#define TKS_RECORDER_H

#include "clock.h"
#include "names.h"
#include "report.h"

enum { TKS_MAX_DEPTH = 1 << 20, TKS_MAX_PHASES = 100000 };

/* Recorders' time starts here, far above any total, so a slot's sign tells whether it runs. */
#define TKS_EPOCH ((uint64_t)1 << 62)

/* A timer's fixed place, indexed by its enum. */
typedef struct tks_slot {
    struct {
        tks_node *parent, *node; /* under `parent`, this timer is `node` */
    } paths[2];                  /* the two that were last looked up */
    tks_cell ticks;              /* its total since the last edge, less its start while it runs */
    uint32_t depth;              /* how many times it is on the stack */
    uint32_t skipped;            /* starts that did not happen, whose stops are no fault */

    uint64_t peeked;                             /* the last peek that took `ticks` */
    uint64_t cached, cached_calls, cached_ticks; /* for the getters, if `cached` is current */
} tks_slot;

/* The kind of a frame is in the low bits of its token, and the rest is a serial number. */
enum {
    TKS_FRAME_SCOPE,
    TKS_FRAME_STARTED,      /* by startTimer */
    TKS_FRAME_KERNEL_SCOPE, /* from here on a frame has no timer, and the node of the one below */
    TKS_FRAME_KERNEL_BEGUN, /* by beginKernel */
    TKS_FRAME_EMPTY_SCOPE,  /* a scope that times nothing, which TIME_NEXT may yet replace */
    TKS_FRAME_HOOK,
    TKS_SERIAL_STEP = 8
};

typedef struct tks_frame {
    uint64_t token; /* rises up the stack */
    tks_node *_Atomic node;
} tks_frame;

typedef struct tks_kernel {
    tks_text name;
    uint64_t sequence;       /* 0 while it has no name */
    uint64_t inner_sequence; /* of the kernel that last ended inside it, or 0 */
    uint64_t start;          /* the clock's reading */
    bool in_focus, had_inner;
    tks_tally own;   /* its record, up to the last edge */
    tks_tally inner; /* the kernels that have ended inside it */
    tks_text phases;
    uint64_t phase_count;
} tks_kernel;

typedef struct tks_recorder {
    /* The hot path uses these. */
    unsigned key; /* the table's key, plus the open gate that suits this recorder */
    unsigned slot_count;
    tks_slot *slots;
    tks_frame *_Atomic top, *limit; /* `limit` is the last frame that there is room for */
    tks_cell last, offset;
    uint64_t serial;           /* also rises whenever a count changes or a kernel does */
    tks_node *_Atomic touched; /* the nodes with figures since the last edge; ends at the root */
    size_t touched_count;      /* without the root */
    tks_node **counters;

    tks_mutex lock;
    struct tks_recorder *next;
    struct tks_thread *thread;
    tks_names *names;
    tks_frame *frames; /* the first one is the root's, and stays */
    uint64_t first_serial, peeks;
    uintptr_t hook_depth; /* of the host's stack, where the outermost hook was called */
    atomic_bool frozen;   /* paused */
    bool closed;          /* the end of the process has written its open kernels */

    tks_kernel *kernels; /* the first one is the unnamed kernel, and stays */
    size_t kernel_count, kernel_capacity;
    uint32_t skipped_kernels;
    uint64_t last_edge;

    tks_kernel shown; /* the kernel that a dump ended, while `serial` is `shown_serial` */
    uint64_t shown_serial, cached_serial;

    tks_totals totals;
    uint64_t idle;    /* the time of unnamed kernels that were not worth a record */
    tks_tree cleared; /* what the thread's profile leaves out */
    tks_tally scratch;
    tks_report report;
    struct tks_timeline *timeline; /* only while the trace or the phases are on */
} tks_recorder;

typedef struct tks_thread {
    struct tks_thread *next, **link;
    tks_recorder *_Atomic recorders;
    struct tks_local *local;
    uint64_t id;
    char name[TKS_OS_NAME_SIZE];
    unsigned pauses;
    atomic_bool awaited; /* another thread is waiting for the lock of one of its recorders */
} tks_thread;

typedef struct tks_local {
    /* Each is the last one used, or tks_no_recorder. `recent` is not paused; `bare` is also on the
     * processor's counter, with no timeline. */
    tks_recorder *bare, *recent;
    tks_thread *thread;
    bool in_callback, delivering;
} tks_local;

extern TKS_INTERNAL TKS_THREAD_LOCAL tks_local tks_this;
extern TKS_INTERNAL tks_recorder tks_no_recorder; /* matches no table and no token */

/* In a callback, or in a signal handler that has interrupted the library. */
static inline bool tks_is_inside(void) {
    return tks_this.in_callback || tks_locks_held;
}

static inline void tks_leave_hot_path(tks_local *local) {
    local->bare = local->recent = &tks_no_recorder;
}

/* ---- The accounting, which the hot path and the general one share ---- */

static inline unsigned tks_kind(const tks_frame *frame) {
    return (unsigned)(frame->token % TKS_SERIAL_STEP);
}

static inline bool tks_has_timer(const tks_frame *frame) {
    return tks_kind(frame) <= TKS_FRAME_STARTED;
}

static inline bool tks_is_kernel(const tks_frame *frame) {
    return tks_kind(frame) == TKS_FRAME_KERNEL_SCOPE || tks_kind(frame) == TKS_FRAME_KERNEL_BEGUN;
}

TKS_HOT bool tks_recall_path(const tks_slot *slot, const tks_node *parent, tks_node **node) {
    *node = slot->paths[0].node;
    if (!TKS_RARELY(slot->paths[0].parent != parent))
        return true;
    *node = slot->paths[1].node;
    return slot->paths[1].parent == parent;
}

static inline void tks_remember_path(tks_slot *slot, tks_node *parent, tks_node *node) {
    slot->paths[1] = slot->paths[0];
    slot->paths[0].parent = parent;
    slot->paths[0].node = node;
}

/* Null until the timer has run. */
static inline const tks_name *tks_name_in(const tks_slot *slot) {
    return slot->paths[0].node ? slot->paths[0].node->name : NULL;
}

TKS_HOT void tks_touch(tks_recorder *recorder, tks_node *node) {
    if (TKS_RARELY(!node->next_touched)) {
        recorder->touched_count++;
        node->next_touched = TKS_GET(recorder->touched);
        atomic_store_explicit(&recorder->touched, node, memory_order_release);
    }
}

/* Gives `node` the time up to `now`. If the clock has stepped back, does nothing and says so. */
TKS_HOT bool tks_charge(tks_recorder *recorder, tks_node *node, uint64_t now) {
    int64_t elapsed = (int64_t)(now - TKS_OWN(recorder->last));
    if (TKS_RARELY(elapsed < 0))
        return false;
    TKS_SET(recorder->last, now);
    TKS_ADD(node->self, (uint64_t)elapsed);
    return true;
}

TKS_HOT void tks_run(tks_recorder *recorder, tks_slot *slot, tks_node *node, uint64_t now) {
    tks_touch(recorder, node);
    TKS_ADD(node->calls, 1);
    if (TKS_RARELY(slot->depth++))
        TKS_ADD(node->recursive, 1);
    else
        TKS_SUBTRACT(slot->ticks, now);
}

TKS_HOT void tks_halt(tks_slot *slot, uint64_t now) {
    if (!TKS_RARELY(--slot->depth))
        TKS_ADD(slot->ticks, now);
}

TKS_HOT void tks_set_top(tks_recorder *recorder, tks_frame *top) {
    atomic_store_explicit(&recorder->top, top, memory_order_release);
}

TKS_HOT tks_scope tks_push(tks_recorder *recorder, tks_frame *frame, tks_node *node,
                           unsigned kind) {
    tks_scope scope = recorder->serial += TKS_SERIAL_STEP;
    frame->token = scope + kind;
    TKS_SET(frame->node, node);
    tks_set_top(recorder, frame);
    return scope;
}

TKS_HOT void tks_count_up(tks_recorder *recorder, tks_node *counter, int64_t amount) {
    tks_touch(recorder, counter);
    TKS_ADD(counter->calls, (uint64_t)amount);
    recorder->serial += amount ? TKS_SERIAL_STEP : 0;
}

static inline uint64_t tks_reading(tks_recorder *recorder) {
    return TKS_GET(recorder->last) - TKS_GET(recorder->offset);
}

/* ---- thread.c: an operation on the general path lies between tks_begin and tks_done ---- */

/* The calling thread's recorder, made if need be; null without memory. */
tks_recorder *tks_recorder_for(tks_table *table);
/* The same with its time brought up to now; null inside a callback. */
tks_recorder *tks_begin(tks_table *table);
void tks_tick(tks_recorder *recorder);
void tks_done(tks_recorder *recorder);
/* Stops the time of all the thread's recorders, at the instant that this one has reached. */
void tks_pause(tks_recorder *recorder);
void tks_resume(tks_thread *thread, bool after_hook);
/* The caller holds no lock, since a callback may run. */
void tks_count_fault_under(tks_recorder *recorder, tks_node *timer_or_null, tks_fault kind,
                           const char *subject);
static inline void tks_count_fault(tks_recorder *recorder, tks_fault kind, const char *subject) {
    tks_count_fault_under(recorder, NULL, kind, subject);
}
void tks_report_memory(tks_recorder *recorder_or_null);
/* The node of a counter or a fault, made if need be. */
tks_node *tks_cell_for(tks_recorder *recorder, tks_node *parent_or_null, const tks_name *name);
void tks_free_thread(tks_thread *thread);

/* ---- stack.c: what the hot path leaves to the general one ---- */

tks_scope tks_enter_generally(tks_table *table, int id, unsigned kind);
void tks_stop_generally(tks_table *table, int id);
void tks_leave_generally(tks_scope scope);
void tks_next_generally(tks_table *table, int id);
void tks_add_generally(tks_table *table, int counter, int64_t amount);
/* False, with a fault, if no frame can be pushed. */
bool tks_make_room(tks_recorder *recorder);
tks_scope tks_push_untimed(tks_recorder *recorder, unsigned kind);
/* The newest frame of a kind, or the root's. */
tks_frame *tks_newest(tks_recorder *recorder, unsigned kind);
void tks_close_frame(tks_recorder *recorder, tks_frame *frame, bool abandoned);
/* Closes the hooks above a frame, which longjmp must have left. */
void tks_abandon_hooks(tks_recorder *recorder, const tks_frame *below);

/* ---- overhead.c ---- */

/* What a scope costs, in thousandths of a tick; 0 on a user's clock, which must not be disturbed.
 */
uint64_t tks_scope_cost(void);

/* ---- kernel.c ---- */

/* Ends kernels[index]. A named one goes; the unnamed one, or one that must `restart`, begins anew.
 * `dump_name` is for the unnamed one. */
void tks_finish_kernel(tks_recorder *recorder, size_t index, bool restart, const char *dump_name);
/* These need the lock. */
void tks_clear_kernel(tks_recorder *recorder, tks_kernel *kernel);
/* Moves the figures since the last edge into the innermost kernel. */
void tks_drain(tks_recorder *recorder);
/* Copies them instead, and gives the time that they run up to. Any thread may. */
uint64_t tks_peek(tks_recorder *recorder, tks_tally *tally);
void tks_mark_running(tks_recorder *recorder, tks_tally *tally);
uint64_t tks_now(tks_recorder *recorder);
void tks_free_kernel(tks_kernel *kernel);

/* ---- timeline.c ---- */

/* Starts or stops the timeline to match the settings. */
void tks_sync_timeline(tks_recorder *recorder);
/* The owner's notes, at the current instant. `above` is how many frames lie above the one meant. */
void tks_note_push(tks_recorder *recorder, const tks_frame *frame);
void tks_note_timer(tks_recorder *recorder, const tks_name *timer);
void tks_note_removal(tks_recorder *recorder, size_t above);
void tks_note_restart(tks_recorder *recorder, size_t above);
void tks_note_pause(tks_recorder *recorder, uint64_t ticks, bool hook);
void tks_relieve_timeline(tks_recorder *recorder);
/* Needs the lock. Writes out the notes, which belong to the innermost kernel. With an `end`, closes
 * the spans at that time; the unnamed kernel then has its name, if it is to have one. */
void tks_flush_timeline(tks_recorder *recorder, uint64_t end);
/* Before the trace moves or stops: leaves the old file with every span ended. */
void tks_end_all_tracks(void);
void tks_free_timeline(tks_recorder *recorder);

#endif
