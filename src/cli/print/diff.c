/* Prints a comparison in three forms.
 *
 * People get the verdict, then what moved, then one line that counts all other rows, and last the
 * notes. A terminal and a pull request get the same document. Each kind of row has a quota, so that
 * it is short whatever the logs hold, and no kind crowds out another.
 *
 * JSON has every row; docs/log-format.md lists the keys. The page in page/comparison/ has the same
 * data, and each row also has its words there, so the scripts only draw. */
#include "wording.h"

enum { USUAL_TIMERS = 10, USUAL_KERNELS = 5, FEW = 3, COSTS_ON_A_PAGE = 30 };

typedef LIST(const change *) picked_rows;

typedef struct row_picker {
    const comparison *c;
    size_t top;        /* 0 if the user did not say */
    picked_rows rows;  /* of the table in hand */
    tks_text left_out; /* "12 timers (2 regression, 10 same), 3 counters (3 same)" */
} row_picker;

/* ---- Which rows people get ---- */

typedef enum row_kind { MOVED, TRIFLE, ADDED, GONE, SHIFTED, QUIET, KINDS } row_kind;

/* With one run, nothing is known to have moved, so the largest changes stand in. */
static row_kind kind_of(const comparison *c, const change *row) {
    if (has_moved(row))
        return row->is_trifle ? TRIFLE : MOVED;
    if (has_died(row) || row == c->unsettled)
        return MOVED;
    if (!is_on_both_sides(row))
        return row->ran[NEW] ? ADDED : GONE;
    if (c->doubt == COUNTS_VARY ? row->is_unproven : c->doubt == ONE_RUN)
        return MOVED;
    return row->is_shifted ? SHIFTED : QUIET;
}

static void count_left_out(row_picker *picker, const picked_rows *rest, const char *thing) {
    index_map words = {0};
    for (size_t i = 0; i < rest->count; i++) {
        const char *word =
            rest->at[i]->is_trifle ? "trifling" : verdict_word(picker->c, rest->at[i]);
        ++*count_for(&words, word, strlen(word));
    }
    append(&picker->left_out, "%s%s (", picker->left_out.length ? ", " : "",
           counted(rest->count, thing).text);
    for (size_t i = 0; i < words.values.count; i++)
        append(&picker->left_out, "%s%s %s", i ? ", " : "", grouped(words.values.at[i]).text,
               words.numbers.keys.at[i].bytes);
    tks_put(&picker->left_out, ")");
    free_index_map(&words);
}

/* Picks the `first` rows whatever they show, and `most_moved` of those that moved. */
static void pick(row_picker *picker, const change_list *rows, size_t first, size_t most_moved,
                 const char *thing) {
    size_t few = at_most(FEW, most_moved);
    size_t room[KINDS] = {
        [MOVED] = most_moved, [TRIFLE] = few, [ADDED] = few, [GONE] = few, [SHIFTED] = few};
    picked_rows rest = {0};
    for (size_t i = 0; i < rows->count; i++) {
        const change *row = &rows->at[i];
        size_t *left = &room[kind_of(picker->c, row)];
        if (*left || i < first || i < picker->top)
            PUSH(picker->rows, row);
        else
            PUSH(rest, row);
        *left = minus(*left, 1);
    }
    if (rest.count)
        count_left_out(picker, &rest, thing);
    free(rest.at);
}

/* ---- The document ---- */

static void add_label(document *doc, const selection *input, const change *row, const char *label) {
    add_cell(doc, "%s", row_title(input, row, label));
    if (row->too_short)
        mark_too_short(doc);
}

static void add_row(document *doc, const comparison *c, const change *row) {
    style how = decides(row) ? style_of(row->verdict) : PLAIN;
    change_range range = range_of(row);
    add_figure(doc, figure_of(c->input, row, OLD));
    add_figure(doc, figure_of(c->input, row, NEW));
    add_figure(doc, percent_of_change(c, range.change));
    set_style(doc, how);
    add_figure(doc, interval_of(range));
    add_figure(doc, verdict_for_people(c, row));
    set_style(doc, how);
    if (!row->kernel) {
        add_label(doc, c->input, row, row_label(c, row));
        return;
    }
    if (row->has_blame)
        add_label(doc, c->input, row, timer_label(c->input, row->timer));
    else
        add_blanks(doc, 1);
    add_kernel_cell(doc, row->kernel);
}

#define FIGURES "Old|New|Change|95% interval|<Verdict|"
#define COST_FIGURES "Old|New|Change|<Verdict|Times|"

static void add_picked(document *doc, row_picker *picker, const char *titles) {
    if (!picker->rows.count)
        return;
    add_table(doc, titles);
    for (size_t i = 0; i < picker->rows.count; i++)
        add_row(doc, picker->c, picker->rows.at[i]);
    add_gap(doc);
    picker->rows.count = 0;
}

/* How often a header is included does not depend on noise, so that shows a change where times
 * cannot. */
static bool is_notable_cost(const comparison *c, const change *row) {
    const uint64_t *times = row->of_timer.calls;
    double moved_ns = fabs(growth_of(row->ns));
    if (moved_ns < c->rules.min_share * (double)c->rows.tables.at[row->table].total.ns[OLD] ||
        moved_ns < c->rules.threshold * (double)row->ns[OLD])
        return false;
    return kind_of(c, row) != QUIET ||
           (row->subject->kind == HEADER_COST && times[OLD] != times[NEW]);
}

static void add_cost_row(document *doc, const comparison *c, const change *row) {
    const uint64_t *times = row->of_timer.calls;
    double moved_ns = growth_of(row->ns);
    add_figure(doc, figure_of(c->input, row, OLD));
    add_figure(doc, figure_of(c->input, row, NEW));
    add_cell(doc, "%c%s", moved_ns < 0 ? '-' : '+',
             cell_amount(c->input, rounded(fabs(moved_ns))).text);
    set_style(doc, style_of(row->verdict));
    add_figure(doc, verdict_for_people(c, row));
    add_figure(doc, grouped(times[OLD]));
    if (times[NEW] != times[OLD])
        add_words(doc, " to %s", grouped(times[NEW]).text);
    add_cell(doc, "%s", row_title(c->input, row, row->subject->name));
}

/* A table for each kind. `top` lists so many, whatever they show. */
static void add_costs(document *doc, const comparison *c, size_t top, size_t most_notable) {
    static const char *const titles[COST_KINDS] = {
        [HEADER_COST] = COST_FIGURES "`Header, with all that it includes",
        [TEMPLATE_COST] = COST_FIGURES "`Template, with all that it instantiates",
        [TEMPLATE_SET_COST] = COST_FIGURES "`Set of templates",
        [FUNCTION_SET_COST] = COST_FIGURES "`Set of functions, in the back end"};
    for (cost_kind kind = 0; kind < COST_KINDS; kind++) {
        size_t shown = 0, most = kind == HEADER_COST ? most_notable + 2 : most_notable;
        for (size_t i = 0; i < c->rows.costs.count; i++) {
            const change *row = &c->rows.costs.at[i];
            if (row->subject->kind != kind ||
                (top ? shown >= top : shown >= most || !is_notable_cost(c, row)))
                continue;
            if (!shown++)
                add_table(doc, titles[kind]);
            add_cost_row(doc, c, row);
        }
        if (shown)
            add_gap(doc);
    }
}

static void add_rows(document *doc, const comparison *c, size_t top) {
    const measurements *rows = &c->rows;
    row_picker picker = {.c = c, .top = top};
    change_list sums = sums_of_tables(c);
    pick(&picker, &sums, FEW, FEW, "total");
    pick(&picker, &rows->wholes, FEW, USUAL_TIMERS,
         c->input->split_by_group ? "whole group" : "whole table");
    pick(&picker, &rows->timers, 0, USUAL_TIMERS, "timer");
    add_picked(
        doc, &picker,
        by_unit(c->input, FIGURES "`Timer (self time a run)", FIGURES "`Timer (self cost a run)"));
    add_grown_functions(doc, c);

    size_t kernels = top ? 0 : USUAL_KERNELS;
    pick(&picker, &rows->kernels, 0, kernels, "kernel");
    pick(&picker, &rows->unmatched, 0, kernels, "unmatched kernel");
    add_picked(doc, &picker, FIGURES "`Mostly in|`Kernel");

    add_costs(doc, c, top, FEW);

    pick(&picker, &rows->outside, ALL_ROWS, 0, "measure");
    pick(&picker, &rows->counters, 0, USUAL_KERNELS, "counter");
    add_picked(doc, &picker, FIGURES "`In a whole run");

    if (picker.left_out.length)
        add_note(doc, "Not listed: %s; see --top all.", string_of(&picker.left_out));
    if (doc->footnote)
        add_note(doc, "%s", doc->footnote);
}

static void add_filters(document *doc, const selection *input) {
    option_texts texts = filter_options(input);
    if (!texts.count)
        return;
    add_sentence(doc, "Filtered by");
    for (size_t i = 0; i < texts.count; i++)
        add_words(doc, " `%s`", texts.at[i]);
    add_words(doc, ".");
}

void add_comparison(document *doc, const comparison *c, const layout *how, bool with_warnings) {
    add_conclusion(doc, c);
    add_advice(doc, c);
    if (with_warnings) {
        add_filters(doc, c->input);
        add_warnings(doc, c);
    }
    add_gap(doc);
    add_rows(doc, c, how->top);
    add_comparison_notes(doc, c, how->top > FEW ? how->top : FEW);
}

void print_comparison(const comparison *c, const layout *how, bool as_markdown) {
    document doc = {0};
    /* Whoever reads Markdown has seen neither the command line nor the warnings. */
    add_comparison(&doc, c, how, as_markdown);
    if (as_markdown)
        print_markdown(&doc);
    else
        print_document(&doc);
}

/* ---- JSON ---- */

/* Writes a row's members into an object that is open. */
typedef void change_writer(json_writer *out, const selection *input, const change *row);

static void write_verdict(json_writer *out, const selection *input, const change *row) {
    write_table_name(out, row->section->table);
    if (input->split_by_group)
        write_string(out, "group", row->section->group);
    write_string(out, "verdict", row_verdict_name(row));
    write_bool(out, "trifle", row->is_trifle);
    write_bool(out, "unproven", row->is_unproven);
    write_string(out, "presence", presence(row->ran));
}

static void write_range(json_writer *out, change_range range) {
    write_real(out, "change", range.change);
    write_real(out, "low", range.low);
    write_real(out, "high", range.high);
}

static void write_totals(json_writer *out, const uint64_t ns[SIDES]) {
    write_uint(out, "total_ns", ns[NEW]);
    write_uint(out, "old_total_ns", ns[OLD]);
}

static void write_whole_change(json_writer *out, const selection *input, const change *row) {
    write_verdict(out, input, row);
    write_range(out, range_of(row));
    write_totals(out, row->ns);
}

static void write_timer_change(json_writer *out, const selection *input, const change *row) {
    const timer_figures *more = &row->of_timer;
    write_timer_name(out, input, row->timer);
    write_verdict(out, input, row);
    write_range(out, range_of(row));
    write_bool(out, "shifted", row->is_shifted);
    write_totals(out, more->total_ns);
    write_uint(out, "self_ns", more->self_ns[NEW]);
    write_uint(out, "old_self_ns", more->self_ns[OLD]);
    write_uint(out, "judged_ns", row->ns[NEW]);
    write_uint(out, "old_judged_ns", row->ns[OLD]);
    write_uint(out, "calls", more->calls[NEW]);
    write_uint(out, "old_calls", more->calls[OLD]);
    write_bool(out, "too_short", row->too_short);
}

static void write_kernel_change(json_writer *out, const selection *input, const change *row) {
    write_string(out, "kernel", row->kernel->name);
    write_tags_and_key(out, row->kernel);
    write_string(out, "outer", row->kernel->outer);
    if (row->has_blame)
        write_timer_name(out, input, row->timer);
    write_verdict(out, input, row);
    write_real(out, "change", relative_change(row));
    write_totals(out, row->ns);
    if (row->unfinished_runs[NEW])
        write_uint(out, "unfinished_runs", row->unfinished_runs[NEW]);
    if (row->unfinished_runs[OLD])
        write_uint(out, "old_unfinished_runs", row->unfinished_runs[OLD]);
}

static int64_t value_of(const change *row, int side) {
    return row->negative[side] ? -(int64_t)row->ns[side] : (int64_t)row->ns[side];
}

static void write_counter_change(json_writer *out, const selection *input, const change *row) {
    write_string(out, "counter", input->book->counters.at[row->counter].id);
    write_string(out, "label", input->book->counters.at[row->counter].label);
    write_verdict(out, input, row);
    write_bool(out, "judged", row->is_judged);
    write_range(out, range_of(row));
    write_int(out, "value", value_of(row, NEW));
    write_int(out, "old_value", value_of(row, OLD));
}

static void write_cost_change(json_writer *out, const selection *input, const change *row) {
    write_string(out, "of", cost_kind_names[row->subject->kind]);
    write_string(out, "name", row->subject->name);
    write_whole_change(out, input, row);
    write_uint(out, "times", row->of_timer.calls[NEW]);
    write_uint(out, "old_times", row->of_timer.calls[OLD]);
}

static void write_outside_change(json_writer *out, const selection *input, const change *row) {
    (void)input;
    write_string(out, "verdict", row_verdict_name(row));
    write_bool(out, "trifle", row->is_trifle);
    write_bool(out, "unproven", row->is_unproven);
    write_bool(out, "judged", row->is_judged);
    write_range(out, range_of(row));
    write_uint(out, row->kind == PEAK_MEMORY ? "peak_kib" : "total_ns", row->ns[NEW]);
    write_uint(out, row->kind == PEAK_MEMORY ? "old_peak_kib" : "old_total_ns", row->ns[OLD]);
}

void write_any_change(json_writer *out, const selection *input, const change *row) {
    static change_writer *const writers[] = {
        [WHOLE] = write_whole_change,         [ALL_GROUPS] = write_whole_change,
        [ONE_TIMER] = write_timer_change,     [ONE_KERNEL] = write_kernel_change,
        [ONE_COUNTER] = write_counter_change, [ONE_COST] = write_cost_change};
    (row->section ? writers[row->kind] : write_outside_change)(out, input, row);
}

static void write_changes(json_writer *out, const char *key, const selection *input,
                          const change_list *rows, size_t limit, change_writer *write_change) {
    begin_array(out, key);
    for (size_t i = 0; i < at_most(rows->count, limit); i++) {
        begin_object(out, NULL);
        write_change(out, input, &rows->at[i]);
        end_object(out);
    }
    end_array(out);
}

static void write_outside(json_writer *out, const selection *input, const change_list *rows) {
    static const char *const keys[] = {
        [ELAPSED_TIME] = "elapsed", [PROCESSOR_TIME] = "processor", [PEAK_MEMORY] = "memory"};
    for (size_t i = 0; i < rows->count; i++) {
        begin_object(out, keys[rows->at[i].kind]);
        write_outside_change(out, input, &rows->at[i]);
        end_object(out);
    }
}

static void write_doubt(json_writer *out, const comparison *c) {
    document doc = {0};
    add_cause(&doc, c);
    write_sentence(out, "reason", &doc);
    add_advice(&doc, c);
    write_sentence(out, "remedy", &doc);
}

static void write_table_coverage(json_writer *out, const measurements *rows) {
    begin_array(out, "coverage");
    for (size_t i = 0; i < rows->tables.count; i++) {
        const table_coverage *table = &rows->tables.at[i];
        begin_object(out, NULL);
        write_table_name(out, table->table);
        write_real(out, "share", table->share[NEW]);
        write_real(out, "old_share", table->share[OLD]);
        write_string(out, "verdict", verdict_name(table->total.verdict));
        write_range(out, range_of(&table->total));
        write_totals(out, table->total.ns);
        end_object(out);
    }
    end_array(out);
}

static void write_comparison_facts(json_writer *out, const comparison *c) {
    write_string(out, "verdict", verdict_name(c->verdict));
    if (c->verdict == UNKNOWN)
        write_doubt(out, c);
    else if (c->verdict != REGRESSION)
        write_real(out, "ruled_out", c->ruled_out);
    write_uint(out, "old_runs", c->plan.runs[OLD]);
    write_uint(out, "new_runs", c->plan.runs[NEW]);
    write_bool(out, "paired", c->plan.is_paired);
    if (c->repetition == REPEATED || c->repetition == NOT_REPEATED) {
        write_bool(out, "repeated", c->repetition == REPEATED);
        write_real(out, "spread", c->spread);
    }
    write_real(out, "threshold", c->rules.threshold);
    write_real(out, "min_share", c->rules.min_share);
    write_uint(out, "uneven_kernels", c->rows.uneven);
    write_uint(out, "kernels_in_sums_only", c->rows.in_sums_only);
    write_outside(out, c->input, &c->rows.outside);
    write_table_coverage(out, &c->rows);
}

void write_comparison_members(json_writer *out, const comparison *c, const layout *how) {
    const selection *input = c->input;
    size_t kernels = row_limit(how, ALL_ROWS);
    write_comparison_facts(out, c);
    write_changes(out, "tables", input, &c->rows.wholes, ALL_ROWS, write_whole_change);
    write_changes(out, "rows", input, &c->rows.timers, ALL_ROWS, write_timer_change);
    write_changes(out, "counters", input, &c->rows.counters, ALL_ROWS, write_counter_change);
    write_changes(out, "kernels", input, &c->rows.kernels, kernels, write_kernel_change);
    write_changes(out, "unmatched", input, &c->rows.unmatched, kernels, write_kernel_change);
    if (c->rows.costs.count)
        write_changes(out, "costs", input, &c->rows.costs, kernels, write_cost_change);
    write_function_changes(out, c);
}

void write_comparison(const comparison *c, const layout *how) {
    json_writer out = begin_answer(stdout, JSON_INDENTED, c->input);
    write_comparison_members(&out, c, how);
    end_answer(&out);
}

/* ---- The page ---- */

extern const unsigned char comparison_page_before_data[], comparison_page_after_data[];

static void write_sentences(json_writer *out, const comparison *c,
                            const string_list sources[SIDES]) {
    document doc = {0};
    begin_object(out, "says");
    for (int side = OLD; side < SIDES; side++) {
        add_sources(&doc, &sources[side]);
        write_sentence(out, side == OLD ? "old" : "new", &doc);
    }
    add_conclusion(&doc, c);
    write_lines(out, "conclusion", &doc);
    add_advice(&doc, c);
    write_lines(out, "advice", &doc);
    add_warnings(&doc, c);
    write_lines(out, "warnings", &doc);
    add_comparison_notes(&doc, c, ALL_ROWS);
    write_lines(out, "notes", &doc);
    write_string(out, "too_short", TKS_TOO_SHORT_NOTE);
    end_object(out);
}

static void write_row_words(json_writer *out, const comparison *c, const change *row,
                            phrase verdict_words) {
    begin_object(out, "says");
    if (row->kernel)
        write_name_and_tags(out, row->kernel);
    else
        write_string(out, "name", row_label(c, row));
    write_words(out, "section", row_title(c->input, row, "")); /* if there are several */
    change_range range = range_of(row);
    write_string(out, "change", percent_of_change(c, range.change).text);
    write_string(out, "interval", interval_of(range).text);
    write_string(out, "verdict", verdict_words.text);
    if (!row->section || row->kind == ONE_COUNTER) {
        write_string(out, "old", figure_of(c->input, row, OLD).text);
        write_string(out, "new", figure_of(c->input, row, NEW).text);
    }
    if (row->has_blame)
        write_string(out, "mostly_in", timer_label(c->input, row->timer));
    end_object(out);
}

static void write_rows(json_writer *out, const char *key, const comparison *c,
                       const change_list *rows, change_writer *write_change) {
    begin_array(out, key);
    for (size_t i = 0; i < rows->count; i++) {
        begin_object(out, NULL);
        write_change(out, c->input, &rows->at[i]);
        write_row_words(out, c, &rows->at[i], verdict_for_people(c, &rows->at[i]));
        end_object(out);
    }
    end_array(out);
}

static void write_sides(json_writer *out, const char *key, const uint64_t figures[SIDES]) {
    begin_array(out, key);
    write_uint(out, NULL, figures[OLD]);
    write_uint(out, NULL, figures[NEW]);
    end_array(out);
}

static void write_path(json_writer *out, const comparison *c, const path_change *path) {
    begin_object(out, NULL);
    write_timer_name(out, c->input, path->timer);
    write_index(out, "parent", path->parent);
    write_index(out, "row", path->row);
    write_string(out, "presence", presence(path->ran));
    write_sides(out, "self_ns", path->self_ns);
    write_sides(out, "total_ns", path->total_ns);
    write_sides(out, "calls", path->calls);
    if (path->self_ns[OLD] && path->self_ns[NEW])
        write_string(out, "change", percent_of_change(c, expm1(path->log_ratio.value)).text);
    write_bool(out, "has_verdict", path->has_verdict);
    end_object(out);
}

static void write_trees(json_writer *out, const comparison *c) {
    const measurements *rows = &c->rows;
    begin_array(out, "trees");
    for (size_t i = 0; i < rows->wholes.count; i++) {
        const tree_change *tree = &rows->trees.at[rows->wholes.at[i].tree];
        begin_object(out, NULL);
        write_bool(out, "flat", tree->is_flat);
        begin_array(out, "paths");
        for (size_t at = 0; at < tree->paths.count; at++)
            write_path(out, c, &tree->paths.at[at]);
        end_array(out);
        end_object(out);
    }
    end_array(out);
}

static void write_uneven_kernels(json_writer *out, const comparison *c, const breakdown *where) {
    begin_array(out, "uneven");
    for (size_t i = 0; i < where->uneven.count; i++) {
        const uneven_kernel *k = &where->uneven.at[i];
        begin_object(out, NULL);
        write_kernel_change(out, c->input, &k->row);
        write_row_words(out, c, &k->row, cause_of_unevenness(c, k));
        end_object(out);
    }
    end_array(out);
}

/* There may be 100,000, so they are numbers in fours: kernel, old, new and proof. */
static void write_cells(json_writer *out, const cell_list *cells) {
    begin_array(out, "cells");
    for (size_t i = 0; i < cells->count; i++) {
        write_index(out, NULL, cells->at[i].kernel);
        write_uint(out, NULL, cells->at[i].ns[OLD]);
        write_uint(out, NULL, cells->at[i].ns[NEW]);
        write_uint(out, NULL, cells->at[i].proof);
    }
    end_array(out);
}

static void write_breakdown(json_writer *out, const comparison *c, const breakdown *where) {
    document doc = {0};
    begin_object(out, "breakdown");
    write_uint(out, "whole_kernels", WHOLE_KERNELS);
    if (where->leaves_out)
        add_note(&doc, "To keep the page small, a pass that moved by %s or less may be left out.",
                 amount(c->input, where->left_out_ns).text);
    write_lines(out, "left_out", &doc);
    begin_array(out, "passes");
    for (size_t i = 0; i < c->rows.timers.count; i++) {
        begin_object(out, NULL);
        add_breakdown_notes(&doc, c, &c->rows.timers.at[i], &where->passes[i]);
        write_sentence(out, "notes", &doc);
        write_cells(out, &where->passes[i].cells);
        end_object(out);
    }
    end_array(out);
    end_object(out);
}

void write_comparison_page(FILE *to, const comparison *c, const breakdown *where,
                           const string_list sources[SIDES]) {
    fputs((const char *)comparison_page_before_data, to);
    json_writer out = begin_answer(to, JSON_IN_HTML, c->input);
    write_comparison_facts(&out, c);
    write_filters(&out, c->input);
    write_sentences(&out, c, sources);
    change_list sums = sums_of_tables(c);
    write_rows(&out, "true_totals", c, &sums, write_whole_change);
    write_rows(&out, "outside", c, &c->rows.outside, write_outside_change);
    write_rows(&out, "counters", c, &c->rows.counters, write_counter_change);
    write_rows(&out, "tables", c, &c->rows.wholes, write_whole_change);
    write_rows(&out, "rows", c, &c->rows.timers, write_timer_change);
    write_rows(&out, "kernels", c, &c->rows.kernels, write_kernel_change);
    write_rows(&out, "unmatched", c, &c->rows.unmatched, write_kernel_change);
    write_uneven_kernels(&out, c, where);
    write_breakdown(&out, c, where);
    write_trees(&out, c);
    document costs = {0};
    add_costs(&costs, c, 0, COSTS_ON_A_PAGE);
    write_document(&out, "moved_costs", &costs);
    write_page_function_changes(&out, c);
    end_answer(&out);
    fputs((const char *)comparison_page_after_data, to);
}
