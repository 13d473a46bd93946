/* A compiler with kernels of many sizes. knobs.h says how much work it does, and how it goes wrong.
 */
#include "knobs.h"
#include "timers.h"

#include <stdio.h>

static volatile int sink;

static void work(int steps) {
    for (int i = 0; i < steps; i++)
        sink = i;
}

static void compile(int size) {
    char name[32];
    snprintf(name, sizeof name, "%s%d", KERNEL_PREFIX, size);
    TIME_KERNEL(name);
    ADD_COUNTER(WORDS, size);
    TIME_PASS(PARSE, NULL, work(size * PARSE_STEPS));
    TIME_PASS(FOLD, NULL, work(size * FOLD_STEPS));
    TIME_SCOPE(CHECK);
    work(10 * size);
    for (int i = 0; i < size; i++)
        work(i); /* the planted quadratic */
}

int main(void) {
    for (int size = 50; size < 2000; size += size / 5)
        compile(size);
    return STATUS;
}
