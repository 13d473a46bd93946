/* A profile as the rows that people read: in their order, with their shown labels and their marks.
 *
 * The call tree has a row for each path, with the largest total first among siblings. The flat list
 * has one for each timer, with the largest self time first. */
#ifndef TKS_ROWS_H
#define TKS_ROWS_H

#include "profile.h"

typedef enum tks_arrangement { TKS_AS_TREE, TKS_AS_FLAT_LIST } tks_arrangement;

typedef struct tks_row {
    const char *label;
    size_t depth;
    uint64_t calls, total_ns, self_ns;
    unsigned marks;
    bool too_short;
} tks_row;

typedef struct tks_rows {
    tks_row *items;
    size_t count;
    uint64_t unaccounted_ns; /* what the rows' self times leave of the wall time */
} tks_rows;

/* The caller frees `items`. False without memory. A profile with no paths gives the flat list. */
bool tks_list_rows(tks_rows *rows, const tks_full_profile *full, tks_arrangement arrangement);

/* The calls of all its timers. */
uint64_t tks_count_scopes(const tks_profile *profile);

#endif
