/* Prints each timer's growth with size. For people, each table has a grid of its own, or a line on
 * why nothing could be fitted. JSON ranks the timers of all tables together, fitted or not. */
#ifndef CLI_PRINT_SCALING_H
#define CLI_PRINT_SCALING_H

#include "../analysis/scaling.h"

void print_scaling(const selection *input, const scaling *result);
void write_scaling(const selection *input, const scaling *result);

#endif
