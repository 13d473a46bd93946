/* Shows each result: print_ for people, and write_ as JSON. All go to stdout, but for the page of a
 * comparison. A printer never ranks or judges. */
#ifndef CLI_PRINT_PRINT_H
#define CLI_PRINT_PRINT_H

#include "../analysis/breakdown.h"
#include "../analysis/costs.h"
#include "../analysis/history.h"
#include "../analysis/results.h"

#define ALL_ROWS SIZE_MAX

typedef struct layout {
    size_t top;      /* how many rows to list; 0 if the user did not say */
    bool flat;       /* a list of timers in place of the call tree */
    unsigned cutoff; /* timers under this share, in millionths, are folded into one row */
} layout;

/* The most kernels to list. For people `usual` is a few, and in JSON it is ALL_ROWS. */
static inline size_t row_limit(const layout *how, size_t usual) {
    return how->top ? how->top : usual;
}

/* ---- report.c ---- */

enum { USUAL_SLOWEST_KERNELS = 5 };

void print_report(const selection *input, const report *result, const layout *how);
void write_report(const selection *input, const report *result);
void print_kernels(const selection *input, const kernel_list *found, const layout *how);
void write_kernels(const selection *input, const kernel_list *found, const layout *how);

/* ---- outliers.c and scaling.c ---- */

void print_outliers(const selection *input, const outliers *result, const layout *how);
void write_outliers(const selection *input, const outliers *result, const layout *how);
void print_scaling(const selection *input, const scaling *result, const layout *how);
void write_scaling(const selection *input, const scaling *result, const layout *how);

/* ---- overview.c ---- */

void print_overview(const overview *result, const layout *how, bool as_markdown);
void write_overview(const overview *result, const layout *how);

/* ---- hotspots.c ---- */

void print_functions(const selection *input, const hotspots *result, const layout *how);
void write_functions(const selection *input, const hotspots *result, const layout *how);

/* ---- diff.c ---- */

void print_comparison(const comparison *c, const layout *how, bool as_markdown);
void write_comparison(const comparison *c, const layout *how);
/* A side's sources are its logs, or its command. */
void write_comparison_page(FILE *to, const comparison *c, const breakdown *where,
                           const string_list sources[SIDES]);

/* ---- history.c ---- */

/* Each comparison is made in a process of its own, which leaves its words in these files. */
typedef enum history_file {
    STEP_ROWS,
    TIMER_STEPS,
    OTHER_STEPS,
    COMPARISONS,
    POINTS,
    HISTORY_FILES
} history_file;

typedef struct history {
    build *builds;
    size_t count;
    const layout *how;
    bool has_page;
    FILE *files[HISTORY_FILES];

    /* These come last. */
    const build *first, *last; /* that are no gaps */
    build_comparison drift;
    chart_set charts;
} history;

/* What `pair` found at this build. The caller checks the files for errors. */
void save_comparison(const history *h, const build *at, const build_comparison *pair);
chart_set load_charts(const history *h);

void print_history(const history *h, bool as_markdown);
void write_history(const history *h);
void write_history_page(FILE *to, const history *h);

/* ---- html.c and export.c ---- */

void print_page(const selection *input, const survey *result, const hotspots *functions,
                const overview *costs);
void print_csv(const selection *input);
void print_folded(const selection *input);

/* ---- wording.c ---- */

/* Says on stderr what the logs leave out. */
void warn_of_omissions(const selection *input);

#endif
