/* Work that takes a known time on the processor, however busy the machine is. */
#ifndef REAL_WORK_H
#define REAL_WORK_H

#include "support.h"

#include <time.h>

#define MS INT64_C(1000000)

static inline int64_t cpu_ns(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static inline void work(int ms) {
    for (int64_t end = cpu_ns() + (int64_t)ms * MS; cpu_ns() < end;) {
    }
}

#endif
