/* Prints a comparison for people: the wholes and timers, the kernels that moved, how much was
 * compared, and last the conclusion. */
#ifndef CLI_PRINT_DIFF_H
#define CLI_PRINT_DIFF_H

#include "../analysis/compare.h"
#include "layout.h"

void print_comparison(const selection *input, const comparison *c, const layout *how);

#endif
