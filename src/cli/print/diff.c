#include "diff.h"

#include "diff_wording.h"
#include "wording.h"

enum { USUAL_KERNELS = 5 };

/* ---- Rows for people ---- */

static const style verdict_styles[] = {
    [UNKNOWN] = PLAIN, [SAME] = PLAIN, [IMPROVEMENT] = GOOD, [REGRESSION] = BAD};

/* Two columns: the change, and its interval. */
static void add_range(grid *g, style how, const comparison *c, change_range range) {
    phrase percent = c->rules.is_exact ? fine_percent(range.change) : signed_percent(range.change);
    add_cell(g, how, "%s", percent.text);
    add_phrase(g, interval_of(range));
}

/* The first five columns: old, new, change, interval and verdict. */
static void add_change(grid *g, const selection *input, const comparison *c, const change *row) {
    for (int side = OLD; side < SIDES; side++) {
        if (row->ran[side])
            add_phrase(g, cell_amount(input, row->ns[side]));
        else
            add_blanks(g, 1);
    }
    style how = row->is_trifle ? PLAIN : verdict_styles[row->verdict];
    add_range(g, how, c, own_range(row));
    add_cell(g, how, "%s", verdict_for_people(c, row).text);
}

static void add_label(grid *g, const selection *input, const change *row, const char *label) {
    tks_text text = {0};
    put_row_title(&text, input, row, label);
    add_cell(g, PLAIN, "%s%s", string_of(&text), row->too_short ? TOO_SHORT_MARK : "");
    tks_text_free(&text);
}

static bool any_against_rest(const change_list *rows) {
    for (size_t i = 0; i < rows->count; i++)
        if (rows->at[i].against_rest.freedom > 0)
            return true;
    return false;
}

typedef struct timer_grid {
    grid g;
    bool shows_rest;
} timer_grid;

static void add_timer_row(timer_grid *to, const selection *input, const comparison *c,
                          const change *row, const char *label) {
    add_change(&to->g, input, c, row);
    if (to->shows_rest)
        add_cell(&to->g, row->by_the_rest ? verdict_styles[row->verdict] : PLAIN, "%s",
                 signed_percent(range_against_rest(row).change).text);
    add_label(&to->g, input, row, label);
}

static void print_timers(const selection *input, const comparison *c) {
    timer_grid rows = {.shows_rest = any_against_rest(&c->rows.timers)};
    char *headings = formatted("Old|New|Change|95%% interval|<Verdict|%s<Timer (self %s a run)",
                               rows.shows_rest ? "Vs rest|" : "", time_or_cost(input));
    rows.g = new_grid(headings);
    free(headings);
    for (size_t i = 0; i < c->rows.tables.count; i++)
        if (is_partial(&c->rows.tables.at[i]))
            add_timer_row(&rows, input, c, &c->rows.tables.at[i].total, TRUE_TOTAL);
    for (size_t i = 0; i < c->rows.wholes.count; i++) {
        const change *row = &c->rows.wholes.at[i];
        add_timer_row(&rows, input, c, row, whole_label(input, c, row));
    }
    bool any_too_short = false;
    for (size_t i = 0; i < c->rows.timers.count; i++) {
        const change *row = &c->rows.timers.at[i];
        add_timer_row(&rows, input, c, row, timer_label(input, row->timer));
        any_too_short |= row->too_short;
    }
    print_grid(&rows.g);
    if (rows.shows_rest)
        say(FAINT, "Vs rest: the change against the other passes of the same kernel and run.");
    if (any_too_short)
        explain_too_short();
}

static const char matched_headings[] = "Old|New|Change|95% interval|<Verdict|<Mostly in|<Kernel";
static const char unmatched_headings[] = "Old|New|||<Verdict|<|<Kernel";

static void print_kernel_changes(const selection *input, const comparison *c, const char *headings,
                                 const change_list *rows, size_t limit) {
    size_t count = at_most(rows->count, limit);
    if (!count)
        return;
    grid g = new_grid(headings);
    for (size_t i = 0; i < count; i++) {
        const change *row = &rows->at[i];
        add_change(&g, input, c, row);
        if (fabs(relative_change(row)) > 0)
            add_label(&g, input, row, timer_label(input, row->timer));
        else
            add_blanks(&g, 1);
        add_kernel_cell(&g, row->kernel);
    }
    putchar('\n');
    print_grid(&g);
    if (count < rows->count)
        say(FAINT, "And %s; see --top.", counted(rows->count - count, "other kernel").text);
}

/* Among many kernels, the largest changes are mostly noise. So where kernels could be judged, only
 * those that moved are listed. */
static size_t kernels_worth_listing(const comparison *c) {
    if (c->doubt == ONE_RUN)
        return USUAL_KERNELS;
    size_t moved = 0;
    for (size_t i = 0; i < c->rows.kernels.count; i++)
        moved += has_moved(&c->rows.kernels.at[i]);
    return at_most(moved, USUAL_KERNELS);
}

/* ---- Notes ---- */

static void print_memory(const memory_change *memory) {
    if (!memory->kib[OLD] || !memory->kib[NEW])
        return;
    change_range range = range_of(memory->log_ratio);
    tks_text line = {0};
    put_part(&line, "Peak memory: %.1f MiB, then %.1f MiB: %s", (double)memory->kib[OLD] / 1024,
             (double)memory->kib[NEW] / 1024, signed_percent(range.change).text);
    if (!isnan(range.high))
        put_part(&line, " (%s)", interval_of(range).text);
    say(PLAIN, "%s.", string_of(&line));
    tks_text_free(&line);
}

/* Rounded down, so that 100% means all. */
static double covered_percent(double share) {
    return floor(1000 * share) / 10;
}

static void print_coverage(const selection *input, const comparison *c) {
    for (size_t i = 0; i < c->rows.tables.count; i++) {
        const table_coverage *table = &c->rows.tables.at[i];
        const char *name = *table->table ? table->table : UNNAMED;
        say(PLAIN, "Compared%s%s: %g%% of the old %s and %g%% of the new.",
            input->several_tables ? " in table " : "", input->several_tables ? name : "",
            covered_percent(table->share[OLD]), time_or_cost(input),
            covered_percent(table->share[NEW]));
    }
}

static void print_left_out(const comparison *c) {
    static const char *const processes[] = {[OLD] = "old process", [NEW] = "new process"};
    size_t added = 0, gone = 0;
    for (size_t i = 0; i < c->rows.unmatched.count; i++) {
        added += !c->rows.unmatched.at[i].ran[OLD];
        gone += !c->rows.unmatched.at[i].ran[NEW];
    }
    if (added || gone)
        say(PLAIN, "Not compared: %s and %s gone.", counted(added, "new kernel").text,
            grouped(gone).text);
    if (c->rows.uneven)
        say(PLAIN, "Not compared: %s that some runs lack or left unfinished.",
            counted(c->rows.uneven, "kernel").text);
    for (int side = OLD; side < SIDES; side++)
        if (c->stray_processes[side])
            say(PLAIN, "Not compared: %s that made up no whole run.",
                counted(c->stray_processes[side], processes[side]).text);
}

static void print_repetition(const comparison *c) {
    if (c->repetition == REPEATED)
        say(PLAIN, "The compared counts repeated exactly on each side.");
    else if (c->repetition == NOT_CHECKED)
        say(PLAIN, "The counts are taken to repeat; two runs a side would check that.");
    else if (c->repetition == NOT_REPEATED && c->spread > 0)
        say(PLAIN,
            "The runs did not repeat: counts differ by up to %.3g%% within a side. The intervals "
            "allow for that.",
            100 * c->spread);
    else if (c->repetition == NOT_REPEATED)
        say(PLAIN, "The runs did not repeat: they compiled different kernels.");
}

static bool any_trifle(const change_list *rows) {
    for (size_t i = 0; i < rows->count; i++)
        if (rows->at[i].is_trifle)
            return true;
    return false;
}

static bool has_trifles(const comparison *c) {
    return any_trifle(&c->rows.wholes) || any_trifle(&c->rows.timers) ||
           any_trifle(&c->rows.kernels);
}

static void explain_trifles(const comparison *c) {
    if (has_trifles(c))
        say(PLAIN,
            "A trifle moved by under %g%% of the old total, and decides nothing; see "
            "--min-share.",
            100 * c->rules.min_share);
}

/* ---- The conclusion ---- */

static void print_finding(const selection *input, const comparison *c, const char *finding) {
    tks_text where = {0};
    put_findings(&where, input, c);
    say(verdict_styles[c->verdict], "%s in: %s", finding, string_of(&where));
    tks_text_free(&where);
}

static void print_conclusion(const selection *input, const comparison *c) {
    switch (c->verdict) {
    case UNKNOWN:
        say(BOLD, "Cannot judge: %s.", cause_of(c->doubt));
        break;
    case SAME:
        say(BOLD, "No regression: no change of %g%% or more%s%s.", 100 * c->rules.threshold,
            c->rules.is_exact ? "" : " stands out from the noise",
            has_trifles(c) ? ", but for trifles" : "");
        break;
    case IMPROVEMENT:
        print_finding(input, c, "No regression. Improvement");
        break;
    case REGRESSION:
        print_finding(input, c, "Regression");
        break;
    }
    if (c->doubt != NO_DOUBT) {
        tks_text remedy = {0};
        tks_put(&remedy, remedy_for(c->doubt));
        say_lines(PLAIN, &remedy);
    }
}

void print_comparison(const selection *input, const comparison *c, const layout *how) {
    say(BOLD, "%s against %s; %s compared", counted(c->runs[OLD], "old run").text,
        counted(c->runs[NEW], "new run").text, counted(c->rows.kernels.count, "named kernel").text);
    introduce_clock(input);
    if (c->rows.tables.count)
        print_timers(input, c);
    print_kernel_changes(input, c, matched_headings, &c->rows.kernels,
                         row_limit(how, kernels_worth_listing(c)));
    print_kernel_changes(input, c, unmatched_headings, &c->rows.unmatched,
                         row_limit(how, USUAL_KERNELS));
    putchar('\n');
    print_memory(&c->rows.memory);
    print_coverage(input, c);
    print_left_out(c);
    print_repetition(c);
    mention_waiting(input);
    explain_trifles(c);
    print_conclusion(input, c);
}
