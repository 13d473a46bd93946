#include "summary.h"

#include "../output/table.h"

static void sum_lane(tks_lane *lane, void *sums) {
    tks_sum_records(sums, &lane->recorder);
}

uint64_t tks_sum_all_threads(tks_sums *sums, tks_known_table *table) {
    tks_add_sums(sums, &table->ended_threads);
    return tks_visit_lanes(table, sum_lane, sums);
}

static void write_summary_of(tks_text *text, tks_sums *sums, const tks_names *names,
                             uint64_t unread_threads) {
    tks_scale scale = tks_scale_at(tks_read_clock());
    tks_slow_kernel slowest[TKS_SLOWEST];
    for (size_t i = 0; i < sums->slowest_count; i++)
        slowest[i] = (tks_slow_kernel){&sums->slowest[i].id, tks_ns(scale, sums->slowest[i].ticks)};
    tks_summary summary = {.knows_elapsed = tks_clock.kind != TKS_CLOCK_COUNT,
                           .elapsed_ns = tks_ns(scale, tks_minus(sums->last, sums->first)),
                           .threads = sums->threads,
                           .kernels = sums->kernels,
                           .unread_threads = unread_threads,
                           .slowest = slowest,
                           .slowest_count = sums->slowest_count};
    tks_maker maker = {0};
    if (tks_profile_tree(&maker, &sums->tree, scale)) {
        tks_put_table_in(&maker.made, names);
        tks_write_summary(text, &maker.made, &summary);
        tks_put(text, "\n");
    }
    tks_free_maker(&maker);
}

void tks_write_summaries(tks_text *text) {
    for (tks_known_table *table = tks_tables; table; table = table->next) {
        tks_sums sums = {0};
        tks_lock(&tks_threads.lock);
        uint64_t unread_threads = tks_sum_all_threads(&sums, table);
        tks_unlock(&tks_threads.lock);
        if (sums.threads || unread_threads)
            write_summary_of(text, &sums, table->names, unread_threads);
        tks_free_sums(&sums);
    }
}

static void count_others_paths(tks_lane *lane, void *paths) {
    if (lane->thread != tks_this.thread)
        *(size_t *)paths += lane->recorder.sums.tree.path_count;
}

bool tks_others_have_timed(const tks_known_table *table) {
    tks_lock(&tks_threads.lock);
    size_t paths = table->ended_threads.tree.path_count;
    tks_visit_lanes(table, count_others_paths, &paths);
    tks_unlock(&tks_threads.lock);
    return paths;
}
