/* Threads and their recorders: making and finding them, pausing their time, and their faults. */
#include "process.h"

enum { FIRST_FRAMES = 16 };

/* No scope has this token, and no small number that is passed as one by mistake. */
static tks_frame no_frame = {0xA5A5A5A5A5A5A5A0 + TKS_FRAME_HOOK, NULL};
tks_recorder tks_no_recorder = {.key = TKS_GATE_STATES - 1, .top = &no_frame};
TKS_THREAD_LOCAL tks_local tks_this = {.bare = &tks_no_recorder, .recent = &tks_no_recorder};
tks_process_state tks_process;

/* ---- Making and freeing ---- */

static void free_recorder(tks_recorder *recorder) {
    for (size_t i = 0; i < recorder->kernel_capacity; i++)
        tks_free_kernel(&recorder->kernels[i]);
    tks_free_kernel(&recorder->shown);
    tks_free_timeline(recorder);
    tks_free_report(&recorder->report);
    tks_free_totals(&recorder->totals);
    tks_free_tree(&recorder->cleared);
    tks_free(recorder->scratch.items);
    tks_free(recorder->kernels);
    tks_free(recorder->frames);
    tks_free(recorder->counters);
    tks_free(recorder->slots);
    tks_free(recorder);
}

void tks_free_thread(tks_thread *thread) {
    for (tks_recorder *recorder = thread->recorders, *next; recorder; recorder = next) {
        next = recorder->next;
        free_recorder(recorder);
    }
    tks_free(thread);
}

tks_node *tks_cell_for(tks_recorder *recorder, tks_node *parent, const tks_name *name) {
    tks_tree *tree = &recorder->totals.tree;
    parent = parent ? parent : &tree->root;
    tks_node *node = tks_find_child(tree, parent, name);
    bool moved;
    if (!node) {
        tks_lock(&recorder->lock);
        node = tks_add_child(tree, parent, name, false, &moved);
        tks_unlock(&recorder->lock);
    }
    return node;
}

static tks_recorder *allocate_recorder(tks_names *names) {
    tks_recorder *recorder = tks_alloc(sizeof *recorder);
    if (!recorder)
        return NULL;
    recorder->slot_count = (unsigned)names->listed;
    recorder->slots = tks_alloc(names->listed * sizeof *recorder->slots);
    recorder->counters = tks_alloc(names->counter_count * sizeof *recorder->counters);
    recorder->frames = tks_alloc(FIRST_FRAMES * sizeof *recorder->frames);
    recorder->kernels = tks_alloc(sizeof *recorder->kernels);
    /* This fault's node cannot wait until it is needed. */
    tks_node *memory_fault = tks_cell_for(recorder, NULL, &names->faults[TKS_FAULT_MEMORY]);
    if (!recorder->slots || !recorder->counters || !recorder->frames || !recorder->kernels ||
        !memory_fault) {
        free_recorder(recorder);
        return NULL;
    }
    recorder->key = names->key + TKS_GATE_OPEN;
    recorder->names = names;
    recorder->kernel_count = recorder->kernel_capacity = 1;
    recorder->top = recorder->frames;
    recorder->limit = recorder->frames + FIRST_FRAMES - 1;
    recorder->frames->node = recorder->touched = &recorder->totals.tree.root;
    recorder->last = recorder->last_edge = TKS_EPOCH;
    return recorder;
}

/* Needs the process's lock. */
static tks_thread *join_process(void) {
    tks_thread *thread = tks_this.thread = tks_alloc(sizeof *thread);
    if (!thread)
        return NULL;
    thread->local = &tks_this;
    thread->id = tks_os_thread_id();
    tks_os_thread_name(thread->name);
    thread->link = &tks_process.threads;
    thread->next = tks_process.threads;
    if (thread->next)
        thread->next->link = &thread->next;
    tks_process.threads = thread;
    tks_os_watch_thread(thread);
    return thread;
}

static TKS_APART tks_recorder *add_recorder(tks_names *names) {
    tks_recorder *recorder = allocate_recorder(names);
    if (!recorder)
        return NULL;
    tks_lock(&tks_process.lock);
    tks_choose_clock();
    tks_thread *thread = tks_this.thread ? tks_this.thread : join_process();
    if (thread) {
        /* Recorders' serials lie far apart, so that a token names its recorder. */
        uint64_t spread = ++tks_process.recorders_made * 0x9E3779B97F4A7C15;
        recorder->first_serial = recorder->serial = (spread >> 4) * TKS_SERIAL_STEP;
        recorder->frames->token = recorder->serial + TKS_FRAME_HOOK; /* below every scope's */
        recorder->offset = TKS_EPOCH - tks_read_clock();
        tks_clear_kernel(recorder, recorder->kernels);
        recorder->frozen = thread->pauses > 0;
        recorder->thread = thread;
        recorder->next = thread->recorders;
        thread->recorders = recorder;
    }
    tks_unlock(&tks_process.lock);
    if (!thread)
        free_recorder(recorder);
    return thread ? recorder : NULL;
}

/* ---- Operations ---- */

static tks_recorder *find_recorder(unsigned key) {
    tks_recorder *recorder = tks_this.thread ? TKS_GET(tks_this.thread->recorders) : NULL;
    while (recorder && recorder->names->key != key)
        recorder = recorder->next;
    return recorder;
}

tks_recorder *tks_recorder_for(tks_table *table) {
    tks_recorder *recorder = table ? find_recorder(TKS_GET(*tks_shared(&table->key))) : NULL;
    if (recorder)
        return recorder;
    tks_names *names = tks_names_of(table);
    recorder = names ? find_recorder(names->key) : NULL; /* its plugin may be back */
    if (names && !recorder)
        recorder = add_recorder(names);
    tks_report_memory(NULL);
    return recorder;
}

static void advance(tks_recorder *recorder, uint64_t reading) {
    tks_node *node = TKS_GET(TKS_GET(recorder->top)->node);
    if (!tks_charge(recorder, node, reading + TKS_GET(recorder->offset))) {
        TKS_SET(recorder->offset, TKS_GET(recorder->last) - reading);
        tks_count_fault(recorder, TKS_FAULT_CLOCK, node->name ? node->name->label : "");
    }
}

void tks_tick(tks_recorder *recorder) {
    if (TKS_RARELY(tks_wants(TKS_WANT_TIMELINE) != !!recorder->timeline))
        tks_sync_timeline(recorder);
    if (!TKS_GET(recorder->frozen))
        advance(recorder, tks_read_clock());
}

tks_recorder *tks_begin(tks_table *table) {
    tks_recorder *recorder = tks_is_inside() ? NULL : tks_recorder_for(table);
    if (recorder)
        tks_tick(recorder);
    return recorder;
}

void tks_done(tks_recorder *recorder) {
    if (TKS_RARELY(tks_allocation_failed))
        tks_report_memory(recorder);
    tks_this.recent = TKS_GET(recorder->frozen) ? &tks_no_recorder : recorder;
    bool bare = !recorder->timeline && tks_clock.kind == TKS_CLOCK_COUNTER;
    tks_this.bare = bare ? tks_this.recent : &tks_no_recorder;
}

/* ---- Pauses ---- */

void tks_pause(tks_recorder *recorder) {
    tks_leave_hot_path(&tks_this);
    if (recorder->thread->pauses++)
        return;
    for (tks_recorder *each = recorder->thread->recorders; each; each = each->next) {
        TKS_SET(each->frozen, true);
        if (each != recorder)
            advance(each, tks_reading(recorder));
    }
}

void tks_resume(tks_thread *thread, bool after_hook) {
    for (tks_recorder *each = thread->recorders; each; each = each->next)
        if (each->timeline)
            tks_relieve_timeline(each);
    if (--thread->pauses)
        return;
    /* A thread that writes all the time holds its lock all the time, and must give a reader a turn.
     */
    for (unsigned attempts = 0; TKS_GET(thread->awaited) && attempts < 64; attempts++)
        tks_os_back_off(attempts);
    uint64_t reading = tks_read_clock();
    for (tks_recorder *each = thread->recorders; each; each = each->next) {
        if (each->timeline && reading > tks_reading(each))
            tks_note_pause(each, reading - tks_reading(each), after_hook);
        TKS_SET(each->offset, TKS_GET(each->last) - reading);
        atomic_store_explicit(&each->frozen, false, memory_order_release);
    }
}

/* ---- Faults ---- */

void tks_count_fault_under(tks_recorder *recorder, tks_node *timer, tks_fault kind,
                           const char *subject) {
    tks_node *node = tks_cell_for(recorder, timer, &recorder->names->faults[kind]);
    if (node) {
        tks_touch(recorder, node);
        TKS_ADD(node->calls, 1);
    }
    if (!tks_wants(TKS_WANT_FAULTS) || tks_this.in_callback)
        return;
    tks_callbacks callbacks = tks_get_callbacks();
    tks_pause(recorder);
    if (callbacks.fault)
        TKS_CALL_BACK(callbacks.fault(tks_faults[kind].id, subject, callbacks.fault_user));
    tks_resume(recorder->thread, false);
}

void tks_report_memory(tks_recorder *recorder) {
    if (!tks_allocation_failed)
        return;
    if (!atomic_exchange(&tks_process.told_of_memory, true))
        tks_warn("out of memory", "", "some figures are lost");
    tks_allocation_failed = false;
    if (recorder)
        tks_count_fault(recorder, TKS_FAULT_MEMORY, "");
}
