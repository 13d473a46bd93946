/* kc's allocator. It counts the bytes that it gives out, and offers that count as a clock: with
 * TICKSLOT_CLOCK=allocated, every table shows bytes by pass. */
#include "kc.h"

#include <limits.h>
#include <stdlib.h>

/* A clock never falls, so freeing takes nothing off. */
static _Thread_local uint64_t allocated;

static uint64_t bytes_allocated(void) {
    return allocated;
}

void set_up_memory_clock(void) {
    tks_add_clock("allocated", bytes_allocated, "bytes");
}

static void *or_exit(void *memory) {
    if (!memory) {
        fputs("kc: out of memory\n", stderr);
        exit(1);
    }
    return memory;
}

void *new_zeroed(size_t count, size_t size) {
    allocated += count * size;
    return or_exit(calloc(count ? count : 1, size));
}

void *make_room(void *array, int length, int *capacity, size_t size) {
    if (length < *capacity)
        return array;
    if (length > INT_MAX / 4)
        return or_exit(NULL);
    int larger = 2 * length + 64;
    allocated += (size_t)(larger - *capacity) * size;
    *capacity = larger;
    return or_exit(realloc(array, (size_t)larger * size));
}
