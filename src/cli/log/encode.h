/* Writes the figures of a replayed kernel as the keys `wall_ns`, `timers` and `tree` of a record.
 *
 * The kernel's slices are added up by path. Its tree is those paths and all that lead to them, and
 * a timer's total is the time at and below its nodes, but for those that repeat it. */
#ifndef CLI_LOG_ENCODE_H
#define CLI_LOG_ENCODE_H

#include "replay.h"

typedef struct encoder encoder;

/* Both must outlast it. */
encoder *new_encoder(const trace *from, const replay *played);
void free_encoder(encoder *e);

/* Each key follows a comma. Returns the kernel's time. */
uint64_t encode_figures(encoder *e, const traced_kernel *kernel, tks_text *to);

#endif
