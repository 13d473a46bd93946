/* Sets apart the waiting that would mislead in a sum. A record waited for as long as it was off the
 * processor: wall_ns less cpu_ns. Two kinds of waiting are set apart, and the rest stays:
 *
 *     for a child   as much as a logged child process ran meanwhile, since that is counted already
 *     idle          what is then left, outside all named kernels and timers, as in a thread pool
 *
 * The log does not say which timer waited for a child. The time comes out of the one that is
 * nearest in length to the record's waiting, among those that are long enough.
 *
 * A process that logs no cpu_ns is taken to have waited whenever a logged child ran, in the records
 * that end after it has reaped one. An unnamed record of that kind is set apart whole. */
#ifndef CLI_ANALYSIS_WAITING_H
#define CLI_ANALYSIS_WAITING_H

#include "kernel.h"
#include "nesting.h"

/* What a wait for a child takes from a call path and its timer. */
typedef struct portion {
    size_t path;
    uint64_t self_ns, total_ns;
} portion;

typedef struct record_wait {
    uint64_t child_ns, idle_ns;
    size_t first_portion, portions; /* a path comes after its parent */
    bool is_whole;                  /* the record itself is apart, and has no portions */
    bool is_unmeasured;             /* its process ran children, and logs no cpu_ns */
} record_wait;

typedef struct waits {
    record_wait *of; /* by record */
    LIST(portion) portions;
} waits;

/* Also fills in each kernel's child_wait_ns and idle_ns. */
waits set_waiting_apart(const logbook *book, const nesting *nested, kernel_set *set);
waits set_nothing_apart(const logbook *book);
void free_waits(waits *all);

/* How some kernels waited, to tell the user. It starts as zeros. */
typedef struct waiting {
    uint64_t net_ns;            /* their time, without what is set apart */
    uint64_t child_ns, idle_ns; /* set apart */
    uint64_t other_ns;          /* off the processor, and not set apart */
    bool is_unmeasured;         /* as above, for any of them */
} waiting;

void add_waiting(waiting *sum, const logbook *book, const waits *all, size_t record_index);

#endif
