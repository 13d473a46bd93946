/* The model keeps a plain stack and, for every step of the clock, works out the call path anew. */
#include "model.h"

enum { DEPTH = 12, PATHS = 400 };
typedef enum kind { SCOPE, STARTED, KERNEL_SCOPE, KERNEL_BEGUN } kind;
enum { ABANDONED, UNMATCHED, FAULTS };
static const char letters[] = "ABCDT"; /* the timers' ids */

typedef struct figures {
    uint64_t calls[NUM_TIMERS], total[NUM_TIMERS], self[NUM_TIMERS];
} figures;

typedef struct kernel {
    char name[16];
    figures own, with_inner;
    struct {
        char ids[2 * NUM_TIMERS + 1];
        uint64_t calls, self;
    } paths[PATHS];
    int path_count;
    uint64_t wall;
    int64_t counter, faults[FAULTS];
    bool had_inner;
} kernel;

typedef struct frame {
    kind kind;
    int id, born;
    tks_scope scope;
} frame;

static struct {
    frame stack[DEPTH];
    kernel kernels[DEPTH + 1];
    int depth, top_kernel, births;
    int skipped[NUM_TIMERS], skipped_kernels;
    bool off, showing;
    figures shown;
    string records, trees;
    tks_mark mark;
    int marked_birth;
    uint64_t random;
} model;

static int below(int bound) {
    model.random = model.random * 6364136223846793005u + 1442695040888963407u;
    return (int)((model.random >> 33) % (unsigned)bound);
}

static kernel *current(void) {
    return &model.kernels[model.top_kernel];
}

static bool is_timer(const frame *each) {
    return each->kind <= STARTED;
}

/* ---- The rules ---- */

static void add_to_path(uint64_t calls, uint64_t self) {
    char ids[2 * NUM_TIMERS + 1] = "";
    for (const frame *each = model.stack; each < model.stack + model.depth; each++) {
        if (!is_timer(each))
            continue;
        char letter = letters[each->id], *above = strchr(ids, letter);
        if (above)
            above[1] = 0;
        else
            sprintf(ids + strlen(ids), *ids ? "/%c" : "%c", letter);
    }
    kernel *to = current();
    int at = 0;
    while (at < to->path_count && strcmp(to->paths[at].ids, ids) != 0)
        at++;
    if (!*ids)
        return;
    to->path_count += at == to->path_count;
    memcpy(to->paths[at].ids, ids, sizeof ids);
    to->paths[at].calls += calls;
    to->paths[at].self += self;
}

static void pass_time(uint64_t ticks) {
    bool runs[NUM_TIMERS] = {0};
    int top = -1;
    for (const frame *each = model.stack; each < model.stack + model.depth; each++)
        if (is_timer(each))
            runs[top = each->id] = true;
    for (int id = 0; id < NUM_TIMERS; id++) {
        current()->own.total[id] += runs[id] ? ticks : 0;
        current()->with_inner.total[id] += runs[id] ? ticks : 0;
        current()->own.self[id] += id == top ? ticks : 0;
    }
    current()->wall += ticks;
    add_to_path(0, ticks);
}

static void push(kind what, int id, tks_scope scope) {
    model.stack[model.depth++] = (frame){what, id, ++model.births, scope};
    model.showing = false;
    if (what <= STARTED) {
        current()->own.calls[id]++;
        current()->with_inner.calls[id]++;
        add_to_path(1, 0);
    } else {
        current()->had_inner = true;
        model.top_kernel++;
        memset(current(), 0, sizeof(kernel));
        sprintf(current()->name, "k%d", id);
    }
}

static bool has_row(const kernel *in, int id) {
    return in->own.calls[id] || in->own.total[id];
}

/* A timer with neither a call nor a tick in this kernel is left out, so no path goes through it. */
static const char *without_empty_rows(const kernel *in, const char *ids) {
    string path = {0};
    for (; *ids; ids++)
        if (*ids != '/' && has_row(in, (int)(strchr(letters, *ids) - letters)))
            append(&path, path.length ? "/%c" : "%c", *ids);
    return take(&path);
}

static void expect_record(kernel *ended) {
    string rows = {0}, paths = {0};
    for (int id = 0; id < NUM_TIMERS; id++)
        if (has_row(ended, id))
            append(&rows, " %c %d/%d/%d", letters[id], (int)ended->own.calls[id],
                   (int)ended->own.total[id], (int)ended->own.self[id]);
    const char *names[] = {"N", "abandoned", "unmatched"};
    for (int i = 0; i <= FAULTS; i++)
        if (i ? ended->faults[i - 1] : ended->counter)
            append(&rows, " %s=%d", names[i], (int)(i ? ended->faults[i - 1] : ended->counter));
    if (!rows.length && !*ended->name)
        return;
    const char *words[PATHS];
    for (int i = 0; i < ended->path_count; i++)
        words[i] = format("%s=%d/%d", without_empty_rows(ended, ended->paths[i].ids),
                          (int)ended->paths[i].calls, (int)ended->paths[i].self);
    append_sorted(&paths, words, (size_t)ended->path_count);
    const char *between = model.records.length ? "; " : "";
    append(&model.records, "%s%s %d:%s", between, *ended->name ? ended->name : "-",
           (int)ended->wall, take(&rows));
    append(&model.trees, "%s%s", between, take(&paths));
}

static void end_kernel(int index) {
    kernel *ended = &model.kernels[index];
    expect_record(ended);
    for (int id = 0; index && id < NUM_TIMERS; id++) {
        ended[-1].with_inner.calls[id] += ended->with_inner.calls[id];
        ended[-1].with_inner.total[id] += ended->with_inner.total[id];
    }
    model.showing = false;
}

static void restart_kernel(void) {
    end_kernel(model.top_kernel);
    memset(&current()->own, 0, sizeof(kernel) - offsetof(kernel, own));
    if (!model.top_kernel)
        *current()->name = 0;
}

static void close_frame(int at, bool abandoned) {
    current()->faults[ABANDONED] += abandoned;
    if (!is_timer(&model.stack[at])) {
        int index = 1;
        for (int i = 0; i < at; i++)
            index += !is_timer(&model.stack[i]);
        end_kernel(index);
        memmove(&model.kernels[index], &model.kernels[index + 1],
                (size_t)(model.top_kernel-- - index) * sizeof(kernel));
    }
    memmove(&model.stack[at], &model.stack[at + 1], (size_t)(--model.depth - at) * sizeof(frame));
}

static void close_since(int birth, kind one, kind other, bool abandoned) {
    for (int at = model.depth - 1; at >= 0 && model.stack[at].born > birth; at--)
        if (!abandoned || model.stack[at].kind == one || model.stack[at].kind == other)
            close_frame(at, abandoned);
}

static void stop_newest(kind what, int id, int *skipped) {
    int at = model.depth - 1;
    while (at >= 0 && (model.stack[at].kind != what || (id >= 0 && model.stack[at].id != id)))
        at--;
    if (at >= 0)
        close_frame(at, false);
    else if (*skipped)
        --*skipped;
    else
        current()->faults[UNMATCHED]++;
}

/* ---- Each step makes a call, and does the same to the model ---- */

static void begin_something(void) {
    kind what = (kind[]){
        SCOPE, SCOPE, SCOPE, SCOPE, STARTED, STARTED, KERNEL_SCOPE, KERNEL_BEGUN}[below(8)];
    int id = below(NUM_TIMERS);
    tks_scope scope = 0;
    if (what == SCOPE)
        scope = tks_enter(TKS_TABLE, id);
    else if (what == STARTED)
        startTimer(id);
    else if (what == KERNEL_SCOPE)
        scope = tks_enter_kernel(TKS_TABLE, format("k%d", id));
    else
        beginKernel(format("k%d", id));
    if (!model.off)
        push(what, id, scope);
    model.skipped[id] += model.off && what == STARTED;
    model.skipped_kernels += model.off && what == KERNEL_BEGUN;
}

/* Now and then not the newest scope, as after a longjmp. */
static void leave_a_scope(void) {
    int at = model.depth - 1;
    while (at >= 0 && (!model.stack[at].scope || !below(8)))
        at--;
    if (at < 0)
        return;
    tks_leave(model.stack[at].scope);
    close_since(model.stack[at].born, SCOPE, KERNEL_SCOPE, true);
    close_frame(at, false);
}

static void stop_something(void) {
    int id = below(NUM_TIMERS + 2);
    if (id < NUM_TIMERS) {
        stopTimer(id);
        stop_newest(STARTED, id, &model.skipped[id]);
    } else {
        endKernel();
        stop_newest(KERNEL_BEGUN, -1, &model.skipped_kernels);
    }
}

static void next(void) {
    int id = below(NUM_TIMERS);
    tks_next(TKS_TABLE, id);
    if (!model.depth || model.stack[model.depth - 1].kind != SCOPE) {
        current()->faults[UNMATCHED]++;
        return;
    }
    frame old = model.stack[--model.depth];
    push(SCOPE, id, old.scope);
    model.stack[model.depth - 1].born = old.born;
}

static void reset(bool abandon) {
    tks_reset(TKS_TABLE, abandon);
    if (abandon)
        close_since(0, STARTED, STARTED, true);
    restart_kernel();
}

static void dump(void) {
    dumpAllTimers("d", true);
    if (model.top_kernel || model.showing)
        return;
    model.shown = current()->with_inner;
    if (!current()->had_inner)
        *current()->name = 'd', current()->name[1] = 0;
    restart_kernel();
    model.showing = true;
}

static void take_a_step(void) {
    int choice = below(100), amount = 1 + below(20);
    if (choice < 25) {
        tick(amount);
        pass_time((uint64_t)amount);
    } else if (choice < 50 && model.depth < DEPTH) {
        begin_something();
    } else if (choice < 68) {
        leave_a_scope();
    } else if (choice < 80) {
        stop_something();
    } else if (choice < 86 && !model.off) {
        next();
    } else if (choice < 89) {
        ADD_COUNTER(N, amount);
        current()->counter += model.off ? 0 : amount;
        model.showing &= model.off;
    } else if (choice < 91) {
        reset(below(2));
    } else if (choice < 92) {
        dumpAllTimers(NULL, true);
    } else if (choice < 94 && !model.off) {
        dump();
    } else if (choice < 96) {
        model.mark = markTimers();
        model.marked_birth = model.births;
    } else if (choice < 97) {
        unwindTimers(model.mark);
        close_since(model.marked_birth, SCOPE, SCOPE, false);
    } else {
        enableTimers(!(model.off = !below(4)));
    }
}

static void compare(unsigned seed, int step, const char *got, const char *expected) {
    if (strcmp(got, expected) != 0)
        ck_abort_msg("seed %u, step %d:\n     got %s\nexpected %s", seed, step, got, expected);
}

static void compare_all(unsigned seed, int step) {
    compare(seed, step, records(), take(&model.records));
    compare(seed, step, trees(), take(&model.trees));
    const figures *seen = model.showing ? &model.shown : &current()->with_inner;
    int id = below(NUM_TIMERS);
    if (getTimerHits(id) != seen->calls[id] || getTimerTicks(id) != seen->total[id])
        ck_abort_msg("seed %u, step %d: the getters of timer %d are wrong", seed, step, id);
}

void run_random_program(unsigned seed, int steps) {
    memset(&model, 0, sizeof model);
    model.random = seed;
    tks_on_text(slow_text, NULL);
    tks_mark start = model.mark = markTimers();
    for (int step = 0; step < steps; step++) {
        take_a_step();
        compare_all(seed, step);
    }
    unwindTimers(start);
    close_since(0, SCOPE, SCOPE, false);
    reset(false);
    compare_all(seed, steps);
}

TEST_EACH(random_programs_agree_with_the_model, 40) {
    run_random_program((unsigned)each, 5000);
}
