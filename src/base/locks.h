/* Locks that spin, then sleep. Zero is unlocked, so a forked child can reset one that another
 * thread held; and a wait can have a deadline, so that a stuck thread does not keep the process
 * alive. */
#ifndef TKS_LOCKS_H
#define TKS_LOCKS_H

#include "../platform/platform.h"

typedef atomic_int tks_mutex;

void tks_lock(tks_mutex *mutex);
void tks_unlock(tks_mutex *mutex);

uint64_t tks_in_a_second(void);
/* False if the deadline came first. */
bool tks_lock_by(tks_mutex *mutex, uint64_t deadline_ns);

/* By this thread. Above zero outside the library, a signal handler has interrupted it. */
extern TKS_INTERNAL TKS_THREAD_LOCAL volatile unsigned tks_locks_held;

#endif
