/* Prints the kernels that `show` looked up. For people, each has the library's own table and a few
 * lines on where it came from. JSON has a row for each timer of each kernel. */
#ifndef CLI_PRINT_SHOW_H
#define CLI_PRINT_SHOW_H

#include "../analysis/selection.h"
#include "layout.h"

void print_kernels(const selection *input, const kernel_list *found, const layout *how);
void write_kernels(const selection *input, const kernel_list *found, const layout *how);

/* The words below a kernel's table, which the page has too. */
void put_process(tks_text *line, const process *p);
void put_kernel_notes(tks_text *lines, const selection *input, const kernel *k);

#endif
