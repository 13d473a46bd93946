/* What timing does to the numbers: a pass of a million scopes, against the same work untimed. The
 * two run in turn, in short stretches. The estimate and the mark are read from the table's text. */
#define TKS_DEFINE_TABLE
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SCOPES = 1000000, STRETCHES = 1000 };

/* Like a compiler's work, it has loads, stores and arithmetic, and some of it can overlap. */
static TKS_APART void work(int steps) {
    static uint32_t table[256], state = 1;
    uint32_t value = state;
    for (int step = 0; step < steps; step++)
        value = (table[step & 255] += value) * 2654435761u >> 7;
    state = value;
}

static uint64_t untimed_ticks(int steps) {
    uint64_t start = tks_counter();
    for (int i = 0; i < SCOPES / STRETCHES; i++)
        work(steps);
    return tks_counter() - start;
}

static uint64_t timed_ticks(int steps) {
    uint64_t start = tks_counter();
    TIME_SCOPE(P100);
    for (int i = 0; i < SCOPES / STRETCHES; i++) {
        TIME_SCOPE(P101);
        work(steps);
    }
    return tks_counter() - start;
}

static int by_size(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static double median_per_scope(uint64_t *ticks) {
    qsort(ticks, STRETCHES, sizeof *ticks, by_size);
    uint64_t median = ticks[STRETCHES / 2];
    return (double)median * STRETCHES / SCOPES;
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

static void measure(double wanted_ns) {
    static uint64_t untimed[STRETCHES], timed[STRETCHES];
    double ns_per_tick = 1e9 / (double)tks_read(TKS_TABLE, 0, TKS_READ_TICKS_PER_SECOND);
    for (int i = 0; i < STRETCHES; i++)
        untimed[i] = untimed_ticks(32);
    int steps = (int)(32 * wanted_ns / (median_per_scope(untimed) * ns_per_tick)) + 1;

    resetPerKernel();
    for (int i = 0; i < STRETCHES; i++) {
        untimed[i] = untimed_ticks(steps);
        timed[i] = timed_ticks(steps);
    }
    if (getTimerHits(TIMER_P101) != SCOPES)
        abort();
    dumpAllTimers("pass", false);
    double bare = median_per_scope(untimed), added = median_per_scope(timed) - bare;
    printf("%9.0f ns %9.1f ns %9.1f%% %9.1f ns %+9.0f%%  %s\n", bare * ns_per_tick,
           added * ns_per_tick, 100 * added / bare, estimate.ticks * ns_per_tick,
           100 * (estimate.ticks / added - 1), estimate.marked ? "yes" : "no");
}

int main(void) {
    tks_on_text(read_table, NULL);
    if (tks_read(TKS_TABLE, 0, TKS_READ_TICKS_PER_SECOND) == 1000000000) {
        puts("Left out: this part needs the processor's counter.");
        return 0;
    }
    printf("%12s %12s %10s %12s %10s  %s\n", "Work", "Slowdown", "Error", "Estimate", "Off by",
           "Marked");
    const double sizes[] = {20, 200, 300, 600, 2000};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        measure(sizes[i]);
    return 0;
}
