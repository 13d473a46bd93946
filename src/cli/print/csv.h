/* CSV for spreadsheets: a row for each timer of each kernel, and one for its unaccounted time, so
 * that the self times add up to the wall time. Each counter of the log has a column. */
#ifndef CLI_PRINT_CSV_H
#define CLI_PRINT_CSV_H

#include "../analysis/selection.h"

void print_csv(const selection *input);

#endif
