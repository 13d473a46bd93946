#ifndef MODEL_H
#define MODEL_H

#include "support.h"

/* Makes random calls, closes all that they left open, and ends the last kernel. Fails the test
 * unless every record and getter agrees with a naive model of the rules. */
void run_random_program(unsigned seed, int steps);

#endif
