/* The two files that scripts written for IGC read: jit_time.txt and timers.<kernel>. */
#ifndef TKS_IGC_FILES_H
#define TKS_IGC_FILES_H

#include "sink.h"

typedef struct tks_igc_row {
    const char *label; /* as the list has it */
    uint64_t total_ns;
    bool builder_only; /* jit_time.txt leaves it out */
} tks_igc_row;

void tks_write_igc_files(tks_sink *folder, const char *kernel, const tks_igc_row *rows,
                         size_t count, bool in_seconds);

#endif
