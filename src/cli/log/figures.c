#include "figures.h"

enum { MOST_BYTES_AN_ENTRY = 1 + 4 * 10 };

static inline unsigned char *begin_entry(logbook *book) {
    RESERVE(book->packed, book->packed.count + MOST_BYTES_AN_ENTRY);
    return book->packed.at + book->packed.count;
}

static inline void end_entry(logbook *book, uint32_t *size, const unsigned char *end) {
    size_t added = (size_t)(end - book->packed.at) - book->packed.count;
    book->packed.count += added;
    *size += (uint32_t)added; /* the limit on a line keeps this from wrapping */
}

/* Each pack_ function returns where it ended. */
static inline unsigned char *pack_figure(unsigned char *at, uint64_t figure) {
    for (; figure >= 0x80; figure >>= 7)
        *at++ = (unsigned char)(figure | 0x80);
    *at++ = (unsigned char)figure;
    return at;
}

static inline unsigned char *pack_head(unsigned char *head, uint64_t calls) {
    *head = (unsigned char)(lesser(calls, MANY_CALLS) << HEAD_CALLS_SHIFT);
    return calls < MANY_CALLS ? head + 1 : pack_figure(head + 1, calls);
}

/* Packs the index and the extra figure, where they are needed. `size` is that of the list. */
static inline void finish_times(logbook *book, uint32_t *size, unsigned char *head,
                                unsigned char *at, size_t index, uint64_t extra) {
    size_t expected = *size ? book->last_index + 1 : 0;
    book->last_index = index;
    if (index != expected) {
        *head |= HEAD_HAS_INDEX;
        at = pack_figure(at, index);
    }
    if (extra) {
        *head |= HEAD_HAS_EXTRA;
        at = pack_figure(at, extra);
    }
    end_entry(book, size, at);
}

packed_figures start_figures(const logbook *book) {
    return (packed_figures){.start = book->packed.count};
}

void store_counter(logbook *book, packed_figures *to, size_t index, int64_t value) {
    unsigned char *at = pack_figure(begin_entry(book), index);
    at = pack_figure(at, (uint64_t)value);
    end_entry(book, &to->sizes[OF_COUNTERS], at);
}

void store_timer(logbook *book, packed_figures *to, size_t index, uint64_t calls, uint64_t self_ns,
                 uint64_t total_ns) {
    unsigned char *head = begin_entry(book);
    unsigned char *at = pack_head(head, calls);
    RESERVE(book->last_times, index + 1);
    book->last_times.at[index] = (stored_time){self_ns, (size_t)(at - book->packed.at) - to->start};
    at = pack_figure(at, self_ns);
    /* If the total is the smaller, the difference wraps, and wraps back when it is read. */
    finish_times(book, &to->sizes[OF_TIMERS], head, at, index, total_ns - self_ns);
}

void store_path(logbook *book, packed_figures *to, size_t index, uint64_t calls, uint64_t self_ns,
                unsigned marks) {
    stored_time of_timer = book->last_times.at[book->paths.at[index].timer];
    unsigned char *head = begin_entry(book);
    unsigned char *at = pack_head(head, calls);
    if (self_ns == of_timer.self_ns) {
        *head |= HEAD_SHARES_TIME;
        at = pack_figure(at, of_timer.offset);
    } else {
        at = pack_figure(at, self_ns);
    }
    finish_times(book, &to->sizes[OF_PATHS], head, at, index, marks);
}

void discard_figures(logbook *book, packed_figures *from, figure_kind first) {
    for (figure_kind kind = first; kind < FIGURE_KINDS; kind++) {
        book->packed.count -= from->sizes[kind];
        from->sizes[kind] = 0;
    }
}
