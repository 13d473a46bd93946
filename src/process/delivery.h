/* Hands finished output to files and callbacks. The caller holds no lock, and its time is paused.
 */
#ifndef TKS_DELIVERY_H
#define TKS_DELIVERY_H

#include "threads.h"

/* To the text callback and the output file; with neither, to stderr. */
void tks_print(tks_text *text);
void tks_deliver_report(tks_report *report);
/* Tells the fault callback of those that the lane has counted since the last call. */
void tks_deliver_faults(tks_lane *lane);

#endif
