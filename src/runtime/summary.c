/* Sums over kernels and threads: the process summary, and profiles. Each is a fresh tree into which
 * the recorders' trees are merged, so no thread is stopped and none is changed. */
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

/* Needs the process's lock. Gives the number of threads that could not be read. */
static uint64_t add_all_threads(tks_totals *totals, tks_names *names) {
    uint64_t unread = 0, deadline = tks_deadline();
    tks_merge_totals(totals, &names->ended_threads);
    for (tks_thread *thread = tks_process.threads; thread; thread = thread->next) {
        for (tks_recorder *recorder = thread->recorders; recorder; recorder = recorder->next) {
            if (recorder->names != names)
                continue;
            if (!tks_lock_by(&recorder->lock, deadline)) {
                unread++;
                continue;
            }
            tks_add_recorder(totals, recorder, false);
            tks_unlock(&recorder->lock);
        }
    }
    return unread;
}

/* Reading takes time, which is no timer's. Gives the thread to resume, or null. */
static tks_thread *pause_this_thread(void) {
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
        uint64_t unread = add_all_threads(&totals, names);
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
    if (tks_this.in_callback)
        return;
    bool on = tks_is_on();
    tks_thread *paused = pause_this_thread();
    tks_print_summaries(on);
    if (paused)
        tks_resume(paused, false);
}

bool tks_others_have_timed(const tks_recorder *own) {
    tks_lock(&tks_process.lock);
    bool found = own->names->ended_threads.tree.path_count;
    uint64_t deadline = tks_deadline();
    for (tks_thread *thread = tks_process.threads; thread && !found; thread = thread->next) {
        for (tks_recorder *other = thread->recorders; other; other = other->next) {
            if (other != own && other->names == own->names && tks_lock_by(&other->lock, deadline)) {
                found = other->totals.tree.path_count;
                tks_unlock(&other->lock);
            }
        }
    }
    tks_unlock(&tks_process.lock);
    return found;
}

/* ---- Profiles ---- */

static void *carve(char **pool, const void *from, size_t size) {
    void *to = *pool;
    *pool += size;
    return size ? memcpy(to, from, size) : to;
}

static const char *carve_string(char **pool, const char *string) {
    return carve(pool, string, strlen(string) + 1);
}

/* One allocation with its strings, so that it outlives even tks_release. */
static tks_snapshot *copy_snapshot(const tks_snapshot *from) {
    const tks_profile *old = &from->profile;
    size_t counts = old->counter_count + old->fault_count;
    size_t size = sizeof *from + old->entry_count * sizeof(tks_entry) +
                  old->path_count * sizeof(tks_path) + counts * sizeof(tks_count) +
                  strlen(old->table) + 1;
    for (size_t i = 0; i < old->entry_count; i++)
        size += strlen(old->entries[i].id) + strlen(old->entries[i].label) + 2;
    for (size_t i = 0; i < counts; i++) {
        const tks_count *count =
            i < old->counter_count ? &old->counters[i] : &old->faults[i - old->counter_count];
        size += strlen(count->id) + strlen(count->label) + 2;
    }
    char *pool = tks_alloc(size);
    if (!pool)
        return NULL;

    tks_snapshot *copy = carve(&pool, from, sizeof *from);
    tks_entry *entries = carve(&pool, old->entries, old->entry_count * sizeof *entries);
    tks_count *all = carve(&pool, old->counters, old->counter_count * sizeof *all);
    copy->profile.faults = carve(&pool, old->faults, old->fault_count * sizeof *all);
    copy->profile.paths = carve(&pool, old->paths, old->path_count * sizeof(tks_path));
    copy->profile.entries = entries;
    copy->profile.counters = all;
    copy->profile.table = carve_string(&pool, old->table);
    for (size_t i = 0; i < old->entry_count; i++) {
        entries[i].id = carve_string(&pool, entries[i].id);
        entries[i].label = carve_string(&pool, entries[i].label);
    }
    for (size_t i = 0; i < counts; i++) {
        all[i].id = carve_string(&pool, all[i].id);
        all[i].label = carve_string(&pool, all[i].label);
    }
    return copy;
}

/* A clear changes no figure: it remembers what was shown, and later profiles leave that out. */
static tks_snapshot *take_profile(tks_tree *sums, tks_tree *cleared, const tks_names *names,
                                  unsigned flags) {
    tks_view view = {0};
    tks_merge_tree(sums, cleared, true);
    bool whole = tks_view_tree(&view, sums, names) && !tks_allocation_failed;
    view.snapshot.heading = flags & TKS_PROCESS ? "process, threads summed" : "thread";
    tks_snapshot *copy = whole ? copy_snapshot(&view.snapshot) : NULL;
    if (copy && (flags & TKS_CLEAR))
        tks_merge_tree(cleared, sums, false);
    tks_free_view(&view);
    return copy;
}

int tks_get_profile(tks_table *table, const tks_profile **profile, unsigned flags) {
    if (profile)
        *profile = NULL;
    if (!profile || !table)
        return TKS_BAD_ARGUMENT;
    tks_recorder *recorder = tks_recorder_for(table);
    if (!recorder)
        return TKS_NO_MEMORY;
    tks_thread *paused = pause_this_thread();
    tks_names *names = recorder->names;
    tks_totals totals = {0};
    tks_mutex *lock = flags & TKS_PROCESS ? &tks_process.lock : &recorder->lock;
    tks_lock(lock);
    if (flags & TKS_PROCESS)
        add_all_threads(&totals, names);
    else
        tks_add_recorder(&totals, recorder, true);
    tks_snapshot *copy = take_profile(
        &totals.tree, flags & TKS_PROCESS ? &names->cleared : &recorder->cleared, names, flags);
    tks_unlock(lock);
    tks_free_totals(&totals);
    tks_report_memory(NULL);
    if (paused)
        tks_resume(paused, false);
    *profile = copy ? &copy->profile : NULL;
    return copy ? TKS_OK : TKS_NO_MEMORY;
}

/* Every profile that a user sees is the first member of a snapshot. */
size_t tks_profile_text(const tks_profile *profile, unsigned flags, char *to, size_t size) {
    tks_text text = {0};
    if (profile)
        tks_write_table(&text, (const tks_snapshot *)profile, flags & TKS_FLAT);
    size_t length = text.failed ? 0 : text.length;
    if (to && size) {
        size_t kept = length < size ? length : size - 1;
        carve(&to, text.bytes, kept);
        *to = 0;
    }
    tks_text_free(&text);
    tks_report_memory(NULL);
    return length;
}

void tks_free_profile(const tks_profile *profile) {
    tks_free(profile);
}
