#include "sums.h"

void tks_cover(tks_sums *sums, uint64_t first, uint64_t last) {
    if (!sums->threads || first < sums->first)
        sums->first = first;
    if (!sums->threads || last > sums->last)
        sums->last = last;
    if (!sums->threads)
        sums->threads = 1;
}

static void rank_kernel(tks_sums *sums, const tks_kernel_id *id, uint64_t ticks) {
    if (sums->slowest_count < TKS_SLOWEST)
        sums->slowest_count++;
    else if (ticks <= sums->slowest[TKS_SLOWEST - 1].ticks)
        return;
    size_t at = sums->slowest_count - 1;
    tks_kernel_id spare = sums->slowest[at].id;
    for (; at && sums->slowest[at - 1].ticks < ticks; at--)
        sums->slowest[at] = sums->slowest[at - 1];
    tks_copy_id(&spare, id);
    sums->slowest[at] = (tks_ranked_kernel){spare, ticks};
}

void tks_count_kernel(tks_sums *sums, const tks_kernel_id *id, uint64_t ticks) {
    sums->kernels++;
    rank_kernel(sums, id, ticks);
}

void tks_add_sums(tks_sums *to, tks_sums *more) {
    uint64_t threads = to->threads + more->threads;
    if (more->threads)
        tks_cover(to, more->first, more->last);
    to->threads = threads;
    to->kernels += more->kernels;
    for (size_t i = 0; i < more->slowest_count; i++)
        rank_kernel(to, &more->slowest[i].id, more->slowest[i].ticks);
    tks_add_tree(&to->tree, &more->tree);
}

void tks_zero_sums(tks_sums *sums) {
    sums->threads = sums->kernels = sums->slowest_count = 0;
    for (tks_node *node = &sums->tree.root; node; node = node->next)
        node->sum = (tks_figures){0};
}

void tks_free_sums(tks_sums *sums) {
    tks_free_tree(&sums->tree);
    for (size_t i = 0; i < TKS_SLOWEST; i++)
        tks_free_id(&sums->slowest[i].id);
    memset(sums, 0, sizeof *sums);
}
