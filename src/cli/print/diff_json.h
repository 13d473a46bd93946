/* Writes a comparison as JSON, with every row. docs/command.md lists the keys. */
#ifndef CLI_PRINT_DIFF_JSON_H
#define CLI_PRINT_DIFF_JSON_H

#include "../analysis/compare.h"
#include "layout.h"

void write_comparison(const selection *input, const comparison *c, const layout *how);

#endif
