#include "recorder.h"

bool tks_is_showing_dump(const tks_recorder *recorder) {
    return recorder->kernels.dumped_at == recorder->hot.last_event;
}

const tks_kernel *tks_current_kernel(tks_recorder *recorder) {
    return tks_is_showing_dump(recorder) ? &recorder->kernels.dumped : tks_innermost(recorder);
}

void tks_gather_current(tks_recorder *recorder) {
    tks_kernels *kernels = &recorder->kernels;
    if (!tks_is_showing_dump(recorder)) {
        tks_gather_table(recorder, kernels->count - 1);
        return;
    }
    tks_tally_clear(&kernels->gathered);
    tks_tally_merge(&kernels->gathered, &kernels->dumped.own);
    tks_mark_running(&recorder->hot, &kernels->gathered);
}

static void add_to_cache(tks_getter_cache *cache, const tks_tally *tally) {
    for (size_t i = 0; i < tally->count; i++) {
        const tks_item *item = &tally->items[i];
        if (!item->node->slot)
            continue;
        tks_cached_timer *timer = &cache->timers[item->node->name->index];
        if (timer->as_of != cache->as_of)
            *timer = (tks_cached_timer){.as_of = cache->as_of};
        timer->calls += item->figures.calls;
        timer->ticks += item->figures.total;
    }
}

/* Totals since the last edge may grow with no event, so they stay out, and are read from slots. */
static void cache_innermost(tks_recorder *recorder) {
    tks_kernels *kernels = &recorder->kernels;
    tks_tally *since_edge = &kernels->gathered;
    tks_lock(&recorder->lock);
    tks_tally_clear(since_edge);
    tks_peek(&recorder->hot, &kernels->cells, since_edge);
    for (size_t i = 0; i < since_edge->count; i++)
        since_edge->items[i].figures.total = 0;
    add_to_cache(&recorder->getters, since_edge);
    add_to_cache(&recorder->getters, &tks_innermost(recorder)->own);
    add_to_cache(&recorder->getters, &tks_innermost(recorder)->inner);
    tks_unlock(&recorder->lock);
}

/* Null if the timer has no figures in the current kernel. */
static const tks_cached_timer *cached_timer(tks_recorder *recorder, int id) {
    tks_getter_cache *cache = &recorder->getters;
    tks_hot *hot = &recorder->hot;
    if ((unsigned)id >= hot->slot_count ||
        !TKS_RESERVE_ZEROED(cache->timers, cache->capacity, hot->slot_count))
        return NULL;
    if (cache->as_of != hot->last_event) {
        cache->as_of = hot->last_event;
        if (tks_is_showing_dump(recorder))
            add_to_cache(cache, &recorder->kernels.dumped.own);
        else
            cache_innermost(recorder);
    }
    return cache->timers[id].as_of == cache->as_of ? &cache->timers[id] : NULL;
}

uint64_t tks_current_calls(tks_recorder *recorder, int id) {
    const tks_cached_timer *timer = cached_timer(recorder, id);
    return timer ? timer->calls : 0;
}

uint64_t tks_current_ticks(tks_recorder *recorder, int id) {
    const tks_cached_timer *timer = cached_timer(recorder, id);
    if (!timer)
        return 0;
    if (tks_is_showing_dump(recorder))
        return timer->ticks;
    tks_slot *slot = &recorder->hot.slots[id];
    return timer->ticks + TKS_GET(slot->ticks) + (slot->depth ? tks_now(&recorder->hot) : 0);
}
