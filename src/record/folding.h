/* Folding keeps short kernels out of the log. A folded kernel's figures wait in the named kernel
 * around it, or else in the thread, and go into that one's record. So the log's sums stay exact.
 * Tables, profiles and callbacks know nothing of it. Each function needs the recorder's lock. */
#ifndef TKS_FOLDING_H
#define TKS_FOLDING_H

#include "tally.h"

struct tks_recorder;

typedef struct tks_folded { /* starts as zeros */
    tks_tally tally;
    uint64_t kernels; /* the named ones */
    uint64_t waited_ns;
    uint64_t start; /* the clock's reading when the first began */
} tks_folded;

/* For a kernel that is ending, and has been drained. */
void tks_fold_kernel(struct tks_recorder *recorder, size_t index);

static inline void tks_clear_folded(tks_folded *folded) {
    tks_tally_clear(&folded->tally);
    folded->kernels = folded->waited_ns = 0;
}

#endif
