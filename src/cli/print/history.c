/* Prints a history: the steps, a chart for each pass, what could not be judged, and then the drift,
 * as `diff` would show it. The page in page/history/ has the charts, and every comparison.
 *
 * A comparison is gone before the next is made. So its part of each form is saved at once. */
#include "wording.h"

enum { USUAL_STEPS = 5, USUAL_CHARTS = 12, BUILDS_NAMED = 10, CHART_WIDTH = 40 };

/* ---- Saving one comparison ---- */

static void add_step(document *doc, const build *at, const comparison *c, const change *row) {
    const function_change *function = function_of_step(c, row);
    add_cell(doc, "%s", at->name);
    add_figure(doc, figure_of(c->input, row, OLD));
    add_figure(doc, figure_of(c->input, row, NEW));
    add_figure(doc, percent_of_change(c, relative_change(row)));
    set_style(doc, style_of(row->verdict));
    add_cell(doc, "%s", function ? function_title(function->place) : "");
    if (row->kernel)
        add_cell(doc, "kernel %s%s", kernel_title(row->kernel),
                 has_died(row) ? " (unfinished)" : "");
    else
        add_cell(doc, "%s", row_title(c->input, row, row_label(c, row)));
}

static void save_step_rows(const history *h, const build *at, const build_comparison *pair) {
    size_t shown = at_most(pair->steps.count, row_limit(h->how, USUAL_STEPS));
    document doc = {0};
    for (size_t i = 0; i < shown; i++)
        add_step(&doc, at, &pair->result, &pair->steps.at[i]);
    if (shown < pair->steps.count) {
        add_cell(&doc, "%s", at->name);
        add_blanks(&doc, 4);
        add_cell(&doc, "(%zu more; see --top)", pair->steps.count - shown);
    }
    save_document(&doc, h->files[STEP_ROWS]);
}

static void write_step(json_writer *out, const build *at, const comparison *c, const change *row) {
    static const char *const kinds[] = {[WHOLE] = "whole",
                                        [ONE_TIMER] = "timer",
                                        [ONE_KERNEL] = "kernel",
                                        [ONE_COUNTER] = "counter",
                                        [ONE_COST] = "cost",
                                        [ELAPSED_TIME] = "elapsed",
                                        [PROCESSOR_TIME] = "processor",
                                        [PEAK_MEMORY] = "memory"};
    begin_object(out, NULL);
    write_string(out, "at", at->name);
    write_string(out, "against", at->against->name);
    write_string(out, "kind", kinds[row->kind]);
    write_any_change(out, c->input, row);
    const function_change *function = function_of_step(c, row);
    if (function)
        write_string(out, "function", function_title(function->place));
    end_object(out);
}

static void save_steps(const history *h, const build *at, const build_comparison *pair) {
    json_writer timers = more_elements(h->files[TIMER_STEPS], JSON_INDENTED);
    json_writer others = more_elements(h->files[OTHER_STEPS], JSON_INDENTED);
    for (size_t i = 0; i < pair->steps.count; i++) {
        const change *row = &pair->steps.at[i];
        write_step(row->kind == ONE_TIMER ? &timers : &others, at, &pair->result, row);
    }
    finish_json(&timers);
    finish_json(&others);
}

static void add_pair(document *doc, const build_comparison *pair, const layout *how) {
    add_comparison(doc, &pair->result, how, true);
    if (pair->corpus_changed && pair->result.doubt != OTHER_CORPUS)
        add_note(doc, "The corpus changed, so only named kernels that both builds have count.");
}

static void save_for_page(const history *h, const build *at, const build_comparison *pair) {
    json_writer out = more_elements(h->files[COMPARISONS], JSON_IN_HTML);
    document doc = {0};
    add_pair(&doc, pair, h->how);
    begin_object(&out, NULL);
    write_uint(&out, "build", (uint64_t)(at - h->builds));
    write_document(&out, "says", &doc);
    end_object(&out);
    finish_json(&out);
}

/* A set stands for its templates. */
static bool is_worth_a_chart(const comparison *c, const change *cost) {
    uint64_t least_ns = c->rows.tables.at[cost->table].total.ns[OLD] / 100;
    return cost->subject->kind != TEMPLATE_COST &&
           (cost->ns[OLD] > least_ns || cost->ns[NEW] > least_ns);
}

/* Each point is followed by its chart's key and title, as strings. */
static void save_points(const history *h, const build *at, const build_comparison *pair,
                        const change_list *rows) {
    const selection *input = pair->result.input;
    const size_t builds[SIDES] = {(size_t)(at->against - h->builds), (size_t)(at - h->builds)};
    FILE *to = h->files[POINTS];
    for (const change *row = rows->at; row && row < rows->at + rows->count; row++) {
        chart_point one = point_of(pair, row, builds);
        const char *whole = input->filters_timers ? "(these timers)" : "(whole)";
        if (row->subject && !is_worth_a_chart(&pair->result, row))
            continue;
        const char *label = row->kind == WHOLE ? whole : row_label(&pair->result, row);
        const char *id = row->timer == NONE ? label : input->timers[row->timer].id;
        const char *group = row->section->group ? row->section->group : "";
        fwrite(&one, sizeof one, 1, to);
        fprintf(to, "%s\n%s\n%s%c", row->section->table, group, id, '\0');
        fprintf(to, "%s%c", row_title(input, row, label), '\0');
    }
}

void save_comparison(const history *h, const build *at, const build_comparison *pair) {
    save_step_rows(h, at, pair);
    save_steps(h, at, pair);
    if (h->has_page)
        save_for_page(h, at, pair);
    save_points(h, at, pair, &pair->result.rows.wholes);
    save_points(h, at, pair, &pair->result.rows.timers);
    save_points(h, at, pair, &pair->result.rows.costs);
}

chart_set load_charts(const history *h) {
    chart_set set = {.builds = h->count};
    FILE *from = h->files[POINTS];
    char *key = NULL, *title = NULL;
    size_t key_room = 0, title_room = 0;
    chart_point one;
    rewind(from);
    while (fread(&one, sizeof one, 1, from) && getdelim(&key, &key_room, '\0', from) > 0 &&
           getdelim(&title, &title_room, '\0', from) > 0)
        add_point(&set, key, title, &one);
    free(key);
    free(title);
    finish_charts(&set);
    return set;
}

/* ---- Sentences ---- */

static const char *const gap_names[] = {[UNREADABLE] = "unreadable",
                                        [EMPTY] = "empty",
                                        [DAMAGED] = "damaged",
                                        [INCOMPLETE] = "incomplete"};

typedef LIST(const build *) build_list;

static size_t count_stepped(const history *h) {
    size_t count = 0;
    for (size_t i = 0; i < h->count; i++)
        count += h->builds[i].steps > 0;
    return count;
}

static void add_outcome(document *doc, const history *h) {
    size_t compared = 0, unjudged = 0, stepped = count_stepped(h);
    for (size_t i = 0; i < h->count; i++) {
        compared += h->builds[i].against != NULL;
        unjudged += h->builds[i].doubt != NO_DOUBT;
    }
    if (stepped)
        add_heading(doc, "%s at %s of ", stepped > 1 ? "Steps" : "A step", grouped(stepped).text);
    else
        add_heading(doc, unjudged == compared ? "No verdict on " : "No step found in ");
    add_words(doc, "%s, from `%s` to `%s`", counted(h->count, "build").text, h->builds[0].name,
              h->builds[h->count - 1].name);
    if (unjudged && (stepped || unjudged < compared))
        add_words(doc, "; %s could not be judged", grouped(unjudged).text);
    add_words(doc, ".");
}

/* Goes on with the latest few, and empties the list. */
static void add_builds(document *doc, build_list *list, const layout *how) {
    size_t first = minus(list->count, row_limit(how, BUILDS_NAMED));
    if (first)
        add_words(doc, "%s and ", counted(first, "earlier build").text);
    for (size_t i = first; i < list->count; i++) {
        add_words(doc, "%s`%s`", i > first ? ", " : "", list->at[i]->name);
        if (list->at[i]->gap)
            add_words(doc, " (%s)", gap_names[list->at[i]->gap]);
    }
    add_words(doc, ".");
    free(list->at);
    *list = (build_list){0};
}

static void add_history_notes(document *doc, const history *h) {
    build_list gaps = {0}, changed = {0}, doubted[MUCH_NOISE + 1] = {0};
    for (const build *b = h->builds; b < h->builds + h->count; b++) {
        if (b->gap)
            PUSH(gaps, b);
        if (b->corpus_changed)
            PUSH(changed, b);
        if (b->doubt != NO_DOUBT)
            PUSH(doubted[b->doubt], b);
    }
    if (gaps.count) {
        add_note(doc, "Gaps: ");
        add_builds(doc, &gaps, h->how);
        add_words(doc, " A step just after a gap may have come in it.");
    }
    if (changed.count) {
        add_note(doc, "The corpus changed at ");
        add_builds(doc, &changed, h->how);
    }
    for (doubt why = NO_DOUBT; why <= MUCH_NOISE; why++) {
        if (!doubted[why].count)
            continue;
        add_note(doc, "Not judged, as %s: ", cause_of(why));
        add_builds(doc, &doubted[why], h->how);
    }
    if (!h->drift.result.rules.is_exact && count_stepped(h))
        add_note(doc, "The builds did not run by turns, so a step may be chance, or the machine. "
                      "Confirm it with 'tickslot ab'.");
}

/* ---- Charts in text ---- */

/* A chart spans at least four times the threshold, so that what is no step does not look like one.
 */
static double top_of(const history *h, const chart *c) {
    return fmax(c->high, c->low * (1 + 4 * h->drift.result.rules.threshold));
}

/* One sign for some builds: an arrow for a step, or else a bar for the last figure. */
static const char *sign_for(const history *h, const chart *c, size_t first, size_t end) {
    static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const arrows[2][2] = {{NULL, "↓"}, {"↑", "↕"}};
    bool rose = false, fell = false;
    double figure = NAN;
    for (size_t i = first; i < end; i++) {
        rose |= c->steps[i] == REGRESSION;
        fell |= c->steps[i] == IMPROVEMENT;
        figure = isnan(c->figures[i]) ? figure : c->figures[i];
    }
    if (rose || fell)
        return arrows[rose][fell];
    if (isnan(figure))
        return "·";
    return bars[lesser(rounded(7 * (figure - c->low) / (top_of(h, c) - c->low)), 7)];
}

/* Of costs, or else of wholes and timers. */
static void add_charts(document *doc, const history *h, bool of_costs, const char *titles) {
    const selection *input = h->drift.result.input;
    size_t count = 0, limit = row_limit(h->how, USUAL_CHARTS);
    size_t width = at_most(h->count, CHART_WIDTH);
    for (size_t i = 0; i < h->charts.charts.count; i++) {
        const chart *c = &h->charts.charts.at[i];
        if ((c->of == ONE_COST) != of_costs || ++count > limit)
            continue;
        if (count == 1)
            add_table(doc, titles);
        add_figure(doc, cell_amount(input, rounded(c->low)));
        add_figure(doc, cell_amount(input, rounded(c->high)));
        add_blanks(doc, 1);
        for (size_t at = 0; at < width; at++)
            add_words(doc, "%s",
                      sign_for(h, c, at * h->count / width, (at + 1) * h->count / width));
        add_cell(doc, "%s", c->title);
    }
    add_rows_left_out(doc, limit, count);
    if (count)
        add_gap(doc);
}

void print_history(const history *h, bool as_markdown) {
    document doc = {0};
    add_outcome(&doc, h);
    add_history_notes(&doc, h);
    add_gap(&doc);
    if (count_stepped(h)) {
        add_table(&doc, "`Build|Old|New|Change|`Function|`Step in");
        add_saved_documents(&doc, h->files[STEP_ROWS]);
        add_gap(&doc);
    }
    add_charts(&doc, h, false, "Lowest|Highest|=Over the builds|`Timer");
    add_charts(&doc, h, true, "Lowest|Highest|=Over the builds|`Whole cost");
    add_heading(&doc, "Drift from `%s` to `%s`", h->first->name, h->last->name);
    add_pair(&doc, &h->drift, h->how);
    if (as_markdown)
        print_markdown(&doc);
    else
        print_document(&doc);
}

/* ---- JSON and the page ---- */

static void write_builds(json_writer *out, const history *h) {
    begin_array(out, "builds");
    for (const build *b = h->builds; b < h->builds + h->count; b++) {
        begin_object(out, NULL);
        write_string(out, "build", b->name);
        write_string(out, "gap", gap_names[b->gap]);
        write_string(out, "against", b->against ? b->against->name : NULL);
        write_string(out, "reason", b->doubt == NO_DOUBT ? NULL : cause_of(b->doubt));
        write_bool(out, "corpus_changed", b->corpus_changed);
        write_uint(out, "steps", b->steps);
        end_object(out);
    }
    end_array(out);
}

static void write_marks(json_writer *out, const char *key, const history *h, const chart *c,
                        verdict wanted) {
    begin_array(out, key);
    for (size_t i = 0; i < h->count; i++)
        if (c->steps[i] == wanted)
            write_uint(out, NULL, i);
    end_array(out);
}

static void write_chart(json_writer *out, const history *h, const chart *c) {
    begin_object(out, NULL);
    write_string(out, "title", c->title);
    write_uint(out, "low_ns", rounded(c->low));
    write_uint(out, "high_ns", rounded(c->high));
    write_uint(out, "top_ns", rounded(top_of(h, c)));
    begin_array(out, "figures");
    for (size_t i = 0; i < h->count; i++) {
        if (isnan(c->figures[i]))
            write_string(out, NULL, NULL);
        else
            write_uint(out, NULL, rounded(c->figures[i]));
    }
    end_array(out);
    write_marks(out, "regressions", h, c, REGRESSION);
    write_marks(out, "improvements", h, c, IMPROVEMENT);
    end_object(out);
}

static json_writer begin_history(FILE *to, json_form form, const history *h) {
    json_writer out = begin_answer(to, form, h->drift.result.input);
    write_string(&out, "first", h->first->name);
    write_string(&out, "last", h->last->name);
    write_builds(&out, h);
    begin_array(&out, "charts");
    for (size_t i = 0; i < h->charts.charts.count; i++)
        write_chart(&out, h, &h->charts.charts.at[i]);
    end_array(&out);
    return out;
}

void write_history(const history *h) {
    json_writer out = begin_history(stdout, JSON_INDENTED, h);
    write_saved_array(&out, "steps", h->files[TIMER_STEPS]);
    write_saved_array(&out, "other_steps", h->files[OTHER_STEPS]);
    write_comparison_members(&out, &h->drift.result, h->how);
    end_answer(&out);
}

extern const unsigned char history_page_before_data[], history_page_after_data[];

void write_history_page(FILE *to, const history *h) {
    fputs((const char *)history_page_before_data, to);
    json_writer out = begin_history(to, JSON_IN_HTML, h);
    document doc = {0};
    add_outcome(&doc, h);
    write_sentence(&out, "outcome", &doc);
    add_history_notes(&doc, h);
    write_lines(&out, "notes", &doc);
    add_pair(&doc, &h->drift, h->how);
    write_document(&out, "drift", &doc);
    write_saved_array(&out, "comparisons", h->files[COMPARISONS]);
    end_answer(&out);
    fputs((const char *)history_page_after_data, to);
}
