/* The ends and beginnings that the system brings: a thread's end, exit, unloading and fork. */
#include "process.h"

/* ---- Bounded waits ---- */

static uint64_t in_a_second(void) {
    return tks_os_monotonic_ns() + 1000000000;
}

static bool lock_by(tks_mutex *mutex, uint64_t deadline_ns) {
    for (unsigned attempts = 0; !tks_try_lock(mutex); attempts++) {
        if (tks_os_monotonic_ns() > deadline_ns)
            return false;
        tks_os_back_off(attempts % 64); /* a busy owner frees it only for moments */
    }
    return true;
}

uint64_t tks_visit_recorders(const tks_names *names, tks_visitor *visit, void *context) {
    uint64_t stuck = 0, deadline = in_a_second();
    for (tks_thread *thread = tks_process.threads; thread; thread = thread->next) {
        for (tks_recorder *recorder = thread->recorders; recorder; recorder = recorder->next) {
            if (names && recorder->names != names)
                continue;
            thread->awaited = true;
            bool locked = lock_by(&recorder->lock, deadline);
            thread->awaited = false;
            stuck += !locked;
            if (!locked)
                continue;
            visit(recorder, context);
            tks_unlock(&recorder->lock);
        }
    }
    return stuck;
}

/* ---- Writing the kernels that are still open ---- */

/* Needs the recorder's lock, and changes nothing that its owner uses: it may still be running. */
static void close_recorder(tks_recorder *recorder, void *list) {
    tks_report **reports = list;
    if (recorder->closed)
        return;
    if (recorder->timeline)
        tks_flush_timeline(recorder, tks_now(recorder));
    recorder->closed = true;
    for (size_t i = 0; tks_wants(TKS_WANT_REPORT) && i < recorder->kernel_count; i++) {
        tks_gather(recorder, i, false, false);
        bool recorded = i || tks_tally_has_news(&recorder->scratch);
        tks_report *report = recorded ? tks_alloc(sizeof *report) : NULL;
        if (report) {
            tks_make_report(report, recorder, i, TKS_CUT_SHORT);
            report->next = *reports; /* so inner kernels come first, as they do when they end */
            *reports = report;
        }
    }
}

static void deliver_all(tks_report *reports) {
    for (tks_report *next; reports; reports = next) {
        next = reports->next;
        tks_deliver_report(reports);
        tks_free_report(reports);
        tks_free(reports);
    }
    tks_report_memory(NULL);
}

/* Needs the process's lock. */
static void unlink_thread(tks_thread *thread) {
    *thread->link = thread->next;
    if (thread->next)
        thread->next->link = thread->link;
}

static void forget_thread(tks_local *local) {
    local->thread = NULL;
    tks_leave_hot_path(local);
}

static void end_thread(tks_thread *thread) {
    if (thread->recorders) {
        tks_this.thread = thread;
        tks_tick(thread->recorders);
        tks_pause(thread->recorders);
    }
    tks_report *reports = NULL;
    for (tks_recorder *recorder = thread->recorders; recorder; recorder = recorder->next) {
        tks_lock(&recorder->lock); /* alone, since a write to the trace may block */
        close_recorder(recorder, &reports);
        tks_unlock(&recorder->lock);
    }
    tks_lock(&tks_process.lock);
    for (tks_recorder *recorder = thread->recorders; recorder; recorder = recorder->next) {
        tks_add_recorder(&recorder->names->ended_threads, recorder, false);
        for (tks_node *node = &recorder->totals.tree.root; node; node = node->next)
            if (node->twin)
                node->twin->sum.running = 0;
    }
    unlink_thread(thread);
    tks_unlock(&tks_process.lock);
    forget_thread(&tks_this);
    tks_os_watch_thread(NULL);
    tks_free_thread(thread);
    deliver_all(reports);
}

/* `thread` may have been freed by tks_release, or on Windows be another thread's. */
void tks_at_thread_end(void *thread) {
    tks_lock(&tks_process.lock);
    tks_thread *live = tks_process.threads;
    while (live && live != thread)
        live = live->next;
    bool own = live && live->id == tks_os_thread_id();
    tks_unlock(&tks_process.lock);
    if (own)
        end_thread(live);
}

static void close_other_threads(void) {
    tks_report *reports = NULL;
    tks_lock(&tks_process.lock);
    bool all = !tks_visit_recorders(NULL, close_recorder, &reports);
    tks_unlock(&tks_process.lock);
    unsigned own = tks_this.delivering; /* exit was called from a callback */
    deliver_all(reports);
    uint64_t deadline = in_a_second();
    for (unsigned attempts = 0; tks_process.deliveries > own && all; attempts++) {
        all = tks_os_monotonic_ns() <= deadline;
        tks_os_back_off(attempts);
    }
    if (!all)
        tks_warn("a record may be lost", "", "a thread was stuck when the process ended");
}

static void end_own_thread(void) {
    if (tks_this.thread && !tks_this.in_callback)
        end_thread(tks_this.thread);
}

static void print_summary_once(void) {
    if (tks_wants(TKS_WANT_PROCESS) && !atomic_exchange(&tks_process.summary_printed, true))
        tks_print_summaries(false);
}

/* A callback may use objects that the program's destructors are about to end, so it is called for
 * the last time now. What they time later still goes to the files. */
void tks_before_host_destructors(void) {
    if (tks_gate == TKS_GATE_UNSET || tks_locks_held) /* released, or interrupted */
        return;
    tks_callbacks callbacks = tks_get_callbacks();
    if (callbacks.text || callbacks.record)
        end_own_thread();
    if (callbacks.text)
        print_summary_once();
    tks_on_text(NULL, NULL);
    tks_on_record(NULL, NULL);
    tks_on_fault(NULL, NULL);
}

void tks_at_exit(void) {
    if (tks_gate == TKS_GATE_UNSET)
        return;
    if (tks_locks_held) {
        if (tks_wants(TKS_WANT_REPORT | TKS_WANT_PROCESS))
            tks_warn("the open kernels are lost", "",
                     "a signal handler called exit inside tickslot");
        return;
    }
    end_own_thread();
    if (tks_wants(TKS_WANT_REPORT))
        close_other_threads();
    print_summary_once();
    /* A plugin that holds the library may be loaded and unloaded many times. */
    uint64_t deadline = in_a_second();
    for (tks_sink *const *sink = tks_sinks; *sink; sink++) {
        if (!lock_by(&(*sink)->lock, deadline))
            continue;
        tks_finish_sink(*sink);
        tks_unlock(&(*sink)->lock);
    }
}

/* ---- Starting afresh ---- */

static void drop_thread(tks_thread *thread) {
    forget_thread(thread->local);
    unlink_thread(thread);
    tks_free_thread(thread);
}

bool tks_lock_if_nothing_timed(void) {
    tks_lock(&tks_process.lock);
    tks_thread *only = tks_process.threads;
    if (tks_process.has_timed ||
        (only && (only != tks_this.thread || only->next || only->pauses))) {
        tks_unlock(&tks_process.lock);
        return false;
    }
    if (only)
        drop_thread(only);
    return true;
}

void tks_release(void) {
    if (tks_is_inside() || tks_gate == TKS_GATE_UNSET)
        return;
    tks_at_exit();
    tks_lock(&tks_process.lock);
    while (tks_process.threads)
        drop_thread(tks_process.threads);
    for (tks_names *names = atomic_exchange(&tks_process.tables, NULL), *next; names;
         names = next) {
        next = names->next;
        tks_free_names(names);
    }
    tks_process.has_timed = tks_process.told_of_memory = tks_process.summary_printed = false;
    tks_process.scope_cost = 0;
    tks_clock.kind = TKS_CLOCK_UNCHOSEN;
    tks_clock.avoid_counter = false;
    tks_free_settings();
    tks_unlock(&tks_process.lock);
}

/* ---- Fork ---- */

/* A crash handler may fork while its thread holds a lock. Such a child can only exec or exit. */
static TKS_THREAD_LOCAL bool fork_is_unguarded;

void tks_before_fork(void) {
    fork_is_unguarded = tks_locks_held;
    if (fork_is_unguarded)
        return;
    if (tks_this.thread && !tks_this.in_callback)
        for (tks_recorder *each = tks_this.thread->recorders; each; each = each->next)
            tks_tick(each);
    tks_lock(&tks_process.start_up_lock);
    tks_lock(&tks_process.lock);
    tks_lock(&tks_settings.lock);
    for (tks_names *names = tks_process.tables; names; names = names->next)
        tks_lock(&names->lock);
}

static void restart_recorder(tks_recorder *recorder) {
    tks_drain(recorder);
    for (size_t i = 0; i < recorder->kernel_count; i++) {
        tks_clear_kernel(recorder, &recorder->kernels[i]);
        recorder->kernels[i].sequence = i ? ++recorder->names->last_sequence : 0;
        recorder->kernels[i].had_inner = i + 1 < recorder->kernel_count;
    }
    tks_totals *totals = &recorder->totals;
    for (tks_node *node = &totals->tree.root; node; node = node->next)
        node->sum = (tks_figures){0};
    totals->threads = totals->kernels = totals->slowest_count = recorder->idle = 0;
    recorder->serial += TKS_SERIAL_STEP;
    tks_free_tree(&recorder->cleared);
    tks_free_timeline(recorder);
    tks_sync_timeline(recorder);
}

static void restart_in_child(void) {
    for (tks_names *names = tks_process.tables; names; names = names->next) {
        names->last_sequence = 0;
        tks_free_totals(&names->ended_threads);
        tks_free_tree(&names->cleared);
    }
    tks_thread *own = tks_this.thread;
    for (tks_thread *thread = tks_process.threads, *next; thread; thread = next) {
        next = thread->next;
        if (thread != own) {
            unlink_thread(thread);
            thread->next = tks_process.left_behind;
            tks_process.left_behind = thread;
        }
    }
    tks_process.deliveries = tks_this.delivering;
    tks_process.inherited_children_ns = 0;
    tks_process.summary_printed = false;
    tks_restart_sinks_in_child();
    if (!own)
        return;
    own->id = tks_os_thread_id();
    for (tks_recorder *recorder = own->recorders; recorder; recorder = recorder->next)
        restart_recorder(recorder);
}

void tks_after_fork(bool in_child) {
    if (fork_is_unguarded)
        return;
    for (tks_names *names = tks_process.tables; names; names = names->next)
        tks_unlock(&names->lock);
    tks_unlock(&tks_settings.lock);
    if (in_child)
        restart_in_child();
    tks_unlock(&tks_process.lock);
    tks_unlock(&tks_process.start_up_lock);
}
