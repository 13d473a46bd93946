/* What timing does to the numbers: a pass of a million scopes, against the same work untimed. The
 * two run in turn, in short stretches. The estimate and the mark are read from the table's text. */
#define TKS_DEFINE_TABLE
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SCOPES = 1000000, STRETCHES = 1000 };

typedef void work(int steps);

static uint32_t state = 1;

TKS_HOT uint32_t next_random(uint32_t value) {
    return value * 1664525 + 1013904223;
}

/* Like most of a compiler, it is held up by branches that the processor cannot foresee. */
static TKS_APART void branchy(int steps) {
    uint32_t value = state;
    for (int step = 0; step < steps; step++) {
        value = next_random(value);
        if (value >> 31)
            __asm__ volatile("");
    }
    state = value;
}

/* Each step waits for the last, which leaves the processor free to read the clock meanwhile. */
static TKS_APART void chained(int steps) {
    uint32_t value = state;
    for (int step = 0; step < steps; step++)
        value = next_random(value * value);
    state = value;
}

static double untimed_ticks(work *kind, int steps) {
    uint64_t start = tks_counter();
    for (int i = 0; i < SCOPES / STRETCHES; i++)
        kind(steps);
    return (double)(tks_counter() - start);
}

static double timed_ticks(work *kind, int steps) {
    uint64_t start = tks_counter();
    TIME_SCOPE(P100);
    for (int i = 0; i < SCOPES / STRETCHES; i++) {
        TIME_SCOPE(P101);
        kind(steps);
    }
    return (double)(tks_counter() - start);
}

static double median_per_scope(double *ticks) {
    return median_of(ticks, STRETCHES) * STRETCHES / SCOPES;
}

static struct {
    double ticks;
    bool marked;
} estimate;

static void read_table(const char *text, size_t length, void *user) {
    (void)length, (void)user;
    const char *about = strstr(text, "about ");
    estimate.ticks = about ? strtod(about + strlen("about "), NULL) / SCOPES : 0;
    estimate.marked = strstr(text, "Pass P100 ~");
}

static void measure(work *kind, double wanted_ns) {
    static double untimed[STRETCHES], extra[STRETCHES];
    double ns_per_tick = 1e9 / (double)tks_read(TKS_TABLE, 0, TKS_READ_TICKS_PER_SECOND);
    for (int i = 0; i < STRETCHES; i++)
        untimed[i] = untimed_ticks(kind, 32);
    int steps = (int)(32 * wanted_ns / (median_per_scope(untimed) * ns_per_tick)) + 1;

    resetPerKernel();
    for (int i = 0; i < STRETCHES; i++) {
        untimed[i] = untimed_ticks(kind, steps);
        extra[i] = timed_ticks(kind, steps) - untimed[i];
    }
    if (getTimerHits(TIMER_P101) != SCOPES)
        abort();
    dumpAllTimers("pass", false);
    double bare = median_per_scope(untimed), added = median_per_scope(extra);
    printf("%-8s %6.0f ns %9.1f ns %9.1f%% %9.1f ns %+9.0f%%  %s\n",
           kind == branchy ? "Branchy" : "Chained", bare * ns_per_tick, added * ns_per_tick,
           100 * added / bare, estimate.ticks * ns_per_tick, 100 * (estimate.ticks / added - 1),
           estimate.marked ? "yes" : "no");
}

int main(void) {
    tks_on_text(read_table, NULL);
    if (tks_read(TKS_TABLE, 0, TKS_READ_TICKS_PER_SECOND) == 1000000000) {
        puts("Left out: this part needs the processor's counter.");
        return 0;
    }
    printf("%18s %12s %10s %12s %10s  %s\n", "Work", "Slowdown", "Error", "Estimate", "Off by",
           "Marked");
    const double sizes[] = {20, 200, 300, 600, 2000};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        measure(branchy, sizes[i]);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        measure(chained, sizes[i]);
    return 0;
}
