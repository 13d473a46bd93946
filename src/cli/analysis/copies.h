/* Keeps apart the tables of two copies of the library in one process, as when a program and its
 * plugin each link one. They may time the same ticks under the same name.
 *
 * The logbook has a process for each copy. Two are in one real process if they agree in host, run,
 * program and pid, and may have overlapped in time. The table of one that is in a shared library is
 * then named "timers (libplugin.so)", and a second from a library of that name "timers
 * (libplugin.so #2)". The program's own keeps its name: it has only one copy.
 *
 * Whether two overlap may be chance. So a library's table that needs its own name once has it in
 * all processes, and the runs of a comparison agree. */
#ifndef CLI_ANALYSIS_COPIES_H
#define CLI_ANALYSIS_COPIES_H

#include "kernel.h"

/* Changes the table and the lineage of such kernels. The new names are kept in `names`. */
void name_tables_of_copies(const logbook *book, kernel_set *set, dictionary *names);

#endif
