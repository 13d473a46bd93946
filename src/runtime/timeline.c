/* Single spans, for the trace and for TICKSLOT_PRINT=phases.
 *
 * The owner only notes each push and removal in a small buffer. When that is full, or a kernel
 * ends, the notes are played back on a copy of the stack, which turns them into spans that nest. */
#include "process.h"

enum {
    NOTES = 2048,
    SPARE_NOTES = 4,
    /* With a focus, the unnamed kernel's notes wait until a dump names it; but no more than these.
     */
    MAX_HELD_NOTES = 1 << 20
};

typedef enum note_kind { PUSH_TIMER, PUSH_KERNEL, REMOVE, RESTART, OUTPUT, HOOK } note_kind;

typedef struct timeline_note {
    uint64_t time;
    note_kind kind;
    union {
        const tks_name *timer; /* null for a frame that shows nothing */
        const char *kernel;    /* lasts until the flush at the kernel's end */
        uint64_t amount;       /* frames above the one meant, or the ticks of a pause */
    } of;
} timeline_note;

typedef struct open_span {
    const tks_name *timer;
    tks_text kernel; /* quoted */
    uint64_t since;
} open_span;

typedef struct tks_timeline {
    timeline_note *notes;
    atomic_size_t count;
    size_t capacity;
    atomic_bool broken; /* an allocation failed, so spans would no longer pair up */

    /* The playback, under the recorder's lock. */
    size_t played; /* notes that another thread has played; only the owner empties the buffer */
    open_span *spans;
    size_t depth, span_capacity;
    uint64_t time, offset; /* as the recorder's were, at the note that was played last */
    tks_scale scale;
    uint64_t last_ns;
    tks_track track;
    bool writing, shown;      /* a batch is open; the trace has the beginnings of `spans` */
    uint64_t blank, blank_ns; /* where and when the unnamed kernel began in the trace */
} tks_timeline;

/* ---- Notes ---- */

TKS_HOT void add_note(tks_timeline *timeline, timeline_note note) {
    size_t count = TKS_GET(timeline->count);
    timeline->notes[count] = note;
    atomic_store_explicit(&timeline->count, count + 1, memory_order_release);
}

static bool is_nearly_full(tks_timeline *timeline) {
    return TKS_GET(timeline->count) + SPARE_NOTES >= timeline->capacity;
}

TKS_HOT void note_now(tks_recorder *recorder, timeline_note note) {
    note.time = TKS_GET(recorder->last);
    add_note(recorder->timeline, note);
    if (TKS_RARELY(is_nearly_full(recorder->timeline))) {
        tks_pause(recorder);
        tks_resume(recorder->thread, false); /* which relieves it */
    }
}

static timeline_note push_note(const tks_frame *frame, const tks_kernel *kernel) {
    if (tks_is_kernel(frame))
        return (timeline_note){
            0, PUSH_KERNEL, {.kernel = kernel->in_focus ? kernel->name.bytes : NULL}};
    const tks_node *node = TKS_GET(((tks_frame *)frame)->node);
    return (timeline_note){0, PUSH_TIMER, {.timer = tks_has_timer(frame) ? node->name : NULL}};
}

void tks_note_push(tks_recorder *recorder, const tks_frame *frame) {
    note_now(recorder, push_note(frame, &recorder->kernels[recorder->kernel_count - 1]));
}

void tks_note_timer(tks_recorder *recorder, const tks_name *timer) {
    note_now(recorder, (timeline_note){0, PUSH_TIMER, {.timer = timer}});
}

void tks_note_removal(tks_recorder *recorder, size_t above) {
    note_now(recorder, (timeline_note){0, REMOVE, {.amount = above}});
}

void tks_note_restart(tks_recorder *recorder, size_t above) {
    note_now(recorder, (timeline_note){0, RESTART, {.amount = above}});
}

void tks_note_pause(tks_recorder *recorder, uint64_t ticks, bool hook) {
    add_note(recorder->timeline,
             (timeline_note){TKS_GET(recorder->last), hook ? HOOK : OUTPUT, {.amount = ticks}});
}

static bool may_yet_be_named(const tks_recorder *recorder) {
    return recorder->kernel_count == 1 && !recorder->kernels[0].had_inner;
}

void tks_relieve_timeline(tks_recorder *recorder) {
    tks_timeline *timeline = recorder->timeline;
    if (!is_nearly_full(timeline))
        return;
    tks_lock(&recorder->lock);
    bool hold = tks_wants(TKS_WANT_FOCUS) && may_yet_be_named(recorder) &&
                timeline->capacity < MAX_HELD_NOTES;
    if (!hold || !TKS_RESERVE(timeline->notes, timeline->capacity, timeline->capacity + 1))
        tks_flush_timeline(recorder, 0);
    tks_unlock(&recorder->lock);
}

/* ---- Writing spans ---- */

/* On a real clock no two events share a time, since viewers order ties each in their own way. */
TKS_HOT uint64_t next_ns(tks_timeline *timeline) {
    uint64_t reading = timeline->time - timeline->offset;
    uint64_t ns = tks_clock.anchor_ns + tks_ns_since_anchor(timeline->scale, reading);
    uint64_t earliest = timeline->last_ns + (tks_clock.kind != TKS_CLOCK_USERS);
    return timeline->last_ns = ns > earliest ? ns : earliest;
}

static inline void write_span(tks_timeline *timeline, char phase, const open_span *span) {
    if (timeline->shown && timeline->writing && (span->timer || span->kernel.length))
        tks_trace_event(&timeline->track, phase, next_ns(timeline),
                        span->timer ? &span->timer->quoted : &span->kernel,
                        span->timer ? TKS_SPAN_TIMER : TKS_SPAN_KERNEL);
}

static inline void begin_from(tks_timeline *timeline, size_t first) {
    for (size_t i = first; i < timeline->depth; i++)
        write_span(timeline, 'B', &timeline->spans[i]);
}

static inline void end_from(tks_timeline *timeline, size_t first) {
    for (size_t i = timeline->depth; i > first; i--)
        write_span(timeline, 'E', &timeline->spans[i - 1]);
}

static void hide_spans(tks_timeline *timeline) {
    end_from(timeline, 0);
    timeline->shown = false;
}

static void write_pause(tks_timeline *timeline, const timeline_note *note, bool visible) {
    char output[] = "\"(tickslot output)\"", hook[] = "\"(pass hook)\"";
    tks_text name = {.bytes = note->kind == HOOK ? hook : output};
    name.length = strlen(name.bytes);
    if (visible)
        tks_trace_event(&timeline->track, 'B', next_ns(timeline), &name, TKS_SPAN_PAUSE);
    timeline->offset -= note->of.amount;
    if (visible)
        tks_trace_event(&timeline->track, 'E', next_ns(timeline), &name, TKS_SPAN_PAUSE);
}

/* "name: 1.23 ms", with more decimals where two would show nothing. */
static void add_phase(tks_timeline *timeline, tks_kernel *kernel, const open_span *span) {
    if (++kernel->phase_count > TKS_MAX_PHASES)
        return;
    uint64_t ns = tks_ns(timeline->scale, timeline->time - span->since);
    uint64_t step = !ns || ns >= 5000 ? 10000 : ns >= 50 ? 100 : 1;
    tks_put_visible(&kernel->phases, span->timer->label);
    tks_put(&kernel->phases, ": ");
    tks_put_fixed(&kernel->phases, (ns + step / 2) / step, step == 1 ? 6 : step == 100 ? 4 : 2);
    tks_put(&kernel->phases, " ms\n");
}

/* ---- Playback ---- */

static void play_push(tks_timeline *timeline, const timeline_note *note) {
    if (!TKS_RESERVE(timeline->spans, timeline->span_capacity, timeline->depth + 1)) {
        timeline->broken = true;
        return;
    }
    open_span *span = &timeline->spans[timeline->depth++];
    *span = (open_span){.timer = note->kind == PUSH_TIMER ? note->of.timer : NULL,
                        .since = timeline->time};
    if (note->kind == PUSH_KERNEL && note->of.kernel)
        tks_put_json(&span->kernel, note->of.kernel);
    write_span(timeline, 'B', span);
}

static void play_removal(tks_timeline *timeline, const timeline_note *note, tks_kernel *phases) {
    size_t above = (size_t)note->of.amount, at = timeline->depth - 1 - above;
    open_span *span = &timeline->spans[at];
    bool seen = span->timer || span->kernel.length;
    if (seen)
        end_from(timeline, at);
    if (note->kind == REMOVE) {
        if (phases && span->timer)
            add_phase(timeline, phases, span);
        if (span->kernel.bytes)
            tks_text_free(&span->kernel);
        if (above)
            memmove(span, span + 1, above * sizeof *span);
        timeline->depth--;
    }
    if (seen)
        begin_from(timeline, at);
}

/* On a user's clock times may tie, and then only the order of single events shows what nests. */
static bool is_leaf(const timeline_note *note, const timeline_note *last) {
    return note->kind == PUSH_TIMER && note->of.timer && note + 1 < last &&
           note[1].kind == REMOVE && !note[1].of.amount && tks_clock.kind != TKS_CLOCK_USERS;
}

static void play_leaf(tks_timeline *timeline, const timeline_note *note) {
    uint64_t begin_ns = next_ns(timeline);
    timeline->time = note[1].time;
    tks_trace_leaf(&timeline->track, begin_ns, next_ns(timeline), &note->of.timer->quoted);
}

static void play(tks_timeline *timeline, const timeline_note *note, const timeline_note *last,
                 tks_kernel *phases) {
    for (; note < last && !timeline->broken; note++) {
        bool traced = timeline->shown && timeline->writing;
        timeline->time = note->time;
        if (traced && !phases && is_leaf(note, last))
            play_leaf(timeline, note++);
        else if (note->kind <= PUSH_KERNEL)
            play_push(timeline, note);
        else if (note->kind <= RESTART)
            play_removal(timeline, note, phases);
        else
            write_pause(timeline, note, traced);
        if (traced && (timeline->broken || tks_trace_is_full(&timeline->track)))
            hide_spans(timeline);
    }
}

static void begin_batch(tks_recorder *recorder) {
    tks_timeline *timeline = recorder->timeline;
    tks_thread *thread = recorder->thread;
    tks_text name = {0};
    char program[TKS_OS_NAME_SIZE];
    tks_lock(&tks_settings.lock);
    memcpy(program, tks_get_identity()->program, sizeof program);
    tks_unlock(&tks_settings.lock);
    if (thread == tks_this.thread && !timeline->track.opening) /* pools name threads late */
        tks_os_thread_name(thread->name);
    tks_put(&name, *thread->name ? thread->name : "thread");
    tks_put(&name, " ");
    tks_put_uint(&name, thread->id);
    tks_put(&name, ", ");
    tks_put(&name, recorder->names->name);

    bool fresh = false;
    timeline->writing = tks_trace_begin(&timeline->track, &tks_settings.trace, program,
                                        tks_text_string(&name), &fresh);
    if (fresh) {
        timeline->shown = false;
        timeline->blank = 0;
    }
    tks_text_free(&name);
}

static bool is_visible(const tks_recorder *recorder, bool ending) {
    const tks_kernel *kernel = &recorder->kernels[recorder->kernel_count - 1];
    if (kernel->sequence)
        return kernel->in_focus;
    return (!ending && may_yet_be_named(recorder)) || tks_in_focus(NULL, 0);
}

/* A dump names its kernel only as it ends. If the kernel's beginning must be written before that, a
 * blank is left for it. */
static void show_spans(tks_recorder *recorder, const open_span *dumped, bool ending) {
    tks_timeline *timeline = recorder->timeline;
    timeline->shown = true;
    write_span(timeline, 'B', dumped);
    if (!ending && may_yet_be_named(recorder)) {
        timeline->blank = tks_trace_leave_blank(&timeline->track);
        timeline->blank_ns = next_ns(timeline);
    }
    begin_from(timeline, 0);
}

static void end_spans(tks_timeline *timeline, const open_span *dumped, const char *name) {
    end_from(timeline, 0);
    if (!timeline->blank)
        write_span(timeline, 'E', dumped);
    else if (name && timeline->writing)
        tks_trace_fill_blank(&timeline->track, timeline->blank, timeline->blank_ns,
                             next_ns(timeline), name);
    timeline->shown = false;
    timeline->blank = 0;
}

static void play_all(tks_recorder *recorder, size_t count, uint64_t end) {
    tks_timeline *timeline = recorder->timeline;
    tks_kernel *kernel = &recorder->kernels[recorder->kernel_count - 1];
    bool visible = is_visible(recorder, end);
    if (tks_wants(TKS_WANT_TRACE) && (visible || timeline->shown))
        begin_batch(recorder);
    bool showing = timeline->writing && visible && !tks_trace_is_full(&timeline->track);
    const char *name =
        visible && kernel == recorder->kernels && kernel->sequence ? kernel->name.bytes : NULL;
    open_span dumped = {0};
    if (name && showing && !timeline->shown)
        tks_put_json(&dumped.kernel, name);

    const timeline_note *note = timeline->notes + timeline->played, *last = timeline->notes + count;
    /* A pause at the instant at which the spans begin is outside them all. */
    while (!timeline->shown && note < last && note->kind >= OUTPUT && note->time == timeline->time)
        write_pause(timeline, note++, showing);
    if (showing && !timeline->shown)
        show_spans(recorder, &dumped, end);
    else if (!showing)
        hide_spans(timeline);
    bool began_dumped = timeline->shown;

    play(timeline, note, last, tks_wants(TKS_WANT_PHASES) ? kernel : NULL);
    if (end) {
        timeline->time = end > timeline->time ? end : timeline->time;
        if (began_dumped && !timeline->shown) { /* the limit came, and only this span is open */
            timeline->shown = true;
            write_span(timeline, 'E', &dumped);
            timeline->shown = false;
        }
        end_spans(timeline, &dumped, name);
    }
    if (timeline->writing)
        tks_trace_end(&timeline->track, next_ns(timeline));
    timeline->writing = false;
    tks_text_free(&dumped.kernel);
}

void tks_flush_timeline(tks_recorder *recorder, uint64_t end) {
    tks_timeline *timeline = recorder->timeline;
    size_t count = atomic_load_explicit(&timeline->count, memory_order_acquire);
    if (!recorder->closed && !timeline->broken) {
        timeline->scale = tks_scale_at(tks_read_clock());
        play_all(recorder, count, end);
    }
    bool own = recorder->thread == tks_this.thread;
    timeline->played = own ? 0 : count;
    if (own)
        TKS_SET(timeline->count, 0);
}

/* ---- Starting and stopping ---- */

static void free_timeline(tks_timeline *timeline) {
    for (size_t i = 0; i < timeline->depth; i++)
        tks_text_free(&timeline->spans[i].kernel);
    tks_text_free(&timeline->track.text);
    tks_free(timeline->spans);
    tks_free(timeline->notes);
    tks_free(timeline);
}

void tks_free_timeline(tks_recorder *recorder) {
    if (recorder->timeline)
        free_timeline(recorder->timeline);
    recorder->timeline = NULL;
}

/* The frames that are on the stack already begin now. */
static tks_timeline *make_timeline(tks_recorder *recorder) {
    tks_timeline *timeline = tks_alloc(sizeof *timeline);
    if (!timeline)
        return NULL;
    timeline->broken = !TKS_RESERVE(timeline->notes, timeline->capacity, NOTES);
    timeline->time = TKS_GET(recorder->last);
    timeline->offset = TKS_GET(recorder->offset);
    const tks_kernel *kernel = recorder->kernels + 1;
    for (tks_frame *frame = recorder->frames + 1; frame <= recorder->top; frame++) {
        timeline_note note = push_note(frame, kernel);
        kernel += note.kind == PUSH_KERNEL;
        play_push(timeline, &note);
    }
    if (!timeline->broken)
        return timeline;
    free_timeline(timeline);
    return NULL;
}

static void end_track(tks_recorder *recorder, void *unused) {
    (void)unused;
    if (recorder->timeline)
        tks_flush_timeline(recorder, tks_now(recorder));
}

void tks_end_all_tracks(void) {
    tks_lock(&tks_process.lock);
    tks_visit_recorders(NULL, end_track, NULL);
    tks_unlock(&tks_process.lock);
}

void tks_sync_timeline(tks_recorder *recorder) {
    tks_lock(&recorder->lock);
    if (!tks_wants(TKS_WANT_TIMELINE))
        tks_free_timeline(recorder);
    else if (!recorder->timeline)
        recorder->timeline = make_timeline(recorder);
    tks_unlock(&recorder->lock);
    recorder->key = recorder->names->key + (recorder->timeline ? TKS_GATE_TIMELINE : TKS_GATE_OPEN);
    tks_leave_hot_path(&tks_this);
}
