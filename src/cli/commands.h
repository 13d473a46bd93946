/* The commands. Each of these is given an assembled logbook, and returns the exit status. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "logbook.h"

typedef int logbook_printer(const logbook *book);

logbook_printer print_report, print_kernels, print_outliers, print_scaling, print_diff;
logbook_printer print_csv, print_folded, print_page;

/* Loads the logs as load_logs does, and prints. --output, if it is given, takes stdout's place. */
int load_and_print(const options *chosen, char *const *paths, size_t count, size_t old_count,
                   logbook_printer *print);

/* These two run programs, and then print what those logged. */
int run_record(options *chosen);
int run_ab(options *chosen);

#endif
