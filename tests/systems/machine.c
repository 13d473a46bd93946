/* A compiler on a machine with a past. `machine SCENE [NUMBER]` plays one scene:
 *
 *     uptime DAYS    kernels full of events that tie, on a machine that has been up so long
 *     suspend MS     works that long, is suspended, then works for 100 ms and prints their bounds
 *     grow MIB       fills that much memory, frees it, and ends a kernel
 *     parent MIB     fills that much memory, then runs the command that follows
 *
 * It is linked with --wrap=clock_gettime, and so chooses the time that the library is told. */
#define _GNU_SOURCE
#define MEASURE_COMPILATION_TIME
#define TKS_DEFINE_TABLE
#define TKS_LIST "list.def"
#include <tickslot/table.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MILLION = 1000000, BILLION = 1000000000 };

static int64_t added_uptime_ns, asleep_ns;

int __real_clock_gettime(clockid_t clock, struct timespec *now);

int __wrap_clock_gettime(clockid_t clock, struct timespec *now) {
    int result = __real_clock_gettime(clock, now);
    int64_t ns = (int64_t)now->tv_sec * BILLION + now->tv_nsec;
    if (clock == CLOCK_MONOTONIC || clock == CLOCK_BOOTTIME)
        ns += added_uptime_ns;
    if (clock == CLOCK_MONOTONIC)
        ns -= asleep_ns;
    *now = (struct timespec){ns / BILLION, ns % BILLION};
    return result;
}

static int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * BILLION + now.tv_nsec;
}

static void work(int64_t ns) {
    for (int64_t end = now_ns() + ns; now_ns() < end;) {
    }
}

static void tie_events(void) {
    TIME_SCOPE(A);
    work(5000);
    TIME_NEXT(B);
    {
        TIME_SCOPE(T);
        work(5000);
        TIME_NEXT(A);
        work(5000);
    }
    TIME_NEXT(T);
    work(5000);
}

static void compile_after(int64_t days) {
    added_uptime_ns = days * 24 * 3600 * BILLION;
    for (int kernel = 0; kernel < 10; kernel++) {
        char name[64];
        snprintf(name, sizeof name, "kernel %d of %d", kernel, (int)getpid());
        TIME_KERNEL(name);
        for (int round = 0; round < 10; round++)
            tie_events();
    }
}

/* As in Linux's suspend-to-idle: the processor's counter goes on, and the monotonic clock stops. */
static void suspend(void) {
    int64_t start = now_ns();
    nanosleep(&(struct timespec){0, 300L * MILLION}, NULL);
    asleep_ns += now_ns() - start;
}

static void compile_around_suspend(int64_t ms_before) {
    startTimer(TIMER_B);
    stopTimer(TIMER_B);
    if (ms_before) {
        TIME_KERNEL("before");
        work(ms_before * MILLION);
    }
    suspend();
    for (int kernel = 0; kernel < 3; kernel++) {
        TIME_KERNEL("after");
        int64_t start = now_ns();
        startTimer(TIMER_A);
        work(100L * MILLION);
        stopTimer(TIMER_A);
        printf("%d %" PRId64 "\n", 100 * MILLION, now_ns() - start);
    }
}

static char *fill(int64_t mib) {
    size_t size = (size_t)mib << 20;
    volatile char *memory = malloc(size + 1);
    for (size_t at = 0; memory && at < size; at += 1024)
        memory[at] = 1;
    return (char *)memory;
}

int main(int argc, char **argv) {
    if (argc < 3)
        return 2;
    int64_t number = strtol(argv[2], NULL, 10);
    if (!strcmp(argv[1], "uptime")) {
        compile_after(number);
    } else if (!strcmp(argv[1], "suspend")) {
        compile_around_suspend(number);
    } else if (!strcmp(argv[1], "grow")) {
        beginKernel("small");
        endKernel();
        TIME_KERNEL("grown");
        free(fill(number));
        work(2L * MILLION); /* a peak may be a millisecond old */
    } else {
        char *memory = fill(number);
        execv(argv[3], argv + 3);
        free(memory);
        return 1;
    }
    return 0;
}
