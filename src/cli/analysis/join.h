/* Joins a logbook's records into kernels.
 *
 * A function that is parsed early and emitted late is two records, called stretches, and one
 * kernel. Records join when they share a process, a table, an enclosing kernel and a name, unless
 * each has a size of its own. The enclosing kernel may be in stretches too, so the outermost
 * records are joined first, and then each level of nesting in turn. */
#ifndef CLI_ANALYSIS_JOIN_H
#define CLI_ANALYSIS_JOIN_H

#include "kernel.h"
#include "rename.h"

/* `size_name` is the id or label of the counter that is a kernel's size, in either case of letters.
 * If it is null, any counter may be. */
kernel_set join_records(const logbook *book, const char *size_name, renamer *names);
void free_kernel_set(kernel_set *set);

#endif
