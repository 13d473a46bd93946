/* Measures what a scope costs, by running the hot path's accounting on a stack of its own. It takes
 * some tens of microseconds, once, when the first table or record is written. */
#ifndef TKS_OVERHEAD_H
#define TKS_OVERHEAD_H

#include "../platform/platform.h"

/* In thousandths of a tick. It is 0 on a clock that the library's work does not move, and on a
 * user's, which must not be read for nothing. */
uint64_t tks_scope_cost(void);

#endif
