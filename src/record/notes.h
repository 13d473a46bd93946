/* Notes of each change to the stack, from which output/spans.c makes single spans later.
 *
 * The owner adds them with no lock. Another thread may read those below `count`, under the
 * recorder's lock. Adding one never fails: the owner's caller has the notes played once they are
 * nearly full, and no step of the recorder adds more than the spare room takes. */
#ifndef TKS_NOTES_H
#define TKS_NOTES_H

#include "hot.h"

enum { TKS_SPARE_NOTES = 8 };

typedef enum tks_note_kind {
    TKS_NOTE_TIMER,   /* a frame is pushed; its timer is null if it has none */
    TKS_NOTE_KERNEL,  /* a kernel's frame is pushed */
    TKS_NOTE_REMOVAL, /* a frame is taken out */
    TKS_NOTE_RESTART, /* a frame's kernel ends, and begins anew */
    TKS_NOTE_OUTPUT,  /* time has stood still, for output or a callback */
    TKS_NOTE_HOOK,    /* the same, for a pass hook */
    TKS_NOTE_SLEEP    /* the same, while nothing was open; it has no span */
} tks_note_kind;

typedef union tks_note_subject {
    const tks_name *timer;
    size_t frames_above;  /* the frame that is meant */
    uint64_t still_ticks; /* how long time stood still */
} tks_note_subject;

typedef struct tks_note {
    uint64_t time;
    tks_note_kind kind;
    tks_note_subject of;
} tks_note;

typedef struct tks_notes {
    tks_note *items;
    atomic_size_t count;
    size_t capacity;
} tks_notes;

/* At the instant that the recorder has reached. */
TKS_HOT void tks_add_note(tks_hot *hot, tks_note_kind kind, tks_note_subject of) {
    tks_notes *notes = hot->notes;
    size_t count = TKS_GET(notes->count);
    tks_note *note = &notes->items[count];
    note->time = TKS_GET(hot->last);
    note->kind = kind;
    note->of = of;
    atomic_store_explicit(&notes->count, count + 1, memory_order_release);
}

static inline tks_note tks_note_of_push(tks_frame *frame) {
    tks_note note = {.kind = tks_is_kernel(frame) ? TKS_NOTE_KERNEL : TKS_NOTE_TIMER};
    if (tks_has_timer(frame))
        note.of.timer = TKS_GET(frame->node)->name;
    return note;
}

static inline bool tks_notes_are_nearly_full(tks_hot *hot) {
    return hot->notes && TKS_GET(hot->notes->count) + TKS_SPARE_NOTES >= hot->notes->capacity;
}

#endif
