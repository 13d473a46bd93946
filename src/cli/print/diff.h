/* Prints a comparison. For people: the tables and timers, the kernels that moved, what was not
 * compared, and last the conclusion. JSON has every row. Both use the same words for verdicts. */
#ifndef CLI_PRINT_DIFF_H
#define CLI_PRINT_DIFF_H

#include "../analysis/compare.h"
#include "layout.h"

void print_comparison(const selection *input, const comparison *c, const layout *how);
void write_comparison(const selection *input, const comparison *c, const layout *how);

#endif
