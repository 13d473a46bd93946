/* Prints what work.c costs in several settings, one figure a line. It is C and C++. With an
 * argument, it takes `work` from that plugin. */
#define TKS_LIST "subject.def"
#define TKS_DEFINE_TABLE
#include <tickslot/table.h>

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#ifdef __cplusplus
extern "C" void work(unsigned steps);
#else
void work(unsigned steps);
#endif

enum { THREADS = 4, LEAVES = 1000 };

/* Volatile, so that every caller runs the same code. */
static void (*volatile chosen_work)(unsigned) = work;

__attribute__((noinline)) static unsigned long long cost_of(void (*body)(unsigned), unsigned size) {
    unsigned long long before = getTimerTicks(TIMER_WORK);
    {
        TIME_SCOPE(WORK);
        body(size);
    }
    return getTimerTicks(TIMER_WORK) - before;
}

static void bare_leaves(unsigned count) {
    for (unsigned i = 0; i < count; i++)
        chosen_work(10);
}

static void timed_leaves(unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        TIME_SCOPE(LEAF);
        chosen_work(10);
    }
}

static void *measure_on_thread(void *cost) {
    *(unsigned long long *)cost = cost_of(chosen_work, 1000000);
    return NULL;
}

static void use_plugin(const char *path) {
    void *symbol = dlsym(dlopen(path, RTLD_NOW), "work");
    void (*function)(unsigned);
    memcpy(&function, &symbol, sizeof function);
    chosen_work = function;
}

int main(int argc, char **argv) {
    printf("first %llu\n", cost_of(work, 0));
    if (argc > 1)
        use_plugin(argv[1]);
    for (unsigned millions = 1; millions <= 3; millions++)
        printf("work%u %llu\n", millions, cost_of(chosen_work, millions * 1000000));

    pthread_t threads[THREADS];
    unsigned long long costs[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, measure_on_thread, &costs[i]);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        printf("thread %llu\n", costs[i]);
    }

    printf("bare %llu\n", cost_of(bare_leaves, LEAVES));
    printf("timed %llu\n", cost_of(timed_leaves, LEAVES));
    printf("twice %llu\n", cost_of(timed_leaves, 2 * LEAVES));
    printf("thrice %llu\n", cost_of(timed_leaves, 3 * LEAVES));
    printf("unit %s\n", tks_unit());
}
