/* Prints outliers. For people, each table of timers has a ranking of its own, whose columns depend
 * on whether kernels were held against their size. JSON ranks those of all tables together. */
#include "wording.h"

enum { USUAL_ROWS = 10 };

/* ---- For people ---- */

static void add_ranked_figure(document *doc, const selection *input, uint64_t figure) {
    add_figure(doc, cell_amount(input, figure));
    set_style(doc, BOLD);
}

static void add_ratio(document *doc, uint64_t ns, uint64_t usual_ns) {
    if (!usual_ns) {
        add_cell(doc, "rare");
        return;
    }
    double ratio = (double)ns / (double)usual_ns;
    int decimals = ratio < 100 ? 1 : 0;
    add_cell(doc, "%.*fx", decimals, ratio);
}

static void add_place(document *doc, const kernel *k) {
    if (k->place == 1)
        add_cell(doc, "first");
    else
        add_figure(doc, grouped(k->place));
}

static void add_time_figures(document *doc, const selection *input, const outlier *o) {
    add_ranked_figure(doc, input, o->ns);
    add_ratio(doc, o->ns, o->usual_ns);
    add_place(doc, o->kernel);
    add_figure(doc, cell_amount(input, o->pass.self_ns));
    add_figure(doc, percent(o->pass.self_ns, o->ns));
}

static void add_size_figures(document *doc, const selection *input, const outlier *o) {
    add_ranked_figure(doc, input, o->score);
    add_figure(doc, cell_amount(input, o->ns));
    add_figure(doc, grouped((uint64_t)o->kernel->size));
    add_place(doc, o->kernel);
    add_figure(doc, cell_amount(input, o->pass.self_ns));
    add_ratio(doc, o->pass.self_ns, o->pass_usual_ns);
}

static const char *kernel_headings(const selection *input) {
    if (input->by_size)
        return by_unit(input, "Excess|Time|Size|Place|Pass time|x usual|`Pass|`Kernel",
                       "Excess|Cost|Size|Place|Pass cost|x usual|`Pass|`Kernel");
    return by_unit(input, "Time|x median|Place|Pass time|Pass %|`Pass|`Kernel",
                   "Cost|x median|Place|Pass cost|Pass %|`Pass|`Kernel");
}

static void add_kernels(document *doc, const selection *input, const outliers *result,
                        const outlier_table *table, size_t limit) {
    bool any_first = false;
    add_table(doc, kernel_headings(input));
    for (size_t i = 0; i < at_most(table->rows.count, limit); i++) {
        const outlier *o = &result->rows.at[table->rows.at[i]];
        if (result->by_size)
            add_size_figures(doc, input, o);
        else
            add_time_figures(doc, input, o);
        add_timer_cell(doc, input, &o->pass);
        add_kernel_cell(doc, o->kernel);
        any_first |= o->kernel->place == 1;
    }
    add_rows_left_out(doc, limit, table->found);
    add_footnote(doc);
    if (any_first)
        add_hint(doc,
                 "The first kernel of a process may pay for one-off set-up: try another order.");
}

static void add_group_row(document *doc, const selection *input, const kernel_group *group) {
    add_ranked_figure(doc, input, input->by_size ? group->score : group->ns);
    if (input->by_size)
        add_figure(doc, cell_amount(input, group->ns));
    add_figure(doc, grouped(group->kernels));
    if (!input->by_size) {
        add_figure(doc, cell_amount(input, group->pass.self_ns));
        add_figure(doc, percent(group->pass.self_ns, group->ns));
    }
    add_timer_cell(doc, input, &group->pass);
    add_cell(doc, "%s", group_title(input, group->name));
    add_kernel_cell(doc, group->worst);
}

static const char *group_headings(const selection *input) {
    if (input->by_size)
        return by_unit(input, "Excess|Time|Kernels|`Pass|`Group|`Worst kernel",
                       "Excess|Cost|Kernels|`Pass|`Group|`Worst kernel");
    return by_unit(input, "Time|Kernels|Pass time|Pass %|`Pass|`Group|`Worst kernel",
                   "Cost|Kernels|Pass cost|Pass %|`Pass|`Group|`Worst kernel");
}

static void add_groups(document *doc, const selection *input, const outliers *result,
                       const outlier_table *table, size_t limit) {
    add_table(doc, group_headings(input));
    for (size_t i = 0; i < at_most(table->groups.count, limit); i++)
        add_group_row(doc, input, &result->groups.at[table->groups.at[i]]);
    add_rows_left_out(doc, limit, table->groups.count);
    add_footnote(doc);
}

static void add_top_in(document *doc, top_finder *finder, const kernel *k, size_t pass) {
    add_top_function(doc, finder->input, k, pass, top_in_kernel(finder, k, pass));
}

/* Of the leading rows. A group has that of its worst kernel. */
static void add_top_functions(document *doc, top_finder *finder, const outliers *result,
                              const outlier_table *table, size_t limit) {
    size_t most = at_most(limit, LEADING_KERNELS);
    for (size_t i = 0; i < at_most(table->groups.count, most); i++) {
        const kernel_group *group = &result->groups.at[table->groups.at[i]];
        add_top_in(doc, finder, group->worst, group->pass.timer);
    }
    for (size_t i = 0; !table->groups.count && i < at_most(table->rows.count, most); i++) {
        const outlier *o = &result->rows.at[table->rows.at[i]];
        add_top_in(doc, finder, o->kernel, o->pass.timer);
    }
    add_footnote(doc);
}

static void add_time_heading(document *doc, const selection *input, const outlier_table *table) {
    const char *worst = by_unit(input, "slowest", "costliest");
    if (table->found && input->group_by)
        add_heading(doc, "The %s groups of %s, by `%s`", worst,
                    counted(table->found, "kernel").text, input->group_by);
    else if (table->found)
        add_heading(doc, "The %s of %s; the median took %s", worst,
                    counted(table->found, "kernel").text, amount(input, table->median_ns).text);
    else
        add_sentence(doc, NO_NAMED_KERNEL);
    if (table->found && input->inner)
        add_hint(doc, "Each has all that is inside it, so rows overlap. A recursion counts once.");
}

void add_size_heading(document *doc, const selection *input, const outlier_table *table) {
    const size_coverage *c = &table->coverage;
    if (!c->counter)
        return;
    size_t leading = input->group_by ? table->found : at_most(table->found, LEADING_KERNELS);
    add_heading(doc, "%s for their size (`%s`): %s of %s", by_unit(input, "Slow", "Costly"),
                c->counter, leading ? grouped(leading).text : "none",
                counted(c->kernels, "kernel").text);
    if (leading < table->found)
        add_words(doc, " hold %.0f%% of the excess",
                  fmin(100 * (double)table->leading_excess_ns / (double)table->excess_ns, 99));
}

void add_size_notes(document *doc, const selection *input, const size_coverage *c) {
    if (c->counter && c->kernels < FIT_KERNELS)
        add_note(doc, "With fewer than %d kernels, what is usual is only a guess.", FIT_KERNELS);
    add_repeats_note(doc, input, c);
    add_sizeless_notes(doc, input, c);
}

/* One that crashed early, or has no size, would be in no ranking. */
static void add_unfinished(document *doc, const kernel_list *unfinished, size_t limit) {
    if (!unfinished->count)
        return;
    add_heading(doc, "%s did not finish:", counted(unfinished->count, "kernel").text);
    add_table(doc, "Place|`Kernel");
    for (size_t i = 0; i < at_most(unfinished->count, limit); i++) {
        add_place(doc, unfinished->at[i]);
        add_kernel_cell(doc, unfinished->at[i]);
    }
    add_rows_left_out(doc, limit, unfinished->count);
}

void print_outliers(const selection *input, const outliers *result, const layout *how) {
    size_t limit = row_limit(how, result->by_size ? LEADING_KERNELS : USUAL_ROWS);
    top_finder finder = {.input = input};
    document doc = {0};
    add_clock_note(&doc, input);
    for (size_t i = 0; i < result->tables.count; i++) {
        const outlier_table *table = &result->tables.at[i];
        introduce_section(&doc, input, table->of);
        if (result->by_size)
            add_size_heading(&doc, input, table);
        else
            add_time_heading(&doc, input, table);
        if (table->found && input->group_by)
            add_groups(&doc, input, result, table, limit);
        else if (table->found)
            add_kernels(&doc, input, result, table, limit);
        add_top_functions(&doc, &finder, result, table, limit);
        if (result->by_size)
            add_size_notes(&doc, input, &table->coverage);
        add_unfinished(&doc, &table->unfinished, limit);
        print_document(&doc);
    }
    add_waiting_by_table(&doc, input);
    print_document(&doc);
}

/* ---- JSON ---- */

static void write_row(json_writer *out, const selection *input, const outliers *result,
                      const outlier *o) {
    write_kernel_name(out, input, o->kernel);
    write_uint(out, "total_ns", o->ns);
    write_uint(out, "usual_ns", o->usual_ns);
    if (result->by_size) {
        write_int(out, "size", o->kernel->size);
        write_uint(out, "excess_ns", o->score);
        write_uint(out, "usual_self_ns", o->pass_usual_ns);
    }
    write_timer_name(out, input, o->pass.timer);
    write_uint(out, "calls", o->pass.calls);
    write_uint(out, "self_ns", o->pass.self_ns);
    write_bool(out, "too_short", o->pass.too_short);
}

static void write_kernel_rows(json_writer *out, const selection *input, const outliers *result,
                              size_t limit) {
    top_finder finder = {.input = input};
    for (size_t i = 0; i < at_most(result->rows.count, limit); i++) {
        const outlier *o = &result->rows.at[i];
        begin_object(out, NULL);
        write_row(out, input, result, o);
        write_top_function(out, top_in_kernel(&finder, o->kernel, o->pass.timer));
        end_object(out);
    }
}

static void write_group_rows(json_writer *out, const selection *input, const outliers *result,
                             size_t limit) {
    top_finder finder = {.input = input};
    for (size_t i = 0; i < at_most(result->groups.count, limit); i++) {
        const kernel_group *group = &result->groups.at[i];
        begin_object(out, NULL);
        write_group_sums(out, input, group);
        if (result->by_size)
            write_uint(out, "excess_ns", group->score);
        write_top_function(out, top_in_kernel(&finder, group->worst, group->pass.timer));
        end_object(out);
    }
}

void write_outliers(const selection *input, const outliers *result, const layout *how) {
    json_writer out = begin_answer(stdout, JSON_INDENTED, input);
    begin_array(&out, "tables");
    for (size_t i = 0; i < result->tables.count; i++) {
        begin_object(&out, NULL);
        write_table_name(&out, result->tables.at[i].of->table);
        if (result->by_size) {
            write_coverage(&out, &result->tables.at[i].coverage);
            write_uint(&out, "excess_ns", result->tables.at[i].excess_ns);
        }
        write_uint(&out, "unfinished", result->tables.at[i].unfinished.count);
        write_waiting(&out, waiting_in_section(input, result->tables.at[i].of));
        end_object(&out);
    }
    end_array(&out);
    begin_array(&out, "rows");
    if (input->group_by)
        write_group_rows(&out, input, result, row_limit(how, ALL_ROWS));
    else
        write_kernel_rows(&out, input, result, row_limit(how, ALL_ROWS));
    end_array(&out);
    end_answer(&out);
}
