/* What a thread sees of its current kernel, through the getters and dumpAllTimers. That is the
 * innermost kernel; or the one that a dump has ended, until the next event.
 *
 * The getters keep each timer's figures until the next event too, so that a loop over all timers
 * sums the kernel once. These are for the recorder's owner. */
#ifndef TKS_GETTERS_H
#define TKS_GETTERS_H

#include "kernels.h"

typedef struct tks_cached_timer {
    uint64_t as_of; /* the event after which it was summed; at any other, its figures are zero */
    uint64_t calls, ticks;
} tks_cached_timer;

typedef struct tks_getter_cache {
    uint64_t as_of;
    tks_cached_timer *timers; /* by id */
    size_t capacity;
} tks_getter_cache;

bool tks_is_showing_dump(const struct tks_recorder *recorder);
const tks_kernel *tks_current_kernel(struct tks_recorder *recorder);
/* Needs the lock. Fills `gathered` with its table. */
void tks_gather_current(struct tks_recorder *recorder);

/* These take the lock themselves. */
uint64_t tks_current_calls(struct tks_recorder *recorder, int id);
uint64_t tks_current_ticks(struct tks_recorder *recorder, int id);

#endif
