/* Prints a comparison for a pull request: the conclusion first, then the rows that bear on it, and
 * the notes. Each kind of row has a quota, so that the whole is short whatever the logs hold, and
 * no kind crowds out another. What is left out is counted by its verdict. */
#ifndef CLI_PRINT_DIFF_MARKDOWN_H
#define CLI_PRINT_DIFF_MARKDOWN_H

#include "../analysis/compare.h"
#include "layout.h"

void print_comparison_as_markdown(const selection *input, const comparison *c, const layout *how);

#endif
