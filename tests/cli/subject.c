/* subject SCENE [NUMBER]: acts as compilers do, on the real runtime and a clock of its own, so that
 * every figure in its log is known. A tick is a microsecond, or under TICKSLOT_CLOCK=arena a byte.
 */
#define _POSIX_C_SOURCE 200809L
#define MEASURE_COMPILATION_TIME
#define TKS_LIST "subject.def"
#define TKS_DEFINE_TABLE
#include <tickslot/table.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static uint64_t now = 1;
static int number; /* the second argument */

static uint64_t read_clock(void) {
    return now;
}

static void spend(int timer, int ticks) {
    TIME_SCOPE_ID(timer);
    now += (uint64_t)ticks;
}

static void compile(const char *name, int size, int parse_ticks, int emit_ticks) {
    TIME_KERNEL(name);
    ADD_COUNTER(SIZE, size);
    if (parse_ticks)
        spend(TIMER_PARSE, parse_ticks);
    if (emit_ticks)
        spend(TIMER_EMIT, emit_ticks);
}

/* NUMBER ticks more in Emit. */
static void plain(void) {
    compile("small", 10, 100, 50 + number);
    TIME_KERNEL("large");
    ADD_COUNTER(SIZE, 100);
    spend(TIMER_PARSE, 1000);
    now += 7;
    TIME_SCOPE(OPTIMISE);
    now += 20;
    spend(TIMER_FOLD, 300);
    spend(TIMER_FOLD, 100);
}

/* Each file's functions are all parsed, and then all emitted. Only parsing knows their size. */
static void files(void) {
    static const char *const names[] = {"main", "f", "g"};
    for (int file = 1; file <= 2; file++) {
        TIME_KERNEL(file == 1 ? "a.c" : "b.c");
        spend(TIMER_PARSE, 5);
        for (int i = 0; i < 3; i++)
            compile(names[i], 10 * file << 2 * i, 10 * file << 2 * i, 0);
        for (int i = 0; i < 3; i++)
            compile(names[i], 0, 0, 30 * file << 2 * i);
    }
}

/* The parent waits inside a kernel if NUMBER is 1. */
static void driver(void) {
    if (fork() == 0) {
        compile("f", 10, 600, 400);
        exit(0);
    }
    if (number)
        beginKernel("f.c");
    TIME_SCOPE(WAIT);
    wait(NULL);
    now += 1100;
}

static void workers(void) {
    pid_t child = fork();
    compile(child ? "a" : "c", 10, 100, 0);
    compile(child ? "b" : "d", 10, 100, 0);
    if (child)
        wait(NULL);
}

static void set_up(void) {
    for (int i = 1; i <= 20; i++) {
        char name[32];
        snprintf(name, sizeof name, "shader%d", i);
        compile(name, 10 * i, 10 * i + (i == 1 ? 5000 : 0), 20 * i);
    }
}

static void unfinished(void) {
    compile("done", 1, 10, 0);
    beginKernel("cut");
    TIME_SCOPE(PARSE);
    now += 40;
    exit(0);
}

static void names(void) {
    static const char *const odd[] = {
        "q\"b\\t\tn\ne\033[31mx\xFF%s%n日本語", "=1+1",     "</script><b>", "a;b", "CSE 2",
        "<img src=x onerror=alert(1)>",         "{\"v\":2}"};
    for (size_t i = 0; i < sizeof odd / sizeof *odd; i++) {
        TIME_KERNEL(odd[i]);
        ADD_COUNTER(SIZE, (int64_t)i + 1);
        spend(createNewTimer(odd[i]), 100 - (int)i);
    }
}

/* A library with a table of its own times the same ticks. */
static void two_tables(void) {
    tks_table *library = tks_new_table("library");
    tks_begin_kernel(library, "both");
    tks_scope scope = tks_enter(library, tks_new_timer(library, "PARSE"));
    compile("both", 1, 70, 30);
    tks_leave(scope);
    tks_end_kernel(library);
}

/* format-1.log and format-2.log are this scene, and must never be written again. */
static void everything(void) {
    plain();
    files();
    two_tables();
    {
        TIME_KERNEL("日本語 \"faulty\"");
        ADD_COUNTER(BALANCE, -3);
        stopTimer(TIMER_EMIT);
        TIME_SCOPE(OPTIMISE);
        TIME_SCOPE(FOLD);
        now += 2;
        spend(TIMER_OPTIMISE, 4);
    }
    spend(TIMER_PARSE, 9);
    unfinished();
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {
        {"plain", plain},           {"files", files},           {"driver", driver},
        {"workers", workers},       {"set-up", set_up},         {"names", names},
        {"unfinished", unfinished}, {"two-tables", two_tables}, {"everything", everything}};
    number = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
    if (getenv("TICKSLOT_CLOCK"))
        tks_add_clock("arena", read_clock, "bytes");
    else if (!getenv("REAL_CLOCK"))
        tks_set_clock(read_clock, 1000000);
    for (size_t i = 0; argc > 1 && i < sizeof scenes / sizeof *scenes; i++) {
        if (!strcmp(argv[1], scenes[i].name)) {
            scenes[i].play();
            return 0;
        }
    }
    fputs("subject: no such scene\n", stderr);
    return 9;
}
