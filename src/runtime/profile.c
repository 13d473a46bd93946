/* Profiles: sums over kernels, copied out for the caller to keep. */
#include "process.h"

/* One allocation with its strings, so that it outlives even tks_release. */
static tks_full_profile *copy_snapshot(const tks_full_profile *from) {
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

    tks_full_profile *copy = tks_carve(&pool, from, sizeof *from);
    tks_entry *entries = tks_carve(&pool, old->entries, old->entry_count * sizeof *entries);
    tks_count *all = tks_carve(&pool, old->counters, old->counter_count * sizeof *all);
    copy->profile.faults = tks_carve(&pool, old->faults, old->fault_count * sizeof *all);
    copy->profile.paths = tks_carve(&pool, old->paths, old->path_count * sizeof(tks_path));
    copy->profile.entries = entries;
    copy->profile.counters = all;
    copy->profile.table = tks_carve_string(&pool, old->table);
    for (size_t i = 0; i < old->entry_count; i++) {
        entries[i].id = tks_carve_string(&pool, entries[i].id);
        entries[i].label = tks_carve_string(&pool, entries[i].label);
    }
    for (size_t i = 0; i < counts; i++) {
        all[i].id = tks_carve_string(&pool, all[i].id);
        all[i].label = tks_carve_string(&pool, all[i].label);
    }
    return copy;
}

/* A clear changes no figure: it remembers what was shown, and later profiles leave that out. */
static tks_full_profile *take_profile(tks_tree *sums, tks_tree *cleared, const tks_names *names,
                                      unsigned flags) {
    tks_view view = {0};
    tks_merge_tree(sums, cleared, true);
    bool whole = tks_view_tree(&view, sums, names) && !tks_allocation_failed;
    view.snapshot.heading = flags & TKS_PROCESS ? "process, threads summed" : "thread";
    tks_full_profile *copy = whole ? copy_snapshot(&view.snapshot) : NULL;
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
    tks_thread *paused = tks_pause_this_thread();
    tks_names *names = recorder->names;
    tks_totals totals = {0};
    tks_mutex *lock = flags & TKS_PROCESS ? &tks_process.lock : &recorder->lock;
    tks_lock(lock);
    bool stuck = false;
    if (flags & TKS_PROCESS)
        stuck = tks_add_all_threads(&totals, names);
    else
        tks_add_recorder(&totals, recorder, true);
    tks_tree *cleared = flags & TKS_PROCESS ? &names->cleared : &recorder->cleared;
    tks_full_profile *copy = stuck ? NULL : take_profile(&totals.tree, cleared, names, flags);
    tks_unlock(lock);
    tks_free_totals(&totals);
    tks_report_memory(NULL);
    if (paused)
        tks_resume(paused, false);
    *profile = copy ? &copy->profile : NULL;
    return copy ? TKS_OK : stuck ? TKS_STUCK_THREAD : TKS_NO_MEMORY;
}

/* Every profile that a user sees is the first member of a snapshot. */
size_t tks_profile_text(const tks_profile *profile, unsigned flags, char *to, size_t size) {
    tks_text text = {0};
    if (profile)
        tks_write_table(&text, (const tks_full_profile *)profile,
                        flags & TKS_FLAT ? TKS_AS_FLAT_LIST : TKS_AS_TREE);
    size_t length = text.failed ? 0 : text.length;
    if (to && size) {
        size_t kept = length < size ? length : size - 1;
        tks_carve(&to, text.bytes, kept);
        *to = 0;
    }
    tks_text_free(&text);
    tks_report_memory(NULL);
    return length;
}

void tks_free_profile(const tks_profile *profile) {
    tks_free(profile);
}
