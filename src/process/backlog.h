/* The log's lines that wait to be written together. Only the record of a stretch may wait: a pass
 * manager ends thousands of them a second, and the system calls for each cost more than its line.
 *
 * Lines leave in the order in which they came. Each function needs the recorder's lock. */
#ifndef TKS_BACKLOG_H
#define TKS_BACKLOG_H

#include "../base/text.h"

typedef struct tks_backlog { /* starts as zeros */
    tks_text lines;
    uint64_t start; /* the clock's reading when the earliest of their kernels began */
} tks_backlog;

/* Takes the line of a stretch that ran between these readings, and leaves `lines` empty. But once
 * the backlog is large or old, it does what tks_empty_backlog does. */
void tks_add_to_backlog(tks_backlog *backlog, tks_text *lines, uint64_t start, uint64_t end);
/* Moves all that is waiting to the front of `lines`. */
void tks_empty_backlog(tks_backlog *backlog, tks_text *lines);

#endif
