/* The calls on timers and counters, in every case. The hot path of scope.c hands over to these,
 * with nothing done, whenever a call is not the usual one. */
#ifndef TKS_TIMERS_H
#define TKS_TIMERS_H

#include "operation.h"

/* `kind` is TKS_FRAME_SCOPE or TKS_FRAME_STARTED. */
tks_scope tks_enter_generally(tks_table *table, int id, unsigned kind);
void tks_leave_generally(tks_scope scope);
void tks_stop_generally(tks_table *table, int id);
void tks_next_generally(tks_table *table, int id);
void tks_add_generally(tks_table *table, int counter, int64_t amount);

#endif
