#include "figures.h"

enum { MOST_BYTES_A_FIGURE = 10 };

static inline void store(logbook *book, uint32_t *size, const uint64_t *figures, size_t count) {
    RESERVE(book->packed, book->packed.count + count * MOST_BYTES_A_FIGURE);
    unsigned char *start = book->packed.at + book->packed.count, *at = start;
    for (size_t i = 0; i < count; i++) {
        uint64_t rest = figures[i];
        for (; rest >= 0x80; rest >>= 7)
            *at++ = (unsigned char)(rest | 0x80);
        *at++ = (unsigned char)rest;
    }
    book->packed.count += (size_t)(at - start);
    *size += (uint32_t)(at - start); /* the limit on a line keeps this from wrapping */
}

static void store_times(logbook *book, uint32_t *size, size_t index, uint64_t calls,
                        uint64_t self_ns, uint64_t fourth) {
    const uint64_t figures[] = {index, 2 * calls + (fourth != 0), self_ns, fourth};
    store(book, size, figures, fourth ? 4 : 3);
}

packed_figures start_figures(const logbook *book) {
    return (packed_figures){.start = book->packed.count};
}

void store_counter(logbook *book, packed_figures *to, size_t index, int64_t value) {
    const uint64_t figures[] = {index, (uint64_t)value};
    store(book, &to->sizes[OF_COUNTERS], figures, COUNT_OF(figures));
}

void store_timer(logbook *book, packed_figures *to, size_t index, uint64_t calls, uint64_t self_ns,
                 uint64_t total_ns) {
    /* If the total is the smaller, the difference wraps, and wraps back when it is read. */
    store_times(book, &to->sizes[OF_TIMERS], index, calls, self_ns, total_ns - self_ns);
}

void store_path(logbook *book, packed_figures *to, size_t index, uint64_t calls, uint64_t self_ns,
                unsigned marks) {
    store_times(book, &to->sizes[OF_PATHS], index, calls, self_ns, marks);
}

void discard_figures(logbook *book, packed_figures *from, figure_kind first) {
    for (figure_kind kind = first; kind < FIGURE_KINDS; kind++) {
        book->packed.count -= from->sizes[kind];
        from->sizes[kind] = 0;
    }
}
