#include "timeline.h"

#include "files.h"
#include "settings.h"

enum { NOTES = 2048, MAX_HELD_NOTES = 1 << 20 };

/* ---- The lane's track in the trace ---- */

static void name_process(tks_track *track) {
    char program[TKS_OS_NAME_SIZE];
    tks_lock(&tks_settings.lock);
    memcpy(program, tks_get_identity()->program, sizeof program);
    tks_unlock(&tks_settings.lock);
    tks_trace_metadata(track, "process_name", program);
}

static void name_track(tks_track *track, const tks_lane *lane) {
    tks_thread *thread = lane->thread;
    if (thread == tks_this.thread) /* pools name their threads late */
        tks_os_thread_name(thread->name);
    tks_text name = {0};
    tks_put(&name, *thread->name ? thread->name : "thread");
    tks_put(&name, " ");
    tks_put_uint(&name, thread->id);
    tks_put(&name, ", ");
    tks_put(&name, lane->recorder.names->table);
    tks_trace_metadata(track, "thread_name", tks_text_string(&name));
    tks_text_free(&name);
}

/* Starts the track anew if its earlier events are in another file, or gone. */
static void join_trace(tks_lane *lane) {
    tks_trace_file *file = &tks_files.trace;
    tks_timeline *timeline = lane->timeline;
    tks_track *track = &timeline->player.track;
    if (timeline->opening == file->sink.openings && track->offset)
        return;
    timeline->player.shown = false;
    if (tks_trace_is_full(track))
        return;
    tks_start_track(track, tks_os_pid());
    if (file->named_in != file->sink.openings || !track->offset)
        name_process(track);
    name_track(track, lane);
    file->named_in = timeline->opening = file->sink.openings;
}

static void tell_of_limit(tks_timeline *timeline) {
    tks_sink *sink = &tks_files.trace.sink;
    tks_player *player = &timeline->player;
    if (!tks_trace_is_full(&player->track) || sink->complained)
        return;
    if (timeline->opening == sink->openings)
        tks_trace_limit_notice(&player->track, player->last_ns);
    tks_sink_complain(sink, "", "the trace has reached its size limit, TICKSLOT_TRACE_LIMIT");
}

/* ---- Playing ---- */

static bool dump_may_yet_name(tks_recorder *recorder) {
    return recorder->kernels.count == 1 && !tks_innermost(recorder)->had_inner;
}

static bool is_batch_in_focus(tks_recorder *recorder, const tks_batch *batch) {
    if (tks_innermost(recorder)->sequence)
        return tks_innermost(recorder)->in_focus;
    return (batch->ending != 0 && dump_may_yet_name(recorder)) || tks_in_focus(NULL, 0);
}

static void play_to_trace(tks_lane *lane, tks_batch *batch, uint64_t now) {
    tks_player *player = &lane->timeline->player;
    bool ends_all = batch->ending == 0;
    if (is_batch_in_focus(&lane->recorder, batch) && !tks_trace_is_full(&player->track))
        tks_show_spans(player, batch);
    else
        tks_hide_spans(player, batch);
    for (tks_play_notes(player, batch); batch->next < batch->end; tks_play_notes(player, batch))
        tks_write_trace_events(&tks_files.trace, &player->track);
    if (ends_all)
        tks_end_spans(player, batch, now);
    else if (tks_files.trace.moves)
        tks_hide_spans(player, batch);
}

static void play_without_trace(tks_player *player, tks_batch *batch, uint64_t now) {
    bool ends_all = batch->ending == 0;
    player->shown = false;
    tks_play_notes(player, batch);
    if (ends_all)
        tks_end_spans(player, batch, now);
}

static bool clock_suits_trace(void) {
    if (tks_counts_elapsed_time())
        return true;
    tks_sink *sink = &tks_files.trace.sink;
    tks_lock(&sink->lock);
    tks_sink_complain(sink, "", "a timeline needs elapsed time, and TICKSLOT_CLOCK names another");
    tks_unlock(&sink->lock);
    return false;
}

static void play_batch(tks_lane *lane, tks_batch *batch) {
    tks_player *player = &lane->timeline->player;
    uint64_t now = tks_now(&lane->recorder.hot);
    player->scale = tks_scale_at(tks_read_clock());
    bool has_events = tks_wants(TKS_WANT_TRACE) && clock_suits_trace() &&
                      (player->shown || is_batch_in_focus(&lane->recorder, batch));
    if (!has_events || !tks_begin_trace_batch(&tks_files.trace, &player->track)) {
        play_without_trace(player, batch, now);
        return;
    }
    join_trace(lane);
    play_to_trace(lane, batch, now);
    tell_of_limit(lane->timeline);
    tks_end_trace_batch(&tks_files.trace, &player->track);
}

void tks_play_timeline(tks_lane *lane, size_t ending) {
    tks_timeline *timeline = lane->timeline;
    if (!timeline)
        return;
    size_t count = atomic_load_explicit(&timeline->notes.count, memory_order_acquire);
    tks_batch batch = {.next = timeline->notes.items + timeline->played,
                       .end = timeline->notes.items + count,
                       .kernels = lane->recorder.kernels.open,
                       .ending = ending,
                       .least_ns = TKS_GET(tks_settings.trace_over_ns)};
    if (tks_wants(TKS_WANT_PHASES))
        batch.phases = &tks_innermost(&lane->recorder)->phases;
    if (!lane->closed && !timeline->player.broken)
        play_batch(lane, &batch);

    timeline->played = count;
    if (lane->thread == tks_this.thread) {
        timeline->played = 0;
        TKS_SET(timeline->notes.count, 0);
    }
}

/* The notes of a kernel that is not in focus wait, up to a limit, for a name that may put it there.
 */
void tks_make_room_for_notes(tks_lane *lane) {
    if (!tks_notes_are_nearly_full(&lane->recorder.hot))
        return;
    tks_notes *notes = &lane->timeline->notes;
    tks_lock(&lane->recorder.lock);
    const tks_kernel *kernel = tks_innermost(&lane->recorder);
    bool chosen = kernel->sequence && kernel->in_focus;
    bool hold = tks_wants(TKS_WANT_FOCUS) && !chosen && !kernel->had_inner &&
                notes->capacity < MAX_HELD_NOTES;
    if (!hold || !TKS_RESERVE(notes->items, notes->capacity, notes->capacity + 1))
        tks_play_timeline(lane, TKS_NO_KERNEL);
    tks_unlock(&lane->recorder.lock);
}

/* ---- Starting and stopping ---- */

static void start_timeline(tks_lane *lane) {
    tks_timeline *timeline = lane->timeline = tks_alloc(sizeof *timeline);
    if (timeline && TKS_RESERVE(timeline->notes.items, timeline->notes.capacity, NOTES) &&
        tks_start_player(&timeline->player, &lane->recorder.hot))
        lane->recorder.hot.notes = &timeline->notes;
    else
        tks_free_timeline(lane);
}

void tks_match_timeline_to_settings(tks_lane *lane) {
    tks_lock(&lane->recorder.lock);
    if (!tks_wants(TKS_WANT_TIMELINE))
        tks_free_timeline(lane);
    else if (!lane->timeline)
        start_timeline(lane);
    tks_unlock(&lane->recorder.lock);
    unsigned gate = lane->timeline ? TKS_GATE_TIMELINE : TKS_GATE_OPEN;
    lane->recorder.hot.key = lane->table->key + gate;
    tks_leave_hot_path(&tks_this);
}

static void end_track(tks_lane *lane, void *unused) {
    (void)unused;
    tks_play_timeline(lane, 0);
}

void tks_end_all_tracks(void) {
    tks_lock(&tks_threads.lock);
    tks_visit_lanes(NULL, end_track, NULL);
    tks_unlock(&tks_threads.lock);
}
