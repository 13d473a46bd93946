#include "../platform/platform.h"

#include "memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

TKS_THREAD_LOCAL bool tks_allocation_failed;

static void *checked(void *memory, int host_errno) {
    if (!memory)
        tks_allocation_failed = true;
    errno = host_errno;
    return memory;
}

void *tks_alloc(size_t size) {
    int host_errno = errno;
    return checked(calloc(1, size ? size : 1), host_errno);
}

void tks_free(const void *memory) {
    int host_errno = errno;
    free((void *)memory);
    errno = host_errno;
}

char *tks_copy(const char *text, size_t length) {
    char *copy = tks_alloc(length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

void *tks_carve(char **pool, const void *from, size_t size) {
    void *to = *pool;
    *pool += size;
    return size ? memcpy(to, from, size) : to;
}

const char *tks_carve_string(char **pool, const char *string) {
    return tks_carve(pool, string, strlen(string) + 1);
}

void tks_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    if (count < 2)
        return;
    int host_errno = errno;
    qsort(items, count, size, compare);
    errno = host_errno;
}

bool tks_grow(void *array_pointer, size_t *capacity, size_t needed, size_t item_size) {
    int host_errno = errno;
    size_t items = needed > 2 * *capacity ? needed : 2 * *capacity;
    void *array;
    memcpy(&array, array_pointer, sizeof array);
    array = checked(items < SIZE_MAX / 2 / item_size ? realloc(array, items * item_size) : NULL,
                    host_errno);
    if (!array)
        return false;
    memcpy(array_pointer, &array, sizeof array);
    *capacity = items;
    return true;
}

bool tks_grow_zeroed(void *array_pointer, size_t *capacity, size_t needed, size_t item_size) {
    size_t old = *capacity;
    if (!tks_grow(array_pointer, capacity, needed, item_size))
        return false;
    char *array;
    memcpy(&array, array_pointer, sizeof array);
    memset(array + old * item_size, 0, (*capacity - old) * item_size);
    return true;
}
