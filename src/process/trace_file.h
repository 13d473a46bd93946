/* The file that the timeline goes to, which threads and processes share.
 *
 * Each in turn locks it, writes a batch of events over the closing bracket and puts the bracket
 * back. So the file is whole JSON between batches. A pipe gets its bracket once, at the end. */
#ifndef TKS_TRACE_FILE_H
#define TKS_TRACE_FILE_H

#include "../output/trace.h"
#include "sink.h"

typedef struct tks_trace_file {
    tks_sink sink;
    tks_atomic64 limit; /* bytes */
    atomic_uint moves;  /* under way; meanwhile no batch may leave a span open */
    unsigned named_in;  /* the sink's opening in which this process was named */
    uint64_t streamed;  /* bytes sent to a pipe, which has no size */
} tks_trace_file;

/* Locks the file, and tells the track where its events go. False if there is nowhere to write. */
bool tks_begin_trace_batch(tks_trace_file *file, tks_track *track);
/* Writes the track's text, and empties it. */
void tks_write_trace_events(tks_trace_file *file, tks_track *track);
/* The same, then unlocks the file. */
void tks_end_trace_batch(tks_trace_file *file, tks_track *track);

/* Ends a pipe's array. Needs the sink's lock. */
void tks_finish_trace(tks_trace_file *file);

#endif
