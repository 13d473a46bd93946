/* What `history` adds to a comparison of two builds. It has no statistics of its own: it only takes
 * back the verdicts that logs from a long span of time cannot bear, and picks the rows that moved.
 *
 * The charts are all that is kept from one comparison to the next. */
#ifndef CLI_ANALYSIS_HISTORY_H
#define CLI_ANALYSIS_HISTORY_H

#include "hotspots.h"

/* ---- Builds ---- */

/* Why a build is passed over. */
typedef enum gap_kind { NO_GAP, UNREADABLE, EMPTY, DAMAGED, INCOMPLETE } gap_kind;

typedef struct build {
    const char *log, *name; /* in this order, for tks_tell_labels_apart */
    gap_kind gap;

    /* Of its comparison with the last build before it that is no gap. */
    const struct build *against; /* null if there is none */
    doubt doubt;
    size_t steps; /* rows that moved */
    bool corpus_changed;
} build;

/* ---- One comparison ---- */

typedef struct build_comparison {
    comparison result;
    change_list steps; /* copies of the rows that moved */
    bool corpus_changed;
} build_comparison;

build_comparison compare_builds(const logbook *book, const selection_rules *choice,
                                const comparison_rules *rules);

/* The function of a timer's step, or null where the hotspots do not single one out. */
const function_change *function_of_step(const comparison *c, const change *step);

/* ---- Charts ---- */

/* What one comparison says of a whole, a timer or a cost. */
typedef struct chart_point {
    size_t builds[SIDES];
    uint64_t ns[SIDES];
    bool ran[SIDES];
    verdict step; /* UNKNOWN if it is none */
    change_kind of;
} chart_point;

chart_point point_of(const build_comparison *pair, const change *row, const size_t builds[SIDES]);

typedef struct chart {
    const char *title;
    change_kind of;
    double *figures;      /* by build; NAN where it has none */
    unsigned char *steps; /* by build: a verdict */
    double low, high;     /* finish_charts sets these */
} chart;

typedef struct chart_set { /* starts as zeros, but for the first */
    size_t builds;
    LIST(chart) charts;
    dictionary keys, titles;
} chart_set;

/* A chart follows the changes in what was compared, so a changed corpus does not move it. It ends
 * at the true figure of its last build. The points must come in the order of their builds. */
void add_point(chart_set *set, const char *key, const char *title, const chart_point *one);
/* Puts the wholes first, then timers, then costs, and of each the largest. */
void finish_charts(chart_set *set);

#endif
