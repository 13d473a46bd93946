/* A driver that waits for its child has the child's time as its own, so adding both would count it
 * twice. A process is a spawner if it has waited for a child, or if a logged process names it as
 * its parent. A spawner's kernels are set apart, but for named ones that cannot have waited. */
#ifndef CLI_ANALYSIS_SPAWNERS_H
#define CLI_ANALYSIS_SPAWNERS_H

#include "kernel.h"

/* Sets `apart` in those kernels. */
void set_spawners_apart(const logbook *book, kernel_set *set);

#endif
