/* Folded stacks for flame graph tools: a line such as "Optimise;Fold 400000" for each call path,
 * with its self time. Where there are several sections, root frames keep them apart. */
#ifndef CLI_PRINT_FOLDED_H
#define CLI_PRINT_FOLDED_H

#include "../analysis/selection.h"

void print_folded(const selection *input);

#endif
