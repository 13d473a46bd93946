/* The exponent with which a time grows with size, and a verdict on it. Points are logarithms of
 * both, sorted by size, so the slope of a line through them is an exponent. docs/fits.md gives the
 * method, which has three steps:
 *
 * 1. Spikes, such as stalls, are set aside.
 * 2. A line is fitted. A fixed cost and a square look flat over many small kernels, so the large
 *    end is fitted too, and decides where it is surely steeper.
 * 3. The residuals are checked. If they tell another story, there is a doubt, and no verdict. */
#ifndef CLI_ANALYSIS_GROWTH_H
#define CLI_ANALYSIS_GROWTH_H

#include "lines.h"

/* A fit needs this many kernels, and sizes that differ by this factor. */
enum { FIT_KERNELS = LINE_POINTS, FIT_SPAN = 3 };

typedef struct fit {
    double exponent, low, high; /* with its 95% interval; NAN if there is no fit */
    size_t kernels;             /* 0 if there is no fit */
    uint64_t from_size, to_size;
} fit;

typedef enum growth_verdict { UNCLEAR, SUBLINEAR, LINEAR, SUPERLINEAR } growth_verdict;

/* Why the verdict is UNCLEAR. */
typedef enum fit_doubt {
    SOUND_FIT,
    TOO_FEW,    /* kernels, or sizes */
    IMPRECISE,  /* the interval allows more than one verdict */
    STEEPENING, /* the largest kernels look superlinear, but not surely */
    SCATTERED,  /* the size says little about the time */
    SPIKY,      /* most of the time is in spikes */
    TWO_KINDS,  /* of kernel, whose costs differ */
    MIXED,      /* kernels with different values of a tag need fits of their own */
    BENT        /* the time grows in one way up to some size, and in another from there */
} fit_doubt;

typedef enum fitted_part {
    ALL_SIZES,
    LARGE_END,
    SMALL_END /* of a pass that is superlinear up to some size, and gives up there */
} fitted_part;

typedef struct growth {
    fit all, large_end;
    fit small_end; /* below a break; only if it is BENT, or SMALL_END decides */
    fit beyond;    /* above the break; only if it is BENT */
    fitted_part decided_by;
    growth_verdict verdict;
    fit_doubt doubt;
    double variance;    /* of the residuals, about the line or the sum of terms */
    bool follows_size;  /* the size accounts for most of the differences in time */
    double kinds_ratio; /* for TWO_KINDS: how many times dearer one is */
} growth;

growth measure_growth(const point_list *points);
const fit *deciding_fit(const growth *g);
/* The deciding exponent; NAN unless it is known well enough to rank by. */
double known_exponent(const growth *g);
/* Whether the residuals speak against the fit, so that its exponent would mislead. */
bool is_refuted(const growth *g);
/* Takes the verdict back. */
void cast_doubt(growth *g, fit_doubt why);
/* Whether the last point's size is at least `factor` times the first's. */
bool spans(const point *first, const point *last, double factor);

#endif
