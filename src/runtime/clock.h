/* Which clock runs, and what its ticks are worth. */
#ifndef TKS_CLOCK_H
#define TKS_CLOCK_H

#include "../platform/platform.h"

typedef enum tks_clock_kind {
    TKS_CLOCK_UNCHOSEN,
    TKS_CLOCK_COUNTER,
    TKS_CLOCK_SYSTEM,
    TKS_CLOCK_USERS
} tks_clock_kind;

/* Set, under the process's lock, before the first recorder is made. */
typedef struct tks_clock_state {
    tks_clock_kind kind;
    bool avoid_counter;
    uint64_t (*read)(void);
    tks_atomic64 rate;        /* ticks a second */
    tks_atomic64 measured_at; /* ticks from the anchor to where `rate` was measured */
    uint64_t anchor, anchor_ns, anchor_unix_ns; /* one instant, by three clocks */
} tks_clock_state;

extern TKS_INTERNAL tks_clock_state tks_clock;

void tks_choose_clock(void);

static inline uint64_t tks_read_clock(void) {
    return tks_clock.kind == TKS_CLOCK_COUNTER ? tks_counter() : tks_clock.read();
}

/* One rate, so that the figures of a snapshot agree with each other. */
typedef struct tks_scale {
    uint64_t rate;
    double ns_per_tick; /* 0 where the rate is exact, and the conversion must be */
} tks_scale;

/* Good for readings up to `reading`. */
tks_scale tks_scale_at(uint64_t reading);
uint64_t tks_exact_ns(uint64_t ticks, uint64_t rate);

static inline uint64_t tks_ns(tks_scale scale, uint64_t ticks) {
    return scale.ns_per_tick > 0 ? (uint64_t)(int64_t)((double)(int64_t)ticks * scale.ns_per_tick)
                                 : tks_exact_ns(ticks, scale.rate);
}

static inline uint64_t tks_ns_since_anchor(tks_scale scale, uint64_t reading) {
    return tks_ns(scale, reading > tks_clock.anchor ? reading - tks_clock.anchor : 0);
}

#endif
