/* Sets each timer's self time against the size of the kernel, for one section. `scaling` fits
 * exponents to these points, and `outliers --by` fits the usual time.
 *
 * A point is the logarithms of a kernel's size and of a time. Unfinished kernels give none. */
#ifndef CLI_ANALYSIS_SIZES_H
#define CLI_ANALYSIS_SIZES_H

#include "samples.h"
#include "statistics.h"

/* What a study rests on, and what it had to leave out. */
typedef struct size_coverage {
    const char *counter; /* the size's label; null if no kernel has a size */
    size_t kernels;      /* the samples with a size */
    uint64_t smallest, largest;
    uint64_t wall_ns, sizeless_ns; /* of the whole section */
    bool repeated;                 /* some kernel was run more than once */
    bool sized_without_name;       /* a size was counted outside named kernels */
    bool sized_around;             /* a kernel with no size lies inside one with a size */
} size_coverage;

typedef struct size_study {
    const selection *input;
    size_coverage coverage;
    sample_set sized;   /* smallest first */
    point_list *points; /* by slot, smallest size first */
    size_t slots;
} size_study;

size_study study_sizes(const selection *input, const section *s);
void free_study(size_study *study);

#endif
