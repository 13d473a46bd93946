#include "diff_notes.h"

#include "omission_notes.h"
#include "wording.h"

void put_extent(tks_text *lines, const telling *t) {
    const comparison *c = t->c;
    put_line(lines, "%s against %s; %s compared", counted(c->runs[OLD], "old run").text,
             counted(c->runs[NEW], "new run").text,
             counted(c->rows.kernels.count, "named kernel").text);
}

void put_introduction(tks_text *lines, const telling *t) {
    put_extent(lines, t);
    size_t before = lines->length;
    put_clock_note_with(lines, t->input, t->put_name);
    if (lines->length > before)
        tks_put(lines, "\n");
}

/* ---- Notes ---- */

static void put_memory(tks_text *lines, const memory_change *memory) {
    if (!memory->kib[OLD] || !memory->kib[NEW])
        return;
    change_range range = range_of(memory->log_ratio);
    put_part(lines, "Peak memory: %.1f MiB, then %.1f MiB: %s", (double)memory->kib[OLD] / 1024,
             (double)memory->kib[NEW] / 1024, signed_percent(range.change).text);
    if (!isnan(range.high))
        put_part(lines, " (%s)", interval_of(range).text);
    put_line(lines, ".");
}

/* Rounded down, so that 100% means all. */
static double covered_percent(double share) {
    return floor(1000 * share) / 10;
}

static void put_shares(tks_text *lines, const telling *t, const double share[SIDES]) {
    put_line(lines, "%g%% of the old %s and %g%% of the new.", covered_percent(share[OLD]),
             time_or_cost(t->input), covered_percent(share[NEW]));
}

static void put_coverage(tks_text *lines, const telling *t, size_t most_lines) {
    const measurements *rows = &t->c->rows;
    double least[SIDES] = {1, 1};
    for (size_t i = 0; i < rows->tables.count; i++) {
        const table_coverage *table = &rows->tables.at[i];
        if (i >= most_lines) {
            least[OLD] = fmin(least[OLD], table->share[OLD]);
            least[NEW] = fmin(least[NEW], table->share[NEW]);
            continue;
        }
        tks_put(lines, "Compared");
        if (t->input->several_tables) {
            tks_put(lines, " in table ");
            t->put_name(lines, *table->table ? table->table : UNNAMED);
        }
        tks_put(lines, ": ");
        put_shares(lines, t, table->share);
    }
    if (rows->tables.count > most_lines) {
        put_part(lines, "Compared in %s: at the least, ",
                 counted(rows->tables.count - most_lines, "other table").text);
        put_shares(lines, t, least);
    }
}

static void put_left_out(tks_text *lines, const comparison *c) {
    static const char *const processes[] = {[OLD] = "old process", [NEW] = "new process"};
    size_t added = 0, gone = 0;
    for (size_t i = 0; i < c->rows.unmatched.count; i++) {
        added += !c->rows.unmatched.at[i].ran[OLD];
        gone += !c->rows.unmatched.at[i].ran[NEW];
    }
    if (c->rows.in_sums_only)
        put_line(lines, "In the sums only: %s that may be folded otherwise from run to run.",
                 counted(c->rows.in_sums_only, "kernel").text);
    else if (added || gone)
        put_line(lines, "Not compared: %s and %s gone.", counted(added, "new kernel").text,
                 grouped(gone).text);
    if (c->rows.uneven)
        put_line(lines, "Not compared: %s that some runs lack or left unfinished.",
                 counted(c->rows.uneven, "kernel").text);
    for (int side = OLD; side < SIDES; side++)
        if (c->stray_processes[side])
            put_line(lines, "Not compared: %s that made up no whole run.",
                     counted(c->stray_processes[side], processes[side]).text);
}

static void put_repetition(tks_text *lines, const comparison *c) {
    if (c->repetition == REPEATED)
        put_line(lines, "The compared counts repeated exactly on each side.");
    else if (c->repetition == NOT_CHECKED)
        put_line(lines, "The counts are taken to repeat; two runs a side would check that.");
    else if (c->repetition == NOT_REPEATED && c->spread > 0)
        put_line(
            lines,
            "The runs did not repeat: counts differ by up to %.3g%% within a side. The intervals "
            "allow for that.",
            100 * c->spread);
    else if (c->repetition == NOT_REPEATED)
        put_line(lines, "The runs did not repeat: they compiled different kernels.");
}

static void put_waiting(tks_text *lines, const telling *t, size_t most_lines) {
    tks_text notes = waiting_notes_by_table(t->input, t->put_name);
    size_t count = 0;
    for (const char *line = string_of(&notes); *line; line = strchr(line, '\n') + 1)
        if (count++ < most_lines)
            tks_put_bytes(lines, line, strcspn(line, "\n") + 1);
    if (count > most_lines)
        put_line(lines, "And %s on waiting.", counted(count - most_lines, "other note").text);
    tks_text_free(&notes);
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

void put_comparison_notes(tks_text *lines, const telling *t, size_t most_lines) {
    put_memory(lines, &t->c->rows.memory);
    put_coverage(lines, t, most_lines);
    put_left_out(lines, t->c);
    put_repetition(lines, t->c);
    put_waiting(lines, t, most_lines);
    if (has_trifles(t->c))
        put_line(lines,
                 "A trifle moved by under %g%% of the old total, and decides nothing; see "
                 "--min-share.",
                 100 * t->c->rules.min_share);
}

void put_warnings(tks_text *lines, const telling *t) {
    if (t->c->rules.new_side_failed && t->c->doubt != NEW_SIDE_FAILED)
        put_line(lines, "Also, %s.", cause_of(NEW_SIDE_FAILED));
    put_omission_notes_with(lines, t->input, t->put_name);
}

/* ---- The conclusion ---- */

static void put_finding(tks_text *lines, const telling *t, const char *finding) {
    tks_text where = {0};
    put_findings(&where, t->input, t->c, t->put_name);
    put_line(lines, "%s in: %s", finding, string_of(&where));
    tks_text_free(&where);
}

void put_conclusion(tks_text *lines, const telling *t) {
    const comparison *c = t->c;
    switch (c->verdict) {
    case UNKNOWN:
        put_line(lines, "Cannot judge: %s.", cause_of(c->doubt));
        break;
    case SAME:
        put_line(lines, "No regression: no change of %g%% or more%s%s.", 100 * c->rules.threshold,
                 c->rules.is_exact ? "" : " stands out from the noise",
                 has_trifles(c) ? ", but for trifles" : "");
        break;
    case IMPROVEMENT:
        put_finding(lines, t, "No regression. Improvement");
        break;
    case REGRESSION:
        put_finding(lines, t, "Regression");
        break;
    }
}

void put_remedy(tks_text *lines, const telling *t) {
    if (t->c->doubt == NO_DOUBT)
        return;
    tks_put(lines, remedy_for(t->c->doubt));
    tks_put(lines, "\n");
}
