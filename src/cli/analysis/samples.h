/* The kernels that go into a ranking or a fit: the named ones, each once however often it was run.
 *
 * Noise only adds time. So of a kernel that several named runs repeat, the fastest repeat stands
 * for all, and each of its passes is taken at its fastest in any repeat. A repeat that did not
 * finish was cut short, not fast: it stands for the kernel only if none finished. */
#ifndef CLI_ANALYSIS_SAMPLES_H
#define CLI_ANALYSIS_SAMPLES_H

#include "tally.h"

typedef struct sample {
    const kernel *kernel;
    uint64_t ns; /* its chosen_ns, as in tally.h */
    /* Its other repeats, which lie in the sample set's `slower`. */
    size_t first_slower, slower_count;
} sample;

typedef struct sample_set {
    LIST(sample) fastest; /* the caller may sort these, or drop some */
    kernel_list slower;
} sample_set;

sample_set take_samples(const selection *input, const section *s);
void free_samples(sample_set *samples);
/* Compares two samples, for SORT. */
int slowest_first(const void *left, const void *right);

/* Tallies the samples of a set, one at a time. */
typedef struct sampler {
    const sample_set *samples;
    tally least, repeat;
} sampler;

sampler new_sampler(const selection *input, const sample_set *samples);
/* Each timer's least self time and total in any repeat. The tally is good until the next call. */
const tally *tally_sample(sampler *maker, const sample *s);
void free_sampler(sampler *maker);

#endif
