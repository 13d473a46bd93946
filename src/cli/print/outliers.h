/* Prints outliers. For people, each table has a grid of its own, whose columns depend on whether
 * kernels were held against their size. JSON ranks the kernels of all tables together. */
#ifndef CLI_PRINT_OUTLIERS_H
#define CLI_PRINT_OUTLIERS_H

#include "../analysis/outliers.h"
#include "layout.h"

void print_outliers(const selection *input, const outliers *result, const layout *how);
void write_outliers(const selection *input, const outliers *result, const layout *how);

/* The words above and below the kernels that are slow for their size, which the page has too. */
void put_size_heading(tks_text *words, const selection *input, const outlier_table *table);
void put_guess_note(tks_text *lines, const size_coverage *c);

#endif
