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

/* Copies the maker's profile for the caller to keep. */
static int hand_out(tks_maker *maker, const tks_names *names, const char *heading,
                    const tks_profile **profile) {
    tks_put_table_in(&maker->made, names);
    maker->made.heading = heading;
    tks_full_profile *copy = tks_allocation_failed ? NULL : tks_copy_profile(&maker->made);
    if (copy)
        *profile = &copy->profile;
    return copy ? TKS_OK : TKS_NO_MEMORY;
}

static bool profile_since_clear(tks_maker *maker, tks_recorder *recorder, tks_scale scale) {
    tks_tally *gathered = &recorder->kernels.gathered;
    tks_tally_clear(gathered);
    tks_tally_merge(gathered, &recorder->since_clear);
    tks_mark_running(&recorder->hot, gathered);
    return tks_profile_tally(maker, gathered, scale);
}

static bool profile_whole_thread(tks_maker *maker, tks_recorder *recorder, tks_scale scale) {
    tks_sums sums = {0};
    tks_sum_records(&sums, recorder);
    tks_sum_idle_time(&sums, recorder);
    bool whole = tks_profile_tree(maker, &sums.tree, scale);
    tks_free_sums(&sums);
    return whole;
}

static int profile_thread(tks_lane *lane, unsigned flags, const tks_profile **profile) {
    tks_recorder *recorder = &lane->recorder;
    tks_scale scale = tks_scale_at(tks_read_clock());
    tks_lock(&recorder->lock);
    tks_drain_into_innermost(recorder);
    bool whole = recorder->has_cleared ? profile_since_clear(&lane->maker, recorder, scale)
                                       : profile_whole_thread(&lane->maker, recorder, scale);
    int result = whole ? hand_out(&lane->maker, recorder->names, "thread", profile) : TKS_NO_MEMORY;
    if (result == TKS_OK && (flags & TKS_CLEAR)) {
        recorder->has_cleared = true;
        tks_tally_clear(&recorder->since_clear);
    }
    tks_unlock(&recorder->lock);
    return result;
}

/* This clear changes no thread's figures: it remembers what was shown, and later profiles leave
 * that out. Needs the lock of the list of threads. */
static int profile_sums(tks_lane *lane, tks_sums *sums, unsigned flags,
                        const tks_profile **profile) {
    tks_known_table *table = lane->table;
    tks_subtract_tree(&sums->tree, &table->cleared);
    if (!tks_profile_tree(&lane->maker, &sums->tree, tks_scale_at(tks_read_clock())))
        return TKS_NO_MEMORY;
    int result = hand_out(&lane->maker, table->names, "process, threads summed", profile);
    if (result == TKS_OK && (flags & TKS_CLEAR))
        tks_add_tree(&table->cleared, &sums->tree);
    return result;
}

static int profile_process(tks_lane *lane, unsigned flags, const tks_profile **profile) {
    tks_sums sums = {0};
    tks_lock(&tks_threads.lock);
    bool stuck = tks_sum_all_threads(&sums, lane->table);
    int result = stuck ? TKS_STUCK_THREAD : profile_sums(lane, &sums, flags, profile);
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
    int result = flags & TKS_PROCESS ? profile_process(lane, flags, profile)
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
