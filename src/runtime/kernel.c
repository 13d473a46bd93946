/* Kernels. Timers add to cells that know of no kernel. At each edge of one, the cells that were
 * touched are drained into the tally of the innermost, so the cost follows the timers that ran. */
#include "process.h"

enum { SHALLOW = 256 }; /* a stack that costs little to walk at each edge */

/* ---- Reading the cells ---- */

static uint64_t total_until(uint64_t ticks, uint64_t now) {
    if ((int64_t)ticks < 0)
        ticks += now;
    return (int64_t)ticks < 0 ? 0 : ticks; /* it may have started since `now` was read */
}

static tks_figures figures_of(tks_node *node) {
    return (tks_figures){TKS_GET(node->calls), TKS_GET(node->self), 0,
                         (uint32_t)TKS_GET(node->recursive), 0};
}

/* The touched list has the newest first; a tally has timers in the order in which they began. */
static void reverse_from(tks_tally *tally, size_t start) {
    for (size_t end = tally->count; start + 1 < end; start++, end--) {
        tks_item item = tally->items[start];
        tally->items[start] = tally->items[end - 1];
        tally->items[end - 1] = item;
    }
}

/* Takes the node's figures, and leaves it counting from `now`. */
TKS_HOT tks_figures take_figures(tks_node *node, uint64_t now) {
    tks_figures figures = figures_of(node);
    TKS_SET(node->calls, 0);
    TKS_SET(node->self, 0);
    TKS_SET(node->recursive, 0);
    tks_slot *slot = node->slot;
    if (slot) {
        figures.total = TKS_GET(slot->ticks) + (slot->depth ? now : 0);
        TKS_SET(slot->ticks, slot->depth ? 0 - now : 0);
    }
    return figures;
}

/* A node on the stack gets time with no start, so it must stay in the touched list. Where the stack
 * is too deep to walk, every node of a running timer stays. */
void tks_drain(tks_recorder *recorder) {
    tks_tally *own = &recorder->kernels[recorder->kernel_count - 1].own;
    tks_frame *top = TKS_GET(recorder->top);
    tks_node *node = TKS_GET(recorder->touched);
    uint64_t now = recorder->last_edge = TKS_GET(recorder->last);
    size_t count = own->count + recorder->touched_count + 1;
    bool deep = (size_t)(top - recorder->frames) > SHALLOW + recorder->touched_count;
    tks_item *item = TKS_RESERVE(own->items, own->capacity, count) ? own->items + count : NULL;
    own->count = item ? count : own->count;
    recorder->touched_count = 0;
    TKS_SET(recorder->touched, &recorder->totals.tree.root);
    for (tks_node *next; node; node = next) {
        tks_figures figures = take_figures(node, now);
        if (item)
            *--item = (tks_item){node, figures};
        next = node->next_touched;
        node->next_touched = NULL;
        if (deep && node->slot && node->slot->depth)
            tks_touch(recorder, node);
    }
    for (tks_frame *frame = recorder->frames + 1; !deep && frame <= top; frame++)
        if (TKS_GET(frame->node)->slot)
            tks_touch(recorder, TKS_GET(frame->node));
    tks_tally_compact_if_grown(own);
}

uint64_t tks_now(tks_recorder *recorder) {
    uint64_t last = TKS_GET(recorder->last);
    if (atomic_load_explicit(&recorder->frozen, memory_order_acquire))
        return last;
    uint64_t now = tks_read_clock() + TKS_GET(recorder->offset);
    return (int64_t)(now - last) < 0 ? last : now;
}

/* The owner may be running. Self times add up to the time since the edge, so whatever they lack is
 * not yet charged and belongs to the top node: no tick counts twice, and nothing need be retried.
 */
uint64_t tks_peek(tks_recorder *recorder, tks_tally *tally) {
    tks_node *top = atomic_load(&atomic_load(&recorder->top)->node);
    uint64_t now = tks_now(recorder), charged = 0, peek = ++recorder->peeks;
    size_t start = tally->count;
    for (tks_node *node = atomic_load(&recorder->touched); node; node = node->next_touched) {
        tks_figures figures = figures_of(node);
        if (node->slot && node->slot->peeked != peek) {
            node->slot->peeked = peek;
            figures.total = total_until(TKS_GET(node->slot->ticks), now);
        }
        charged += figures.self;
        tks_tally_add(tally, node, figures);
    }
    reverse_from(tally, start);
    if (now - recorder->last_edge > charged)
        tks_tally_add(tally, top, (tks_figures){.self = now - recorder->last_edge - charged});
    return now;
}

void tks_mark_running(tks_recorder *recorder, tks_tally *tally) {
    tks_frame *top = atomic_load(&recorder->top);
    if (top - recorder->frames <= SHALLOW) {
        for (tks_frame *frame = top; frame > recorder->frames; frame--)
            tks_tally_add(tally, atomic_load(&frame->node), (tks_figures){.running = 1});
        return;
    }
    for (tks_node *node = atomic_load(&recorder->touched); node; node = node->next_touched)
        if (node->slot && (int64_t)TKS_GET(node->slot->ticks) < 0)
            tks_tally_add(tally, node, (tks_figures){.running = 1});
}

/* ---- Beginning ---- */

void tks_clear_kernel(tks_recorder *recorder, tks_kernel *kernel) {
    tks_tally_clear(&kernel->own);
    tks_tally_clear(&kernel->inner);
    tks_text_clear(&kernel->phases);
    kernel->phase_count = kernel->sequence = kernel->inner_sequence = 0;
    kernel->had_inner = false;
    kernel->start = tks_reading(recorder);
}

void tks_free_kernel(tks_kernel *kernel) {
    tks_text_free(&kernel->name);
    tks_text_free(&kernel->phases);
    tks_free(kernel->own.items);
    tks_free(kernel->inner.items);
}

/* Leaves a final zero, so that other threads can read the name without changing it. */
static bool copy_name(tks_kernel *kernel, const char *name) {
    size_t length = tks_bounded_length(name);
    tks_text_clear(&kernel->name);
    tks_put_bytes(&kernel->name, name, length < TKS_MAX_NAME ? length : TKS_MAX_NAME);
    tks_text_string(&kernel->name);
    return !kernel->name.failed;
}

static void number_kernel(tks_recorder *recorder, tks_kernel *kernel) {
    kernel->sequence = ++recorder->names->last_sequence;
    kernel->in_focus = tks_in_focus(kernel->name.bytes, kernel->sequence);
}

static void check_name(tks_recorder *recorder, const char *name) {
    if (name && tks_bounded_length(name) > TKS_MAX_NAME)
        tks_count_fault(recorder, TKS_FAULT_NAME, "");
}

static bool add_kernel(tks_recorder *recorder, const char *name, bool flush) {
    size_t count = recorder->kernel_count, old = recorder->kernel_capacity;
    if (count == old) {
        if (!TKS_RESERVE(recorder->kernels, recorder->kernel_capacity, count + 1))
            return false;
        memset(recorder->kernels + old, 0, (recorder->kernel_capacity - old) * sizeof(tks_kernel));
    }
    tks_kernel *kernel = &recorder->kernels[count];
    if (!copy_name(kernel, name))
        return false;
    kernel[-1].had_inner = true;
    if (flush)
        tks_flush_timeline(recorder, 0);
    tks_drain(recorder);
    tks_clear_kernel(recorder, kernel);
    number_kernel(recorder, kernel);
    recorder->kernel_count++;
    return true;
}

static tks_scope open_kernel(tks_recorder *recorder, const char *name, unsigned kind) {
    if (!tks_is_on() || !tks_make_room(recorder))
        return 0;
    if (!TKS_GET(tks_process.has_timed))
        TKS_SET(tks_process.has_timed, true);
    bool writes = recorder->timeline && tks_wants(TKS_WANT_FOCUS | TKS_WANT_PHASES);
    if (writes)
        tks_pause(recorder);
    tks_lock(&recorder->lock);
    bool added = add_kernel(recorder, name ? name : "unnamed", writes);
    tks_unlock(&recorder->lock);
    if (writes)
        tks_resume(recorder->thread, false);
    if (!added)
        return 0;
    tks_scope scope = tks_push_untimed(recorder, kind);
    if (recorder->kernels[recorder->kernel_count - 1].name.length == TKS_MAX_NAME)
        check_name(recorder, name);
    return scope;
}

tks_scope tks_enter_kernel(tks_table *table, const char *name) {
    tks_recorder *recorder = tks_is_on() ? tks_begin(table) : NULL;
    if (!recorder)
        return 0;
    tks_scope scope = open_kernel(recorder, name, TKS_FRAME_KERNEL_SCOPE);
    tks_done(recorder);
    return scope;
}

void tks_begin_kernel(tks_table *table, const char *name) {
    tks_recorder *recorder = tks_begin(table);
    if (!recorder)
        return;
    if (!open_kernel(recorder, name, TKS_FRAME_KERNEL_BEGUN))
        recorder->skipped_kernels++;
    tks_done(recorder);
}

/* ---- Ending ---- */

void tks_end_kernel(tks_table *table) {
    tks_recorder *recorder = tks_begin(table);
    if (!recorder)
        return;
    tks_frame *frame = tks_newest(recorder, TKS_FRAME_KERNEL_BEGUN);
    if (frame != recorder->frames) {
        tks_abandon_hooks(recorder, frame);
        tks_close_frame(recorder, frame, false);
    } else if (recorder->skipped_kernels) {
        recorder->skipped_kernels--;
    } else {
        tks_count_fault(recorder, TKS_FAULT_UNMATCHED, "endKernel");
    }
    tks_done(recorder);
}

static void add_to_totals(tks_recorder *recorder, const tks_kernel *kernel) {
    tks_totals *totals = &recorder->totals;
    uint64_t wall = 0;
    for (size_t i = 0, count = kernel->own.count; i < count; i++) {
        const tks_item *item = &kernel->own.items[i];
        tks_add_figures(&item->node->sum, &item->figures);
        wall += item->figures.self;
    }
    tks_totals_cover(totals, kernel->start, tks_reading(recorder));
    if (kernel->sequence) {
        totals->kernels++;
        tks_totals_rank(totals, &kernel->name, wall);
    }
}

/* Getters and dumps go on showing the kernel that a dump has ended. */
static void keep_showing(tks_recorder *recorder, tks_kernel *kernel) {
    tks_kernel spare = recorder->shown;
    tks_tally_merge(&kernel->own, &kernel->inner);
    recorder->shown = *kernel;
    recorder->shown_serial = recorder->serial;
    *kernel = spare;
}

static void retire(tks_recorder *recorder, size_t index, bool restart, bool dumped) {
    tks_kernel *kernel = &recorder->kernels[index];
    recorder->serial += TKS_SERIAL_STEP;
    if (index) {
        kernel[-1].inner_sequence = kernel->sequence;
        tks_tally_merge(&kernel[-1].inner, &kernel->own);
        tks_tally_merge(&kernel[-1].inner, &kernel->inner);
    } else if (dumped) {
        keep_showing(recorder, kernel);
    }
    if (!index || restart) {
        tks_clear_kernel(recorder, kernel);
        if (index)
            number_kernel(recorder, kernel);
    } else if (index !=
               --recorder->kernel_count) { /* those inside it go on; its buffers are kept */
        tks_kernel spare = *kernel;
        memmove(kernel, kernel + 1, (recorder->kernel_count - index) * sizeof *kernel);
        recorder->kernels[recorder->kernel_count] = spare;
    }
}

void tks_finish_kernel(tks_recorder *recorder, size_t index, bool restart, const char *dump_name) {
    bool reports = tks_wants(TKS_WANT_REPORT), made = false;
    check_name(recorder, dump_name);
    if (reports)
        tks_pause(recorder);

    tks_lock(&recorder->lock);
    tks_drain(recorder);
    tks_kernel *kernel = &recorder->kernels[index];
    bool dumped = dump_name && copy_name(kernel, dump_name);
    if (dumped && !kernel->had_inner && (tks_is_on() || tks_tally_has_news(&kernel->own)))
        number_kernel(recorder, kernel);
    if (recorder->timeline)
        tks_flush_timeline(recorder, index ? 0 : TKS_GET(recorder->last));
    if (kernel->sequence || tks_tally_has_news(&kernel->own)) {
        made = reports && !recorder->closed;
        if (made)
            tks_make_report(&recorder->report, recorder, index, dumped ? TKS_DUMPED : TKS_ENDED);
        add_to_totals(recorder, kernel);
    } else {
        recorder->idle += tks_tally_wall(&kernel->own);
    }
    retire(recorder, index, restart, dumped);
    tks_unlock(&recorder->lock);

    if (made)
        tks_deliver_report(&recorder->report);
    if (reports)
        tks_resume(recorder->thread, false);
}
