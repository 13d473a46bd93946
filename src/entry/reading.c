/* The public calls that give figures to the program: the getters, and profiles for it to keep. */
#include "operation.h"

#include "../base/warn.h"
#include "../output/table.h"
#include "../process/summary.h"

/* ---- Getters ---- */

static uint64_t current_ns(tks_recorder *recorder, int id) {
    uint64_t ticks = tks_current_ticks(recorder, id);
    return tks_ns(tks_scale_at(tks_read_clock()), ticks);
}

/* IGC divides what it gets by the frequency of the system's clock. */
static uint64_t in_system_ticks(uint64_t ns) {
    const uint64_t second = 1000000000;
    uint64_t rate = tks_is_time(tks_clock.unit) ? tks_os_monotonic_rate() : second;
    return ns / second * rate + ns % second * rate / second;
}

static uint64_t read_figure(tks_recorder *recorder, int id, int what) {
    switch (what) {
    case TKS_READ_CALLS:
        return tks_current_calls(recorder, id);
    case TKS_READ_TICKS:
        return tks_current_ticks(recorder, id);
    case TKS_READ_NS:
        return current_ns(recorder, id);
    case TKS_READ_IGC_:
        return in_system_ticks(current_ns(recorder, id));
    case TKS_READ_TICKS_PER_SECOND:
        return tks_is_time(tks_clock.unit) ? tks_scale_at(tks_read_clock()).rate : 0;
    default:
        return 0;
    }
}

uint64_t tks_read(tks_table *table, int id, int what) {
    tks_lane *lane = tks_lane_for(table);
    if (lane && !tks_counts_elapsed_time() && !tks_is_inside())
        tks_tick(lane); /* on such a clock, a reader sees only what the recorder has charged */
    uint64_t figure = lane ? read_figure(&lane->recorder, id, what) : 0;
    tks_report_failed_allocation();
    return figure;
}

/* ---- Profiles ---- */

/* A clear changes no figure: it remembers what was shown, and later profiles leave that out. */
static int profile_sums(tks_sums *sums, tks_tree *cleared, const tks_names *names, unsigned flags,
                        const tks_profile **profile) {
    tks_maker maker = {0};
    tks_subtract_tree(&sums->tree, cleared);
    bool whole = tks_profile_tree(&maker, &sums->tree, tks_scale_at(tks_read_clock()));
    tks_put_table_in(&maker.made, names);
    maker.made.heading = flags & TKS_PROCESS ? "process, threads summed" : "thread";
    tks_full_profile *copy = whole && !tks_allocation_failed ? tks_copy_profile(&maker.made) : NULL;
    tks_free_maker(&maker);
    if (!copy)
        return TKS_NO_MEMORY;
    if (flags & TKS_CLEAR)
        tks_add_tree(cleared, &sums->tree);
    *profile = &copy->profile;
    return TKS_OK;
}

static int profile_thread(tks_lane *lane, unsigned flags, const tks_profile **profile) {
    tks_recorder *recorder = &lane->recorder;
    tks_sums sums = {0};
    tks_lock(&recorder->lock);
    tks_sum_records(&sums, recorder);
    tks_sum_idle_time(&sums, recorder);
    int result = profile_sums(&sums, &lane->cleared, recorder->names, flags, profile);
    tks_unlock(&recorder->lock);
    tks_free_sums(&sums);
    return result;
}

static int profile_process(tks_known_table *table, unsigned flags, const tks_profile **profile) {
    tks_sums sums = {0};
    int result = TKS_STUCK_THREAD;
    tks_lock(&tks_threads.lock);
    if (!tks_sum_all_threads(&sums, table))
        result = profile_sums(&sums, &table->cleared, table->names, flags, profile);
    tks_unlock(&tks_threads.lock);
    tks_free_sums(&sums);
    return result;
}

int tks_get_profile(tks_table *table, const tks_profile **profile, unsigned flags) {
    if (profile)
        *profile = NULL;
    if (!profile || !table)
        return TKS_BAD_ARGUMENT;
    tks_lane *lane = tks_lane_for(table);
    if (!lane)
        return TKS_NO_MEMORY;
    tks_thread *paused = tks_pause_this_thread();
    int result = flags & TKS_PROCESS ? profile_process(lane->table, flags, profile)
                                     : profile_thread(lane, flags, profile);
    tks_report_failed_allocation();
    tks_resume(paused);
    return result;
}

size_t tks_profile_text(const tks_profile *profile, unsigned flags, char *to, size_t size) {
    tks_text text = {0};
    if (profile)
        tks_write_table(&text, (const tks_full_profile *)profile,
                        flags & TKS_FLAT ? TKS_AS_FLAT_LIST : TKS_AS_TREE);
    size_t length = text.failed ? 0 : text.length;
    if (to && size) {
        tks_carve(&to, text.bytes, (size_t)tks_least(length, size - 1));
        *to = 0;
    }
    tks_text_free(&text);
    tks_report_failed_allocation();
    return length;
}

void tks_free_profile(const tks_profile *profile) {
    tks_free(profile);
}
