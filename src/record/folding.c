#include "recorder.h"

void tks_fold_kernel(tks_recorder *recorder, size_t index) {
    tks_kernels *kernels = &recorder->kernels;
    const tks_kernel *kernel = &kernels->open[index];
    bool has_outer = index && kernel[-1].sequence;
    tks_folded *into = has_outer ? &kernels->open[index - 1].folded : &kernels->folded;
    if (!into->tally.count)
        into->start = kernel->start;
    tks_tally_merge(&into->tally, &kernel->own);
    tks_tally_merge(&into->tally, &kernel->folded.tally);
    into->kernels += kernel->folded.kernels + (kernel->sequence != 0);
    into->waited_ns += kernel->folded.waited_ns + kernel->waited_ns;
}
