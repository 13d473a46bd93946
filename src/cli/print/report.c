#include "report.h"

#include "json_parts.h"
#include "library_table.h"
#include "wording.h"

/* ---- Text ---- */

static void print_heading(const summary *s) {
    tks_text line = {0};
    put_part(&line, "%s summed over %s in %s", duration(s->sum.wall_ns).text,
             counted(s->named, "kernel").text, counted(s->processes, "process").text);
    if (s->runs > 1)
        put_part(&line, " and %s", counted(s->runs, "run").text);
    if (s->elapsed_ns)
        put_part(&line, "; %s elapsed", duration(s->elapsed_ns).text);
    say_lines(BOLD, &line);
}

static void add_timer_row(grid *g, const selection *input, const timer_summary *t,
                          uint64_t wall_ns) {
    add_phrase(g, duration(t->sum.self_ns));
    add_phrase(g, percent(t->sum.self_ns, wall_ns));
    add_phrase(g, duration(t->sum.total_ns));
    add_phrase(g, grouped(t->sum.calls));
    if (t->worst) {
        add_phrase(g, duration(t->median_ns));
        add_phrase(g, duration(t->p95_ns));
        add_phrase(g, duration(t->worst_ns));
        add_timer_cell(g, input, &t->sum);
        add_kernel_cell(g, t->worst);
    } else {
        add_blanks(g, 3);
        add_timer_cell(g, input, &t->sum);
        add_blanks(g, 1);
    }
}

static void add_unaccounted_row(grid *g, const profile *sum) {
    add_phrase(g, duration(sum->unaccounted_ns));
    add_phrase(g, percent(sum->unaccounted_ns, sum->wall_ns));
    add_blanks(g, 5);
    add_cell(g, PLAIN, UNACCOUNTED);
    add_blanks(g, 1);
}

static void print_flat(const selection *input, const summary *s) {
    grid g = new_grid("Self|Self %|Total|Calls|Median|95th|Worst|<Timer|<Worst kernel");
    bool any_too_short = false;
    for (size_t i = 0; i < s->timers.count; i++) {
        add_timer_row(&g, input, &s->timers.at[i], s->sum.wall_ns);
        any_too_short |= s->timers.at[i].sum.too_short;
    }
    if (!input->filters_timers)
        add_unaccounted_row(&g, &s->sum);
    print_grid(&g);
    print_counts(input, &s->sum);
    if (any_too_short)
        explain_too_short();
    if (s->named && s->timers.count)
        say(FAINT, "Median, 95th and Worst are of self time, in the kernels that ran the timer.");
}

static void print_notes(const selection *input, const summary *s) {
    if (s->unnamed_ns && s->named)
        say(FAINT, "Outside named kernels: %s (%s%%), included above.",
            duration(s->unnamed_ns).text, percent(s->unnamed_ns, s->sum.wall_ns).text);
    if (s->unfinished)
        say(FAINT, "%s unfinished: the thread or process ended first.",
            counted(s->unfinished, "kernel").text);
    if (s->joined)
        say(FAINT, "%s joined from several records.", counted(s->joined, "kernel").text);
    if (s->nested)
        say(FAINT, "%s inside others; --roll-up counts each as part of the outer one.",
            counted(s->nested, "kernel").text);
    else if (s->holds_others)
        say(FAINT, "Without the kernels inside these; --roll-up counts them in.");
    if (input->only_spawners)
        say(FAINT, "Every process here spawned others, so its time may hold its children's.");
}

static void print_slowest(const summary *s) {
    grid g = new_grid("Time|<Slowest kernels");
    for (size_t i = 0; i < s->slowest.count; i++) {
        add_phrase(&g, duration(s->slowest.at[i].ns));
        add_kernel_cell(&g, s->slowest.at[i].kernel);
    }
    putchar('\n');
    print_grid(&g);
}

void print_report(const selection *input, const report *result, const layout *how) {
    for (size_t i = 0; i < result->sections.count; i++) {
        const summary *s = &result->sections.at[i];
        introduce_section(input, s->of);
        print_heading(s);
        if (shows_as_tree(input, &s->sum, how))
            print_tree(input, &s->sum);
        else
            print_flat(input, s);
        print_notes(input, s);
        if (s->slowest.count)
            print_slowest(s);
    }
}

/* ---- JSON ---- */

static void write_tables(json_writer *out, const selection *input, const report *result,
                         size_t first, size_t end) {
    begin_array(out, "tables");
    for (size_t i = first; i < end; i++) {
        begin_object(out, NULL);
        write_summary(out, input, &result->sections.at[i]);
        end_object(out);
    }
    end_array(out);
}

void write_report(const selection *input, const report *result) {
    json_writer out = {.to = stdout};
    begin_object(&out, NULL);
    write_tables(&out, input, result, 0, input->main_sections);
    write_timer_summaries(&out, "rows", input, &result->timers);
    begin_object(&out, "spawners");
    write_tables(&out, input, result, input->main_sections, result->sections.count);
    write_timer_summaries(&out, "rows", input, &result->timers_apart);
    end_object(&out);
    end_object(&out);
}
