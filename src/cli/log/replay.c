#include "replay.h"

#include "functions.h"

/* What time goes to. */
typedef struct position {
    size_t kernel, path;
    size_t trunk; /* the path that holds each open timer once */
    bool is_untimed;
} position;

typedef struct frame {
    const span *span;
    size_t own_kernel; /* NONE if it takes that of the frame under it */
    position at;
    uint64_t self_ns; /* since it came to that position */
    uint32_t calls;
    int64_t first_end_ns; /* of this frame and all under it */
} frame;

typedef struct player {
    const trace *from;
    replay made;
    LIST(frame) stack; /* the lowest is the track's own, and never ends */
    int64_t now_ns;
    dictionary path_numbers;
    size_t *latest_paths; /* by timer, which mostly runs where it last ran; at first the root */
    bool *makes_kernels;  /* by event name */
    size_t *functions;    /* by span; null if functions are not kernels */
    size_t *kernel_of_function; /* 0 until it begins */
} player;

static frame *top(const player *p) {
    return &p->stack.at[p->stack.count - 1];
}

/* ---- Paths ---- */

static bool path_holds(const replay *made, size_t path, size_t timer) {
    for (; path != ROOT_PATH; path = made->paths.at[path].parent)
        if (made->paths.at[path].timer == timer)
            return true;
    return false;
}

static size_t child_path(player *p, size_t parent, size_t timer) {
    size_t *latest = &p->latest_paths[timer];
    if (p->made.paths.at[*latest].parent == parent)
        return *latest;
    *latest = number_of(&p->path_numbers, KEY((uint64_t)parent << 32 | timer)) + 1;
    if (*latest == p->made.paths.count) {
        bool repeats = path_holds(&p->made, parent, timer);
        PUSH(p->made.paths, (traced_path){parent, timer, repeats, .has_recursed = repeats});
    }
    return *latest;
}

static void enter_timer(player *p, position *at, size_t timer) {
    if (p->made.paths.at[at->trunk].timer == timer) {
        p->made.paths.at[at->trunk].has_recursed = true;
        at->path = at->trunk;
        return;
    }
    at->path = child_path(p, at->trunk, timer);
    if (!p->made.paths.at[at->path].repeats_a_timer)
        at->trunk = at->path;
}

/* ---- The stack ---- */

static void push(player *p, const span *each, size_t own_kernel, uint32_t calls) {
    PUSH(p->stack, (frame){each, own_kernel, top(p)->at, .first_end_ns = top(p)->first_end_ns});
    frame *made = top(p);
    if (each->end_ns < made->first_end_ns)
        made->first_end_ns = each->end_ns;
    if (own_kernel != NONE)
        made->at.kernel = own_kernel;
    made->at.is_untimed = each->kind == UNTIMED_SPAN;
    if (each->kind == TIMER_SPAN) {
        enter_timer(p, &made->at, each->name);
        made->calls = calls;
    }
}

static void keep_slice(player *p, const frame *of) {
    if (of->at.is_untimed || (!of->self_ns && !of->calls))
        return;
    size_t *head = &p->made.kernels.at[of->at.kernel].slices;
    PUSH(p->made.slices, (slice){of->self_ns, (uint32_t)of->at.path, of->calls, *head});
    *head = p->made.slices.count - 1;
}

static void advance(player *p, int64_t to_ns) {
    top(p)->self_ns += (uint64_t)(to_ns - p->now_ns);
    p->now_ns = to_ns;
}

/* Ends the span that is due first. Those above it move down. */
static void end_next_span(player *p) {
    advance(p, top(p)->first_end_ns);
    size_t count = p->stack.count, ended = count - 1;
    while (p->stack.at[ended].span->end_ns != p->now_ns)
        ended--;
    keep_slice(p, &p->stack.at[ended]);
    p->stack.count = ended;
    for (size_t i = ended + 1; i < count; i++) {
        frame moved = p->stack.at[i];
        keep_slice(p, &moved);
        push(p, moved.span, moved.own_kernel, 0);
    }
}

/* A span of no length, at the very end of another, was inside it if it was written first. */
static bool ends_before(const frame *open, const span *next) {
    if (open->first_end_ns != next->begin_ns || next->end_ns != next->begin_ns)
        return open->first_end_ns <= next->begin_ns;
    return open->span->end_ns == next->begin_ns && open->span->order < next->order;
}

/* ---- Kernels ---- */

static size_t add_kernel(player *p, const char *name, size_t outer, const span *first) {
    PUSH(p->made.kernels, (traced_kernel){name, outer, first, .slices = NONE});
    return p->made.kernels.count - 1;
}

static const char *name_by_detail(player *p, const span *each) {
    if (!each->detail)
        return p->from->names[each->name].text;
    char *readable = demangled(each->detail);
    const char *name = intern(&p->made.names, readable ? readable : each->detail);
    free(readable);
    return name;
}

/* NONE if the span is part of the kernel around it. */
static size_t kernel_of(player *p, const span *each, size_t index) {
    if (each->kind == KERNEL_SPAN || p->makes_kernels[each->event])
        return add_kernel(p, name_by_detail(p, each), top(p)->at.kernel, each);
    size_t function = p->functions ? p->functions[index] : NONE;
    if (function == NONE)
        return NONE;
    size_t *kernel = &p->kernel_of_function[function];
    if (!*kernel)
        *kernel = add_kernel(p, p->made.names.keys.at[function].bytes, 0, each);
    return *kernel;
}

static void choose_kernels(player *p, const span_track *track, const event_names *events) {
    p->makes_kernels = allocate(p->from->name_count, sizeof *p->makes_kernels);
    for (size_t name = 0; name < p->from->name_count; name++)
        for (size_t i = 0; i < events->count; i++)
            p->makes_kernels[name] |= !strcmp(events->at[i], p->from->names[name].text);
    if (!events->count) {
        p->functions = find_functions(p->from, track, &p->made.names);
        p->kernel_of_function = allocate(p->made.names.keys.count + 1, sizeof(size_t));
    }
}

replay replay_track(const trace *from, const span_track *track, const event_names *kernel_events) {
    static const span endless = {.end_ns = INT64_MAX};
    player p = {.from = from, .now_ns = track->spans[0].begin_ns};
    p.latest_paths = allocate(from->name_count, sizeof *p.latest_paths);
    choose_kernels(&p, track, kernel_events);
    add_kernel(&p, NULL, NONE, track->spans);
    RESERVE(p.made.slices, track->span_count);
    PUSH(p.made.paths, (traced_path){.parent = NONE, .timer = NONE});
    PUSH(p.stack, (frame){.span = &endless, .first_end_ns = endless.end_ns});

    for (size_t i = 0; i < track->span_count; i++) {
        const span *next = &track->spans[i];
        while (ends_before(top(&p), next))
            end_next_span(&p);
        advance(&p, next->begin_ns);
        push(&p, next, kernel_of(&p, next, i), 1);
    }
    while (p.stack.count > 1)
        end_next_span(&p);
    keep_slice(&p, top(&p));

    free(p.stack.at);
    free(p.latest_paths);
    free(p.makes_kernels);
    free(p.functions);
    free(p.kernel_of_function);
    free_dictionary(&p.path_numbers);
    return p.made;
}

void free_replay(replay *played) {
    free(played->kernels.at);
    free(played->paths.at);
    free(played->slices.at);
    free_dictionary(&played->names);
}
