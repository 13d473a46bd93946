/* A host with a heap of its own, which times and counts each call, and has one lock.
 *
 *     own_heap count     prints how many calls it has had, after much timing on several threads
 *     own_heap signal    a signal lands while the heap is locked, and its handler calls exit */
#define TKS_DEFINE_TABLE
#define TKS_LIST "timers.def"
#include <tickslot/table.h>

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEADER = 16, STATUS_OF_DEADLOCK = 99 };

static _Alignas(HEADER) char heap[1 << 24];
static atomic_size_t used, calls;
static _Thread_local bool locked;
static bool times_calls, signal_in_free;

static void lock_heap(void) {
    if (locked)
        _exit(STATUS_OF_DEADLOCK);
    locked = true;
}

void *malloc(size_t size) {
    lock_heap();
    if (times_calls) {
        TIME_SCOPE(OTHER);
        ADD_COUNTER(CALLS, 1);
        calls++;
    }
    char *block = heap + atomic_fetch_add(&used, (size + 2 * (size_t)HEADER) / HEADER * HEADER);
    memcpy(block, &size, sizeof size);
    locked = false;
    return block + HEADER;
}

void free(void *memory) {
    (void)memory;
    lock_heap();
    if (times_calls) {
        TIME_SCOPE(OTHER);
    }
    if (signal_in_free)
        raise(SIGTERM);
    locked = false;
}

void *calloc(size_t count, size_t size) {
    return malloc(count * size);
}

void *realloc(void *old, size_t size) {
    size_t old_size = 0;
    char *memory = malloc(size);
    if (old) {
        memcpy(&old_size, (char *)old - HEADER, sizeof old_size);
        memcpy(memory, old, old_size < size ? old_size : size);
    }
    return memory;
}

/* It has rows enough that qsort would allocate. */
static void *compile(void *name) {
    size_t before = calls;
    TIME_KERNEL(name);
    TAG_KERNEL("stage", "frag");
    for (int i = 0; i < 200; i++) {
        char label[] = {(char)('a' + i % 26), (char)('a' + i / 26), 0};
        TIME_SCOPE_ID(createNewTimer(label));
    }
    dumpAllTimers(NULL, true);
    if (calls != before)
        abort();
    void *volatile memory = malloc(1);
    free(memory);
    return NULL;
}

static void exit_at_once(int signal_number) {
    exit(signal_number); /* NOLINT(bugprone-signal-handler): as hosts do */
}

int main(int argc, char **argv) {
    times_calls = argc > 1 && !strcmp(argv[1], "count");
    void *volatile memory = malloc(1); /* the first call of all comes from the heap */
    compile("first");
    if (times_calls) {
        for (int i = 0; i < 3; i++) {
            pthread_t thread;
            pthread_create(&thread, NULL, compile, "worker");
            pthread_join(thread, NULL);
        }
        times_calls = false;
        printf("%zu\n", (size_t)calls);
        free(memory);
        return 0;
    }
    TIME_KERNEL("interrupted");
    TIME_SCOPE(WORK);
    signal(SIGTERM, exit_at_once);
    signal_in_free = true;
    free(memory);
    return 0;
}
