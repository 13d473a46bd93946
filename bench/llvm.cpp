// LLVM's two timers, each on an empty scope.
#include <llvm/Support/TimeProfiler.h>
#include <llvm/Support/Timer.h>

#include <cstdlib>

// With clang's default granularity, so a scope is added to its name's total and then dropped.
extern "C" void llvm_time_trace(int times) {
    if (!llvm::timeTraceProfilerEnabled())
        llvm::timeTraceProfilerInitialize(500, "bench");
    if (!llvm::timeTraceProfilerEnabled())
        std::abort();
    for (int turn = 0; turn < times; turn++)
        llvm::TimeTraceScope scope("Pass");
}

extern "C" void llvm_time_region(int times) {
    llvm::Timer timer("pass", "Pass");
    for (int turn = 0; turn < times; turn++)
        llvm::TimeRegion region(timer);
    if (!timer.hasTriggered())
        std::abort();
    timer.clear(); // or it prints a report
}
