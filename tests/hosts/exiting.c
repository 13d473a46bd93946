/* A driver with callbacks, in a host that goes on timing as it exits, and in its fork handler. */
#define _GNU_SOURCE
#define TKS_DEFINE_TABLE
#define TKS_LIST "timers.def"
#include <tickslot/table.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_bool worker_is_in_kernel;

static void take_text(const char *text, size_t length, void *user) {
    (void)text, (void)length, (void)user;
}

static void *work_for_ever(void *unused) {
    TIME_KERNEL("worker");
    worker_is_in_kernel = true;
    pause();
    return unused;
}

static void end_late(void) {
    stopTimer(TIMER_WORK);
    endKernel();
}

static void time_in_fork_handler(void) {
    TIME_SECTION("a name that is new");
}

/* Before the library's own, as in a host that loads it later. */
static void set_fork_handler(void) {
    pthread_atfork(time_in_fork_handler, NULL, NULL);
}
__attribute__((section(".preinit_array"),
               used)) static void (*const early)(void) = set_fork_handler;

int main(void) {
    atexit(end_late);
    tks_on_text(take_text, NULL);
    beginKernel("main");
    startTimer(TIMER_WORK);
    if (!fork())
        _exit(0);
    wait(NULL);
    pthread_t worker;
    pthread_create(&worker, NULL, work_for_ever, NULL);
    pthread_detach(worker);
    while (!worker_is_in_kernel)
        usleep(100);
    return 0;
}
