/* IGC turns getTimerTicks into seconds with the system's frequency. Prints a count for suite.sh. */
#define TKS_DEFINE_TABLE
#define TKS_LIST "list.def"
#include <tickslot/igc.h>

#include <stdio.h>

#ifdef _WIN32
#include <windows.h>

static int64_t frequency(void) {
    LARGE_INTEGER ticks_per_second;
    QueryPerformanceFrequency(&ticks_per_second);
    return ticks_per_second.QuadPart;
}
#else
static int64_t frequency(void) {
    return 1000000000;
}
#endif

static uint64_t seconds;

static uint64_t read_seconds(void) {
    return seconds;
}

int main(void) {
    tks_set_clock(read_seconds, 1);
    tks_start(TKS_TABLE, 0);
    seconds += 7200; /* so long that nanoseconds times the frequency would overflow */
    tks_stop(TKS_TABLE, 0);
    bool right = getTimerTicks(0) == 7200 * frequency() && getTimerCounts(0) == 7200;
    printf("%d passed, %d failed\n", right, !right);
    return !right;
}
