/* Joins a logbook's records into kernels. Records never join unless they have the same process,
 * table, name and tags. Then:
 *
 *   - Those with a key join those with the same key, wherever and whenever they ran.
 *   - Those without one, inside one enclosing kernel, join if they are plainly stretches of one
 *     compile: each starts some timer, and no timer is started by two. They also join if the user
 *     names a size, and just one of them has it. It is all of them or none.
 *   - Those with no name always join.
 *
 * Any other record is a kernel of its own. The enclosing kernel may be in stretches too, so the
 * outermost records are joined first, and then each level of nesting in turn. */
#ifndef CLI_ANALYSIS_JOIN_H
#define CLI_ANALYSIS_JOIN_H

#include "kernel.h"
#include "nesting.h"
#include "rename.h"

/* `size_name` is the id or label of the counter that is a kernel's size, in either case of letters.
 * If it is null, a kernel's first counter stands in for its size, and has no say in joining. */
kernel_set join_records(const logbook *book, const nesting *nested, const char *size_name,
                        renamer *names);
void free_kernel_set(kernel_set *set);

#endif
