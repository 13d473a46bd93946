/* The calling thread's time. Output, callbacks and hooks are no timer's, so around them the thread
 * pauses: the time of all its lanes stands still. Pauses nest.
 *
 * So that a pause stays cheap among thousands of tables, a lane in which nothing is open may sleep:
 * it stays frozen until it is next used. Only its time outside all timers and kernels goes
 * uncounted. */
#ifndef TKS_PAUSE_H
#define TKS_PAUSE_H

#include "../record/stack.h"
#include "threads.h"

enum { TKS_AWAKE_LANES = 64 }; /* so many of the last used never sleep */

/* Brings the lane's time up to now, unless the thread is paused. */
void tks_tick(tks_lane *lane);

/* Pauses at the instant that this lane has reached. */
void tks_pause(tks_lane *lane);
/* Pauses now, if the thread has a lane and is in no callback. Gives the thread, or else null. */
tks_thread *tks_pause_this_thread(void);
/* Each first sees to the faults and notes that are pending. A null thread is passed over. */
void tks_resume(tks_thread *thread);
void tks_resume_after_hook(tks_thread *thread);

/* Tells the user of the lane's new faults now, while their subjects last. */
void tks_tell_of_faults(tks_lane *lane);

static inline bool tks_has_pending_output(tks_lane *lane) {
    return lane->recorder.new_faults.count || tks_notes_are_nearly_full(&lane->recorder.hot);
}

/* Comes between any two steps of the recorder, for the output that one has left pending. */
void tks_catch_up(tks_lane *lane);

#endif
