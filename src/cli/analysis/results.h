/* What each command finds in one selection; compare.h has what `diff` finds in two sides. A result
 * is ranked and judged, so a printer only lays it out. */
#ifndef CLI_ANALYSIS_RESULTS_H
#define CLI_ANALYSIS_RESULTS_H

#include "fits.h"

/* ---- Where the time goes: summary.c ---- */

typedef struct timer_summary {
    timer_row sum;
    const char *table;
    /* Of its self time in the named kernels that called it. A timer that no named kernel called,
     * but that ran across some, has those instead. */
    size_t kernels;
    uint64_t median_ns, p95_ns, worst_ns;
    const kernel *worst; /* null if there are none */
} timer_summary;

typedef LIST(timer_summary) timer_summaries;

typedef struct summary {
    const section *of;
    profile sum;
    timer_summaries timers; /* the chosen ones, largest self time first */
    LIST(sample) slowest;   /* slowest first */
    group_list groups;      /* under --group-by, slowest first */
    waiting waiting;
    /* How many kernels have a name, were joined, were left unfinished, or lie inside another. */
    size_t named, joined, unfinished, nested;
    size_t processes, runs;
    bool holds_others; /* some kernel has inner ones that are not rolled in */
    uint64_t unnamed_ns;
    uint64_t peak_kib;   /* of the largest process; 0 if the log does not tell */
    uint64_t elapsed_ns; /* 0 if the log does not tell */
} summary;

typedef LIST(summary) summaries;

typedef struct report {
    summaries sections;     /* as in the selection */
    timer_summaries timers; /* those of all tables, in one ranking */
} report;

/* Each summary lists no more than `slowest_count` of its slowest kernels. */
report summarise(const selection *input, size_t slowest_count);

/* The kernels that `show` prints, slowest first. The filters have taken the user's pattern as a
 * glob. But a name such as f<T*> or a[1] is also a glob, so if any kernel has that very name, only
 * those that do are meant. `name` may be null, for all that are selected. */
kernel_list look_up_kernels(const selection *input, const char *name);

/* ---- Which kernels are slow: outliers.c ---- */

typedef struct outlier {
    const kernel *kernel;
    uint64_t ns;
    uint64_t score;    /* by size, its excess; else its time */
    uint64_t usual_ns; /* by size, that of its passes; else the median kernel's */
    timer_row pass;    /* the one to blame */
    uint64_t pass_usual_ns;
} outlier;

/* Most of a real corpus's excess is in a few kernels, and the rest is a long tail of trifles. */
enum { LEADING_KERNELS = 5 };

typedef struct outlier_table {
    const section *of;
    size_t found;            /* how many of the rows are this table's */
    index_list rows, groups; /* which of the result's those are, in their order there */
    kernel_list unfinished;  /* however short, and whether or not they have a size */
    uint64_t median_ns;      /* if not by size */
    size_coverage coverage;  /* if by size */
    uint64_t excess_ns, leading_excess_ns; /* likewise: of all its rows, and of the leading ones */
} outlier_table;

typedef struct outliers {
    bool by_size;
    LIST(outlier_table) tables;
    LIST(outlier) rows; /* of all tables, highest score first */
    group_list groups;  /* likewise, under --group-by */
} outliers;

outliers find_outliers(const selection *input);
/* By time, even if the selection names a size. */
outliers find_slowest(const selection *input);

/* ---- Which pass is worse than linear: scaling.c ---- */

typedef struct scaling_row {
    const section *of;
    timer_row sum;     /* over the kernels with a size */
    uint64_t wall_ns;  /* of those kernels */
    const counter *by; /* that it is fitted against */
    growth growth;
    const kernel *deciders[MOST_DECIDERS];   /* those that the growth counts */
    const char *better_counter, *better_tag; /* only where there is no verdict */
    double better_exponent;                  /* against that counter */
    double exponent;                         /* NAN if that is unclear */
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

/* ---- All of those, for the page: survey.c ---- */

typedef struct survey_table {
    const summary *summary;
    const outlier_table *slowest;
    const outlier_table *for_size; /* null unless the selection names a size */
    const scaling_table *growth;   /* likewise; one for each group, or one for all */
    size_t growth_count;
    sample_set samples;
    /* First those of `slowest`, in its order. Then any repeat that a result names in place of the
     * fastest: a timer's worst kernel, or one that did not finish. */
    kernel_list listed;
} survey_table;

/* What the page knows of one kernel. */
typedef struct kernel_entry {
    const sample *sample; /* that it is a repeat of; null if it is in no ranking */
    bool is_listed;
    size_t place; /* in its table's list */
} kernel_entry;

typedef struct survey {
    report report;
    outliers slowest, for_size;
    selection by_group; /* what `scaling` was given */
    scaling scaling;
    LIST(survey_table) tables; /* one for each section */
    kernel_entry *entries;
} survey;

/* The selection must not be split by group. */
survey take_survey(const selection *input);

const kernel_entry *entry_of(const survey *result, const selection *input, const kernel *k);
/* Its place in its table's list, or else that of its fastest repeat, or else NONE. */
size_t place_to_open(const survey *result, const selection *input, const kernel *k);

/* What a kernel would rank by if one timer alone were chosen. */
typedef struct least_time {
    size_t timer;               /* NONE for unaccounted time */
    uint64_t self_ns, total_ns; /* each the least in any repeat that has some */
    uint64_t wall_ns;           /* of the repeat that has that self time */
} least_time;

typedef LIST(least_time) least_times;

/* Replaces the list. It has each chosen timer, and then unaccounted time. */
void find_least_times(least_times *found, const selection *input, const sample_set *samples,
                      const sample *s);

#endif
