/* The public calls that print: dumpAllTimers and dumpProcessTimers. */
#include "closing.h"

#include "../base/warn.h"
#include "../output/table.h"
#include "../process/delivery.h"
#include "../process/files.h"
#include "../process/summary.h"

/* The current kernel's table. It lasts until the lane's next report. Null without memory. */
static tks_maker *profile_current(tks_lane *lane, const char *name, tks_scale scale) {
    tks_recorder *recorder = &lane->recorder;
    tks_maker *maker = &lane->report.table;
    tks_lock(&recorder->lock);
    tks_gather_current(recorder);
    bool whole = tks_profile_tally(maker, &recorder->kernels.gathered, scale) &&
                 tks_identify_profile(maker, &tks_current_kernel(recorder)->id);
    tks_unlock(&recorder->lock);
    tks_put_table_in(&maker->made, recorder->names);
    maker->made.profile.kernel = name;
    return whole ? maker : NULL;
}

static tks_scale scale_of(tks_lane *lane) {
    return tks_scale_at(tks_reading(&lane->recorder.hot));
}

static void dump_igc_files(tks_lane *lane, const char *name, unsigned flags) {
    const tks_maker *maker = profile_current(lane, name, scale_of(lane));
    if (!maker)
        return;
    tks_igc_files files = {0};
    tks_write_igc_files(&files, maker, lane->recorder.names, flags);
    tks_save_igc_files(&files);
    tks_free_igc_files(&files);
}

static void print_table(tks_lane *lane, const tks_full_profile *full, unsigned flags) {
    const tks_profile *profile = &full->profile;
    bool empty = !profile->entry_count && !profile->counter_count && !profile->fault_count;
    if (empty && !tks_is_on())
        return;
    tks_text *text = &lane->report.text;
    tks_text_clear(text);
    tks_write_table(text, full, flags & TKS_FLAT ? TKS_AS_FLAT_LIST : TKS_AS_TREE);
    if (!profile->entry_count && tks_others_have_timed(lane->table))
        tks_put(text,
                "No timer ran here, but some did on other threads: see dumpProcessTimers().\n");
    tks_put(text, "\n");
    tks_print(text);
}

static void dump_table(tks_lane *lane, const char *name, unsigned flags) {
    const tks_kernel *kernel = tks_current_kernel(&lane->recorder);
    if (!name && (tks_is_showing_dump(&lane->recorder) || kernel->sequence))
        name = kernel->id.name.bytes;
    if (!tks_in_focus(name, kernel->sequence ? kernel->sequence : kernel->inner_sequence))
        return;
    bool in_ticks = flags & TKS_TICKS;
    tks_maker *maker = profile_current(lane, name, in_ticks ? TKS_UNSCALED : scale_of(lane));
    if (!maker)
        return;
    maker->made.in_ticks = in_ticks;
    print_table(lane, &maker->made, flags);
}

/* A dump with a name ends the unnamed kernel, unless it only repeats the last dump. */
static bool dump_ends_kernel(const tks_recorder *recorder, const char *name) {
    if (!name || recorder->kernels.count > 1)
        return false;
    return !tks_is_showing_dump(recorder) ||
           strncmp(name, recorder->kernels.dumped.id.name.bytes, TKS_MAX_NAME) != 0;
}

void tks_dump(tks_table *table, const char *name, unsigned flags) {
    tks_lane *lane = tks_begin(table);
    if (!lane)
        return;
    tks_pause(lane);
    bool ends = dump_ends_kernel(&lane->recorder, name);
    if (ends)
        tks_end_dumped_kernel(lane, name);
    if ((flags & TKS_IGC_FILES) || (tks_wants(TKS_WANT_IGC) && lane->recorder.names->listed))
        dump_igc_files(lane, name, flags);
    if (!(flags & TKS_IGC_FILES) || (ends && tks_wants(TKS_WANT_KERNELS)))
        dump_table(lane, name, flags);
    tks_resume(lane->thread);
    tks_done(lane);
}

void tks_dump_process(void) {
    if (tks_is_inside())
        return;
    bool on = tks_is_on();
    tks_thread *paused = tks_pause_this_thread();
    tks_text text = {0};
    tks_write_summaries(&text);
    if (!text.length && on)
        tks_put(&text, "process: nothing has been timed\n\n");
    tks_print(&text);
    tks_text_free(&text);
    tks_report_failed_allocation();
    tks_resume(paused);
}
