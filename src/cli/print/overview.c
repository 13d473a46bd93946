/* Prints the overview of an imported build: a ranking for each kind of whole cost. */
#include "wording.h"

enum { USUAL_ROWS = 10, USUAL_INCLUDERS = 3, LONGEST_CHAIN = 3 };

/* The columns that a ranking may have between its time and its name. */
enum { SHOWS_TIMES = 1, SHOWS_PART = 2, SHOWS_FILE = 4, SHOWS_CHAINS = 8 };

typedef struct ranking {
    cost_kind kind;
    unsigned columns;
    const char *key, *part_key, *heading, *titles;
} ranking;

static const ranking rankings[] = {
    {FRONT_END_COST, 0, "front_ends", NULL, "Files, in the front end", "Time|`File"},
    {BACK_END_COST, 0, "back_ends", NULL, "Files, in the back end", "Time|`File"},
    {LINK_COST, SHOWS_PART, "links", "lto_ns", "Links", "Time|In LTO|`Link"},
    {HEADER_COST, SHOWS_TIMES | SHOWS_CHAINS, "headers", NULL,
     "Headers, with all that they include, and who includes them",
     "Time|Times|Average|Chains|`Header"},
    {TEMPLATE_COST, SHOWS_TIMES, "templates", NULL, "Templates, with all that they instantiate",
     "Time|Times|Average|`Template"},
    {TEMPLATE_SET_COST, SHOWS_TIMES, "template_sets", NULL, "Templates, by set",
     "Time|Times|Average|`Set"},
    {FUNCTION_COST, SHOWS_PART | SHOWS_FILE, "functions", "codegen_ns",
     "Functions, in the back end", "Time|Codegen|`File|`Function"},
    {FUNCTION_SET_COST, SHOWS_PART | SHOWS_TIMES, "function_sets", "codegen_ns",
     "Functions, by set", "Time|Codegen|Times|Average|`Set"}};

/* The headers between a source file and the chain's own, innermost first. The caller frees them. */
static string_list includers_of(const subject_book *book, const cost_row *way) {
    string_list names = {0};
    for (size_t at = book->chains.at[way->chain].includer; at != NONE;
         at = book->chains.at[at].includer)
        PUSH(names, book->subjects.at[book->chains.at[at].header].name);
    return names;
}

/* ---- For people ---- */

static phrase duration(uint64_t ns) {
    return in_unit(ns, "ns");
}

static void add_figures(document *doc, const cost_row *row, unsigned columns, style how) {
    add_figure(doc, duration(row->ns));
    set_style(doc, how);
    if (columns & SHOWS_PART)
        add_figure(doc, duration(row->part_ns));
    if (columns & SHOWS_TIMES) {
        add_figure(doc, grouped(row->times));
        add_figure(doc, duration(row->ns / row->times));
    }
    if (columns & SHOWS_CHAINS)
        add_figure(doc, grouped(row->chains.count));
    if (columns & SHOWS_FILE)
        add_cell(doc, "%s", row->subject->file);
}

/* With its costliest chain: "by c.h, via a.h > b.h". A long one loses its end. */
static void add_includer(document *doc, const overview *result, const cost_row *includer) {
    string_list names = includers_of(&result->book, includer);
    add_figures(doc, includer, SHOWS_TIMES | SHOWS_CHAINS, PLAIN);
    add_cell(doc, "- by %s", names.count ? without_folder(names.at[0]) : "source files");
    set_style(doc, FAINT);
    size_t between = minus(names.count, 1), shown = at_most(between, LONGEST_CHAIN);
    for (size_t i = 0; i < shown; i++)
        add_words(doc, "%s%s", i ? " > " : ", via ", without_folder(names.at[between - i]));
    if (shown < between)
        add_words(doc, " > %zu more", between - shown);
    free(names.at);
}

static void add_includers(document *doc, const overview *result, row_range range) {
    const cost_row *includers = &result->includers.at[range.first];
    size_t shown = range.count > USUAL_INCLUDERS + 1 ? USUAL_INCLUDERS : range.count;
    cost_row rest = {0};
    for (size_t i = 0; i < shown; i++)
        add_includer(doc, result, &includers[i]);
    for (size_t i = shown; i < range.count; i++) {
        rest.ns = plus(rest.ns, includers[i].ns);
        rest.times += includers[i].times;
        rest.chains.count += includers[i].chains.count;
    }
    if (!rest.times)
        return;
    add_figures(doc, &rest, SHOWS_TIMES | SHOWS_CHAINS, PLAIN);
    add_cell(doc, "- by %s", counted(range.count - shown, "other").text);
    set_style(doc, FAINT);
}

static void add_ranking(document *doc, const overview *result, const ranking *how, size_t limit) {
    const cost_rows *rows = &result->of_kind[how->kind];
    size_t shown = 0;
    add_gap(doc);
    add_heading(doc, "%s", how->heading);
    add_table(doc, how->titles);
    for (const cost_row *row = rows->at; row < rows->at + rows->count && shown < limit; row++) {
        if (row->is_part_of_another && limit < rows->count)
            continue;
        shown++;
        add_figures(doc, row, how->columns, BOLD);
        add_cell(doc, "%s", row->subject->name);
        if (row->includers.count)
            add_includers(doc, result, row->includers);
    }
    add_rows_left_out(doc, shown, rows->count);
}

static cost_row sum_of(const cost_rows *rows) {
    cost_row sum = {0};
    for (size_t i = 0; i < rows->count; i++) {
        sum.ns = plus(sum.ns, rows->at[i].ns);
        sum.times += rows->at[i].times;
    }
    return sum;
}

/* "107 files: 85.9 s in the front end, 28.1 s in the back end; 1 link: 3.5 s" */
static void add_sums(document *doc, const overview *result) {
    cost_row front = sum_of(&result->of_kind[FRONT_END_COST]),
             back = sum_of(&result->of_kind[BACK_END_COST]);
    cost_row links = sum_of(&result->of_kind[LINK_COST]);
    uint64_t files = front.times > back.times ? front.times : back.times;
    add_heading(doc, "%s",
                files || links.times ? "" : "The traces tell of no front end, back end or link");
    if (files)
        add_words(doc, "%s: %s in the front end, %s in the back end", counted(files, "file").text,
                  duration(front.ns).text, duration(back.ns).text);
    if (links.times)
        add_words(doc, "%s%s: %s", files ? "; " : "", counted(links.times, "link").text,
                  duration(links.ns).text);
}

void add_overview(document *doc, const overview *result, size_t limit) {
    if (!result->book.subjects.count)
        return;
    add_sums(doc, result);
    if (result->book.input->several_runs)
        add_hint(doc, "Each file counts once, at its fastest run.");
    for (size_t i = 0; i < COUNT_OF(rankings); i++)
        if (result->of_kind[rankings[i].kind].count)
            add_ranking(doc, result, &rankings[i], limit);
    add_gap(doc);
    add_hint(doc,
             "Rows overlap, so do not add them up. For the passes, see 'tickslot report --flat'.");
}

void print_overview(const overview *result, const layout *how, bool as_markdown) {
    document doc = {0};
    add_overview(&doc, result, row_limit(how, USUAL_ROWS));
    if (as_markdown)
        print_markdown(&doc);
    else
        print_document(&doc);
}

/* ---- JSON ---- */

static void write_chain(json_writer *out, const overview *result, const cost_row *way) {
    string_list names = includers_of(&result->book, way);
    begin_object(out, NULL);
    write_uint(out, "total_ns", way->ns);
    write_uint(out, "times", way->times);
    begin_array(out, "via");
    for (size_t at = names.count; at--;)
        write_string(out, NULL, names.at[at]);
    end_array(out);
    end_object(out);
    free(names.at);
}

static void write_chains(json_writer *out, const overview *result, row_range includers) {
    begin_array(out, "chains");
    for (size_t i = 0; i < includers.count; i++) {
        row_range chains = result->includers.at[includers.first + i].chains;
        for (size_t at = 0; at < chains.count; at++)
            write_chain(out, result, &result->chains.at[chains.first + at]);
    }
    end_array(out);
}

static void write_ranking(json_writer *out, const overview *result, const ranking *how,
                          size_t limit) {
    const cost_rows *rows = &result->of_kind[how->kind];
    begin_array(out, how->key);
    for (size_t i = 0; i < at_most(rows->count, limit); i++) {
        const cost_row *row = &rows->at[i];
        begin_object(out, NULL);
        write_string(out, "name", row->subject->name);
        write_string_if_any(out, "file", row->subject->file);
        write_uint(out, "total_ns", row->ns);
        if (how->part_key)
            write_uint(out, how->part_key, row->part_ns);
        write_uint(out, "times", row->times);
        if (row->includers.count)
            write_chains(out, result, row->includers);
        end_object(out);
    }
    end_array(out);
}

void write_overview(const overview *result, const layout *how) {
    json_writer out = begin_answer(stdout, JSON_INDENTED, result->book.input);
    write_uint(&out, "front_end_ns", sum_of(&result->of_kind[FRONT_END_COST]).ns);
    write_uint(&out, "back_end_ns", sum_of(&result->of_kind[BACK_END_COST]).ns);
    write_uint(&out, "link_ns", sum_of(&result->of_kind[LINK_COST]).ns);
    for (size_t i = 0; i < COUNT_OF(rankings); i++)
        write_ranking(&out, result, &rankings[i], row_limit(how, ALL_ROWS));
    end_answer(&out);
}
