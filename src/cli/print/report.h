/* Prints a report. For people, each section has a heading, a call tree or a flat list, notes on how
 * its kernels came about, and the slowest of them. JSON ranks the timers of all tables together. */
#ifndef CLI_PRINT_REPORT_H
#define CLI_PRINT_REPORT_H

#include "../analysis/summary.h"
#include "layout.h"

enum { USUAL_SLOWEST_KERNELS = 5 };

void print_report(const selection *input, const report *result, const layout *how);
void write_report(const selection *input, const report *result);

/* The words above and below a summary's timers, which the page has too. */
void put_report_heading(tks_text *line, const selection *input, const summary *s);
void put_report_notes(tks_text *lines, const selection *input, const summary *s);

#endif
