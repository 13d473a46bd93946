/* Decides when a lane's notes are played, and whether their spans go to the trace.
 *
 * The notes are played when a kernel ends, and when they are nearly full. With a focus or with
 * phases they are also played when a kernel begins, so that each batch belongs to one kernel. */
#ifndef TKS_TIMELINE_H
#define TKS_TIMELINE_H

#include "threads.h"

/* For the owner, who holds no lock. */
void tks_match_timeline_to_settings(tks_lane *lane);
void tks_make_room_for_notes(tks_lane *lane);

/* Needs the recorder's lock. Plays the notes. `ending` is the index of the kernel that is about to
 * end, or TKS_NO_KERNEL. With 0, the unnamed kernel's, every span is ended. */
void tks_play_timeline(tks_lane *lane, size_t ending);

/* Before the trace moves or stops: leaves the old file with every span ended. */
void tks_end_all_tracks(void);

#endif
