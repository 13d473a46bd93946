/* Turns a trace into the lines of a log. replay.h finds each track's kernels, and encode.h writes
 * their figures; this says what each record is of.
 *
 * The file is a kernel around its functions. Kernels of other events have it as a tag, so that they
 * are ranked only among themselves. Our own timeline names its kernels and tables itself. In those
 * two cases, what lies outside the kernels is unnamed. */
#ifndef CLI_LOG_CONVERT_H
#define CLI_LOG_CONVERT_H

#include "replay.h"

typedef struct conversion_rules {
    const char *file_name; /* for the file's kernel */
    const char *run;       /* or null */
    uint64_t seed;         /* tells this file's processes from those of any other */
    const event_names *kernel_events;
} conversion_rules;

/* Sums over any number of traces. It starts as zeros. */
typedef struct conversion_tally {
    uint64_t kernels, inner_kernels, wall_ns;
    uint64_t hidden_ns; /* at least this much was in spans that LLVM found too short to write */
    uint64_t unfinished_spans;
} conversion_tally;

/* The caller checks the stream for errors. */
void convert_trace(const trace *from, const conversion_rules *rules, FILE *log,
                   conversion_tally *tally);

#endif
