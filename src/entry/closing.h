/* Closing frames, and what follows from it: a fault for one that was abandoned, the end of a pause
 * for a hook, and for a kernel its report. These are for the owner, inside an operation. */
#ifndef TKS_CLOSING_H
#define TKS_CLOSING_H

#include "operation.h"

#define TKS_KIND_BIT(kind) (1u << (kind))

void tks_close_frame(tks_lane *lane, tks_frame *frame);
/* Closes, newest first, the frames that were pushed after an event. */
void tks_close_frames_since(tks_lane *lane, uint64_t event);
/* The same for frames of these kinds only, each with a fault. */
void tks_abandon_frames_since(tks_lane *lane, uint64_t event, unsigned kind_bits);
/* The hooks above a frame must have been left by longjmp. */
void tks_abandon_hooks_above(tks_lane *lane, const tks_frame *frame);

/* Each ends the innermost kernel, and begins a fresh one. A dump's name is for the unnamed one. */
void tks_reset_kernel(tks_lane *lane);
void tks_end_dumped_kernel(tks_lane *lane, const char *name);

/* For a kernel that has just been given its name or number. */
void tks_decide_focus(tks_kernel *kernel);
/* Counts a fault if a kernel's name is past its limit. */
void tks_check_name(tks_lane *lane, const char *name);

#endif
