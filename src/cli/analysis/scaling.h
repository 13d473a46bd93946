/* Which pass is worse than linear: the result that `scaling` prints. Each chosen timer gets the
 * exponent of its self time (growth.h), over the kernels that have a size (sizes.h) and that called
 * it. A verdict is taken back if another counter or a tag tells a better story (rivals.h). */
#ifndef CLI_ANALYSIS_SCALING_H
#define CLI_ANALYSIS_SCALING_H

#include "profile.h"
#include "rivals.h"

typedef struct scaling_row {
    const section *of;
    timer_row sum;    /* over the kernels with a size */
    uint64_t wall_ns; /* of those kernels */
    growth growth;
    rival better_counter, better_tag; /* only where there is no verdict */
    double exponent;                  /* NAN if that is unclear */
    /* What it would save if it cost no more a unit of size than in its cheaper kernels. 0 unless it
     * is superlinear, or may be. */
    uint64_t to_win_ns;
    uint64_t largest_self_ns, largest_wall_ns; /* in the largest kernel */
} scaling_row;

typedef LIST(scaling_row) scaling_rows;

typedef enum fit_obstacle { NO_OBSTACLE, NO_SIZES, SIZES_TOO_ALIKE, TOO_FEW_KERNELS } fit_obstacle;

typedef struct scaling_table {
    const section *of;
    size_coverage coverage;
    fit_obstacle obstacle; /* why none of its timers has an exponent */
    scaling_rows rows;     /* the most time to be won first, and then the most time */
} scaling_table;

typedef struct scaling {
    LIST(scaling_table) tables;
    scaling_rows rows; /* those of all tables again, steepest first */
} scaling;

scaling measure_scaling(const selection *input);
void free_scaling(scaling *result);

#endif
