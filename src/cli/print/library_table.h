/* Prints a profile through the library's own table writer, so that a kernel looks the same here as
 * when the compiler prints it. The profile is copied into the library's form for that. */
#ifndef CLI_PRINT_LIBRARY_TABLE_H
#define CLI_PRINT_LIBRARY_TABLE_H

#include "../analysis/profile.h"
#include "layout.h"

/* Whether the tree has all that there is to show, and the user did not ask otherwise. */
bool shows_as_tree(const selection *input, const profile *p, const layout *how);

/* The call tree and its footer. */
void print_tree(const selection *input, const profile *p);
/* A title, the call tree or the flat list, and the footer. */
void print_kernel_table(const selection *input, const kernel *k, const profile *p,
                        const layout *how);
/* Only the footer's counters, faults and overhead. */
void print_footer(const selection *input, const profile *p);
void put_footer(tks_text *lines, const selection *input, const profile *p);

#endif
