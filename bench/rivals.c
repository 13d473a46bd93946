/* How well the clock `cpu` leaves out waiting. The same passes run alone, and then with three busy
 * loops on their core; by turns, and for each clock. The figures are medians over the turns. */
#define TKS_DEFINE_TABLE
#include "bench.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { RIVALS = 3, TURNS = 5, ROUNDS = 20, ROUND_STEPS = 1000000 };

/* Each does the same work in a round, in so many scopes. One also sleeps in each scope. */
static const struct pass {
    const char *name;
    int scopes, sleep_us;
} passes[] = {{"One long scope", 1, 0},
              {"100 scopes", 100, 0},
              {"10,000 scopes", 10000, 0},
              {"One long scope that also sleeps 2 ms", 1, 2000},
              {"100 scopes that each also sleep 20 us", 100, 20}};
enum { PASSES = sizeof passes / sizeof *passes };

static TKS_APART void work(int steps) {
    static volatile uint32_t kept = 1;
    uint32_t value = kept;
    for (int step = 0; step < steps; step++)
        value = value * value * 1664525 + 1013904223;
    kept = value;
}

/* Of each pass in each turn: what tickslot says, and what the system's clock for the thread does.
 */
typedef struct figures {
    double timed_ms[PASSES][TURNS], system_ms[PASSES][TURNS];
} figures;

static double thread_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void run_pass(int id) {
    for (int scope = 0; scope < passes[id].scopes; scope++) {
        TIME_SCOPE_ID(id);
        work(ROUND_STEPS / passes[id].scopes);
        if (passes[id].sleep_us)
            nanosleep(&(struct timespec){0, passes[id].sleep_us * 1000L}, NULL);
    }
}

static void run_passes(figures *out, int turn) {
    resetPerKernel();
    for (int round = 0; round < ROUNDS; round++) {
        for (int id = 0; id < PASSES; id++) {
            double start = thread_ms();
            run_pass(id);
            out->system_ms[id][turn] += thread_ms() - start;
        }
    }
    for (int id = 0; id < PASSES; id++)
        out->timed_ms[id][turn] = getTimerCounts(id) * 1000;
}

static pid_t start_rival(void) {
    pid_t rival = fork();
    if (rival < 0)
        abort();
    if (rival)
        return rival;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(60);
    for (;;)
        work(ROUND_STEPS);
}

static void print_passes_on(const char *clock) {
    figures alone = {0}, crowded = {0};
    tks_release();
    tks_set("TICKSLOT_CLOCK", clock);
    for (int turn = 0; turn < TURNS; turn++) {
        run_passes(&alone, turn);
        pid_t rivals[RIVALS];
        for (int i = 0; i < RIVALS; i++)
            rivals[i] = start_rival();
        run_passes(&crowded, turn);
        for (int i = 0; i < RIVALS; i++) {
            kill(rivals[i], SIGKILL);
            waitpid(rivals[i], NULL, 0);
        }
    }
    for (int id = 0; id < PASSES; id++) {
        double before = median_of(alone.timed_ms[id], TURNS);
        double after = median_of(crowded.timed_ms[id], TURNS);
        printf("%-8s %-40s %8.1f ms %8.1f ms %+7.1f%% %8.1f ms\n", *clock ? clock : "default",
               passes[id].name, before, after, 100 * (after / before - 1),
               median_of(alone.system_ms[id], TURNS));
    }
}

int main(void) {
    cpu_set_t one_core;
    CPU_ZERO(&one_core);
    CPU_SET(sched_getcpu(), &one_core);
    if (sched_setaffinity(0, sizeof one_core, &one_core))
        abort();
    printf("%-8s %-40s %11s %11s %8s %11s\n", "Clock", "Pass", "Alone", "With rivals", "Change",
           "System's");
    print_passes_on("");
    print_passes_on("cpu");
    return 0;
}
