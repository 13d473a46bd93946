/* Prints the page in page/report/, with an overview inside it as JSON. The build turns the page's
 * files into two strings, which go before and after that JSON.
 *
 * Names go only into the JSON, never into markup. Verdicts and sentences are the other printers'
 * own, so the scripts only lay them out. page/report/figures.js opens by saying how to read the
 * JSON; html_figures.h writes the kernels, which are most of it. */
#ifndef CLI_PRINT_HTML_H
#define CLI_PRINT_HTML_H

#include "../analysis/overview.h"

void print_page(const selection *input, const overview *result);

#endif
