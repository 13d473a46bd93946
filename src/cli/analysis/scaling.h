/* Which pass is worse than linear: the result that `scaling` prints. Each chosen timer gets the
 * exponent of its self time (growth.h), over the kernels that have a size (sizes.h). */
#ifndef CLI_ANALYSIS_SCALING_H
#define CLI_ANALYSIS_SCALING_H

#include "growth.h"
#include "profile.h"
#include "sizes.h"

typedef struct scaling_row {
    const char *table;
    timer_row sum;    /* over the kernels with a size */
    uint64_t wall_ns; /* of those kernels */
    growth growth;
    double exponent;                           /* what it is ranked by; NAN if that is unclear */
    uint64_t largest_self_ns, largest_wall_ns; /* in the largest kernel */
} scaling_row;

typedef enum fit_obstacle { NO_OBSTACLE, NO_SIZES, SIZES_TOO_ALIKE, TOO_FEW_KERNELS } fit_obstacle;

typedef struct scaling_table {
    const section *of;
    size_coverage coverage;
    fit_obstacle obstacle; /* why none of its timers has an exponent */
} scaling_table;

typedef struct scaling {
    LIST(scaling_table) tables;
    LIST(scaling_row) rows; /* of all tables, steepest first */
} scaling;

scaling measure_scaling(const selection *input);
void free_scaling(scaling *result);

#endif
