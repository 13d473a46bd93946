/* The two files that scripts written for IGC read: jit_time.txt and timers.<kernel>. */
#ifndef TKS_IGC_FILES_H
#define TKS_IGC_FILES_H

#include "../profile/maker.h"

typedef struct tks_igc_files {    /* starts as zeros */
    tks_text jit_time;            /* to be added to jit_time.txt */
    tks_text timers, timers_name; /* the whole of the other file, and its name */
} tks_igc_files;

/* A row for each listed timer, from the maker's profile. `flags` are those of tks_dump. */
void tks_write_igc_files(tks_igc_files *files, const tks_maker *maker, const tks_names *names,
                         unsigned flags);
void tks_free_igc_files(tks_igc_files *files);

#endif
