/* A kernel is what a user means by one compile: one or more records of a log. join.h makes kernels,
 * and filters.h may roll inner ones into the kernel around them.
 *
 * A kernel holds no figures of its own but its wall time. To get at the rest, add it to a tally. */
#ifndef CLI_ANALYSIS_KERNEL_H
#define CLI_ANALYSIS_KERNEL_H

#include "../log/logbook.h"

/* All the unnamed records of a process and table make one kernel, whose name is null. */
typedef struct kernel {
    const char *table, *name, *outer;
    size_t process;
    size_t first, last; /* its records, which kernel_set.next_record links */
    size_t parent;      /* the kernel around it, which has a lower index; or NONE */
    size_t stretches;   /* how many records are its own, and not rolled into it */
    size_t inner;       /* how many kernels are inside it, at any depth */
    uint64_t lineage;   /* a hash of its table, its name and the names around it */
    uint64_t place, wall_ns;
    size_t size_counter; /* NONE if it has no size */
    int64_t size;
    bool unfinished;
    bool apart; /* its time may hold a child process's; see spawners.h */
} kernel;

typedef LIST(const kernel *) kernel_list;

/* Every kernel of a logbook. */
typedef struct kernel_set {
    LIST(kernel) kernels;
    size_t *next_record; /* by record: the next of the same kernel, or NONE */
} kernel_set;

#endif
