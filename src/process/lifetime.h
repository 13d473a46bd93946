/* The ends that the system brings: of a thread, of the process, and of a plugin that holds the
 * library. Each writes the kernels that are still open, up to that moment. No wait for another
 * thread lasts more than a second. */
#ifndef TKS_LIFETIME_H
#define TKS_LIFETIME_H

/* From now on the system tells us of each end, and of fork. It may have begun to already. */
void tks_watch_process(void);
/* A callback may use objects that the program's destructors will end. So from the first one on, an
 * exit handler calls the callbacks for the last time. What is timed later still goes to the files.
 */
void tks_retire_callbacks_at_exit(void);

/* Before the log moves or stops: writes each backlog, and what was folded into each thread. */
void tks_log_ended_kernels(void);

/* Does what the end of the process does, then frees all memory and forgets all settings. */
void tks_start_afresh(void);

#endif
