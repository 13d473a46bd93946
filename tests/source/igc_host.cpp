// A host written for IGC's Timer.h, on a clock of 1,000 ticks a second. It prints its getters.
#include "Timer.h"

#include <cstdio>

extern "C" {
unsigned getTotalTimers();
unsigned getTimerHits(unsigned);
int64_t getTimerTicks(unsigned);
double getTimerCounts(unsigned);
}

// Names that IGC's header leaves to its users.
enum { NUM_TIMERS = 99, TIMER_TOTAL, beginKernel, endKernel, setKernelKey, enableTimers };
static_assert(beginKernel + endKernel + setKernelKey + enableTimers == 410, "none is ambiguous");
void setKernelName(const char *);
#define TIME_KERNEL 1
#define TAG_KERNEL 2
#define ADD_COUNTER 3

static uint64_t now;

static void allocate(TimerID outer) {
    TimerScope scope(outer);
    TIME_SCOPE(RA)
    now += 2;
    TIME_SCOPE(VISA_BUILDER_APPEND);
    now += scope.timerId == outer;
}

int main(int argc, char **) {
    tks_set_clock([] { return now; }, 1000);
    initTimer();
    startTimer(TimerID::IDLE); // left running, as on an error path
    now += 100;

    initTimer();
    startTimer(TimerID::TOTAL);
    allocate(TimerID::NUM_TIMERS);
    allocate(static_cast<TimerID>(createNewTimer("Made")));
    startTimer(TimerID::NUM_TIMERS);
    now += 2;
    stopTimer(TimerID::NUM_TIMERS);
    stopTimer(TimerID::TOTAL);
    if (argc > 1)
        dumpAllTimers("kernel", true);
    else
        dumpAllTimers("kernel");

    const unsigned ra = static_cast<unsigned>(TimerID::RA);
    std::printf("%u %u %.0f %g", getTotalTimers(), getTimerHits(ra),
                static_cast<double>(getTimerTicks(ra)), getTimerCounts(ra));
    resetPerKernel();
    std::printf(" %u\n", getTimerHits(ra));
}
