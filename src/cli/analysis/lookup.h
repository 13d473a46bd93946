/* Finds the kernels that `show` prints.
 *
 * The filters have taken the user's pattern as a glob. But a name such as f<T*> or a[1] is also a
 * glob, so if any kernel has that very name, only those that do are meant. */
#ifndef CLI_ANALYSIS_LOOKUP_H
#define CLI_ANALYSIS_LOOKUP_H

#include "selection.h"

/* Slowest first, in a list that the caller frees. `name` may be null, for all that are selected. */
kernel_list look_up_kernels(const selection *input, const char *name);

#endif
