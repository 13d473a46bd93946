/* tickslot scaling: the exponent with which each timer's self time grows. */
#include "commands.h"
#include "growth.h"

typedef struct scaling_row {
    size_t timer;
    growth growth;
    double exponent; /* what it is ranked by; NAN if that is unclear */
    figures sum;     /* over the kernels with a size */
    uint64_t wall_ns, largest_self_ns, largest_wall_ns;
    bool too_short;
} scaling_row;

typedef LIST(scaling_row) scaling_list;

static const char *const verdicts[] = {[UNCLEAR] = "unknown",
                                       [SUBLINEAR] = "sublinear",
                                       [LINEAR] = "linear",
                                       [SUPERLINEAR] = "superlinear"};

static void add_rows(scaling_list *rows, const size_study *study) {
    tally sum = new_tally(study->book, FLAT_ONLY), largest = new_tally(study->book, FLAT_ONLY);
    if (study->sized.count)
        tally_sample(&largest, &sum, &study->sized.at[study->sized.count - 1]);
    clear_tally(&sum);
    for (size_t i = 0; i < study->sized.count; i++)
        add_kernel(&sum, study->sized.at[i].kernel);
    index_list timers = ranked_timers(&sum);
    for (size_t i = 0; i < timers.count; i++) {
        size_t index = timers.at[i];
        growth g = measure_growth(&study->points[index]);
        const fit *f = deciding_fit(&g);
        PUSH(*rows,
             (scaling_row){index, g, is_supported(f) ? f->exponent : NAN, sum.timers.of[index],
                           sum.wall_ns, largest.timers.of[index].self_ns, largest.wall_ns,
                           is_too_short(&sum, index)});
    }
    free(timers.at);
    free_tally(&sum);
    free_tally(&largest);
}

static int steepest_first(const void *left, const void *right) {
    const scaling_row *a = left, *b = right;
    int order = ORDER(!!isnan(a->exponent), !!isnan(b->exponent));
    order = order ? order : ORDER(b->exponent, a->exponent);
    order = order ? order : ORDER(b->sum.self_ns, a->sum.self_ns);
    return order ? order : ORDER(a->timer, b->timer);
}

/* ---- Text ---- */

/* So that a flat line does not show as -0.00. */
static double hundredths(double value) {
    return round(value * 100) / 100 + 0.0;
}

static void add_row(grid *g, const logbook *book, const scaling_row *row) {
    const fit *f = deciding_fit(&row->growth);
    style how = row->growth.verdict == SUPERLINEAR ? BAD : PLAIN;
    if (f->kernels) {
        add_cell(g, how, "%.2f", hundredths(f->exponent));
        add_cell(g, PLAIN, "%.2f to %.2f", hundredths(f->low), hundredths(f->high));
        add_cell(g, PLAIN, "%s%s", row->growth.steeper_at_the_end ? "largest " : "all ",
                 grouped(f->kernels).text);
        add_cell(g, PLAIN, "%.2f", hundredths(row->growth.all.exponent));
    } else {
        add_blanks(g, 2);
        add_cell(g, PLAIN, "too few");
        add_blanks(g, 1);
    }
    add_cell(g, PLAIN, "%s", percent(row->sum.self_ns, row->wall_ns).text);
    add_cell(g, PLAIN, "%s", percent(row->largest_self_ns, row->largest_wall_ns).text);
    add_cell(g, how, "%s", verdicts[row->growth.verdict]);
    add_cell(g, PLAIN, "%s%s", timer_label(book, row->timer), row->too_short ? " ~" : "");
}

static void print_rows(const logbook *book, const scaling_list *rows) {
    grid g = new_grid("Exponent|95% interval|<Fitted to|Overall|Time %|Largest %|<Verdict|<Timer");
    bool any_too_short = false;
    for (size_t i = 0; i < rows->count; i++) {
        add_row(&g, book, &rows->at[i]);
        any_too_short |= rows->at[i].too_short;
    }
    print_grid(&g);
    if (any_too_short)
        explain_too_short();
    say(FAINT, "Self time grows as size to the exponent: 1 is linear, 2 is quadratic.");
    say(FAINT, "Overall is the fit to all kernels. Largest %% is the share of the largest kernel.");
}

static void print_study(const size_study *study) {
    size_t count = study->sized.count;
    uint64_t least = (uint64_t)study->sized.at[0].kernel->size;
    uint64_t most = (uint64_t)study->sized.at[count - 1].kernel->size;
    say(BOLD, "Growth with size (%s): %s, from %s to %s", study->counter,
        counted(count, "kernel").text, grouped(least).text, grouped(most).text);
    if (most / FIT_SPAN < least) {
        say(PLAIN, "The sizes span too little to tell: the largest must be %d times the smallest.",
            FIT_SPAN);
    } else if (count < FIT_KERNELS) {
        say(PLAIN, "There are too few kernels to tell: a fit needs %d.", FIT_KERNELS);
    } else {
        scaling_list rows = {0};
        add_rows(&rows, study);
        SORT(rows, steepest_first);
        print_rows(study->book, &rows);
        free(rows.at);
    }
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

static void write_row(json_writer *out, const logbook *book, const scaling_row *row) {
    begin_object(out, NULL);
    write_timer_name(out, book, row->timer);
    write_table_name(out, book->timers.at[row->timer].table);
    write_real(out, "exponent", row->exponent);
    write_real(out, "low", deciding_fit(&row->growth)->low);
    write_real(out, "high", deciding_fit(&row->growth)->high);
    write_string(out, "verdict", verdicts[row->growth.verdict]);
    write_figures(out, &row->sum);
    write_real(out, "share", (double)row->sum.self_ns / fmax((double)row->wall_ns, 1));
    write_bool(out, "too_short", row->too_short);
    write_fit(out, "all", &row->growth.all);
    write_fit(out, "large_end", &row->growth.large_end);
    end_object(out);
}

static void write_scaling(const logbook *book) {
    json_writer out = {.to = stdout};
    scaling_list rows = {0};
    begin_object(&out, NULL);
    begin_array(&out, "tables");
    for (size_t i = 0; i < book->sections.count && !book->sections.at[i].apart; i++) {
        size_study study = study_sizes(book, &book->sections.at[i]);
        add_rows(&rows, &study);
        begin_object(&out, NULL);
        write_table_name(&out, book->sections.at[i].table);
        write_study(&out, &study);
        end_object(&out);
        free_study(&study);
    }
    end_array(&out);
    SORT(rows, steepest_first);
    begin_array(&out, "rows");
    for (size_t i = 0; i < rows.count; i++)
        write_row(&out, book, &rows.at[i]);
    end_array(&out);
    end_object(&out);
    free(rows.at);
}

int print_scaling(const logbook *book) {
    if (book->chosen->json) {
        write_scaling(book);
        return 0;
    }
    for (size_t i = 0; i < book->sections.count && !book->sections.at[i].apart; i++) {
        size_study study = study_sizes(book, &book->sections.at[i]);
        introduce_section(book, &book->sections.at[i]);
        if (study.sized.count)
            print_study(&study);
        print_study_notes(&study);
        free_study(&study);
    }
    mention_spawners(book);
    return 0;
}
