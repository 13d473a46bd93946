/* A section's sums, and how each timer's time is spread over its kernels: what `report` prints and
 * the page shows. */
#ifndef CLI_SUMMARY_H
#define CLI_SUMMARY_H

#include "describe.h"

typedef struct timer_summary {
    size_t timer;
    figures sum;
    bool too_short;
    /* Of its self time in the named kernels that ran it: */
    size_t kernels;
    uint64_t median_ns, p95_ns, worst_ns;
    const kernel *worst;
} timer_summary;

typedef struct summary {
    const section *of;
    tally sum;
    LIST(timer_summary) timers; /* the chosen ones, largest self time first */
    size_t named, joined, unfinished, nested, processes, runs;
    bool holds_others; /* some kernel has inner ones that are not rolled in */
    uint64_t unnamed_ns;
    uint64_t elapsed_ns; /* 0 if the log does not tell */
} summary;

summary summarise(const logbook *book, const section *s);
void free_summary(summary *s);

/* A whole object. */
void write_timer_summary(json_writer *out, const logbook *book, const timer_summary *t);
/* Members of an object that is open: all but the timers. */
void write_summary(json_writer *out, const summary *s);

#endif
