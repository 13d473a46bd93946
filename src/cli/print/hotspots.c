/* All that is said of functions: the answer of `hotspots`, what a comparison adds, and the same for
 * the two pages.
 *
 * People get a file's name without its folder. JSON has the whole path. */
#include "wording.h"

#include <inttypes.h>

enum { USUAL_FUNCTIONS = 15, FEW_LINES = 5, GROWN_PASSES = 5, GROWN_FUNCTIONS = 3 };
enum { FUNCTIONS_IN_A_PAGE = 100 }; /* for each pass */

#define TOO_FEW_NOTE "~ too few samples to trust: the figure may be off by half."

static bool is_sampled(const selection *input) {
    return input->book->hotspots.sample_ns > 0;
}

/* ---- Names. A title is good until the same function is called again. ---- */

const char *function_title(const spot_place *place) {
    static tks_text text;
    if (place->function)
        return place->function;
    tks_text_clear(&text);
    append(&text, "(%s)", place->module ? place->module : "unknown code");
    return string_of(&text);
}

/* "ra.c:88, inlined in assign at ra.c:140". Without a file, the module. */
static const char *place_title(const spot_place *place) {
    static tks_text text;
    tks_text_clear(&text);
    if (place->file)
        tks_put(&text, without_folder(place->file));
    else if (place->function && place->module)
        tks_put(&text, place->module);
    if (place->file && place->line)
        append(&text, ":%" PRIu64, place->line);
    if (place->inlined_in)
        append(&text, "%sinlined in %s", text.length ? ", " : "", place->inlined_in);
    if (place->inlined_in && place->called_at)
        append(&text, " at %s", without_folder(place->called_at));
    return string_of(&text);
}

/* ---- Notes ---- */

static void add_system_note(document *doc) {
    add_note(doc, "The system's own code could not be sampled, so its time is in no function.");
}

static void add_basis(document *doc, const selection *input, attribution a) {
    add_heading(doc, "%s of self %s", amount(input, a.self_ns).text, time_or_cost(input));
    add_clock_words(doc, input);
    if (is_sampled(input))
        add_words(doc, "; %s of processor time", counted(a.samples, "sample").text);
    else
        add_words(doc, ", counted exactly");
}

/* Goes on with what the functions may lack. */
static void add_causes(document *doc, const selection *input, const hot_profile *table) {
    if (table->unwatched_ns)
        add_words(doc, "runs without hotspots, ");
    if (table->is_part_of_a_run)
        add_words(doc, "small sums that the log has only for a whole run, ");
    if (is_sampled(input))
        add_words(doc, "waiting, or the chance of sampling.");
    else
        add_words(doc,
                  "threads that died or outlived their program, or blocks that end in a tail jump; "
                  "-fno-optimize-sibling-calls avoids those.");
}

static void add_attribution(document *doc, const selection *input, const hot_profile *table,
                            attribution a) {
    uint64_t rest_ns = unattributed_ns(a);
    if (exceeds_self_time(a)) {
        add_note(doc,
                 "The functions add up to %s, more than the self %s: they count work that the "
                 "records lack.",
                 amount(input, a.found_ns).text, time_or_cost(input));
    } else if (!rest_ns) {
        add_hint(doc, "Not attributed: nothing%s.",
                 a.found_ns > a.self_ns && a.samples
                     ? "; by chance, the samples come to more than the self time"
                     : "");
    } else {
        add_note(doc, "Not attributed: %s (%s%%). It may be ", amount(input, rest_ns).text,
                 percent(rest_ns, a.self_ns).text);
        add_causes(doc, input, table);
    }
    if (table->lacks_system)
        add_system_note(doc);
}

/* Adds none for a function of one line. */
static void add_hottest_lines(document *doc, const hot_function *f) {
    if (f->lines.count < 2 || !f->place->file || are_too_few(f->samples))
        return;
    add_hint(doc, "Hottest lines of `%s` in `%s`:", function_title(f->place), f->place->file);
    for (size_t i = 0; i < at_most(f->lines.count, FEW_LINES); i++) {
        const spot *line = &f->lines.at[i];
        phrase number = phrase_of("%" PRIu64, line->place->line);
        add_words(doc, "%s %s (%s%%)", i ? "," : "", line->place->line ? number.text : "unknown",
                  percent(line->ns, f->ns).text);
    }
    add_words(doc, ".");
}

/* ---- `hotspots`, for people ---- */

static void add_function_row(document *doc, const selection *input, const hot_function *f,
                             uint64_t whole_ns) {
    add_figure(doc, cell_amount(input, f->ns));
    add_figure(doc, percent(f->ns, whole_ns));
    if (are_too_few(f->samples)) {
        add_cell(doc, "~ %s", grouped(f->samples).text);
        doc->footnote = TOO_FEW_NOTE;
    } else if (is_sampled(input)) {
        add_figure(doc, grouped(f->samples));
    }
    add_cell(doc, "%s", timer_label(input, f->timer));
    add_cell(doc, "%s", function_title(f->place));
    add_cell(doc, "%s", place_title(f->place));
}

#define NAMES "`Timer|`Function|`Hottest line"

static void add_functions(document *doc, const selection *input, const hot_profile *table,
                          size_t limit) {
    hot_functions rows = {0};
    for (size_t i = 0; i < table->functions.count; i++)
        if (is_chosen(input, table->functions.at[i].timer))
            PUSH(rows, &table->functions.at[i]);
    if (!rows.count)
        return;
    add_table(doc, is_sampled(input) ? "Self|Self %|Samples|" NAMES : "Self|Self %|" NAMES);
    for (size_t i = 0; i < at_most(rows.count, limit); i++)
        add_function_row(doc, input, rows.at[i], whole_ns_of(table->sum));
    add_rows_left_out(doc, limit, rows.count);
    add_footnote(doc);
    add_hottest_lines(doc, rows.at[0]);
    free(rows.at);
}

void print_functions(const selection *input, const hotspots *result, const layout *how) {
    document doc = {0};
    for (size_t i = 0; i < result->tables.count; i++) {
        const hot_profile *table = &result->tables.at[i];
        introduce_section(&doc, input, &input->sections.at[i]);
        if (!table->runs) {
            add_note(&doc, "The log has no hotspots of these kernels.");
            continue;
        }
        add_basis(&doc, input, table->sum);
        if (table->runs > 1)
            add_words(&doc, " in %s", counted(table->runs, "run").text);
        add_functions(&doc, input, table, row_limit(how, USUAL_FUNCTIONS));
        add_attribution(&doc, input, table, table->sum);
    }
    print_document(&doc);
}

/* ---- `hotspots`, as JSON ---- */

static void write_line_number(json_writer *out, const spot_place *place) {
    if (place->line)
        write_uint(out, "line", place->line);
    else
        write_string(out, "line", NULL);
}

static void write_place(json_writer *out, const spot_place *place) {
    write_string(out, "function", place->function);
    write_string(out, "file", place->file);
    write_line_number(out, place);
    write_string(out, "module", place->module);
    if (place->inlined_in) {
        write_string(out, "inlined_in", place->inlined_in);
        write_string(out, "called_at", place->called_at);
    }
}

static void write_section(json_writer *out, const selection *input, const section *s) {
    write_table_name(out, s->table);
    if (input->split_by_group)
        write_string(out, "group", s->group);
}

static void write_figure(json_writer *out, uint64_t ns, uint64_t samples) {
    write_uint(out, "self_ns", ns);
    if (!samples)
        return;
    write_uint(out, "samples", samples);
    write_bool(out, "too_few", are_too_few(samples));
}

static void write_function(json_writer *out, const selection *input, const hot_function *f) {
    begin_object(out, NULL);
    write_timer_name(out, input, f->timer);
    write_section(out, input, f->of);
    write_place(out, f->place);
    write_figure(out, f->ns, f->samples);
    begin_array(out, "lines");
    for (size_t i = 0; f->place->file && i < at_most(f->lines.count, FEW_LINES); i++) {
        begin_object(out, NULL);
        write_line_number(out, f->lines.at[i].place);
        write_figure(out, f->lines.at[i].ns, f->lines.at[i].samples);
        end_object(out);
    }
    end_array(out);
    end_object(out);
}

static void write_sums(json_writer *out, const selection *input, const hot_profile *table) {
    write_uint(out, "runs", table->runs);
    write_uint(out, "self_ns", table->sum.self_ns);
    write_uint(out, "attributed_ns", table->sum.found_ns);
    write_uint(out, "unattributed_ns", unattributed_ns(table->sum));
    if (!is_sampled(input))
        return;
    write_uint(out, "samples", table->sum.samples);
    write_bool(out, "with_system", !table->lacks_system);
}

void write_functions(const selection *input, const hotspots *result, const layout *how) {
    json_writer out = begin_answer(stdout, JSON_INDENTED, input);
    begin_array(&out, "tables");
    for (size_t i = 0; i < result->tables.count; i++) {
        begin_object(&out, NULL);
        write_section(&out, input, &input->sections.at[i]);
        write_sums(&out, input, &result->tables.at[i]);
        end_object(&out);
    }
    end_array(&out);
    begin_array(&out, "rows");
    for (size_t i = 0; i < at_most(result->rows.count, row_limit(how, ALL_ROWS)); i++)
        write_function(&out, input, result->rows.at[i]);
    end_array(&out);
    end_answer(&out);
}

/* ---- A top function ---- */

void add_top_function(document *doc, const selection *input, const kernel *k, size_t timer_index,
                      top_function top) {
    if (!top.place)
        return;
    if (!is_worth_naming(top)) {
        doc->footnote = "Some rows have too few samples to name a function; more runs give more.";
        return;
    }
    if (k)
        add_note(doc, "In `%s`, ", kernel_title(k));
    else
        add_note(doc, "%s", top.is_of_largest ? "In the largest kernels, " : "In all kernels, ");
    add_words(doc, "%.0f%% of `%s` is in `%s`", 100 * top.share, timer_label(input, timer_index),
              function_title(top.place));
    if (*place_title(top.place))
        add_words(doc, " (`%s`)", place_title(top.place));
    if (are_too_few(top.samples))
        add_words(doc, ", but by only %s", counted(top.samples, "sample").text);
    else if (top.samples)
        add_words(doc, ", by %s", counted(top.samples, "sample").text);
    add_words(doc, ".");
}

void write_top_function(json_writer *out, top_function top) {
    if (!top.place)
        return;
    begin_object(out, "top_function");
    write_place(out, top.place);
    write_figure(out, top.ns, top.samples);
    write_real(out, "share", top.share);
    if (top.is_of_largest)
        write_bool(out, "in_largest", true);
    end_object(out);
}

/* ---- The report's page ---- */

static void write_place_words(json_writer *out, const spot_place *place) {
    write_string(out, "name", function_title(place));
    write_string(out, "place", place_title(place));
    write_string(out, "file", place->file);
}

static void write_page_notes(json_writer *out, const selection *input, const hot_profile *table,
                             attribution a) {
    document doc = {0};
    add_basis(&doc, input, a);
    write_sentence(out, "basis", &doc);
    add_attribution(&doc, input, table, a);
    write_lines(out, "notes", &doc);
    write_uint(out, "whole_ns", whole_ns_of(a));
}

static void write_page_pass(json_writer *out, const selection *input, const hot_profile *table,
                            const hot_pass *pass) {
    begin_object(out, NULL);
    write_index(out, "pass", pass->timer);
    write_page_notes(out, input, table, pass->sum);
    write_uint(out, "left_out", minus(pass->functions.count, FUNCTIONS_IN_A_PAGE));
    begin_array(out, "rows");
    for (size_t i = 0; i < at_most(pass->functions.count, FUNCTIONS_IN_A_PAGE); i++) {
        const hot_function *f = pass->functions.at[i];
        begin_object(out, NULL);
        write_place_words(out, f->place);
        write_figure(out, f->ns, f->samples);
        end_object(out);
    }
    end_array(out);
    end_object(out);
}

void write_page_hotspots(json_writer *out, const selection *input, const hot_profile *table) {
    if (!table->runs)
        return;
    begin_object(out, "hotspots");
    write_page_notes(out, input, table, table->sum);
    write_string(out, "too_few_note", TOO_FEW_NOTE);
    begin_array(out, "passes");
    for (size_t i = 0; i < table->passes.count; i++)
        if (is_chosen(input, table->passes.at[i].timer))
            write_page_pass(out, input, table, &table->passes.at[i]);
    end_array(out);
    end_object(out);
}

/* ---- A comparison, for people ---- */

static phrase growth_words(const selection *input, const uint64_t ns[SIDES]) {
    if (ns[NEW] < ns[OLD])
        return phrase_of("-%s", cell_amount(input, ns[OLD] - ns[NEW]).text);
    return phrase_of("+%s", cell_amount(input, ns[NEW] - ns[OLD]).text);
}

static void add_sample_counts(document *doc, const selection *input, const pass_change *pass) {
    if (is_sampled(input))
        add_words(doc, " (%s old and %s new samples)", grouped(pass->samples[OLD]).text,
                  grouped(pass->samples[NEW]).text);
}

/* Null if its functions can be compared. */
static const char *obstacle_to(const change *row, const pass_change *pass) {
    if (!pass->is_known)
        return "a side has no hotspots of it";
    if (row->of_timer.holds_others)
        return "timers inside it were added or removed, so functions may only have changed timers";
    return NULL;
}

static void add_grown_table(document *doc, const selection *input, const growth_cause *cause) {
    add_table(doc, "Old|New|Growth|`Hottest line|`Function");
    for (size_t i = 0; i < cause->grown.count; i++) {
        const function_change *f = cause->grown.at[i];
        add_figure(doc, cell_amount(input, f->ns[OLD]));
        add_figure(doc, cell_amount(input, f->ns[NEW]));
        add_figure(doc, growth_words(input, f->ns));
        add_cell(doc, "%s", place_title(f->place));
        add_cell(doc, "%s", function_title(f->place));
    }
}

static void add_doubts(document *doc, const selection *input, const growth_cause *cause) {
    if (cause->explains_little)
        add_note(doc, "That is under half of its growth. The rest is spread thinly, or in no "
                      "function.");
    if (cause->shrunk)
        add_note(doc, "But `%s` shrank by %s, so some code may only have moved or been renamed.",
                 function_title(cause->shrunk->place),
                 amount(input, cause->shrunk->ns[OLD] - cause->shrunk->ns[NEW]).text);
}

static void add_cause_of_growth(document *doc, const comparison *c, const change *row,
                                const pass_change *pass) {
    const selection *input = c->input;
    add_sentence(doc, "`%s` grew by %s a run", row_title(input, row, row_label(c, row)),
                 amount(input, minus(row->ns[NEW], row->ns[OLD])).text);
    if (obstacle_to(row, pass)) {
        add_words(doc, ". No function is named: %s.", obstacle_to(row, pass));
        return;
    }
    growth_cause cause = explain_growth(row, pass, GROWN_FUNCTIONS);
    if (!cause.grown.count) {
        add_words(doc, ", but the %s cannot tell in which function",
                  by_unit(input, "samples", "counts"));
        add_sample_counts(doc, input, pass);
        add_words(doc, ".");
        if (is_sampled(input))
            add_words(doc, " More runs may, or --clock blocks.");
        return;
    }
    add_words(doc, ". These functions grew in it");
    add_sample_counts(doc, input, pass);
    add_words(doc, ":");
    add_grown_table(doc, input, &cause);
    add_doubts(doc, input, &cause);
}

static void add_gaps(document *doc, const pass_changes *found) {
    if (found->is_part_of_a_run)
        add_note(doc, "Only some kernels are compared, and the log may lack their smallest sums.");
    if (found->lacks_system)
        add_system_note(doc);
}

void add_grown_functions(document *doc, const comparison *c) {
    size_t explained = 0;
    for (size_t i = 0; c->hotspots && i < c->rows.timers.count && explained < GROWN_PASSES; i++) {
        const change *row = &c->rows.timers.at[i];
        if (row->verdict != REGRESSION || !decides(row))
            continue;
        if (explained++)
            add_gap(doc);
        add_cause_of_growth(doc, c, row, &c->hotspots->of_row[i]);
    }
    if (!explained)
        return;
    add_gaps(doc, c->hotspots);
    add_gap(doc);
}

/* ---- A comparison, as JSON and in its page ---- */

static void write_sides(json_writer *out, const selection *input, const function_change *f) {
    write_uint(out, "self_ns", f->ns[NEW]);
    write_uint(out, "old_self_ns", f->ns[OLD]);
    if (is_sampled(input)) {
        write_uint(out, "samples", f->samples[NEW]);
        write_uint(out, "old_samples", f->samples[OLD]);
    }
    write_bool(out, "clear", f->is_clear);
}

void write_function_changes(json_writer *out, const comparison *c) {
    if (!c->hotspots)
        return;
    begin_array(out, "hotspots");
    for (size_t i = 0; i < c->hotspots->rows.count; i++) {
        const function_change *f = &c->hotspots->rows.at[i];
        begin_object(out, NULL);
        write_timer_name(out, c->input, f->pass->timer);
        write_section(out, c->input, f->pass->section);
        write_place(out, f->place);
        write_sides(out, c->input, f);
        end_object(out);
    }
    end_array(out);
}

/* Of a long list, the page has both ends: what grew most, and what shrank most. */
static void write_page_changes(json_writer *out, const selection *input,
                               const function_changes *rows) {
    write_uint(out, "left_out", minus(rows->count, FUNCTIONS_IN_A_PAGE));
    begin_array(out, "rows");
    for (size_t i = 0; i < rows->count; i++) {
        if (at_most(i, rows->count - 1 - i) >= FUNCTIONS_IN_A_PAGE / 2)
            continue;
        begin_object(out, NULL);
        write_place_words(out, rows->at[i].place);
        write_sides(out, input, &rows->at[i]);
        write_string(out, "growth", growth_words(input, rows->at[i].ns).text);
        end_object(out);
    }
    end_array(out);
}

/* One for each of the page's `rows`. */
void write_page_function_changes(json_writer *out, const comparison *c) {
    if (!c->hotspots)
        return;
    begin_array(out, "hotspots");
    for (size_t i = 0; i < c->rows.timers.count; i++) {
        const pass_change *pass = &c->hotspots->of_row[i];
        const char *obstacle = obstacle_to(&c->rows.timers.at[i], pass);
        document doc = {0};
        if (obstacle)
            add_note(&doc, "Its functions cannot be compared: %s.", obstacle);
        add_gaps(&doc, c->hotspots);
        begin_object(out, NULL);
        write_lines(out, "notes", &doc);
        write_page_changes(out, c->input, &pass->functions);
        end_object(out);
    }
    end_array(out);
}
