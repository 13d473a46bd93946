#include "sort.h"

static void swap_items(char *a, char *b, size_t size) {
    for (size_t i = 0; i < size; i++) {
        char byte = a[i];
        a[i] = b[i];
        b[i] = byte;
    }
}

/* Moves the item at `parent` down until neither of its children is greater. */
static void sift_down(char *items, size_t parent, size_t count, size_t size,
                      tks_comparison *compare) {
    for (size_t child = 2 * parent + 1; child < count; child = 2 * parent + 1) {
        if (child + 1 < count && compare(items + child * size, items + (child + 1) * size) < 0)
            child++;
        if (compare(items + parent * size, items + child * size) >= 0)
            return;
        swap_items(items + parent * size, items + child * size, size);
        parent = child;
    }
}

void tks_heapsort(void *items, size_t count, size_t size, tks_comparison *compare) {
    for (size_t parent = count / 2; parent--;)
        sift_down(items, parent, count, size, compare);
    while (count > 1) {
        count--;
        swap_items(items, (char *)items + count * size, size);
        sift_down(items, 0, count, size, compare);
    }
}
