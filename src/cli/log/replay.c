/* Open spans form a stack. Time goes to the call path on top, in the innermost kernel. Timers know
 * of no kernel, so a path goes on through a kernel's edge. A span that outlives the one under it
 * moves down, with no new call: clang 19 leaves a header in the middle of a declaration's span. It
 * may enter one there too. That header goes under the declaration, which so keeps its time.
 *
 * Recursion does not deepen the tree. A timer that is already open gets a node marked as recursive,
 * and what it calls hangs beside that node. */
#include "replay.h"

/* An event is chosen by its name or its category. The first name is empty. */
trace_tables new_tables(const trace *from, const string_list *kernel_events) {
    size_t count = from->name_count;
    trace_tables tables = {from, allocate(count, sizeof(bool)), allocate(count, sizeof(size_t)),
                           allocate(count, sizeof(tks_text)), allocate(count, sizeof(int))};
    for (size_t name = 1; name < count; name++)
        for (size_t i = 0; i < kernel_events->count; i++)
            tables.makes_kernels[name] |= !strcmp(kernel_events->at[i], from->names[name].text);
    return tables;
}

void free_tables(trace_tables *tables) {
    for (size_t i = 0; i < tables->from->name_count; i++)
        tks_text_free(&tables->quoted_names[i]);
    free(tables->quoted_names);
    free(tables->makes_kernels);
    free(tables->latest_paths);
    free(tables->timer_places);
}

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
    trace_tables *tables;
    replay made;
    LIST(frame) stack; /* the lowest is the track's own, and never ends */
    int64_t now_ns;
    dictionary path_numbers;
    LIST(frame) lifted;         /* from the stack, to be put back */
    size_t *kernel_of_function; /* 0 until it begins */
} player;

static frame *top(const player *p) {
    return &p->stack.at[p->stack.count - 1];
}

/* ---- Paths ---- */

static bool path_holds(const replay *made, size_t path, size_t name) {
    for (; path != ROOT_PATH; path = made->paths.at[path].parent)
        if (made->paths.at[path].timer == name)
            return true;
    return false;
}

static size_t child_path(player *p, size_t parent, size_t name) {
    size_t *latest = &p->tables->latest_paths[name];
    const traced_path *likely =
        &p->made.paths.at[*latest < p->made.paths.count ? *latest : ROOT_PATH];
    if (likely->parent == parent && likely->timer == name)
        return *latest;
    *latest = number_of(&p->path_numbers, KEY((uint64_t)parent << 32 | name)) + 1;
    if (*latest == p->made.paths.count) {
        bool repeats = path_holds(&p->made, parent, name);
        PUSH(p->made.paths, (traced_path){parent, name, repeats, .has_recursed = repeats});
    }
    return *latest;
}

static void enter_timer(player *p, position *at, size_t name) {
    if (p->made.paths.at[at->trunk].timer == name) {
        p->made.paths.at[at->trunk].has_recursed = true;
        at->path = at->trunk;
        return;
    }
    at->path = child_path(p, at->trunk, name);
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
    if (each->kind == TIMER_SPAN || each->kind == LOOSE_SPAN) {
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
    top(p)->self_ns += (uint64_t)to_ns - (uint64_t)p->now_ns;
    p->now_ns = to_ns;
}

static void lift_top(player *p) {
    keep_slice(p, top(p));
    PUSH(p->lifted, *top(p));
    p->stack.count--;
}

static void put_back(player *p) {
    while (p->lifted.count) {
        const frame *moved = &p->lifted.at[--p->lifted.count];
        push(p, moved->span, moved->own_kernel, 0);
    }
}

/* Ends the span that is due first. Those above it move down. */
static void end_next_span(player *p) {
    advance(p, top(p)->first_end_ns);
    while (top(p)->span->end_ns != p->now_ns)
        lift_top(p);
    keep_slice(p, top(p));
    p->stack.count--;
    put_back(p);
}

/* Lifts the spans that a loose one is to go under. */
static void make_way_for(player *p, const span *next) {
    while (next->kind == LOOSE_SPAN && top(p)->span->kind == TIMER_SPAN &&
           top(p)->span->end_ns < next->end_ns)
        lift_top(p);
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

static const char *name_by_subject(player *p, const span *each) {
    dictionary *names = &p->made.functions.names;
    const span_name *event = &p->from->names[each->event];
    if (!each->subject || each->kind == KERNEL_SPAN)
        return p->from->names[each->name].text;
    if (event->role == INCLUDES_FILE)
        return name_of_header(names, each->subject);
    if (!p->from->has_details || event->role == INSTANTIATES_FUNCTION ||
        event->role == EMITS_FUNCTION)
        return each->subject;
    return name_of_symbol(names, each->subject, strlen(each->subject));
}

/* NONE if the span is part of the kernel around it. */
static size_t kernel_of(player *p, const span *each, size_t index) {
    const bool *makes_kernels = p->tables->makes_kernels;
    if (each->kind == KERNEL_SPAN || makes_kernels[each->event] || makes_kernels[each->category])
        return add_kernel(p, name_by_subject(p, each), top(p)->at.kernel, each);
    const track_functions *functions = &p->made.functions;
    size_t function = functions->of_span ? functions->of_span[index] : NONE;
    if (function == NONE)
        return NONE;
    size_t *kernel = &p->kernel_of_function[function];
    if (!*kernel)
        *kernel = add_kernel(p, functions->names.keys.at[function].bytes, 0, each);
    return *kernel;
}

/* Between the spans of an async track, nothing runs. */
replay replay_track(trace_tables *tables, const span_track *track, bool finds_functions) {
    static const span endless = {.end_ns = INT64_MAX};
    player p = {.from = tables->from, .tables = tables, .now_ns = track->spans[0].begin_ns};
    if (finds_functions) {
        p.made.functions = find_functions(p.from, track);
        p.kernel_of_function = allocate(p.made.functions.names.keys.count, sizeof(size_t));
    }
    add_kernel(&p, NULL, NONE, track->spans);
    RESERVE(p.made.slices, track->span_count);
    PUSH(p.made.paths, (traced_path){.parent = NONE, .timer = NONE});
    PUSH(p.stack, (frame){.span = &endless,
                          .at.is_untimed = track->is_async,
                          .first_end_ns = endless.end_ns});

    for (size_t i = 0; i < track->span_count; i++) {
        const span *next = &track->spans[i];
        while (ends_before(top(&p), next))
            end_next_span(&p);
        advance(&p, next->begin_ns);
        make_way_for(&p, next);
        push(&p, next, kernel_of(&p, next, i), 1);
        put_back(&p);
    }
    while (p.stack.count > 1)
        end_next_span(&p);
    keep_slice(&p, top(&p));

    free(p.stack.at);
    free(p.lifted.at);
    free(p.kernel_of_function);
    free_dictionary(&p.path_numbers);
    return p.made;
}

replay skim_track(const trace *from, const span_track *track) {
    replay made = {.functions = find_back_end_functions(from, track)};
    slice whole = {.path = ROOT_PATH, .next = NONE};
    for (size_t i = 0; i < track->span_count; i++)
        raise_to(&whole.self_ns,
                 (uint64_t)track->spans[i].end_ns - (uint64_t)track->spans->begin_ns);
    PUSH(made.slices, whole);
    PUSH(made.kernels, (traced_kernel){NULL, NONE, track->spans, .slices = 0});
    return made;
}

void free_replay(replay *played) {
    free(played->kernels.at);
    free(played->paths.at);
    free(played->slices.at);
    free_dictionary(&played->functions.names);
    free(played->functions.of_span);
}
