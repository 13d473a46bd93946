/* What the printers share, so that a word or a key means the same in each command. */
#ifndef CLI_PRINT_WORDING_H
#define CLI_PRINT_WORDING_H

#include "document.h"
#include "print.h"

#define UNACCOUNTED "(unaccounted)"
#define UNNAMED "(unnamed)"
#define NO_NAMED_KERNEL "No kernel has a name. TIME_KERNEL or dumpAllTimers gives one."

/* ---- Figures ---- */

/* How a clock's figures are shown to people. A time carries its unit wherever it stands. A count,
 * as of bytes or blocks, has its unit in a sentence and is bare in a column, under a line that
 * names the unit. Words such as "time" and "slowest" are only for times: a count is a "cost". */
phrase amount(const selection *input, uint64_t figure);      /* "1.284 ms", "1,200 bytes" */
phrase cell_amount(const selection *input, uint64_t figure); /* "1.284 ms", "1,200" */

/* Picks the words that suit the unit. They may be formats. */
__attribute__((format_arg(2), format_arg(3))) const char *
by_unit(const selection *input, const char *for_time, const char *for_count);
const char *time_or_cost(const selection *input);

/* ---- Names. A title is good until the same function is called again. ---- */

/* Timer NONE is UNACCOUNTED. */
const char *timer_label(const selection *input, size_t timer_index);
const char *kernel_title(const kernel *k); /* "main [simd=16, stage=frag] #7" */
const char *kernel_state(const kernel *k); /* " (unfinished) (4 threads, 1.2 ms elapsed)" */
/* "stage=frag", "(no stage)" or, by name, "main". The group may be null. */
const char *group_title(const selection *input, const char *group);

typedef LIST(char *) option_texts;
/* "--timer RA", "--skip a*": the options that left something out. */
option_texts filter_options(const selection *input);

/* ---- Cells ---- */

/* "Parse (recursive) ~" */
void add_timer_cell(document *doc, const selection *input, const timer_row *row);
/* Ends the last cell with " ~", and asks for its footnote. */
void mark_too_short(document *doc);
/* "main [simd=16] #7 in a.c (unfinished) (4 threads, 1.2 ms elapsed)" */
void add_kernel_cell(document *doc, const kernel *k);

/* ---- Lines. Each adds none if it has nothing to tell. ---- */

/* Goes on with " by the arena clock", unless that is elapsed time or the unit has said it. */
void add_clock_words(document *doc, const selection *input);
/* "Costs are in bytes by the arena clock." */
void add_clock_note(document *doc, const selection *input);
/* What tells the section from the others. */
void introduce_section(document *doc, const selection *input, const section *s);
void add_rows_left_out(document *doc, size_t shown, size_t found);
/* What a study of sizes made of repeats, and how much time had no size. */
void add_repeats_note(document *doc, const selection *input, const size_coverage *c);
void add_sizeless_notes(document *doc, const selection *input, const size_coverage *c);
/* How much waiting was set apart, and how much is in the figures. */
void add_waiting_notes(document *doc, waiting w);
void add_waiting_by_table(document *doc, const selection *input);
/* A sentence for each kind of omission and side. */
void add_omissions(document *doc, const selection *input);

/* ---- JSON. Most write members of an object that is open. ---- */

/* Opens the outermost object, with the clock, the unit and what the logs lack. */
json_writer begin_answer(FILE *to, json_form form, const selection *input);
void end_answer(json_writer *out);
/* Nothing if there are none. */
void write_words(json_writer *out, const char *key, const char *words);
/* NONE is written as -1. */
void write_index(json_writer *out, const char *key, size_t index);
/* The options that left something out, as they were typed. */
void write_filters(json_writer *out, const selection *input);
void write_name_and_tags(json_writer *out, const kernel *k);
void write_table_name(json_writer *out, const char *table);
void write_timer_name(json_writer *out, const selection *input, size_t timer_index);
void write_tags_and_key(json_writer *out, const kernel *k);
/* Its name, and all else that tells it from the others. */
void write_kernel_name(json_writer *out, const selection *input, const kernel *k);
/* Its name, its sums and its largest pass. */
void write_group_sums(json_writer *out, const selection *input, const kernel_group *group);
void write_waiting(json_writer *out, waiting w);
/* Its calls, total and self time. */
void write_timer_figures(json_writer *out, const timer_row *row);
void write_coverage(json_writer *out, const size_coverage *c);

/* ---- What the page of `html` takes from the other printers ---- */

void add_report_heading(document *doc, const selection *input, const summary *s);
void add_report_notes(document *doc, const selection *input, const summary *s);
/* Its counters, faults and overhead. */
void add_footer(document *doc, const selection *input, const profile *p);
/* Whether the tree has all that there is to show, and the user did not ask otherwise. */
bool shows_as_tree(const selection *input, const profile *p, const layout *how);
void add_process_words(document *doc, const process *p);
void add_kernel_notes(document *doc, const selection *input, const kernel *k);

/* Nothing if the logs have no costs. */
void add_overview(document *doc, const overview *result, size_t limit);

void add_size_heading(document *doc, const selection *input, const outlier_table *table);
void add_size_notes(document *doc, const selection *input, const size_coverage *c);

/* Where there is no fit, `fitted_to` says why and the rest are empty. */
typedef struct fit_words {
    phrase exponent, interval, fitted_to, overall;
} fit_words;

fit_words describe_fit(const growth *g);
void add_growth_heading(document *doc, const scaling_table *table);
void add_obstacle(document *doc, fit_obstacle obstacle);
void write_growth(json_writer *out, const selection *input, const scaling_row *row);

/* ---- What the other printers say of functions: hotspots.c ---- */

/* Its name, or else "(libfoo.so)". */
const char *function_title(const spot_place *place);
/* "In k, 92% of Check is in f (check.c:12), by 120 samples." The kernel may be null. Each of these
 * does nothing if there is no top function. For one from too few samples, the first only asks for a
 * footnote. */
void add_top_function(document *doc, const selection *input, const kernel *k, size_t timer_index,
                      top_function top);
void write_top_function(json_writer *out, top_function top);
/* The members that the report's page has for a section. */
void write_page_hotspots(json_writer *out, const selection *input, const hot_profile *table);

/* Each of these does nothing unless both sides have hotspots. */
void add_grown_functions(document *doc, const comparison *c);
void write_function_changes(json_writer *out, const comparison *c);
void write_page_function_changes(json_writer *out, const comparison *c);

/* ---- What a history takes from diff.c ---- */

void add_comparison(document *doc, const comparison *c, const layout *how, bool with_warnings);
/* These write the members of an object that is open. */
void write_comparison_members(json_writer *out, const comparison *c, const layout *how);
void write_any_change(json_writer *out, const selection *input, const change *row);

/* ---- What all forms of a comparison share: diff_wording.c ---- */

const char *verdict_name(verdict v); /* as in JSON */
/* The same, but a row that is only shown has "more" or "less", since it accuses nobody. */
const char *row_verdict_name(const change *row);
const char *presence(const bool ran[SIDES]); /* "new", "gone" or "both" */
/* Says more than the name: "unproven", "gone", "less counted work". */
const char *verdict_word(const comparison *c, const change *row);
/* And more still: "regression (trifle)", "unfinished in 1 of 10 new runs". */
phrase verdict_for_people(const comparison *c, const change *row);
style style_of(verdict v);

phrase figure_of(const selection *input, const change *row, int side); /* empty if it did not run */
phrase interval_of(change_range range); /* "-1.0% to +6.1%"; empty if it has none */
/* "+2.5%"; empty for NAN. Exact counts get two decimals under 10%. */
phrase percent_of_change(const comparison *c, double part);

/* For any row but a kernel's. */
const char *row_label(const comparison *c, const change *row);
/* The label, after the row's table and group where those tell it from others. */
const char *row_title(const selection *input, const change *row, const char *label);
/* The true totals and sums of groups that say more than the wholes do. */
change_list sums_of_tables(const comparison *c);

/* "Regression in: Parse; 2 kernels" */
void add_conclusion(document *doc, const comparison *c);
const char *cause_of(doubt why); /* a clause that names no row */
/* Goes on with why it cannot judge, as a clause. */
void add_cause(document *doc, const comparison *c);
/* What would settle a doubt, or else what has been ruled out. */
void add_advice(document *doc, const comparison *c);
/* What a terminal gets on stderr, and a result that is passed on must carry itself. */
void add_warnings(document *doc, const comparison *c);
/* The runs, the clock, and what was compared. What has a line for each table stops at
 * `most_lines`. */
void add_comparison_notes(document *doc, const comparison *c, size_t most_lines);

/* Goes on with "a.log, b.log, c.log and 7 more". */
void add_sources(document *doc, const string_list *sources);
/* Why it is not compared: "only in 9 of 10 new runs". */
phrase cause_of_unevenness(const comparison *c, const uneven_kernel *k);
/* What goes with a pass's list of kernels. */
void add_breakdown_notes(document *doc, const comparison *c, const change *row,
                         const pass_breakdown *pass);

#endif
