/* heap.h on top of malloc: for a sanitizer, and for the command. */
#include "heap.h"

#include <errno.h>
#include <stdlib.h>

#if TKS_SANITIZED || defined(TKS_USE_MALLOC)

void *tks_heap_take(size_t size) {
    int host_errno = errno;
    void *block = calloc(1, size ? size : 1);
    errno = host_errno;
    return block;
}

void *tks_heap_resize(void *block, size_t size) {
    int host_errno = errno;
    block = realloc(block, size ? size : 1);
    errno = host_errno;
    return block;
}

void tks_heap_give_back(void *block) {
    int host_errno = errno;
    free(block);
    errno = host_errno;
}

#endif
