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

static void refill_cache(tks_recorder *recorder) {
    tks_getter_cache *cache = &recorder->getters;
    const tks_kernel *kernel = tks_current_kernel(recorder);
    cache->filling++;
    cache->kernel_changes = recorder->kernels.changes;
    cache->kernel = kernel;
    tks_add_to_getter_cache(cache, kernel->own.items, kernel->own.count);
    if (!tks_is_showing_dump(recorder)) /* a dumped kernel's own tally has these already */
        tks_add_to_getter_cache(cache, kernel->inner.items, kernel->inner.count);
}

/* The timer's figures up to the last edge. */
static tks_cached_timer cached_timer(tks_recorder *recorder, int id) {
    tks_getter_cache *cache = &recorder->getters;
    if (!tks_caches_kernel(cache, tks_current_kernel(recorder), recorder->kernels.changes))
        refill_cache(recorder);
    bool has_figures = (size_t)id < cache->capacity && cache->timers[id].filling == cache->filling;
    return has_figures ? cache->timers[id] : (tks_cached_timer){0};
}

/* Null if the timer can have no figures since that edge. */
static tks_slot *live_slot(tks_recorder *recorder, int id) {
    tks_hot *hot = &recorder->hot;
    bool has_run = (unsigned)id < hot->slot_count && tks_name_in(&hot->slots[id]);
    return has_run && !tks_is_showing_dump(recorder) ? &hot->slots[id] : NULL;
}

uint64_t tks_current_calls(tks_recorder *recorder, int id) {
    uint64_t calls = cached_timer(recorder, id).calls;
    const tks_slot *slot = live_slot(recorder, id);
    for (tks_node *node = slot ? slot->paths[0].node->first : NULL; node; node = node->next_of_name)
        calls += TKS_GET(node->calls);
    return calls;
}

uint64_t tks_current_ticks(tks_recorder *recorder, int id) {
    uint64_t ticks = cached_timer(recorder, id).ticks;
    tks_slot *slot = live_slot(recorder, id);
    if (slot)
        ticks += TKS_GET(slot->ticks) + (slot->depth ? tks_now(&recorder->hot) : 0);
    return ticks;
}
