/* A recorder holds one thread's figures for one table. It knows no setting, file or callback. Each
 * of its parts has a job and a header of its own.
 *
 * The owner starts and stops timers with no lock. It takes `lock` to move memory or to end a
 * kernel. Another thread takes `lock` and may then read everything, the cells as they change. */
#ifndef TKS_RECORDER_H
#define TKS_RECORDER_H

#include "counts.h"
#include "getters.h"
#include "hot.h"
#include "kernels.h"
#include "sums.h"

typedef struct tks_recorder {
    tks_hot hot;
    tks_mutex lock;
    tks_names *names;
    uint64_t first_event;     /* recorders' events lie far apart, so an event names its recorder */
    tks_wait_meter cpu_meter; /* on for the clock `cpu` */
    tks_kernels kernels;
    tks_sums sums; /* of finished kernels; its tree has the nodes that all parts point at */
    tks_getter_cache getters;
    bool has_cleared; /* the thread's profile; from then on each drain adds to `since_clear` */
    tks_tally since_clear;
    tks_new_faults new_faults;
} tks_recorder;

/* `recorder` starts as zeros. False without memory; it must be freed either way. */
bool tks_prepare_recorder(tks_recorder *recorder, tks_names *names);
/* Its time begins. `number` is one that no other recorder has had. */
void tks_start_recorder(tks_recorder *recorder, uint64_t number);
/* For a forked child: every figure is zero, and what runs goes on. */
void tks_zero_recorder(tks_recorder *recorder);
void tks_free_recorder(tks_recorder *recorder);

static inline tks_frame *tks_top(tks_recorder *recorder) {
    return TKS_GET(recorder->hot.top);
}

static inline tks_kernel *tks_innermost(tks_recorder *recorder) {
    return &recorder->kernels.open[recorder->kernels.count - 1];
}

static inline bool tks_has_issued(const tks_recorder *recorder, uint64_t event) {
    return event - recorder->first_event <= recorder->hot.last_event - recorder->first_event;
}

#endif
