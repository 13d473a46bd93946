/* tickslot diff: prints a comparison. */
#include "commands.h"
#include "compare.h"
#include "describe.h"

static const char *const verdicts[] = {[UNKNOWN] = "unknown",
                                       [SAME] = "same",
                                       [IMPROVEMENT] = "improvement",
                                       [REGRESSION] = "regression"};

static const char *presence(const change *row) {
    return !row->ran[OLD] ? "new" : !row->ran[NEW] ? "gone" : "both";
}

/* The change as a fraction, `margins` half-widths of its interval away; NAN if there is none. */
static double fraction(const change *row, int margins) {
    if (!row->ns[OLD] || !row->ns[NEW])
        return NAN;
    return expm1(row->log_ratio.value + (margins ? margins * margin(row->log_ratio) : 0));
}

static size_t count_with(const change_list *rows, verdict wanted) {
    size_t count = 0;
    for (size_t i = 0; i < rows->count; i++)
        count += rows->at[i].verdict == wanted;
    return count;
}

static const char *why_not_judged(const comparison *c) {
    if (!c->wholes.count)
        return "the runs have no kernel in common, by table and name";
    if (c->plans[OLD].runs < 2 || c->plans[NEW].runs < 2)
        return "with one run on a side, a change cannot be told from noise";
    return "the kernels in common spent no time that can be trusted";
}

/* ---- Text ---- */

static phrase signed_percent(double part) {
    phrase result = {""};
    if (part > 1e4)
        snprintf(result.text, sizeof result.text, "any");
    else if (!isnan(part))
        snprintf(result.text, sizeof result.text, "%+.1f%%", round(1000 * part) / 10 + 0.0);
    return result;
}

static void add_change(grid *g, const change *row) {
    style how = row->verdict == REGRESSION ? BAD : row->verdict == IMPROVEMENT ? GOOD : PLAIN;
    for (int side = OLD; side < SIDES; side++)
        add_cell(g, PLAIN, "%s", row->ran[side] ? duration(row->ns[side]).text : "");
    add_cell(g, how, "%s", signed_percent(fraction(row, 0)).text);
    if (isnan(fraction(row, 1)))
        add_blanks(g, 1);
    else
        add_cell(g, PLAIN, "%s to %s", signed_percent(fraction(row, -1)).text,
                 signed_percent(fraction(row, 1)).text);
    add_cell(g, how, "%s", row->ran[OLD] && row->ran[NEW] ? verdicts[row->verdict] : presence(row));
}

static void add_timer_cell(grid *g, const logbook *book, const change *row, const char *label) {
    add_cell(g, PLAIN, "%s%s%s%s", book->several_tables ? row->table : "",
             book->several_tables ? ": " : "", label, row->too_short ? " ~" : "");
}

static void print_timers(const logbook *book, const comparison *c) {
    grid g = new_grid("Old|New|Change|95% interval|<Verdict|<Timer (self time a run)");
    bool any_too_short = false;
    for (size_t i = 0; i < c->wholes.count; i++) {
        add_change(&g, &c->wholes.at[i]);
        add_timer_cell(&g, book, &c->wholes.at[i],
                       book->chosen->timers.count ? "(these timers)" : "(all time)");
    }
    for (size_t i = 0; i < c->timers.count; i++) {
        add_change(&g, &c->timers.at[i]);
        add_timer_cell(&g, book, &c->timers.at[i], timer_label(book, c->timers.at[i].timer));
        any_too_short |= c->timers.at[i].too_short;
    }
    print_grid(&g);
    if (any_too_short)
        explain_too_short();
}

static void print_kernel_changes(const logbook *book, const change_list *rows, size_t usual) {
    size_t count = rows_to_print(book->chosen, rows->count, usual);
    if (!count)
        return;
    grid g = new_grid(rows->at->ran[OLD] && rows->at->ran[NEW]
                          ? "Old|New|Change|95% interval|<Verdict|<Mostly in|<Kernel"
                          : "Old|New|||<Verdict|<|<Kernel");
    for (size_t i = 0; i < count; i++) {
        const change *row = &rows->at[i];
        add_change(&g, row);
        if (row->ns[OLD] != row->ns[NEW] && row->ran[OLD] && row->ran[NEW])
            add_timer_cell(&g, book, row, timer_label(book, row->timer));
        else
            add_blanks(&g, 1);
        add_kernel_cell(&g, row->kernel);
    }
    putchar('\n');
    print_grid(&g);
    if (count < rows->count)
        say(FAINT, "And %s; see --top.", counted(rows->count - count, "other kernel").text);
}

static void print_left_out(const comparison *c) {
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
        if (c->plans[side].left_out)
            say(PLAIN, "Not compared: %s that made up no whole run.",
                counted(c->plans[side].left_out, side == OLD ? "old process" : "new process").text);
}

static void put_item(tks_text *list, const char *item) {
    tks_put(list, list->length ? "; " : "");
    tks_put(list, item);
}

/* Names the timer if there is just one: that is the line to paste into a review. */
static void print_finding(const logbook *book, const comparison *c) {
    size_t timers = count_with(&c->timers, c->verdict),
           kernels = count_with(&c->kernels, c->verdict);
    tks_text where = {0};
    if (count_with(&c->wholes, c->verdict))
        put_item(&where, "the time as a whole");
    if (timers)
        put_item(&where, timers == 1 ? timer_label(book, c->timers.at->timer)
                                     : counted(timers, "timer").text);
    if (kernels)
        put_item(&where, counted(kernels, "kernel").text);
    say(c->verdict == REGRESSION ? BAD : GOOD, "%s in: %s",
        c->verdict == REGRESSION ? "Regression" : "No regression. Improvement", string_of(&where));
    tks_text_free(&where);
}

static void print_conclusion(const logbook *book, const comparison *c) {
    if (c->verdict == UNKNOWN) {
        say(BOLD, "Cannot judge: %s.", why_not_judged(c));
        if (c->wholes.count)
            say(PLAIN, "Use 'tickslot ab' or 'tickslot record -n 10', or name each run with "
                       "TICKSLOT_RUN.");
    } else if (c->verdict == SAME) {
        say(BOLD, "No regression: no change of %g%% or more stands out from the noise.",
            100 * book->chosen->threshold);
    } else {
        print_finding(book, c);
    }
    if (c->verdict != SAME)
        return;
    if (at_most(c->plans[OLD].runs, c->plans[NEW].runs) < 5)
        say(PLAIN, "So few runs show only large changes; ten a side is a good number.");
    else if (margin(c->wholes.at->log_ratio) > log1p(2 * DEFAULT_THRESHOLD))
        say(PLAIN, "The noise was large enough to hide one: try more runs, or a quieter machine.");
}

static void print_comparison(const logbook *book, const comparison *c) {
    say(BOLD, "%s against %s; %s compared", counted(c->plans[OLD].runs, "old run").text,
        counted(c->plans[NEW].runs, "new run").text,
        counted(c->kernels.count, "named kernel").text);
    if (c->wholes.count)
        print_timers(book, c);
    /* Among many kernels, the largest changes are mostly noise. Where that can be told, hide it. */
    size_t changed = count_with(&c->kernels, REGRESSION) + count_with(&c->kernels, IMPROVEMENT);
    print_kernel_changes(book, &c->kernels, c->verdict == UNKNOWN ? 5 : at_most(changed, 5));
    print_kernel_changes(book, &c->unmatched, 5);
    putchar('\n');
    print_left_out(c);
    print_conclusion(book, c);
}

/* ---- JSON ---- */

static void write_change(json_writer *out, const logbook *book, const change *row) {
    bool is_timer = !row->kernel && row->timer != NONE;
    begin_object(out, NULL);
    if (row->kernel) {
        write_string(out, "kernel", row->kernel->name);
        write_string(out, "outer", row->kernel->outer);
    }
    if (row->timer != NONE)
        write_timer_name(out, book, row->timer);
    write_table_name(out, row->table);
    write_string(out, "verdict", verdicts[row->verdict]);
    write_string(out, "presence", presence(row));
    write_real(out, "change", fraction(row, 0));
    if (!row->kernel) {
        write_real(out, "low", fraction(row, -1));
        write_real(out, "high", fraction(row, 1));
    }
    write_uint(out, "total_ns", is_timer ? row->total_ns[NEW] : row->ns[NEW]);
    write_uint(out, "old_total_ns", is_timer ? row->total_ns[OLD] : row->ns[OLD]);
    if (is_timer) {
        write_uint(out, "self_ns", row->ns[NEW]);
        write_uint(out, "old_self_ns", row->ns[OLD]);
        write_uint(out, "calls", row->calls[NEW]);
        write_uint(out, "old_calls", row->calls[OLD]);
        write_bool(out, "too_short", row->too_short);
    }
    end_object(out);
}

static void write_changes(json_writer *out, const logbook *book, const char *key,
                          const change_list *rows) {
    bool of_kernels = rows->count && rows->at->kernel;
    begin_array(out, key);
    for (size_t i = 0; i < (of_kernels ? rows_to_print(book->chosen, rows->count, 0) : rows->count);
         i++)
        write_change(out, book, &rows->at[i]);
    end_array(out);
}

static void write_comparison(const logbook *book, const comparison *c) {
    json_writer out = {.to = stdout};
    begin_object(&out, NULL);
    write_string(&out, "verdict", verdicts[c->verdict]);
    if (c->verdict == UNKNOWN)
        write_string(&out, "reason", why_not_judged(c));
    write_uint(&out, "old_runs", c->plans[OLD].runs);
    write_uint(&out, "new_runs", c->plans[NEW].runs);
    write_real(&out, "threshold", book->chosen->threshold);
    write_uint(&out, "uneven_kernels", c->uneven);
    write_changes(&out, book, "tables", &c->wholes);
    write_changes(&out, book, "rows", &c->timers);
    write_changes(&out, book, "kernels", &c->kernels);
    write_changes(&out, book, "unmatched", &c->unmatched);
    end_object(&out);
}

int print_diff(const logbook *book) {
    comparison c = compare_sides(book);
    if (book->chosen->json)
        write_comparison(book, &c);
    else
        print_comparison(book, &c);
    free_comparison(&c);
    return c.verdict == REGRESSION ? EXIT_REGRESSION : c.verdict == UNKNOWN ? EXIT_CANNOT_JUDGE : 0;
}
