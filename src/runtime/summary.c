/* Sums over kernels and threads, and the process summary. A sum is a fresh tree into which the
 * recorders' trees are merged, so no thread is stopped and none is changed. */
#include "process.h"

static void add_open_kernel(tks_totals *totals, tks_totals *own, tks_recorder *recorder,
                            size_t index, bool with_idle) {
    const tks_kernel *kernel = &recorder->kernels[index];
    const tks_tally *tally = &recorder->scratch;
    uint64_t reading = tks_gather(recorder, index, false, false);
    if (!kernel->sequence && !with_idle && !tks_tally_has_news(tally))
        return;
    for (size_t i = 0; i < tally->count; i++)
        if (tally->items[i].node->twin)
            tks_add_figures(&tally->items[i].node->twin->sum, &tally->items[i].figures);
    tks_totals_cover(own, kernel->start, reading);
    if (kernel->sequence) {
        totals->kernels++;
        tks_totals_rank(totals, &kernel->name, tks_tally_wall(tally));
    }
}

void tks_add_recorder(tks_totals *totals, tks_recorder *recorder, bool with_idle) {
    uint64_t threads = totals->threads;
    tks_totals open = {0};
    tks_merge_totals(totals, &recorder->totals);
    for (size_t i = 0; i < recorder->kernel_count; i++)
        add_open_kernel(totals, &open, recorder, i, with_idle);
    if (open.threads) {
        tks_totals_cover(totals, open.first, open.last);
        totals->threads = threads + 1;
    }
    totals->tree.root.sum.self += with_idle ? recorder->idle : 0;
}

static void add_live_recorder(tks_recorder *recorder, void *totals) {
    tks_add_recorder(totals, recorder, false);
}

uint64_t tks_add_all_threads(tks_totals *totals, tks_names *names) {
    tks_merge_totals(totals, &names->ended_threads);
    return tks_visit_recorders(names, add_live_recorder, totals);
}

tks_thread *tks_pause_this_thread(void) {
    tks_thread *thread = tks_this.thread;
    if (!thread || !thread->recorders || tks_this.in_callback)
        return NULL;
    tks_tick(thread->recorders);
    tks_pause(thread->recorders);
    return thread;
}

/* ---- The summary ---- */

static void write_summary_of(tks_text *text, tks_totals *totals, const tks_names *names,
                             uint64_t unread) {
    tks_view view = {0};
    if (tks_view_tree(&view, &totals->tree, names)) {
        tks_scale scale = tks_scale_at(tks_read_clock());
        tks_slow_kernel slowest[TKS_SLOWEST];
        for (size_t i = 0; i < totals->slowest_count; i++)
            slowest[i] = (tks_slow_kernel){tks_text_string(&totals->slowest[i].name),
                                           tks_ns(scale, totals->slowest[i].ticks)};
        uint64_t elapsed = totals->last > totals->first ? totals->last - totals->first : 0;
        tks_summary summary = {
            tks_ns(scale, elapsed), totals->threads, totals->kernels, unread, slowest,
            totals->slowest_count};
        tks_write_summary(text, &view.snapshot, &summary);
        tks_put(text, "\n");
    }
    tks_free_view(&view);
}

void tks_print_summaries(bool even_if_empty) {
    tks_text text = {0};
    for (tks_names *names = tks_process.tables; names; names = names->next) {
        tks_totals totals = {0};
        tks_lock(&tks_process.lock);
        uint64_t unread = tks_add_all_threads(&totals, names);
        tks_unlock(&tks_process.lock);
        if (totals.threads || unread)
            write_summary_of(&text, &totals, names, unread);
        tks_free_totals(&totals);
    }
    if (!text.length && even_if_empty)
        tks_put(&text, "process: nothing has been timed\n\n");
    tks_print(&text);
    tks_text_free(&text);
    tks_report_memory(NULL);
}

void tks_dump_process(void) {
    if (tks_is_inside())
        return;
    bool on = tks_is_on();
    tks_thread *paused = tks_pause_this_thread();
    tks_print_summaries(on);
    if (paused)
        tks_resume(paused, false);
}

static void count_others_paths(tks_recorder *recorder, void *paths) {
    if (recorder->thread != tks_this.thread)
        *(size_t *)paths += recorder->totals.tree.path_count;
}

bool tks_others_have_timed(const tks_recorder *own) {
    tks_lock(&tks_process.lock);
    size_t paths = own->names->ended_threads.tree.path_count;
    tks_visit_recorders(own->names, count_others_paths, &paths);
    tks_unlock(&tks_process.lock);
    return paths;
}
