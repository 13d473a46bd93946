/* write_log KERNELS FILE: has the real runtime log that many kernels of 30 timers, in six phases of
 * four passes. The clock is made up, so the figures have the digits of real ones and cost no wait.
 */
#define MEASURE_COMPILATION_TIME
#include <tickslot/runtime.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { PHASES = 6, PASSES = 4, TIMERS = PHASES * (1 + PASSES) };

static uint64_t now, state = 1;

static uint64_t read_clock(void) {
    return now;
}

static double uniform(void) {
    state = state * 6364136223846793005 + 1442695040888963407;
    return (double)(state >> 11) / 0x1p53;
}

static void compile(tks_table *table, const int *timers, double size) {
    for (int phase = 0; phase < TIMERS; phase += 1 + PASSES) {
        tks_scope outer = tks_enter(table, timers[phase]);
        now += (uint64_t)(500 + 500 * uniform());
        for (int pass = phase + 1; pass <= phase + PASSES; pass++) {
            tks_scope inner = tks_enter(table, timers[pass]);
            now += (uint64_t)((1 + pass % 7) * 40 * size * (0.7 + 0.6 * uniform()));
            tks_leave(inner);
        }
        tks_leave(outer);
    }
}

int main(int argc, char **argv) {
    static const tks_def no_timers[] = {{NULL, NULL}},
                         counters[] = {{"SIZE", "Size"}, {NULL, NULL}};
    static tks_table table = {0, tks_abi_1, "bench", no_timers, counters};
    if (argc != 3) {
        fputs("usage: write_log KERNELS FILE\n", stderr);
        return 2;
    }
    tks_set_clock(read_clock, 1000000000);
    tks_set("TICKSLOT_LOG", argv[2]);
    char name[64];
    int timers[TIMERS];
    for (int i = 0; i < TIMERS; i++) {
        snprintf(name, sizeof name, "%s %d", i % (1 + PASSES) ? "Pass" : "Phase", i);
        timers[i] = tks_new_timer(&table, name);
    }
    for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
        snprintf(name, sizeof name, "shaders/material_%06ld.frag", left);
        double size = 20 * pow(500, uniform());
        tks_begin_kernel(&table, name);
        tks_add(&table, 0, (int64_t)size);
        compile(&table, timers, size);
        tks_end_kernel(&table);
    }
    return 0;
}
