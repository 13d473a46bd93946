#include "diff.h"

#include "json_parts.h"
#include "wording.h"

enum { USUAL_KERNELS = 5 };

static const char *const verdicts[] = {[UNKNOWN] = "unknown",
                                       [SAME] = "same",
                                       [IMPROVEMENT] = "improvement",
                                       [REGRESSION] = "regression"};

static const char *const doubts[] = {
    [NO_KERNEL_IN_COMMON] = "the runs have no kernel in common, by table and name",
    [ONE_RUN] = "with one run on a side, a change cannot be told from noise",
    [NO_TIME_TO_TRUST] = "the kernels in common spent no time that can be trusted",
    [FEW_RUNS] = "So few runs show only large changes; ten a side is a good number.",
    [MUCH_NOISE] = "The noise was large enough to hide one: try more runs, or a quieter machine."};

static const char *presence(const change *row) {
    if (!row->ran[OLD])
        return "new";
    if (!row->ran[NEW])
        return "gone";
    return "both";
}

/* ---- Rows for people ---- */

static const style verdict_styles[] = {
    [UNKNOWN] = PLAIN, [SAME] = PLAIN, [IMPROVEMENT] = GOOD, [REGRESSION] = BAD};

/* Empty for NAN. Adding zero turns -0 into 0. */
static phrase signed_percent(double part) {
    const double boundless = 1e4; /* as at the top of an interval from two noisy runs */
    if (part > boundless)
        return (phrase){"any"};
    phrase result = {""};
    if (!isnan(part))
        snprintf(result.text, sizeof result.text, "%+.1f%%", round(1000 * part) / 10 + 0.0);
    return result;
}

/* The first five columns: old, new, change, interval and verdict. */
static void add_change(grid *g, const change *row) {
    for (int side = OLD; side < SIDES; side++) {
        if (row->ran[side])
            add_phrase(g, duration(row->ns[side]));
        else
            add_blanks(g, 1);
    }
    style how = verdict_styles[row->verdict];
    add_cell(g, how, "%s", signed_percent(relative_change(row)).text);
    double low = lowest_change(row), high = highest_change(row);
    if (isnan(high))
        add_blanks(g, 1);
    else
        add_cell(g, PLAIN, "%s to %s", signed_percent(low).text, signed_percent(high).text);
    add_cell(g, how, "%s", is_on_both_sides(row) ? verdicts[row->verdict] : presence(row));
}

static void add_label(grid *g, const selection *input, const change *row, const char *label) {
    const char *mark = row->too_short ? TOO_SHORT_MARK : "";
    if (input->several_tables)
        add_cell(g, PLAIN, "%s: %s%s", row->table, label, mark);
    else
        add_cell(g, PLAIN, "%s%s", label, mark);
}

static void print_timers(const selection *input, const comparison *c) {
    grid g = new_grid("Old|New|Change|95% interval|<Verdict|<Timer (self time a run)");
    const char *whole = input->filters_timers ? "(these timers)" : "(all time)";
    for (size_t i = 0; i < c->wholes.count; i++) {
        add_change(&g, &c->wholes.at[i]);
        add_label(&g, input, &c->wholes.at[i], whole);
    }
    bool any_too_short = false;
    for (size_t i = 0; i < c->timers.count; i++) {
        const change *row = &c->timers.at[i];
        add_change(&g, row);
        add_label(&g, input, row, timer_label(input, row->timer));
        any_too_short |= row->too_short;
    }
    print_grid(&g);
    if (any_too_short)
        explain_too_short();
}

static const char matched_headings[] = "Old|New|Change|95% interval|<Verdict|<Mostly in|<Kernel";
static const char unmatched_headings[] = "Old|New|||<Verdict|<|<Kernel";

static void print_kernel_changes(const selection *input, const char *headings,
                                 const change_list *rows, size_t limit) {
    size_t count = at_most(rows->count, limit);
    if (!count)
        return;
    grid g = new_grid(headings);
    for (size_t i = 0; i < count; i++) {
        const change *row = &rows->at[i];
        add_change(&g, row);
        if (is_on_both_sides(row) && row->ns[OLD] != row->ns[NEW])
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
    if (c->verdict == UNKNOWN)
        return USUAL_KERNELS;
    size_t moved = count_with(&c->kernels, REGRESSION) + count_with(&c->kernels, IMPROVEMENT);
    return at_most(moved, USUAL_KERNELS);
}

/* ---- The conclusion ---- */

static void print_left_out(const comparison *c) {
    static const char *const processes[] = {[OLD] = "old process", [NEW] = "new process"};
    size_t added = 0;
    for (size_t i = 0; i < c->unmatched.count; i++)
        added += c->unmatched.at[i].ran[NEW];
    if (c->unmatched.count)
        say(PLAIN, "Not compared: %s and %s gone.", counted(added, "new kernel").text,
            grouped(c->unmatched.count - added).text);
    if (c->uneven)
        say(PLAIN, "Not compared: %s that some runs lack, repeat or left unfinished.",
            counted(c->uneven, "kernel").text);
    if (c->without_unnamed)
        say(PLAIN,
            "Not compared: the time outside named kernels, as the runs differ in their work.");
    for (int side = OLD; side < SIDES; side++)
        if (c->stray_processes[side])
            say(PLAIN, "Not compared: %s that made up no whole run.",
                counted(c->stray_processes[side], processes[side]).text);
}

static void put_item(tks_text *list, const char *item) {
    if (list->length)
        tks_put(list, "; ");
    tks_put(list, item);
}

/* Names the timer if there is just one: that is the line to paste into a review. */
static void print_finding(const selection *input, const comparison *c, const char *finding) {
    size_t timers = count_with(&c->timers, c->verdict);
    size_t kernels = count_with(&c->kernels, c->verdict);
    tks_text where = {0};
    if (count_with(&c->wholes, c->verdict))
        put_item(&where, "the time as a whole");
    if (timers == 1)
        put_item(&where, timer_label(input, c->timers.at[0].timer));
    else if (timers > 1)
        put_item(&where, counted(timers, "timer").text);
    if (kernels)
        put_item(&where, counted(kernels, "kernel").text);
    say(verdict_styles[c->verdict], "%s in: %s", finding, string_of(&where));
    tks_text_free(&where);
}

static void print_conclusion(const selection *input, const comparison *c) {
    switch (c->verdict) {
    case UNKNOWN:
        say(BOLD, "Cannot judge: %s.", doubts[c->doubt]);
        if (c->doubt != NO_KERNEL_IN_COMMON)
            say(PLAIN, "Use 'tickslot ab' or 'tickslot record -n 10', or name each run with "
                       "TICKSLOT_RUN.");
        break;
    case SAME:
        say(BOLD, "No regression: no change of %g%% or more stands out from the noise.",
            100 * c->rules.threshold);
        if (c->doubt != NO_DOUBT)
            say(PLAIN, "%s", doubts[c->doubt]);
        break;
    case IMPROVEMENT:
        print_finding(input, c, "No regression. Improvement");
        break;
    case REGRESSION:
        print_finding(input, c, "Regression");
        break;
    }
}

void print_comparison(const selection *input, const comparison *c, const layout *how) {
    say(BOLD, "%s against %s; %s compared", counted(c->runs[OLD], "old run").text,
        counted(c->runs[NEW], "new run").text, counted(c->kernels.count, "named kernel").text);
    if (c->wholes.count)
        print_timers(input, c);
    print_kernel_changes(input, matched_headings, &c->kernels,
                         row_limit(how, kernels_worth_listing(c)));
    print_kernel_changes(input, unmatched_headings, &c->unmatched, row_limit(how, USUAL_KERNELS));
    putchar('\n');
    print_left_out(c);
    print_conclusion(input, c);
}

/* ---- JSON ---- */

static void write_verdict(json_writer *out, const change *row) {
    write_table_name(out, row->table);
    write_string(out, "verdict", verdicts[row->verdict]);
    write_string(out, "presence", presence(row));
    write_real(out, "change", relative_change(row));
}

static void write_interval(json_writer *out, const change *row) {
    write_real(out, "low", lowest_change(row));
    write_real(out, "high", highest_change(row));
}

static void write_totals(json_writer *out, const uint64_t ns[SIDES]) {
    write_uint(out, "total_ns", ns[NEW]);
    write_uint(out, "old_total_ns", ns[OLD]);
}

static void write_wholes(json_writer *out, const change_list *rows) {
    begin_array(out, "tables");
    for (size_t i = 0; i < rows->count; i++) {
        begin_object(out, NULL);
        write_verdict(out, &rows->at[i]);
        write_interval(out, &rows->at[i]);
        write_totals(out, rows->at[i].ns);
        end_object(out);
    }
    end_array(out);
}

static void write_timers(json_writer *out, const selection *input, const change_list *rows) {
    begin_array(out, "rows");
    for (size_t i = 0; i < rows->count; i++) {
        const change *row = &rows->at[i];
        begin_object(out, NULL);
        write_timer_name(out, input, row->timer);
        write_verdict(out, row);
        write_interval(out, row);
        write_totals(out, row->total_ns);
        write_uint(out, "self_ns", row->ns[NEW]);
        write_uint(out, "old_self_ns", row->ns[OLD]);
        write_uint(out, "calls", row->calls[NEW]);
        write_uint(out, "old_calls", row->calls[OLD]);
        write_bool(out, "too_short", row->too_short);
        end_object(out);
    }
    end_array(out);
}

static void write_kernel_changes(json_writer *out, const char *key, const selection *input,
                                 const change_list *rows, size_t limit) {
    begin_array(out, key);
    for (size_t i = 0; i < at_most(rows->count, limit); i++) {
        const change *row = &rows->at[i];
        begin_object(out, NULL);
        write_string(out, "kernel", row->kernel->name);
        write_string(out, "outer", row->kernel->outer);
        if (row->timer != NONE)
            write_timer_name(out, input, row->timer);
        write_verdict(out, row);
        write_totals(out, row->ns);
        end_object(out);
    }
    end_array(out);
}

void write_comparison(const selection *input, const comparison *c, const layout *how) {
    json_writer out = {.to = stdout};
    begin_object(&out, NULL);
    write_string(&out, "verdict", verdicts[c->verdict]);
    if (c->verdict == UNKNOWN)
        write_string(&out, "reason", doubts[c->doubt]);
    write_uint(&out, "old_runs", c->runs[OLD]);
    write_uint(&out, "new_runs", c->runs[NEW]);
    write_real(&out, "threshold", c->rules.threshold);
    write_uint(&out, "uneven_kernels", c->uneven);
    write_wholes(&out, &c->wholes);
    write_timers(&out, input, &c->timers);
    write_kernel_changes(&out, "kernels", input, &c->kernels, row_limit(how, ALL_ROWS));
    write_kernel_changes(&out, "unmatched", input, &c->unmatched, row_limit(how, ALL_ROWS));
    end_object(&out);
}
