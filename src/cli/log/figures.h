/* A record's figures, and the one way to walk them:
 *
 *     for (figure_walk each = figures_of(book, r, OF_TIMERS); next_figures(&each);)
 *         self_ns[each.index] += each.self_ns;
 *
 * They come in the log's order, counters before faults, and a path after its parent. An index may
 * come more than once: add them up. None of the unsigned figures is above INT64_MAX.
 *
 * Figures are most of a log, and most are small, so they are stored seven bits to a byte. The top
 * bit of a byte says that another follows. The entries are:
 *
 *     a counter    index, value
 *     a timer      index, calls, self_ns, and what total_ns has over self_ns
 *     a path       index, calls, self_ns, and marks
 *
 * The fourth figure is mostly 0, and is then left out: `calls` is stored doubled, plus 1 if a
 * fourth follows. */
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
    size_t at, end;
} figure_walk;

static inline figure_walk figures_of(const logbook *book, const record *r, figure_kind kind) {
    size_t start = r->figures.start;
    for (figure_kind earlier = OF_COUNTERS; earlier < kind; earlier++)
        start += r->figures.sizes[earlier];
    return (figure_walk){
        .kind = kind, .book = book, .at = start, .end = start + r->figures.sizes[kind]};
}

static inline uint64_t unpack_figure(figure_walk *walk) {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
        unsigned char byte = walk->book->packed.at[walk->at++];
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
}

/* Moves to the first or the next entry. False if there is none. */
static inline bool next_figures(figure_walk *walk) {
    if (walk->at == walk->end)
        return false;
    walk->index = (size_t)unpack_figure(walk);
    if (walk->kind == OF_COUNTERS) {
        walk->value = (int64_t)unpack_figure(walk);
        return true;
    }
    uint64_t doubled_calls = unpack_figure(walk);
    walk->calls = doubled_calls / 2;
    walk->self_ns = unpack_figure(walk);
    uint64_t fourth = doubled_calls % 2 ? unpack_figure(walk) : 0;
    if (walk->kind == OF_TIMERS)
        walk->total_ns = walk->self_ns + fourth;
    else
        walk->marks = (unsigned)fourth;
    return true;
}

/* ---- Storing, for the decoder ---- */

/* A record's counters go in first, then its timers, then its paths, with no other record between.
 */
packed_figures start_figures(const logbook *book);
void store_counter(logbook *book, packed_figures *to, size_t index, int64_t value);
void store_timer(logbook *book, packed_figures *to, size_t index, uint64_t calls, uint64_t self_ns,
                 uint64_t total_ns);
void store_path(logbook *book, packed_figures *to, size_t index, uint64_t calls, uint64_t self_ns,
                unsigned marks);
/* Takes back the figures of this kind and of those after it. */
void discard_figures(logbook *book, packed_figures *from, figure_kind first);

#endif
