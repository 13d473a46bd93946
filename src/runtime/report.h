/* From figures to output. A report is made under its recorder's lock and owns all that it needs, so
 * it is delivered with no lock held: a slow disk or callback holds up no other thread's reading. */
#ifndef TKS_REPORT_H
#define TKS_REPORT_H

#include "clock.h"
#include "tree.h"

#include <errno.h>

struct tks_recorder;
struct tks_names;

/* ---- view.c: a snapshot, with the memory behind it, which its next use takes over ---- */

typedef struct tks_view { /* starts as zeros */
    tks_full_profile snapshot;
    tks_entry *entries;
    const tks_text **openings;
    tks_path *paths;
    tks_node **nodes; /* of `paths` */
    size_t capacities[4];
    struct tks_count_list {
        tks_count *items;
        tks_node **nodes;
        size_t count, capacities[2];
    } counters, faults;
    int *entry_of; /* by timer; right only where that entry agrees */
    size_t entry_of_capacity;
} tks_view;

/* Needs the lock of the tally's tree. `reading` is about the clock's. False without memory. */
bool tks_take_view(tks_view *view, const tks_tally *tally, const struct tks_names *names,
                   uint64_t reading, bool in_ticks);
bool tks_view_tree(tks_view *view, tks_tree *tree, const struct tks_names *names);
/* The flat row of a timer, or null. */
const tks_entry *tks_find_entry(const tks_view *view, const tks_name *timer);
void tks_free_view(tks_view *view);

/* ---- report.c ---- */

typedef struct tks_report { /* starts as zeros */
    struct tks_report *next;
    unsigned wanted; /* what is still to be delivered */
    tks_view record, table;
    tks_text name, line, text;

    tks_text origin; /* these outlast a kernel, as they are slow to find */
    unsigned origin_version;
    uint64_t usage_expires, peak_kib, children_ns;
} tks_report;

typedef enum tks_ending {
    TKS_ENDED,
    TKS_DUMPED,   /* the dump prints its table */
    TKS_CUT_SHORT /* by the end of its thread or process; not drained */
} tks_ending;

void tks_make_report(tks_report *report, struct tks_recorder *recorder, size_t kernel,
                     tks_ending ending);
void tks_deliver_report(tks_report *report);
void tks_free_report(tks_report *report);

/* To the text callback, the output file, or else stderr. */
void tks_print(tks_text *text);

#define TKS_CALL_BACK(call)                                                                        \
    do {                                                                                           \
        int host_errno = errno;                                                                    \
        tks_this.in_callback = true;                                                               \
        call;                                                                                      \
        tks_this.in_callback = false;                                                              \
        errno = host_errno;                                                                        \
    } while (0)

/* ---- reading.c ---- */

/* Needs the lock. Fills the recorder's scratch tally with a kernel's record up to now; or, `whole`,
 * with its table, which takes in the kernels inside it. Gives the clock's reading. */
uint64_t tks_gather(struct tks_recorder *recorder, size_t kernel, bool whole, bool drained);

#endif
