/* tickslot report: where the time goes. */
#include "commands.h"
#include "samples.h"
#include "summary.h"

#include <inttypes.h>

/* ---- Text ---- */

static void print_heading(const summary *s) {
    say(BOLD, "%s summed over %s in %s%s%s%s%s%s", duration(s->sum.wall_ns).text,
        counted(s->named, "kernel").text, counted(s->processes, "process").text,
        s->runs > 1 ? " and " : "", s->runs > 1 ? counted(s->runs, "run").text : "",
        s->elapsed_ns ? "; " : "", s->elapsed_ns ? duration(s->elapsed_ns).text : "",
        s->elapsed_ns ? " elapsed" : "");
}

static void print_tree(const summary *s) {
    tks_full_profile snapshot = take_snapshot(&s->sum);
    tks_text text = {0};
    tks_write_figures(&text, &snapshot, false);
    print_text(&text);
    free_snapshot(&snapshot);
}

static void print_counters(const tally *sum) {
    for (int faults = 0; faults <= 1; faults++) {
        for (size_t i = 0; i < sum->counters.present.count; i++) {
            size_t index = sum->counters.present.at[i];
            const counter *c = &sum->book->counters.at[index];
            const char *meaning = tks_fault_meaning(c->id);
            int64_t value = sum->counters.of[index].value;
            if (!faults && !c->is_fault)
                say(PLAIN, "%s: %" PRId64, c->label, value);
            if (faults && c->is_fault)
                say(BAD, "Fault: %" PRId64 " %s (%s)", value, c->id,
                    meaning ? meaning : "of a kind that is new");
        }
    }
}

static void print_flat(const logbook *book, const summary *s) {
    grid g = new_grid("Self|Self %|Total|Calls|Median|95th|Worst|<Timer|<Worst kernel");
    bool any_too_short = false;
    for (size_t i = 0; i < s->timers.count; i++) {
        const timer_summary *t = &s->timers.at[i];
        add_duration(&g, t->sum.self_ns);
        add_cell(&g, PLAIN, "%s", percent(t->sum.self_ns, s->sum.wall_ns).text);
        add_duration(&g, t->sum.total_ns);
        add_cell(&g, PLAIN, "%s", grouped(t->sum.calls).text);
        const uint64_t spread[] = {t->median_ns, t->p95_ns, t->worst_ns};
        for (size_t j = 0; j < COUNT_OF(spread); j++)
            add_cell(&g, PLAIN, "%s", t->worst ? duration(spread[j]).text : "");
        add_cell(&g, PLAIN, "%s%s", timer_label(book, t->timer), t->too_short ? " ~" : "");
        if (t->worst)
            add_kernel_cell(&g, t->worst);
        else
            add_blanks(&g, 1);
        any_too_short |= t->too_short;
    }
    if (!book->chosen->timers.count) {
        add_duration(&g, unaccounted_ns(&s->sum));
        add_cell(&g, PLAIN, "%s", percent(unaccounted_ns(&s->sum), s->sum.wall_ns).text);
        add_blanks(&g, 5);
        add_cell(&g, PLAIN, UNACCOUNTED);
        add_blanks(&g, 1);
    }
    print_grid(&g);
    print_counters(&s->sum);
    if (any_too_short)
        explain_too_short();
    if (s->named && s->timers.count)
        say(FAINT, "Median, 95th and Worst are of self time, in the kernels that ran the timer.");
}

static void print_slowest(const logbook *book, const summary *s) {
    sample_list samples = take_samples(book, s->of);
    SORT(samples, slowest_first);
    size_t count = rows_to_print(book->chosen, samples.count, 5);
    if (count) {
        grid g = new_grid("Time|<Slowest kernels");
        for (size_t i = 0; i < count; i++) {
            add_duration(&g, samples.at[i].ns);
            add_kernel_cell(&g, samples.at[i].kernel);
        }
        putchar('\n');
        print_grid(&g);
    }
    free(samples.at);
}

static void print_notes(const summary *s) {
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
}

static void print_section(const logbook *book, const summary *s) {
    introduce_section(book, s->of);
    print_heading(s);
    if (shows_as_tree(&s->sum))
        print_tree(s);
    else
        print_flat(book, s);
    print_notes(s);
    if (book->only_spawners)
        say(FAINT, "Every process here spawned others, so its time may hold its children's.");
    print_slowest(book, s);
}

/* ---- JSON ---- */

static int by_self_time(const void *left, const void *right) {
    const timer_summary *a = left, *b = right;
    int order = ORDER(b->sum.self_ns, a->sum.self_ns);
    return order ? order : ORDER(a->timer, b->timer);
}

static void write_sections(json_writer *out, const logbook *book, bool apart) {
    LIST(timer_summary) rows = {0};
    begin_array(out, "tables");
    for (size_t i = 0; i < book->sections.count; i++) {
        if (book->sections.at[i].apart != apart)
            continue;
        summary s = summarise(book, &book->sections.at[i]);
        begin_object(out, NULL);
        write_summary(out, &s);
        end_object(out);
        for (size_t j = 0; j < s.timers.count; j++)
            PUSH(rows, s.timers.at[j]);
        free_summary(&s);
    }
    end_array(out);
    SORT(rows, by_self_time);
    begin_array(out, "rows");
    for (size_t i = 0; i < rows.count; i++)
        write_timer_summary(out, book, &rows.at[i]);
    end_array(out);
    free(rows.at);
}

static void write_report(const logbook *book) {
    json_writer out = {.to = stdout};
    begin_object(&out, NULL);
    write_sections(&out, book, false);
    begin_object(&out, "spawners");
    write_sections(&out, book, true);
    end_object(&out);
    end_object(&out);
}

int print_report(const logbook *book) {
    if (book->chosen->json) {
        write_report(book);
        return 0;
    }
    for (size_t i = 0; i < book->sections.count; i++) {
        summary s = summarise(book, &book->sections.at[i]);
        print_section(book, &s);
        free_summary(&s);
    }
    return 0;
}
