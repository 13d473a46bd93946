#include "recorder.h"

#include "../base/clock.h"

enum { FIRST_FRAMES = 16 };

bool tks_prepare_recorder(tks_recorder *recorder, tks_names *names) {
    tks_hot *hot = &recorder->hot;
    recorder->names = names;
    hot->slots = tks_alloc(names->listed * sizeof *hot->slots);
    hot->counters = tks_alloc(names->counter_count * sizeof *hot->counters);
    hot->frames = tks_alloc(FIRST_FRAMES * sizeof *hot->frames);
    if (!hot->slots || !hot->counters || !hot->frames)
        return false;
    hot->slot_count = (unsigned)names->listed;
    hot->counter_count = names->counter_count;
    hot->top = hot->frames;
    hot->limit = hot->frames + FIRST_FRAMES - 1;
    hot->frames->node = hot->touched = &recorder->sums.tree.root;
    hot->last = TKS_EPOCH;
    return tks_prepare_kernels(recorder) && tks_prepare_for_faults(recorder);
}

/* The budget is left empty, so that the general path sets it. */
static void start_cpu_meter(tks_recorder *recorder) {
    recorder->hot.budget = 0;
    if (tks_clock.leaves_out_waiting)
        tks_start_meter(&recorder->cpu_meter, tks_reading(&recorder->hot));
}

void tks_start_recorder(tks_recorder *recorder, uint64_t number) {
    tks_hot *hot = &recorder->hot;
    uint64_t spread = number * 0x9E3779B97F4A7C15;
    recorder->first_event = hot->last_event = (spread >> 4) * TKS_EVENT_STEP;
    hot->frames->token = hot->last_event + TKS_FRAME_HOOK; /* below every scope's */
    hot->offset = TKS_EPOCH - tks_read_clock();
    recorder->kernels.open[0].start = tks_reading(hot);
    start_cpu_meter(recorder);
}

void tks_zero_recorder(tks_recorder *recorder) {
    if (!tks_counts_elapsed_time()) /* the child's thread has a count of its own */
        recorder->hot.offset = recorder->hot.last - tks_read_clock();
    start_cpu_meter(recorder);
    tks_zero_kernels(recorder);
    tks_zero_sums(&recorder->sums);
    tks_tally_clear(&recorder->since_clear);
    recorder->new_faults.count = recorder->new_faults.taken = 0;
}

void tks_free_recorder(tks_recorder *recorder) {
    tks_free_kernels(&recorder->kernels);
    tks_free_sums(&recorder->sums);
    tks_free(recorder->since_clear.items);
    tks_free(recorder->getters.timers);
    tks_free(recorder->new_faults.items);
    tks_free(recorder->hot.frames);
    tks_free(recorder->hot.counters);
    tks_free(recorder->hot.slots);
}
