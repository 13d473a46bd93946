/* The kernels that go into a ranking or a fit: the named ones, each once however often it was run.
 */
#ifndef CLI_SAMPLES_H
#define CLI_SAMPLES_H

#include "describe.h"
#include "statistics.h"

typedef struct sample {
    const kernel *kernel;
    uint64_t ns; /* its wall time or, under --timer, those timers' self time */
    size_t group;
    const struct sample *slower; /* its other repeats */
    size_t slower_count;
} sample;

typedef LIST(sample) sample_list;

/* Noise only adds time, so of a kernel that several named runs repeat, the fastest repeat counts.
 * The others lie in the same block, past `count`. */
sample_list take_samples(const logbook *book, const section *s);
/* Tallies the kernel, with each timer's least self time in any repeat. `spare` is overwritten. */
void tally_sample(tally *one, tally *spare, const sample *s);
int slowest_first(const void *left, const void *right);

typedef LIST(point) point_list;

/* How each timer's self time goes with the size of the kernel. */
typedef struct size_study {
    const logbook *book;
    sample_list sized;             /* smallest first */
    const char *counter;           /* its label; null if no kernel here has a size */
    uint64_t wall_ns, sizeless_ns; /* of the whole section */
    /* By slot: the logarithms of size and time, in the finished kernels that spent any. */
    point_list *points;
    size_t slots;
    bool repeated;                         /* some kernel was run more than once */
    bool sized_without_name, sized_around; /* why some time had no size */
} size_study;

/* A slot is a timer's index or, for unaccounted time (timer NONE), one past the last. */
size_t slot_of(const logbook *book, size_t timer_index);

size_study study_sizes(const logbook *book, const section *s);
void free_study(size_study *study);
/* Says how much time had no size, and what was made of repeats. */
void print_study_notes(const size_study *study);
/* Members of an object that is open. */
void write_study(json_writer *out, const size_study *study);

#endif
