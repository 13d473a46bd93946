#include "diff_wording.h"

#include "wording.h"

/* ---- Verdicts ---- */

const char *verdict_name(verdict v) {
    static const char *const names[] = {[UNKNOWN] = "unknown",
                                        [SAME] = "same",
                                        [IMPROVEMENT] = "improvement",
                                        [REGRESSION] = "regression"};
    return names[v];
}

const char *presence(const bool ran[SIDES]) {
    if (!ran[OLD])
        return "new";
    if (!ran[NEW])
        return "gone";
    return "both";
}

static const char *verdict_word(const comparison *c, const change *row) {
    if (row->unfinished_runs)
        return "unfinished";
    if (!is_on_both_sides(row))
        return presence(row->ran);
    return is_unproven(row, &c->rules) ? "unproven" : verdict_name(row->verdict);
}

phrase verdict_for_people(const comparison *c, const change *row) {
    phrase words;
    snprintf(words.text, sizeof words.text, "%s%s", verdict_word(c, row),
             row->is_trifle ? " (trifle)" : "");
    return words;
}

style style_of(verdict v) {
    static const style styles[] = {
        [UNKNOWN] = PLAIN, [SAME] = PLAIN, [IMPROVEMENT] = GOOD, [REGRESSION] = BAD};
    return styles[v];
}

/* ---- Numbers ---- */

/* Adding zero turns -0 into 0. */
phrase signed_percent(double part) {
    const double boundless = 1e4; /* as at the top of an interval from two noisy runs */
    if (part > boundless)
        return (phrase){"huge"};
    phrase result = {""};
    if (!isnan(part))
        snprintf(result.text, sizeof result.text, "%+.1f%%", round(1000 * part) / 10 + 0.0);
    return result;
}

phrase percent_of_change(const comparison *c, double part) {
    if (!c->rules.is_exact || !(fabs(part) < 0.1))
        return signed_percent(part);
    phrase result;
    snprintf(result.text, sizeof result.text, "%+.2f%%", round(10000 * part) / 100 + 0.0);
    return result;
}

phrase interval_of(change_range range) {
    phrase result = {""};
    if (range.low < range.high)
        snprintf(result.text, sizeof result.text, "%.20s to %.20s", signed_percent(range.low).text,
                 signed_percent(range.high).text);
    return result;
}

/* ---- Rows ---- */

const char *row_label(const selection *input, const comparison *c, const change *row) {
    if (row->spans_groups)
        return "(true total)";
    if (row->timer != NONE)
        return timer_label(input, row->timer);
    if (input->filters_timers)
        return "(these timers)";
    if (is_partial(&c->rows.tables.at[row->table]))
        return by_unit(input, "(compared time)", "(compared cost)");
    return by_unit(input, "(all time)", "(all cost)");
}

bool has_pass_to_blame(const change *row) {
    return fabs(relative_change(row)) > 0;
}

void put_row_title(tks_text *text, const selection *input, const change *row, const char *label) {
    if (input->several_tables) {
        tks_put(text, row->section->table);
        tks_put(text, ": ");
    }
    if (input->split_by_group && !row->spans_groups) {
        put_group_title(text, input, row->section->group);
        tks_put(text, ": ");
    }
    tks_put(text, label);
}

static void begin_item(tks_text *list) {
    if (list->length)
        tks_put(list, "; ");
}

static void put_count(tks_text *list, size_t count, const char *thing) {
    if (!count)
        return;
    begin_item(list);
    tks_put(list, counted(count, thing).text);
}

/* Names the timer if there is just one: that is the line to paste into a review. */
static void put_timers(tks_text *list, const selection *input, const comparison *c,
                       name_writer *put_name) {
    size_t count = count_with(&c->rows.timers, c->verdict);
    if (count != 1) {
        put_count(list, count, "timer");
        return;
    }
    const change *row = c->rows.timers.at;
    while (row->verdict != c->verdict)
        row++;
    begin_item(list);
    tks_text title = {0};
    put_row_title(&title, input, row, timer_label(input, row->timer));
    put_name(list, string_of(&title));
    tks_text_free(&title);
    if (row->by_the_rest)
        put_part(list, " (%s against the other passes)",
                 signed_percent(range_against_rest(row).change).text);
}

/* They are first among the unmatched. */
static void put_unfinished(tks_text *list, const comparison *c, name_writer *put_name) {
    size_t count = count_with(&c->rows.unmatched, REGRESSION);
    if (!count)
        return;
    begin_item(list);
    tks_text title = {0};
    put_kernel_title(&title, c->rows.unmatched.at[0].kernel);
    put_name(list, string_of(&title));
    tks_text_free(&title);
    if (count > 1)
        put_part(list, " and %s", counted(count - 1, "other kernel").text);
    tks_put(list, ", which the new side left unfinished");
}

void put_findings(tks_text *text, const selection *input, const comparison *c,
                  name_writer *put_name) {
    size_t wholes = count_with(&c->rows.wholes, c->verdict);
    if (input->split_by_group)
        put_count(text, wholes, "whole group");
    else if (wholes)
        put_part(text, "the %s as a whole", time_or_cost(input));
    put_timers(text, input, c, put_name);
    put_count(text, count_with(&c->rows.kernels, c->verdict), "kernel");
    put_unfinished(text, c, put_name);
}

/* ---- Doubts ---- */

#define MAKE_RUNS                                                                                  \
    "Use 'tickslot ab' or 'tickslot record -n 10', or name each run with TICKSLOT_RUN."
#define MATCH_KERNELS                                                                              \
    "If names differ only in a folder or a temporary file, use --rename 'REGEX=TEXT'.\n"           \
    "Otherwise give both sides the same input, or leave kernels out with --skip."

static const struct {
    const char *cause, *remedy;
} doubts[] = {
    [NEW_SIDE_FAILED] =
        {"the new command failed in more runs than the old",
         "It may seem fast only because it stops early. Make both sides succeed, or fail alike."},
    [LOG_CUT] = {"a log stopped at its limit, so records are lost",
                 "Raise TICKSLOT_LOG_LIMIT, or fold short kernels with TICKSLOT_LOG_OVER."},
    [KERNEL_MISSING] = {"a log lacks a kernel that its inner kernels name",
                        "Find out why that process ended inside the kernel, and record again."},
    [NO_KERNEL_IN_COMMON] = {"the runs have no kernel in common, by table and name", MATCH_KERNELS},
    [ONE_RUN] = {"with one run on a side, a change cannot be told from noise", MAKE_RUNS},
    [NO_TIME_TO_TRUST] = {"the kernels in common have no figure that can be trusted", MAKE_RUNS},
    [RUNS_DIFFER] = {"the runs of one side did not all compile the same kernels",
                     "If a cache skips some, clear it with --prepare, or fill it with --warmup."},
    [TOTALS_DISAGREE] = {"the true totals disagree with the kernels that could be compared",
                         MATCH_KERNELS},
    [LITTLE_COMPARED] = {"under half of a side's total could be compared", MATCH_KERNELS},
    [COUNTS_VARY] = {"the counts differ from run to run, by enough to hide a regression",
                     "Make more runs with -n, or fix the program's seeds and give it one thread."},
    [FEW_RUNS] = {NULL, "So few runs show only large changes; ten a side is a good number."},
    [MUCH_NOISE] = {NULL, "The noise was large enough to hide a change in all passes: try more "
                          "runs, or a quieter machine."}};

const char *cause_of(doubt d) {
    return doubts[d].cause;
}

const char *remedy_for(doubt d) {
    return doubts[d].remedy;
}
