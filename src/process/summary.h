/* Sums over all threads, and the process summary. A sum is a fresh tree to which the recorders'
 * trees are added, so no thread is stopped and none is changed. */
#ifndef TKS_SUMMARY_H
#define TKS_SUMMARY_H

#include "threads.h"

/* Needs the lock of the list of threads. Gives the number of threads that could not be read. */
uint64_t tks_sum_all_threads(tks_sums *sums, tks_known_table *table);
/* Adds a summary for each table that has timed anything. */
void tks_write_summaries(tks_text *text);
/* True if a thread other than the caller has timed something with this table. */
bool tks_others_have_timed(const tks_known_table *table);

#endif
