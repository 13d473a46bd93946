/* Reading the cells that timers add to. Timers know of no kernel. A node joins the touched list
 * when it first gets a figure, and at each edge of a kernel that list is drained into a tally. So
 * the cost of an edge follows the timers that ran.
 *
 * Each of these needs the recorder's lock. Only a drain must be the owner's. */
#ifndef TKS_CELLS_H
#define TKS_CELLS_H

#include "hot.h"
#include "tally.h"

typedef struct tks_cell_reader {
    uint64_t last_edge; /* the recorder's time at the last drain */
    uint64_t peeks;     /* how many there have been */
} tks_cell_reader;

/* Moves the figures since the last edge into the tally. This instant is the new edge. */
void tks_drain(tks_hot *hot, tks_cell_reader *reader, tks_tally *tally);
/* Copies them instead, and gives the time that they run up to. */
uint64_t tks_peek(tks_hot *hot, tks_cell_reader *reader, tks_tally *tally);
void tks_mark_running(tks_hot *hot, tks_tally *tally);

/* The recorder's time, were it brought up to now. On a clock that is each thread's own, it is
 * the time of the last operation. This one needs no lock. */
uint64_t tks_now(tks_hot *hot);

#endif
