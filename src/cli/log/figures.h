/* A record's figures, and the one way to walk them:
 *
 *     for (figure_walk each = figures_of(book, r, OF_TIMERS); next_figures(&each);)
 *         self_ns[each.index] += each.self_ns;
 *
 * They come in the log's order, counters before faults, and a path after its parent. An index may
 * come more than once: add them up. None of the unsigned figures is above INT64_MAX.
 *
 * Figures are most of a log, and most are small, so they are stored seven bits to a byte. The top
 * bit of a byte says that another follows. A counter is its index and value. A timer or a path is:
 *
 *     a head       one byte: the flags below, and above them `calls`, if that is small
 *     calls        if it is not small
 *     self_ns      or, for a path with the same as its timer, where in the record that has it
 *     index        unless it is one more than the last
 *     an extra     unless it is 0: what a timer's total_ns has over self_ns, or a path's marks */
#ifndef CLI_LOG_FIGURES_H
#define CLI_LOG_FIGURES_H

#include "logbook.h"

/* The figures that a kind does not have stay 0. */
typedef struct figure_walk {
    size_t index;            /* in the logbook's counters, timers or paths */
    int64_t value;           /* of a counter */
    uint64_t calls, self_ns; /* of a timer or a path */
    uint64_t total_ns;       /* of a timer */
    unsigned marks;          /* of a path */

    /* The rest is the walk's own. */
    figure_kind kind;
    const logbook *book;
    size_t record_start, at, end;
} figure_walk;

enum {
    HEAD_HAS_INDEX = 1,
    HEAD_HAS_EXTRA = 2,
    HEAD_SHARES_TIME = 4,
    HEAD_CALLS_SHIFT = 3,
    MANY_CALLS = 31 /* in a head, for this many or more */
};

static inline figure_walk figures_of(const logbook *book, const record *r, figure_kind kind) {
    size_t start = r->figures.start;
    for (figure_kind earlier = OF_COUNTERS; earlier < kind; earlier++)
        start += r->figures.sizes[earlier];
    return (figure_walk){.index = NONE, /* so one more is 0 */
                         .kind = kind,
                         .book = book,
                         .record_start = r->figures.start,
                         .at = start,
                         .end = start + r->figures.sizes[kind]};
}

static inline uint64_t unpack_figure(const unsigned char *packed, size_t *at) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        unsigned char byte = packed[(*at)++];
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
}

/* Moves to the first or the next entry. False if there is none. It is always inlined, so that the
 * walk stays in registers. */
__attribute__((always_inline)) static inline bool next_figures(figure_walk *walk) {
    if (walk->at == walk->end)
        return false;
    const unsigned char *packed = walk->book->packed.at;
    if (walk->kind == OF_COUNTERS) {
        walk->index = (size_t)unpack_figure(packed, &walk->at);
        walk->value = (int64_t)unpack_figure(packed, &walk->at);
        return true;
    }
    unsigned head = packed[walk->at++];
    walk->calls = head >> HEAD_CALLS_SHIFT;
    if (walk->calls == MANY_CALLS)
        walk->calls = unpack_figure(packed, &walk->at);
    walk->self_ns = unpack_figure(packed, &walk->at);
    if (head & HEAD_SHARES_TIME) {
        size_t of_timer = walk->record_start + (size_t)walk->self_ns;
        walk->self_ns = unpack_figure(packed, &of_timer);
    }
    walk->index++;
    if (head & HEAD_HAS_INDEX)
        walk->index = (size_t)unpack_figure(packed, &walk->at);
    uint64_t extra = head & HEAD_HAS_EXTRA ? unpack_figure(packed, &walk->at) : 0;
    if (walk->kind == OF_TIMERS)
        walk->total_ns = walk->self_ns + extra;
    else
        walk->marks = (unsigned)extra;
    return true;
}

/* ---- Storing, for the decoder ---- */

/* A record's counters go in first, then its timers, then its paths, with no other record between.
 * A path must be in the logbook already, and its timer among the record's. */
packed_figures start_figures(const logbook *book);
void store_counter(logbook *book, packed_figures *to, size_t index, int64_t value);
void store_timer(logbook *book, packed_figures *to, size_t index, uint64_t calls, uint64_t self_ns,
                 uint64_t total_ns);
void store_path(logbook *book, packed_figures *to, size_t index, uint64_t calls, uint64_t self_ns,
                unsigned marks);
/* Takes back the figures of this kind and of those after it. */
void discard_figures(logbook *book, packed_figures *from, figure_kind first);

#endif
