/* The library's own trouble. Each piece of it is one line on stderr, and the host goes on. */
#ifndef TKS_WARN_H
#define TKS_WARN_H

#include "memory.h"

/* "tickslot: WHAT SUBJECT: CAUSE". It is written even without memory. */
void tks_warn(const char *what, const char *subject, const char *cause);
/* "tickslot: ignoring NAME=VALUE: CAUSE" */
void tks_warn_of_setting(const char *name, const char *value, const char *cause);

/* True if an allocation of this thread's has failed since the last call. Only the first failure in
 * the process gets a line. */
bool tks_report_failed_allocation(void);
extern TKS_INTERNAL atomic_bool tks_warned_of_memory;

#endif
