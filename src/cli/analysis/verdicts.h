/* Gives each measured row its verdict, by the method of docs/statistics.md.
 *
 * A row has moved if Yuen's test says so, and by at least the threshold. A timer has a second
 * chance, against the rest of its kernels. Each family of rows shares one risk of a false alarm. */
#ifndef CLI_ANALYSIS_VERDICTS_H
#define CLI_ANALYSIS_VERDICTS_H

#include "measure.h"

#define DEFAULT_THRESHOLD 0.05
#define DEFAULT_EXACT_THRESHOLD 0.01
#define DEFAULT_MIN_SHARE 0.001

typedef struct comparison_rules {
    double threshold;     /* the least relative change that counts; NAN for the clock's default */
    double min_share;     /* of the old total; a row that moved by less time is a trifle */
    bool new_side_failed; /* its command did, in more runs than the old; no log tells that */
    bool is_exact;        /* the clock is; compare_sides sets this */
} comparison_rules;

#define DEFAULT_COMPARISON_RULES                                                                   \
    ((comparison_rules){.threshold = NAN, .min_share = DEFAULT_MIN_SHARE})

void judge_rows(measurements *found, const comparison_rules *rules);

/* Whether the time that was not compared moved the total by the threshold, or more. */
bool has_gap(const table_coverage *c, const comparison_rules *rules);

/* Whether the row is SAME, but with an interval that reaches past twice the threshold. On an
 * exact clock it need only reach up to the threshold. */
bool is_unproven(const change *row, const comparison_rules *rules);

/* Whether some row is unproven, and at the top of its interval would be no trifle. */
bool may_hide_regression(const measurements *found, const comparison_rules *rules);

#endif
