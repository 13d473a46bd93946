/* Fork. The parent holds the shared locks across it, so that the child finds nothing half changed.
 * The child keeps the calling thread's running timers, and starts every figure at zero. */
#ifndef TKS_FORK_H
#define TKS_FORK_H

void tks_before_fork(void);
void tks_after_fork_in_parent(void);
void tks_after_fork_in_child(void);

#endif
