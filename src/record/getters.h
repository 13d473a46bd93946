/* What a thread sees of its current kernel, through the getters and dumpAllTimers. That is the
 * innermost kernel; or the one that a dump has ended, until the next event.
 *
 * A getter adds what the timer has in the cells to what it has in the kernel's tallies. The second
 * part is cached by timer, and each drain keeps the cache up to date, so a getter does not pass
 * over other timers. These are for the recorder's owner. */
#ifndef TKS_GETTERS_H
#define TKS_GETTERS_H

#include "kernels.h"

typedef struct tks_cached_timer {
    uint64_t filling; /* of the cache, in which it was summed; in any other, its figures are zero */
    uint64_t calls, ticks;
} tks_cached_timer;

typedef struct tks_getter_cache {
    const tks_kernel *kernel; /* the one that it holds, while there is no further change */
    uint64_t kernel_changes;
    uint64_t filling;
    tks_cached_timer *timers; /* by id */
    size_t capacity;
} tks_getter_cache;

static inline bool tks_caches_kernel(const tks_getter_cache *cache, const tks_kernel *kernel,
                                     uint64_t kernel_changes) {
    return cache->kernel == kernel && cache->kernel_changes == kernel_changes;
}

static inline void tks_add_to_getter_cache(tks_getter_cache *cache, const tks_item *items,
                                           size_t count) {
    for (const tks_item *item = items; item < items + count; item++) {
        if (!item->node->slot)
            continue;
        size_t id = (size_t)item->node->name->index;
        if (!TKS_RESERVE_ZEROED(cache->timers, cache->capacity, id + 1))
            continue;
        tks_cached_timer *timer = &cache->timers[id];
        if (timer->filling != cache->filling)
            *timer = (tks_cached_timer){.filling = cache->filling};
        timer->calls += item->figures.calls;
        timer->ticks += item->figures.total;
    }
}

bool tks_is_showing_dump(const struct tks_recorder *recorder);
const tks_kernel *tks_current_kernel(struct tks_recorder *recorder);
/* Needs the lock. Fills `gathered` with its table. */
void tks_gather_current(struct tks_recorder *recorder);

uint64_t tks_current_calls(struct tks_recorder *recorder, int id);
uint64_t tks_current_ticks(struct tks_recorder *recorder, int id);

#endif
