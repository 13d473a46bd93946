/* The stack of running timers, in every case: any clock, new paths, and frames that are taken out
 * from under others. entry/scope.c is a short cut through this file for the usual case.
 *
 * These are for the recorder's owner, who holds no lock. Each acts at the instant that tks_advance
 * last reached, and counts a fault for what it cannot do. */
#ifndef TKS_STACK_H
#define TKS_STACK_H

#include "notes.h"
#include "recorder.h"

enum { TKS_MAX_DEPTH = 1 << 20 };

/* ---- Time ---- */

/* Charges the time up to this reading of the clock. */
void tks_advance(tks_recorder *recorder, uint64_t reading);
/* Stops its time at the instant that it has reached. */
void tks_freeze(tks_recorder *recorder);
/* The part of a thaw that may take time, and so comes before the clock is read for it. */
void tks_prepare_to_thaw(tks_recorder *recorder);
/* Lets a frozen recorder's time go on from this reading. What it missed is no timer's. */
void tks_thaw(tks_recorder *recorder, uint64_t reading, tks_note_kind cause);

/* ---- Pushing. Each that gives a scope gives 0 if it pushed nothing. ---- */

/* The timer's name, once it has a slot. Null for no timer, and for a bad id. */
const tks_name *tks_use_timer(tks_recorder *recorder, int id);
tks_scope tks_push_timer(tks_recorder *recorder, const tks_name *timer, unsigned kind);
/* False if no frame can be pushed. */
bool tks_make_room(tks_recorder *recorder);
/* There must be room. */
tks_scope tks_push_untimed(tks_recorder *recorder, unsigned kind);

/* ---- Finding frames. Each gives null if there is none. ---- */

tks_frame *tks_find_scope(tks_recorder *recorder, tks_scope scope);
tks_frame *tks_newest_frame(tks_recorder *recorder, unsigned kind);
/* The newest run of a timer that startTimer began. */
tks_frame *tks_newest_run(tks_recorder *recorder, const tks_name *timer);
/* The index, among the open kernels, of a kernel's frame. */
size_t tks_kernel_at(tks_recorder *recorder, const tks_frame *frame);

/* ---- Changing frames ---- */

/* The frames above go on, one place down the stack and one level up the tree. */
void tks_remove_frame(tks_recorder *recorder, tks_frame *frame);
/* The new scope ends where the old one would have. With a null timer it times nothing. */
void tks_replace_top(tks_recorder *recorder, const tks_name *timer);
/* Notes that the innermost named kernel is about to begin anew. */
void tks_note_restart(tks_recorder *recorder);

#endif
