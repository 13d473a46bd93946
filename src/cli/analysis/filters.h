/* Which kernels and timers the user asked about. An empty list of patterns leaves out nothing.
 *
 * With `roll_up`, a kernel goes into the outermost wanted kernel around it, and is skipped if any
 * kernel around it is. Without it, each kernel is wanted or skipped by itself. */
#ifndef CLI_ANALYSIS_FILTERS_H
#define CLI_ANALYSIS_FILTERS_H

#include "kernel.h"

/* Each is a name or a glob. */
typedef LIST(const char *) pattern_list;

/* A tag's name, and a value or a glob. */
typedef struct tag_pattern {
    char *name;
    const char *value;
} tag_pattern;

typedef LIST(tag_pattern) tag_patterns;

typedef struct filters {
    pattern_list kernels, skipped_kernels, tables;
    pattern_list timers; /* by id or label */
    tag_patterns tags;   /* each tag that is named must match one of its patterns */
    bool roll_up;
} filters;

bool matches(const pattern_list *patterns, const char *name);
bool wants_table(const filters *wanted, const char *table);
bool wants_timer(const filters *wanted, const timer *t);

/* The wanted kernels, in a list that the caller frees. Rolling up changes them in the set. */
kernel_list pick_kernels(kernel_set *set, const filters *wanted);

#endif
