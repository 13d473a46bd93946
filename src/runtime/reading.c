/* What a thread can see of its current kernel: the getters and dumpAllTimers. */
#include "process.h"

#include "../output/igc_files.h"

uint64_t tks_gather(tks_recorder *recorder, size_t index, bool whole, bool drained) {
    tks_tally *tally = &recorder->scratch;
    size_t end = whole ? recorder->kernel_count : index + 1;
    tks_tally_clear(tally);
    for (size_t i = index; i < end; i++) {
        tks_tally_merge(tally, &recorder->kernels[i].own);
        if (whole)
            tks_tally_merge(tally, &recorder->kernels[i].inner);
    }
    uint64_t now = drained                         ? TKS_GET(recorder->last)
                   : end == recorder->kernel_count ? tks_peek(recorder, tally)
                                                   : tks_now(recorder);
    tks_mark_running(recorder, tally);
    return now - TKS_GET(recorder->offset);
}

static bool is_showing(const tks_recorder *recorder) {
    return recorder->shown_serial == recorder->serial;
}

/* ---- Getters ---- */

static void cache_tally(tks_recorder *recorder, const tks_tally *tally, bool with_totals) {
    for (size_t i = 0; i < tally->count; i++) {
        tks_slot *slot = tally->items[i].node->slot;
        if (slot && slot->cached != recorder->serial) {
            slot->cached = recorder->serial;
            slot->cached_calls = slot->cached_ticks = 0;
        }
        if (slot) {
            slot->cached_calls += tally->items[i].figures.calls;
            slot->cached_ticks += with_totals ? tally->items[i].figures.total : 0;
        }
    }
}

/* Sums the kernel once, so that a loop over all timers does not sum it for each. */
static void cache_kernel(tks_recorder *recorder) {
    const tks_kernel *kernel = &recorder->kernels[recorder->kernel_count - 1];
    recorder->cached_serial = recorder->serial;
    if (is_showing(recorder)) {
        cache_tally(recorder, &recorder->shown.own, true);
        return;
    }
    tks_lock(&recorder->lock);
    tks_tally_clear(&recorder->scratch);
    tks_peek(recorder, &recorder->scratch);
    cache_tally(recorder, &recorder->scratch, false);
    cache_tally(recorder, &kernel->own, true);
    cache_tally(recorder, &kernel->inner, true);
    tks_unlock(&recorder->lock);
    tks_report_memory(NULL);
}

uint64_t tks_read(tks_table *table, int id, int what) {
    tks_recorder *recorder = tks_recorder_for(table);
    if (recorder && what == TKS_READ_TICKS_PER_SECOND)
        return tks_scale_at(tks_read_clock()).rate;
    if (!recorder || (unsigned)id >= recorder->slot_count)
        return 0;
    if (recorder->cached_serial != recorder->serial)
        cache_kernel(recorder);
    tks_slot *slot = &recorder->slots[id];
    if (slot->cached != recorder->serial)
        return 0;
    if (what == TKS_READ_CALLS)
        return slot->cached_calls;
    uint64_t ticks = slot->cached_ticks;
    if (!is_showing(recorder))
        ticks += TKS_GET(slot->ticks) + (slot->depth ? tks_now(recorder) : 0);
    return what == TKS_READ_TICKS ? ticks
           : what == TKS_READ_NS  ? tks_ns(tks_scale_at(tks_read_clock()), ticks)
                                  : 0;
}

/* ---- Dumps ---- */

/* Leaves the figures in the report's `table`. */
static bool view_current(tks_recorder *recorder, bool in_ticks) {
    tks_lock(&recorder->lock);
    if (is_showing(recorder)) {
        tks_tally_clear(&recorder->scratch);
        tks_tally_merge(&recorder->scratch, &recorder->shown.own);
        tks_mark_running(recorder, &recorder->scratch);
    } else {
        tks_gather(recorder, recorder->kernel_count - 1, true, false);
    }
    bool taken = tks_take_view(&recorder->report.table, &recorder->scratch, recorder->names,
                               tks_reading(recorder), in_ticks);
    tks_unlock(&recorder->lock);
    return taken;
}

static void dump_igc_files(tks_recorder *recorder, const char *name, unsigned flags) {
    const tks_names *names = recorder->names;
    tks_igc_row *rows = tks_alloc(names->listed * sizeof *rows);
    if (rows && view_current(recorder, false)) {
        bool hide_builder = (flags & TKS_IGC_FILES) && !(flags & TKS_IGC_BUILDER);
        for (size_t i = 0; i < names->listed; i++) {
            const tks_name *timer = &names->timers[i];
            const tks_entry *entry = tks_find_entry(&recorder->report.table, timer);
            const char prefix[] = "VISA_BUILDER_";
            rows[i] = (tks_igc_row){timer->written, entry ? entry->total_ns : 0,
                                    hide_builder && !strncmp(timer->id, prefix, sizeof prefix - 1)};
        }
        tks_write_igc_files(&tks_settings.igc, name, rows, names->listed, !(flags & TKS_TICKS));
    }
    tks_free(rows);
}

static void dump_table(tks_recorder *recorder, const char *name, unsigned flags) {
    const tks_kernel *kernel =
        is_showing(recorder) ? &recorder->shown : &recorder->kernels[recorder->kernel_count - 1];
    if (!name && (is_showing(recorder) || kernel->sequence))
        name = kernel->name.bytes;
    uint64_t sequence = kernel->sequence ? kernel->sequence : kernel->inner_sequence;
    if (!tks_in_focus(name, sequence) || !view_current(recorder, flags & TKS_TICKS))
        return;
    tks_full_profile *snapshot = &recorder->report.table.snapshot;
    tks_profile *profile = &snapshot->profile;
    bool empty = !profile->entry_count && !profile->counter_count && !profile->fault_count;
    if (empty && !tks_is_on())
        return;

    tks_text *text = &recorder->report.text;
    tks_text_clear(text);
    profile->kernel = name;
    tks_write_table(text, snapshot, flags & TKS_FLAT ? TKS_AS_FLAT_LIST : TKS_AS_TREE);
    if (!profile->entry_count && tks_others_have_timed(recorder))
        tks_put(text,
                "No timer ran here, but some did on other threads: see dumpProcessTimers().\n");
    tks_put(text, "\n");
    tks_print(text);
}

void tks_dump(tks_table *table, const char *name, unsigned flags) {
    tks_recorder *recorder = tks_begin(table);
    if (!recorder)
        return;
    tks_pause(recorder);
    bool again =
        name && is_showing(recorder) && !strncmp(name, recorder->shown.name.bytes, TKS_MAX_NAME);
    bool ends = name && recorder->kernel_count == 1 && !again;
    if (ends)
        tks_finish_kernel(recorder, 0, true, name);
    bool igc = (flags & TKS_IGC_FILES) || (tks_wants(TKS_WANT_IGC) && recorder->names->listed);
    if (igc)
        dump_igc_files(recorder, name, flags);
    if (!(flags & TKS_IGC_FILES) || (ends && tks_wants(TKS_WANT_KERNELS)))
        dump_table(recorder, name, flags);
    tks_resume(recorder->thread, false);
    tks_done(recorder);
}
