#include "diff_markdown.h"

#include "../base/dictionary.h"
#include "diff_grids.h"
#include "diff_notes.h"
#include "markdown.h"
#include "units.h"
#include "wording.h"

enum { USUAL_TIMERS = 10, FEW = 3 };

/* ---- Which rows ---- */

typedef enum row_kind { MOVED, TRIFLE, ADDED, GONE, UNPROVEN, UNJUDGED, STEADY, KINDS } row_kind;

/* How many rows of each kind may be listed. */
typedef struct quotas {
    size_t of[KINDS];
} quotas;

static row_kind kind_of(const comparison *c, const change *row) {
    if (has_moved(row))
        return row->is_trifle ? TRIFLE : MOVED;
    if (!is_on_both_sides(row))
        return row->ran[NEW] ? ADDED : GONE;
    if (row->verdict == UNKNOWN)
        return UNJUDGED;
    return is_unproven(row, &c->rules) ? UNPROVEN : STEADY;
}

/* --top raises a limit that is not for kernels, and never lowers it. */
static size_t raised(const layout *how, size_t usual) {
    return how->top > usual ? how->top : usual;
}

static quotas quotas_for_wholes(const layout *how) {
    size_t few = raised(how, FEW);
    return (quotas){
        {[MOVED] = few, [TRIFLE] = few, [UNPROVEN] = few, [UNJUDGED] = few, [STEADY] = few}};
}

static quotas quotas_for_timers(const comparison *c, const layout *how) {
    size_t few = raised(how, FEW);
    return (quotas){{[MOVED] = raised(how, USUAL_TIMERS),
                     [TRIFLE] = few,
                     [ADDED] = few,
                     [GONE] = few,
                     [UNPROVEN] = few,
                     [UNJUDGED] = c->verdict == UNKNOWN ? few : 0}};
}

/* On a noisy clock many kernels are unproven, and they decide nothing. */
static quotas quotas_for_kernels(const comparison *c) {
    return (quotas){{[MOVED] = USUAL_KERNELS,
                     [TRIFLE] = FEW,
                     [ADDED] = FEW,
                     [GONE] = FEW,
                     [UNPROVEN] = c->rules.is_exact ? FEW : 0,
                     [UNJUDGED] = c->doubt == ONE_RUN ? USUAL_KERNELS : 0}};
}

/* The rows of one grid, and the lines that count the rest. */
typedef struct choice {
    picked_rows rows;
    tks_text footer;
} choice;

/* "Not listed: 12 timers (2 regression, 10 same)." */
static void count_the_rest(choice *to, const comparison *c, const picked_rows *rest,
                           const char *thing) {
    if (!rest->count)
        return;
    dictionary verdicts = {0};
    index_list counts = {0};
    for (size_t i = 0; i < rest->count; i++) {
        phrase words = verdict_for_people(c, rest->at[i]);
        size_t number = number_of(&verdicts, words.text, strlen(words.text));
        if (number >= counts.count)
            PUSH(counts, 0);
        counts.at[number]++;
    }
    put_part(&to->footer, "Not listed: %s (", counted(rest->count, thing).text);
    for (size_t i = 0; i < counts.count; i++)
        put_part(&to->footer, "%s%s %s", i ? ", " : "", grouped(counts.at[i]).text,
                 verdicts.keys.at[i].bytes);
    tks_put(&to->footer, ").\n");
    free(counts.at);
    free_dictionary(&verdicts);
}

static void choose(choice *to, const comparison *c, const change_list *rows, quotas left,
                   const char *thing) {
    picked_rows rest = {0};
    for (size_t i = 0; i < rows->count; i++) {
        const change *row = &rows->at[i];
        size_t *room = &left.of[kind_of(c, row)];
        if (*room) {
            PUSH(to->rows, row);
            --*room;
        } else {
            PUSH(rest, row);
        }
    }
    count_the_rest(to, c, &rest, thing);
    free(rest.at);
}

static void choose_first(choice *to, const comparison *c, const change_list *rows, size_t count,
                         const char *thing) {
    picked_rows rest = {0};
    pick_first(&to->rows, rows, count);
    for (size_t i = count; i < rows->count; i++)
        PUSH(rest, &rows->at[i]);
    count_the_rest(to, c, &rest, thing);
    free(rest.at);
}

/* ---- Blocks ---- */

static void print_choice(const telling *t, grid_maker *make_grid, choice *chosen) {
    if (chosen->rows.count) {
        grid g = make_grid(t->input, t->c, &chosen->rows);
        print_markdown_grid(&g, VERDICT_COLUMN);
    }
    print_markdown_lines("", &chosen->footer);
    free(chosen->rows.at);
}

static void print_timers(const telling *t, const layout *how) {
    const comparison *c = t->c;
    change_list totals = {0};
    for (size_t i = 0; i < c->rows.tables.count; i++)
        if (is_partial(&c->rows.tables.at[i]))
            PUSH(totals, c->rows.tables.at[i].total);
    choice chosen = {0};
    choose(&chosen, c, &totals, quotas_for_wholes(how), "true total");
    choose(&chosen, c, &c->rows.wholes, quotas_for_wholes(how),
           t->input->split_by_group ? "whole group" : "whole table");
    choose(&chosen, c, &c->rows.timers, quotas_for_timers(c, how), "timer");
    put_timer_legend(&chosen.footer, &chosen.rows);
    print_choice(t, grid_of_timers, &chosen);
    free(totals.at);
}

static void print_kernels(const telling *t, const layout *how, grid_maker *make_grid,
                          const change_list *rows, const char *thing) {
    choice chosen = {0};
    if (how->top)
        choose_first(&chosen, t->c, rows, how->top, thing);
    else
        choose(&chosen, t->c, rows, quotas_for_kernels(t->c), thing);
    print_choice(t, make_grid, &chosen);
}

/* Whoever reads this has not seen the command line. */
static void put_filter_note(tks_text *lines, const telling *t) {
    tks_text options = {0};
    put_filters(&options, t->input, t->put_name);
    if (options.length)
        put_line(lines, "Filtered by%s.", string_of(&options));
    tks_text_free(&options);
}

static void print_opening(const telling *t) {
    tks_text lines = {0};
    put_conclusion(&lines, t);
    print_markdown_lines("### ", &lines);
    put_filter_note(&lines, t);
    put_remedy(&lines, t);
    put_warnings(&lines, t);
    print_markdown_lines("> ", &lines);
}

static void print_notes(const telling *t, const layout *how) {
    tks_text lines = {0};
    put_introduction(&lines, t);
    put_comparison_notes(&lines, t, raised(how, FEW));
    print_markdown_lines("- ", &lines);
}

void print_comparison_as_markdown(const selection *input, const comparison *c, const layout *how) {
    const telling t = {input, c, put_markdown_name};
    print_opening(&t);
    print_notes(&t, how);
    print_timers(&t, how);
    print_kernels(&t, how, grid_of_kernels, &c->rows.kernels, "kernel");
    print_kernels(&t, how, grid_of_unmatched, &c->rows.unmatched, "unmatched kernel");
}
