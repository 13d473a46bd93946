/* Sums over kernels: a call tree with their figures, and what a summary tells of them. A recorder
 * keeps the sums of its finished kernels, and the sums of several threads add up. */
#ifndef TKS_SUMS_H
#define TKS_SUMS_H

#include "identity.h"
#include "tree.h"

enum { TKS_SLOWEST = 10 };

typedef struct tks_ranked_kernel {
    tks_kernel_id id;
    uint64_t ticks;
} tks_ranked_kernel;

typedef struct tks_sums { /* starts as zeros */
    tks_tree tree;
    uint64_t threads, kernels;
    uint64_t first, last;                   /* clock readings; set once `threads` is */
    tks_ranked_kernel slowest[TKS_SLOWEST]; /* the slowest first */
    size_t slowest_count;
} tks_sums;

/* Takes in a stretch of the clock. Sums that had no thread then have one. */
void tks_cover(tks_sums *sums, uint64_t first, uint64_t last);
void tks_count_kernel(tks_sums *sums, const tks_kernel_id *id, uint64_t ticks);
void tks_add_sums(tks_sums *to, tks_sums *more);
/* Keeps the tree's nodes. */
void tks_zero_sums(tks_sums *sums);
void tks_free_sums(tks_sums *sums);

#endif
