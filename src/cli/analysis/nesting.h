/* Finds the record around each record.
 *
 * The library numbers a process's kernels as they begin, and a record gives the number of the one
 * around it. A log from another tool may give only its name. An outer kernel ends after its inner
 * ones, so then it is the next record of that name. */
#ifndef CLI_ANALYSIS_NESTING_H
#define CLI_ANALYSIS_NESTING_H

#include "../log/logbook.h"

typedef struct nesting {
    size_t outer; /* the record around this one; NONE if there is none, or the log lacks it */
    size_t depth; /* 1 if `outer` is NONE */
    /* The record whose time leaves this one's out: `outer`, or else its thread's unnamed record. It
     * is later in the log, or NONE. */
    size_t holder;
    uint64_t span_ns; /* from its start to its end: its own time, and that of all that it holds */
} nesting;

/* One for each record. The caller frees them. */
nesting *find_nesting(const logbook *book);

#endif
