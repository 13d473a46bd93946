// A host with IGC's timers that also says what its kernels are. One compile changes threads.
#include "Timer.h"

#include <thread>

static void finish_compile() {
    tickslot::beginKernel("unknown");
    tickslot::setKernelName("moved");
    tickslot::setKernelKey(7);
    startTimer(TimerID::TOTAL);
    {
        TIME_SCOPE(RA)
        TKS_ADD_COUNTER(INSTS, 2);
    }
    stopTimer(TimerID::TOTAL);
    tickslot::endKernel();
}

int main() {
    {
        TKS_TIME_KERNEL("blur");
        TKS_TAG_KERNEL("simd", "16");
        TKS_ADD_COUNTER(INSTS, 40);
        tickslot::enableTimers(false);
        {TIME_SCOPE(IDLE)} tickslot::enableTimers(true);
        TIME_SCOPE(RA)
    }
    {
        TKS_TIME_KERNEL("moved");
        tickslot::setKernelKey(7);
        TIME_SCOPE(TOTAL)
    }
    std::thread(finish_compile).join();
}
