#include "maker.h"

tks_full_profile *tks_copy_profile(const tks_full_profile *full) {
    const tks_profile *old = &full->profile;
    size_t counts = old->counter_count + old->fault_count;
    size_t size = sizeof *full + old->entry_count * sizeof(tks_entry) +
                  old->path_count * sizeof(tks_path) + counts * sizeof(tks_count) +
                  strlen(old->table) + 1;
    for (size_t i = 0; i < old->entry_count; i++)
        size += strlen(old->entries[i].id) + strlen(old->entries[i].label) + 2;
    for (size_t i = 0; i < counts; i++) {
        const tks_count *count =
            i < old->counter_count ? &old->counters[i] : &old->faults[i - old->counter_count];
        size += strlen(count->id) + strlen(count->label) + 2;
    }
    if (full->clock)
        size += strlen(full->clock) + strlen(full->unit) + 2;
    char *pool = tks_alloc(size);
    if (!pool)
        return NULL;

    tks_full_profile *copy = tks_carve(&pool, full, sizeof *full);
    tks_entry *entries = tks_carve(&pool, old->entries, old->entry_count * sizeof *entries);
    tks_count *all = tks_carve(&pool, old->counters, old->counter_count * sizeof *all);
    copy->profile.faults = tks_carve(&pool, old->faults, old->fault_count * sizeof *all);
    copy->profile.paths = tks_carve(&pool, old->paths, old->path_count * sizeof(tks_path));
    copy->profile.entries = entries;
    copy->profile.counters = all;
    if (full->clock) {
        copy->clock = tks_carve_string(&pool, full->clock);
        copy->unit = tks_carve_string(&pool, full->unit);
    }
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
