/* The words of a comparison: those for one row, and the sentences around the rows. The terminal,
 * Markdown, JSON and the page all take them from here, so they cannot disagree. */
#include "wording.h"

/* ---- Verdicts ---- */

const char *verdict_name(verdict v) {
    static const char *const names[] = {[UNKNOWN] = "unknown",
                                        [SAME] = "same",
                                        [IMPROVEMENT] = "improvement",
                                        [REGRESSION] = "regression"};
    return names[v];
}

const char *row_verdict_name(const change *row) {
    if (has_moved(row) && !row->is_judged)
        return row->verdict == REGRESSION ? "more" : "less";
    return verdict_name(row->verdict);
}

const char *presence(const bool ran[SIDES]) {
    if (!ran[OLD])
        return "new";
    return ran[NEW] ? "both" : "gone";
}

const char *verdict_word(const comparison *c, const change *row) {
    if (has_died(row))
        return "unfinished";
    if (!is_on_both_sides(row))
        return presence(row->ran);
    if (row->is_shifted || row->is_unproven)
        return row->is_shifted ? "shifted" : "unproven";
    if (has_moved(row) && c->rules.is_exact && row->section && row->kind != ONE_COUNTER)
        return row->verdict == REGRESSION ? "more counted work" : "less counted work";
    return row_verdict_name(row);
}

phrase verdict_for_people(const comparison *c, const change *row) {
    int side = row->unfinished_runs[NEW] ? NEW : OLD;
    size_t runs = c->plan.made[side];
    if (row->unfinished_runs[OLD] && row->unfinished_runs[NEW])
        return phrase_of("unfinished in %zu of %s, and %zu old",
                         at_most(row->unfinished_runs[NEW], runs), counted(runs, "new run").text,
                         at_most(row->unfinished_runs[OLD], c->plan.made[OLD]));
    if (has_died(row))
        return phrase_of("unfinished in %zu of %s", at_most(row->unfinished_runs[side], runs),
                         counted(runs, side == NEW ? "new run" : "old run").text);
    return phrase_of("%s%s", verdict_word(c, row), row->is_trifle ? " (trifle)" : "");
}

style style_of(verdict v) {
    static const style styles[] = {
        [UNKNOWN] = PLAIN, [SAME] = PLAIN, [IMPROVEMENT] = GOOD, [REGRESSION] = BAD};
    return styles[v];
}

/* ---- Numbers ---- */

phrase figure_of(const selection *input, const change *row, int side) {
    uint64_t figure = row->ns[side];
    if (!row->ran[side])
        return (phrase){""};
    if (row->kind == ONE_COUNTER)
        return phrase_of("%s%s", row->negative[side] ? "-" : "", grouped(figure).text);
    if (row->kind == PEAK_MEMORY)
        return memory_size(figure);
    return row->section ? cell_amount(input, figure) : in_unit(figure, "ns");
}

/* Adding zero turns -0 into 0. */
static phrase signed_percent(double part) {
    const double boundless = 1e4; /* as at the top of an interval from two noisy runs */
    if (part > boundless)
        return (phrase){"huge"};
    return isnan(part) ? (phrase){""} : phrase_of("%+.1f%%", round(1000 * part) / 10 + 0.0);
}

phrase percent_of_change(const comparison *c, double part) {
    if (c->rules.is_exact && fabs(part) < 0.1)
        return phrase_of("%+.2f%%", round(10000 * part) / 100 + 0.0);
    return signed_percent(part);
}

phrase interval_of(change_range range) {
    if (range.low < range.high)
        return phrase_of("%s to %s", signed_percent(range.low).text,
                         signed_percent(range.high).text);
    return (phrase){""};
}

/* ---- Names ---- */

static const char *label_of_whole(const selection *input, const table_coverage *table) {
    if (input->filters_timers)
        return "(these timers)";
    if (is_partial(table))
        return by_unit(input, "(compared time)", "(compared cost)");
    return by_unit(input, "(all time)", "(all cost)");
}

static const char *label_of_cost(const subject *of) {
    static tks_text text;
    tks_text_clear(&text);
    append(&text, "%s %s", cost_kind_names[of->kind], of->name);
    return string_of(&text);
}

const char *row_label(const comparison *c, const change *row) {
    const selection *input = c->input;
    static const char *const fixed[] = {[ALL_GROUPS] = "(all groups)",
                                        [TRUE_TOTAL] = "(true total)",
                                        [ELAPSED_TIME] = "elapsed time",
                                        [PROCESSOR_TIME] = "processor time",
                                        [PEAK_MEMORY] = "peak memory"};
    if (row->kind == WHOLE)
        return label_of_whole(input, &c->rows.tables.at[row->table]);
    if (row->kind == ONE_COST)
        return label_of_cost(row->subject);
    if (row->kind == ONE_COUNTER)
        return input->book->counters.at[row->counter].label;
    return row->kind == ONE_TIMER ? timer_label(input, row->timer) : fixed[row->kind];
}

const char *row_title(const selection *input, const change *row, const char *label) {
    static tks_text text;
    tks_text_clear(&text);
    if (row->section && input->several_tables)
        append(&text, "%s: ", row->section->table);
    if (row->section && input->split_by_group && !spans_groups(row))
        append(&text, "%s: ", group_title(input, row->section->group));
    tks_put(&text, label);
    return string_of(&text);
}

change_list sums_of_tables(const comparison *c) {
    change_list sums = {0};
    for (size_t i = 0; i < c->rows.tables.count; i++) {
        const table_coverage *table = &c->rows.tables.at[i];
        if (is_partial(table))
            PUSH(sums, table->total);
        else if (c->input->split_by_group)
            PUSH(sums, table->compared);
    }
    return sums;
}

/* ---- Notes ---- */

static void add_extent(document *doc, const comparison *c) {
    const run_plan *plan = &c->plan;
    if (plan->is_paired)
        add_note(doc, "%s of runs, made together", counted(plan->runs[OLD], "pair").text);
    else
        add_note(doc, "%s against %s", counted(plan->runs[OLD], "old run").text,
                 counted(plan->runs[NEW], "new run").text);
    if (c->rows.runs_by_turns)
        add_words(doc, ", and %zu a side by turns for elapsed time", c->rows.runs_by_turns);
    add_words(doc, "; %s compared.", counted(c->rows.kernels.count, "named kernel").text);
    if (plan->is_paired && counts_elapsed_time(c->input->book))
        add_note(
            doc,
            "The two shared a core, so the traces' times are about twice those of a run alone.");
}

/* Rounded down, so that 100% means all. */
static double covered_percent(double share) {
    return floor(1000 * share) / 10;
}

static void add_shares(document *doc, const comparison *c, const double share[SIDES]) {
    add_words(doc, "%g%% of the old %s and %g%% of the new.", covered_percent(share[OLD]),
              time_or_cost(c->input), covered_percent(share[NEW]));
}

static void add_coverage(document *doc, const comparison *c, size_t most_lines) {
    size_t tables = c->rows.tables.count;
    double least[SIDES] = {1, 1};
    for (size_t i = 0; i < tables; i++) {
        const table_coverage *table = &c->rows.tables.at[i];
        if (i >= most_lines) {
            least[OLD] = fmin(least[OLD], table->share[OLD]);
            least[NEW] = fmin(least[NEW], table->share[NEW]);
            continue;
        }
        if (c->input->several_tables)
            add_note(doc, "Compared in table `%s`: ", *table->table ? table->table : UNNAMED);
        else
            add_note(doc, "Compared: ");
        add_shares(doc, c, table->share);
    }
    if (tables > most_lines) {
        add_note(doc, "Compared in %s: at the least, ",
                 counted(tables - most_lines, "other table").text);
        add_shares(doc, c, least);
    }
}

static void add_left_out(document *doc, const comparison *c) {
    static const char *const processes[] = {[OLD] = "old process", [NEW] = "new process"};
    size_t added = 0, gone = 0;
    for (size_t i = 0; i < c->rows.unmatched.count; i++) {
        added += !c->rows.unmatched.at[i].ran[OLD];
        gone += !c->rows.unmatched.at[i].ran[NEW];
    }
    if (c->rows.in_sums_only)
        add_note(doc, "In the sums only: %s that may be folded otherwise from run to run.",
                 counted(c->rows.in_sums_only, "kernel").text);
    else if (added || gone)
        add_note(doc, "Not compared: %s and %s gone.", counted(added, "new kernel").text,
                 grouped(gone).text);
    if (c->rows.uneven)
        add_note(doc, "Not compared: %s that some runs lack or left unfinished.",
                 counted(c->rows.uneven, "kernel").text);
    for (int side = OLD; side < SIDES; side++)
        if (c->plan.left_out[side])
            add_note(doc, "Not compared: %s that made up no whole run.",
                     counted(c->plan.left_out[side], processes[side]).text);
}

static void add_repetition(document *doc, const comparison *c) {
    if (c->repetition == REPEATED)
        add_note(doc, "The compared counts repeated exactly on each side.");
    else if (c->repetition == NOT_CHECKED)
        add_note(doc, "The counts are taken to repeat; two runs a side would check that.");
    else if (c->repetition == NOT_REPEATED && c->spread > 0)
        add_note(
            doc,
            "The runs did not repeat: counts differ by up to %.3g%% within a side. The intervals "
            "allow for that.",
            100 * c->spread);
    else if (c->repetition == NOT_REPEATED)
        add_note(doc, "The runs did not repeat: they compiled different kernels.");
}

static void add_waiting(document *doc, const selection *input, size_t most_lines) {
    size_t before = doc->pieces.count;
    add_waiting_by_table(doc, input);
    size_t too_many = minus(doc->pieces.count - before, most_lines);
    doc->pieces.count -= too_many;
    if (too_many)
        add_note(doc, "And %s on waiting.", counted(too_many, "other note").text);
}

static bool has_trifles(const comparison *c) {
    const change_list *lists[] = {&c->rows.wholes, &c->rows.timers, &c->rows.kernels};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t at = 0; at < lists[i]->count; at++)
            if (lists[i]->at[at].is_trifle)
                return true;
    return false;
}

static void add_changed_timers(document *doc, const change_list *timers) {
    bool any_held = false, any_shifted = false;
    for (size_t i = 0; i < timers->count; i++) {
        any_held |= timers->at[i].of_timer.holds_others;
        any_shifted |= timers->at[i].is_shifted;
    }
    if (any_held)
        add_note(doc, "A timer that only one side has also counts in the row around it.");
    if (any_shifted)
        add_note(doc, "A shifted row may only have taken over from another, or handed on to it.");
}

void add_comparison_notes(document *doc, const comparison *c, size_t most_lines) {
    add_extent(doc, c);
    add_clock_note(doc, c->input);
    add_coverage(doc, c, most_lines);
    add_left_out(doc, c);
    add_changed_timers(doc, &c->rows.timers);
    add_repetition(doc, c);
    add_waiting(doc, c->input, most_lines);
    if (has_trifles(c))
        add_note(
            doc,
            "A trifle moved by under %g%% of the old total, and decides nothing; see --min-share.",
            100 * c->rules.min_share);
}

/* ---- What only the page says ---- */

void add_sources(document *doc, const string_list *sources) {
    const size_t most = 3;
    for (size_t i = 0; i < at_most(sources->count, most); i++)
        add_words(doc, "%s%s", i ? ", " : "",
                  strcmp(sources->at[i], "-") ? sources->at[i] : "standard input");
    if (sources->count > most)
        add_words(doc, " and %s more", grouped(sources->count - most).text);
}

phrase cause_of_unevenness(const comparison *c, const uneven_kernel *k) {
    if (!k->runs[OLD] && !k->runs[NEW])
        return (phrase){"in no whole run"};
    if (k->is_in_sums)
        return (phrase){"in the sums only"};
    for (int side = OLD; side < SIDES; side++)
        if (k->runs[side] < c->plan.runs[side])
            return phrase_of("only in %zu of %s", k->runs[side],
                             counted(c->plan.runs[side], side == NEW ? "new run" : "old run").text);
    return phrase_of(k->is_unfinished ? "unfinished at exit" : "folded otherwise in some runs");
}

void add_breakdown_notes(document *doc, const comparison *c, const change *row,
                         const pass_breakdown *pass) {
    const selection *input = c->input;
    if (has_moved(row) && pass->kernels)
        add_note(doc, "Kernels that show on their own that it %s by %g%% or more: %s of %s.",
                 row->verdict == REGRESSION ? "grew" : "shrank", 100 * c->rules.threshold,
                 grouped(pass->moved_alike).text, grouped(pass->kernels).text);
    if (pass->rest_ns[OLD] || pass->rest_ns[NEW])
        add_note(doc, "Outside the kernels that are compared one by one: %s, then %s.",
                 amount(input, pass->rest_ns[OLD]).text, amount(input, pass->rest_ns[NEW]).text);
    if (row->of_timer.holds_others)
        add_note(doc, "Its row also counts the timers inside it that only one side has. This list "
                      "does not, so see theirs too.");
    if (pass->cells.count < pass->kernels)
        add_note(doc, "Not listed: %s in which it moved by %s or less.",
                 counted(pass->kernels - pass->cells.count, "kernel").text,
                 amount(input, pass->left_out_ns).text);
}

/* ---- Doubts ---- */

#define MAKE_RUNS                                                                                  \
    "Use 'tickslot ab' or 'tickslot record -n 10', or name each run with TICKSLOT_RUN."
#define MATCH_KERNELS                                                                              \
    "If names differ only in a folder or a temporary file, use --rename 'REGEX=TEXT'.",            \
        "Otherwise give both sides the same input, or leave kernels out with --skip."

static const struct {
    const char *cause, *remedies[2];
} doubts[] = {
    [NEW_SIDE_FAILED] =
        {"the new command failed in more runs than the old",
         {"It may seem fast only because it stops early. Make both sides succeed, or fail alike."}},
    [NEW_SIDE_DIED] = {"the new side left a kernel unfinished",
                       {"Find out why it ended there, or leave the kernel out with --skip."}},
    [LOG_CUT] = {"a log stopped at its limit, so records are lost",
                 {"Raise TICKSLOT_LOG_LIMIT, or fold short kernels with TICKSLOT_LOG_OVER."}},
    [RECORDS_LOST] = {"a log lacks kernels, as a process ended before it had written them",
                      {"Find out why that process ended early, and record again."}},
    [RECORDS_WRONG] = {"a log has records of the wrong run, or with figures that are too low",
                       {"Remove the cause that the warning names, and record again."}},
    [NO_KERNEL_IN_COMMON] = {"the runs have no kernel in common, by table and name",
                             {MATCH_KERNELS}},
    [ONE_RUN] = {"with one run on a side, a change cannot be told from noise", {MAKE_RUNS}},
    [NO_TIME_TO_TRUST] = {"the kernels in common have no figure that can be trusted", {MAKE_RUNS}},
    [RUNS_DIFFER] = {"the runs of one side did not all compile the same kernels",
                     {"If a cache skips some, clear it with --prepare, or fill it with --warmup."}},
    [TOTALS_DISAGREE] = {"the true totals disagree with the kernels that could be compared",
                         {MATCH_KERNELS}},
    [LITTLE_COMPARED] = {"under half of a side's total could be compared", {MATCH_KERNELS}},
    [TIMERS_SHIFTED] = {"the chosen timers grew, but may have taken over from others",
                        {"Choose the timers that were added or removed too, or drop --timer."}},
    [MEMORY_UNKNOWN] = {"the logs do not tell the peak memory of every run",
                        {"Make the runs with 'tickslot record' or 'tickslot ab'."}},
    [COUNTS_VARY] =
        {"the counts differ from run to run, by enough to hide a regression",
         {"Make more runs with -n, or fix the program's seeds and give it one thread."}},
    [OTHER_DAY] = {"the times are from different days or machines",
                   {"Record on an exact clock, or compare the two builds with 'tickslot ab'."}},
    [OLD_SIDE_FAILED] = {"the earlier build failed in more runs", {"Record that build again."}},
    [OTHER_CORPUS] = {"the corpus changed in a way that the kernels' names do not show",
                      {"Give both builds the same input, or leave kernels out with --skip."}},
    [ENDS_IN_A_GAP] = {"the latest build is a gap", {"Record that build again."}},
    [MUCH_NOISE] = {"the noise could hide a regression in ", {NULL}}};

/* Goes on with a row, as a sentence names it. */
static void add_subject(document *doc, const comparison *c, const change *row) {
    if (row->kind == WHOLE || spans_groups(row))
        add_words(doc, "the %s as a whole", time_or_cost(c->input));
    else if (row->kernel)
        add_words(doc, "`%s`", kernel_title(row->kernel));
    else if (row->section)
        add_words(doc, "`%s`", row_title(c->input, row, row_label(c, row)));
    else
        add_words(doc, "%s", row_label(c, row));
}

const char *cause_of(doubt why) {
    return why == MUCH_NOISE ? "the noise could hide a regression" : doubts[why].cause;
}

void add_cause(document *doc, const comparison *c) {
    add_words(doc, "%s", doubts[c->doubt].cause);
    if (c->unsettled)
        add_subject(doc, c, c->unsettled);
}

/* Pairs cure the noise of a machine, and so not that of a count or of memory. */
static void add_runs_needed(document *doc, const comparison *c) {
    change_kind kind = c->unsettled->kind;
    bool pairs_help = c->input->book->has_system_time && !c->plan.is_paired &&
                      kind != ONE_COUNTER && kind != PEAK_MEMORY;
    add_sentence(doc, "About %s runs a side would settle it%s.", grouped(runs_to_settle(c)).text,
                 pairs_help ? "; 'tickslot ab --together' needs far fewer" : "");
}

void add_advice(document *doc, const comparison *c) {
    double ruled_out = ceil(1000 * c->ruled_out - 1e-9) / 10 + 0.0;
    if (c->unsettled) {
        add_runs_needed(doc, c);
    } else if (c->doubt != NO_DOUBT) {
        add_sentence(doc, "%s", doubts[c->doubt].remedies[0]);
        if (doubts[c->doubt].remedies[1])
            add_sentence(doc, "%s", doubts[c->doubt].remedies[1]);
    } else if (c->verdict != REGRESSION) {
        add_sentence(doc, "Ruled out: growth of more than %g%% in the %s as a whole.%s", ruled_out,
                     c->rules.is_exact ? "counted work" : time_or_cost(c->input),
                     c->rules.is_exact ? " Time was not judged." : "");
    }
}

void add_warnings(document *doc, const comparison *c) {
    if (c->rules.new_side_failed && c->doubt != NEW_SIDE_FAILED)
        add_sentence(doc, "Also, %s.", doubts[NEW_SIDE_FAILED].cause);
    add_omissions(doc, c->input);
}

/* ---- The conclusion ---- */

/* The list of what gave the comparison its verdict, as it is being written. */
typedef struct finding_list {
    document *doc;
    const comparison *c;
    size_t count;
} finding_list;

/* Adds those of the rows that belong on it. `thing` is for counting them, unless there is just one:
 * then its name is the word to paste into a review. */
static void add_finding(finding_list *list, const change *rows, size_t count, const char *thing) {
    const change *first = NULL;
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (rows[i].verdict != list->c->verdict || !decides(&rows[i]))
            continue;
        if (!found++)
            first = &rows[i];
    }
    if (!first)
        return;
    if (list->count++)
        add_words(list->doc, "; ");
    bool is_one_of_many = first->kernel || (first->kind == WHOLE && list->c->input->split_by_group);
    if (thing && (found > 1 || is_one_of_many))
        add_words(list->doc, "%s", counted(found, thing).text);
    else
        add_subject(list->doc, list->c, first);
    if (has_died(first) && found > 1)
        add_words(list->doc, " and %s", counted(found - 1, "other kernel").text);
    if (has_died(first))
        add_words(list->doc, ", which the new side left unfinished");
}

/* "the time as a whole; Parse; 2 kernels". The time of the run is named only if the timers missed
 * it. */
static void add_findings(document *doc, const comparison *c) {
    const measurements *rows = &c->rows;
    finding_list list = {doc, c, 0};
    add_finding(&list, rows->wholes.at, rows->wholes.count,
                c->input->split_by_group ? "whole group" : NULL);
    for (size_t i = 0; i < rows->tables.count && !list.count; i++)
        add_finding(&list, &rows->tables.at[i].compared, 1, NULL);
    bool whole_moved = list.count;
    add_finding(&list, rows->timers.at, rows->timers.count, "timer");
    add_finding(&list, rows->kernels.at, rows->kernels.count, "kernel");
    add_finding(&list, rows->unmatched.at, rows->unmatched.count, NULL);
    if (list.count && c->rules.is_exact && c->verdict == REGRESSION &&
        !count_with(&rows->unmatched, REGRESSION))
        add_words(doc, " (more counted work)");
    for (size_t i = 0; i < rows->outside.count; i++)
        if (!whole_moved || rows->outside.at[i].kind == PEAK_MEMORY)
            add_finding(&list, &rows->outside.at[i], 1, NULL);
    add_finding(&list, rows->counters.at, rows->counters.count, "counter");
}

void add_conclusion(document *doc, const comparison *c) {
    if (c->verdict == UNKNOWN) {
        add_heading(doc, "Cannot judge: ");
        add_cause(doc, c);
        add_words(doc, ".");
    } else if (c->verdict == SAME) {
        add_heading(doc, "No regression: no change of %g%% or more %s%s.", 100 * c->rules.threshold,
                    c->rules.is_exact ? "in counted work" : "stands out from the noise",
                    has_trifles(c) ? ", but for trifles" : "");
    } else {
        const char *good =
            c->rules.is_exact ? "No regression. Less counted work" : "No regression. Improvement";
        add_heading(doc, "%s in: ", c->verdict == REGRESSION ? "Regression" : good);
        add_findings(doc, c);
        set_style(doc, style_of(c->verdict));
    }
}
