#include "cells.h"

#include "../base/clock.h"

enum { SHALLOW = 256 }; /* a stack that costs little to walk at each edge */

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
void tks_drain(tks_hot *hot, tks_cell_reader *reader, tks_tally *tally) {
    tks_frame *top = TKS_GET(hot->top);
    bool deep = (size_t)(top - hot->frames) > SHALLOW + hot->touched_count;
    uint64_t now = reader->last_edge = TKS_GET(hot->last);

    /* The items are filled from the back, as the touched list has the newest first. */
    size_t count = tally->count + hot->touched_count + 1;
    tks_item *item = NULL;
    if (TKS_RESERVE(tally->items, tally->capacity, count)) {
        tally->count = count;
        item = tally->items + count;
    }

    tks_node *node = TKS_GET(hot->touched), *root = TKS_GET(hot->frames->node);
    hot->touched_count = 0;
    TKS_SET(hot->touched, root);
    for (tks_node *next; node; node = next) {
        tks_figures figures = take_figures(node, now);
        if (item)
            *--item = (tks_item){node, figures};
        next = node->next_touched;
        node->next_touched = NULL;
        if (deep && node->slot && node->slot->depth)
            tks_touch(hot, node);
    }
    for (tks_frame *frame = hot->frames + 1; !deep && frame <= top; frame++)
        if (TKS_GET(frame->node)->slot)
            tks_touch(hot, TKS_GET(frame->node));
}

uint64_t tks_now(tks_hot *hot) {
    uint64_t last = TKS_GET(hot->last);
    if (atomic_load_explicit(&hot->frozen, memory_order_acquire) || !tks_counts_elapsed_time())
        return last;
    uint64_t now = tks_read_clock() + TKS_GET(hot->offset);
    return (int64_t)(now - last) < 0 ? last : now;
}

/* The owner may be running. Self times add up to the time since the edge, so whatever they lack is
 * not yet charged and belongs to the top node: no tick counts twice, and nothing need be retried.
 */
uint64_t tks_peek(tks_hot *hot, tks_cell_reader *reader, tks_tally *tally) {
    tks_node *top = atomic_load(&atomic_load(&hot->top)->node);
    uint64_t now = tks_now(hot), charged = 0, peek = ++reader->peeks;
    size_t start = tally->count;
    for (tks_node *node = atomic_load(&hot->touched); node; node = node->next_touched) {
        tks_figures figures = figures_of(node);
        if (node->slot && node->slot->peeked != peek) {
            node->slot->peeked = peek;
            figures.total = total_until(TKS_GET(node->slot->ticks), now);
        }
        charged += figures.self;
        tks_tally_add(tally, node, figures);
    }
    reverse_from(tally, start);
    if (now - reader->last_edge > charged)
        tks_tally_add(tally, top, (tks_figures){.self = now - reader->last_edge - charged});
    return now;
}

void tks_mark_running(tks_hot *hot, tks_tally *tally) {
    tks_frame *top = atomic_load(&hot->top);
    if (top - hot->frames <= SHALLOW) {
        for (tks_frame *frame = top; frame > hot->frames; frame--)
            tks_tally_add(tally, atomic_load(&frame->node), (tks_figures){.running = 1});
        return;
    }
    for (tks_node *node = atomic_load(&hot->touched); node; node = node->next_touched)
        if (node->slot && (int64_t)TKS_GET(node->slot->ticks) < 0)
            tks_tally_add(tally, node, (tks_figures){.running = 1});
}
