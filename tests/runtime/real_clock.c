/* The real clocks, held against the system's. No test here asks for any speed. */
#include "support.h"

#include <time.h>

static uint64_t system_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

TEST_EACH(a_scope_lies_between_readings_inside_and_around_it, 2) {
    tks_release();
    tks_set("TICKSLOT_CLOCK", each ? "monotonic" : "");
    SPEND(A, 0);
    resetPerKernel();
    uint64_t before = system_ns(), inside;
    {
        TIME_SCOPE(A);
        uint64_t start = system_ns();
        while ((inside = system_ns() - start) < 50000000) {
        }
    }
    double around = (double)(system_ns() - before), measured = getTimerCounts(TIMER_A) * 1e9;
    ck_assert_msg(measured >= (double)inside * 0.998 && measured <= around * 1.002,
                  "%.0f ns is not between %.0f and %.0f", measured, (double)inside, around);
    if (each)
        EQUAL(tks_read(TKS_TABLE, 0, TKS_READ_TICKS_PER_SECOND), 1000000000);
}

TEST(the_table_estimates_the_overhead) {
    tks_release();
    tks_set("TICKSLOT_OUTPUT", "tables");
    for (int i = 0; i < 1000; i++)
        SPEND(A, 0);
    dumpAllTimers("k", true);
    HAS(read_file("tables"), "%) for 1000 scopes\n");
}
