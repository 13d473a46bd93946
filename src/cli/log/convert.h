/* Turns a trace into the lines of a log, in five steps:
 *
 *     trace.cpp     reads the file into spans
 *     functions.c   finds the function that each span of clang's works on
 *     cost_spans.c  picks the spans of headers, templates and functions, for their whole costs
 *     replay.c      times the spans as the library would have
 *     convert.c     makes a record of each kernel
 *
 * Threads may each convert a trace at once. */
#ifndef CLI_LOG_CONVERT_H
#define CLI_LOG_CONVERT_H

#include "log.h"
#include "trace.h"

typedef struct conversion_rules {
    const char *file_name; /* for the file's kernel */
    const char *run;       /* or null */
    uint64_t seed;         /* tells this file's processes from those of any other */
    const string_list *kernel_events;
    bool wants_only_costs; /* then a file's record has no timers, and no kernels are inside it */
} conversion_rules;

/* Sums over any number of traces. It starts as zeros. */
typedef struct conversion_tally {
    uint64_t kernels, inner_kernels, wall_ns;
    uint64_t hidden_ns; /* at least this much was in spans that LLVM found too short to write */
    uint64_t unfinished_spans, other_events, stray_ends;
    uint64_t mangled_names; /* that the demangler could not read */
} conversion_tally;

void add_tally(conversion_tally *to, const conversion_tally *more);

/* The writer's form must be JSON_LINES. */
conversion_tally convert_trace(const trace *from, const conversion_rules *rules, json_writer *out);

/* ---- The steps ---- */

typedef struct track_functions {
    dictionary names;
    size_t *of_span; /* a number in `names`, or NONE if the span belongs with the one around it */
} track_functions;

/* The caller frees both parts. The second is quicker, and leaves the front end's spans out. */
track_functions find_functions(const trace *from, const span_track *track);
track_functions find_back_end_functions(const trace *from, const span_track *track);

/* These give a name that the dictionary keeps. The first demangles. */
const char *name_of_symbol(dictionary *names, const char *symbol, size_t size);
const char *name_of_header(dictionary *names, const char *path);

typedef LIST(cost_span) cost_spans;

/* The names of headers go into those of the functions. The caller frees the list. */
cost_spans find_cost_spans(const trace *from, const span_track *track, const char *file_name,
                           track_functions *functions);

#endif
