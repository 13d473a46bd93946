#include "scaling.h"

#include "json_parts.h"
#include "wording.h"

static const char *const verdicts[] = {[UNCLEAR] = "unknown",
                                       [SUBLINEAR] = "sublinear",
                                       [LINEAR] = "linear",
                                       [SUPERLINEAR] = "superlinear"};

/* ---- Text ---- */

/* Adding zero turns -0 into 0, so that a flat line does not show as -0.00. */
static double hundredths(double value) {
    return round(value * 100) / 100 + 0.0;
}

static void add_fit(grid *g, const growth *of_timer, style how) {
    const fit *f = deciding_fit(of_timer);
    if (!f->kernels) {
        add_blanks(g, 2);
        add_cell(g, PLAIN, "too few");
        add_blanks(g, 1);
        return;
    }
    const char *which = of_timer->steeper_at_the_end ? "largest" : "all";
    add_cell(g, how, "%.2f", hundredths(f->exponent));
    add_cell(g, PLAIN, "%.2f to %.2f", hundredths(f->low), hundredths(f->high));
    add_cell(g, PLAIN, "%s %s", which, grouped(f->kernels).text);
    add_cell(g, PLAIN, "%.2f", hundredths(of_timer->all.exponent));
}

static void add_row(grid *g, const selection *input, const scaling_row *row) {
    style how = row->growth.verdict == SUPERLINEAR ? BAD : PLAIN;
    add_fit(g, &row->growth, how);
    add_phrase(g, percent(row->sum.self_ns, row->wall_ns));
    add_phrase(g, percent(row->largest_self_ns, row->largest_wall_ns));
    add_cell(g, how, "%s", verdicts[row->growth.verdict]);
    add_timer_cell(g, input, &row->sum);
}

static void print_rows(const selection *input, const scaling *result, const char *table) {
    grid g = new_grid("Exponent|95% interval|<Fitted to|Overall|Time %|Largest %|<Verdict|<Timer");
    bool any_too_short = false;
    for (size_t i = 0; i < result->rows.count; i++) {
        const scaling_row *row = &result->rows.at[i];
        if (row->table != table)
            continue;
        add_row(&g, input, row);
        any_too_short |= row->sum.too_short;
    }
    print_grid(&g);
    if (any_too_short)
        explain_too_short();
    say(FAINT, "Self time grows as size to the exponent: 1 is linear, 2 is quadratic.");
    say(FAINT, "Overall is the fit to all kernels. Largest %% is the share of the largest kernel.");
}

static void print_fits(const selection *input, const scaling *result, const scaling_table *table) {
    const size_coverage *c = &table->coverage;
    say(BOLD, "Growth with size (%s): %s, from %s to %s", c->counter,
        counted(c->kernels, "kernel").text, grouped(c->smallest).text, grouped(c->largest).text);
    if (table->obstacle == SIZES_TOO_ALIKE)
        say(PLAIN, "The sizes span too little to tell: the largest must be %d times the smallest.",
            FIT_SPAN);
    else if (table->obstacle == TOO_FEW_KERNELS)
        say(PLAIN, "There are too few kernels to tell: a fit needs %d.", FIT_KERNELS);
    else
        print_rows(input, result, table->of->table);
}

void print_scaling(const selection *input, const scaling *result) {
    for (size_t i = 0; i < result->tables.count; i++) {
        const scaling_table *table = &result->tables.at[i];
        introduce_section(input, table->of);
        if (table->obstacle != NO_SIZES)
            print_fits(input, result, table);
        explain_coverage(&table->coverage);
    }
    mention_spawners(input);
}

/* ---- JSON ---- */

static void write_fit(json_writer *out, const char *key, const fit *f) {
    if (!f->kernels)
        return;
    begin_object(out, key);
    write_real(out, "exponent", f->exponent);
    write_real(out, "low", f->low);
    write_real(out, "high", f->high);
    write_uint(out, "kernels", f->kernels);
    write_uint(out, "from_size", f->from_size);
    end_object(out);
}

static void write_row(json_writer *out, const selection *input, const scaling_row *row) {
    begin_object(out, NULL);
    write_timer_name(out, input, row->sum.timer);
    write_table_name(out, row->table);
    write_real(out, "exponent", row->exponent);
    write_real(out, "low", deciding_fit(&row->growth)->low);
    write_real(out, "high", deciding_fit(&row->growth)->high);
    write_string(out, "verdict", verdicts[row->growth.verdict]);
    write_timer_figures(out, &row->sum);
    write_real(out, "share", (double)row->sum.self_ns / fmax((double)row->wall_ns, 1));
    write_bool(out, "too_short", row->sum.too_short);
    write_fit(out, "all", &row->growth.all);
    write_fit(out, "large_end", &row->growth.large_end);
    end_object(out);
}

void write_scaling(const selection *input, const scaling *result) {
    json_writer out = {.to = stdout};
    begin_object(&out, NULL);
    begin_array(&out, "tables");
    for (size_t i = 0; i < result->tables.count; i++) {
        begin_object(&out, NULL);
        write_table_name(&out, result->tables.at[i].of->table);
        write_coverage(&out, &result->tables.at[i].coverage);
        end_object(&out);
    }
    end_array(&out);
    begin_array(&out, "rows");
    for (size_t i = 0; i < result->rows.count; i++)
        write_row(&out, input, &result->rows.at[i]);
    end_array(&out);
    end_object(&out);
}
