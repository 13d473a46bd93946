/* GitHub-flavoured Markdown, on stdout.
 *
 * Every name goes into a code span. A backslash would not do: a forge looks for mentions, issues
 * and emoji in the text that is left after the escapes are read, and skips only code. A long name
 * loses its middle. */
#ifndef CLI_PRINT_MARKDOWN_H
#define CLI_PRINT_MARKDOWN_H

#include "terminal.h"

name_writer put_markdown_name;

/* Prints one block, if there are any lines, and frees them. Their names must have come through
 * put_markdown_name. */
void print_markdown_lines(const char *prefix, tks_text *lines);
/* Frees the grid. Its last column comes first, and empty ones are left out. Columns that are set to
 * the left hold names, but for `own_words`. */
void print_markdown_grid(grid *g, size_t own_words);

#endif
