/* Prints the page in page/, with a report and each named kernel's profile inside it as JSON. The
 * build turns the page's files into two strings, which go before and after that JSON.
 *
 * Names go only into the JSON, never into markup. A kernel's figures are flat arrays of numbers, to
 * keep the page small; page/page.js opens by saying how to read them. */
#ifndef CLI_PRINT_HTML_H
#define CLI_PRINT_HTML_H

#include "../analysis/summary.h"

void print_page(const selection *input, const report *result);

#endif
