/* The size of this file's code with timing, less its size without, is that of one call site. */
#define TKS_LIST "timers.def"
#include <tickslot/table.h>

int pass(void);

int timed(void) {
    TIME_SCOPE(P250);
    return pass() + 1;
}
