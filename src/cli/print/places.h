/* The words for where a thread is, or was. They are safe to write to a terminal. */
#ifndef CLI_PRINT_PLACES_H
#define CLI_PRINT_PLACES_H

#include "../log/whereabouts.h"

/* Its kernels, then its timers: "a.c > main [simd=16] #7 > Optimise > Resolve labels" */
void put_place(tks_text *text, const whereabouts *place);
/* "4.0 s", or "under 0.1 s". A time that is seen from outside is no finer. */
void put_tenths_of_seconds(tks_text *text, uint64_t ns);

#endif
