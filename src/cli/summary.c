#include "summary.h"

#include "statistics.h"

static void count_kernels(const logbook *book, summary *s) {
    dictionary processes = {0}, runs = {0};
    uint64_t first_ns = UINT64_MAX, last_ns = 0;
    bool dated = true;
    for (size_t i = 0; i < s->of->kernels.count; i++) {
        const kernel *k = s->of->kernels.at[i];
        const process *p = &book->processes.at[k->process];
        s->named += k->name != NULL;
        s->joined += k->name && k->stretches > 1;
        s->unfinished += k->unfinished;
        s->nested += k->parent != NONE && !book->chosen->roll_up;
        s->holds_others |= k->inner && !book->chosen->roll_up;
        s->unnamed_ns = plus(s->unnamed_ns, k->name ? 0 : k->wall_ns);
        number_of(&processes, KEY(k->process));
        if (p->run)
            intern(&runs, p->run);
        dated &= p->dated;
        first_ns = p->first_ns < first_ns ? p->first_ns : first_ns;
        last_ns = p->last_ns > last_ns ? p->last_ns : last_ns;
    }
    s->processes = processes.keys.count;
    s->runs = runs.keys.count;
    s->elapsed_ns = dated ? last_ns - first_ns : 0;
    free_dictionary(&processes);
    free_dictionary(&runs);
}

static void spread_over_kernels(const logbook *book, summary *s) {
    size_t *row_of = allocate(book->timers.count, sizeof *row_of);
    series *times = allocate(s->timers.count, sizeof *times);
    for (size_t row = 0; row < s->timers.count; row++)
        row_of[s->timers.at[row].timer] = row;

    tally one = new_tally(book, FLAT_ONLY);
    for (size_t i = 0; i < s->of->kernels.count; i++) {
        const kernel *k = s->of->kernels.at[i];
        tally_kernel(&one, k);
        for (size_t j = 0; k->name && j < one.timers.present.count; j++) {
            size_t index = one.timers.present.at[j];
            if (!book->timers.at[index].chosen)
                continue;
            timer_summary *t = &s->timers.at[row_of[index]];
            uint64_t self = one.timers.of[index].self_ns;
            PUSH(times[row_of[index]], (double)self);
            if (!t->worst || self > t->worst_ns) {
                t->worst = k;
                t->worst_ns = self;
            }
        }
    }
    for (size_t row = 0; row < s->timers.count; row++) {
        timer_summary *t = &s->timers.at[row];
        t->kernels = times[row].count;
        t->median_ns = rounded(median(times[row].at, t->kernels));
        t->p95_ns = rounded(percentile(times[row].at, t->kernels, 95));
        free(times[row].at);
    }
    free_tally(&one);
    free(times);
    free(row_of);
}

summary summarise(const logbook *book, const section *of) {
    summary s = {.of = of, .sum = new_tally(book, WITH_PATHS)};
    add_section(&s.sum, of);
    index_list ranked = ranked_timers(&s.sum);
    for (size_t i = 0; i < ranked.count; i++)
        PUSH(s.timers, (timer_summary){ranked.at[i], s.sum.timers.of[ranked.at[i]],
                                       .too_short = is_too_short(&s.sum, ranked.at[i])});
    free(ranked.at);
    count_kernels(book, &s);
    spread_over_kernels(book, &s);
    return s;
}

void free_summary(summary *s) {
    free_tally(&s->sum);
    free(s->timers.at);
}

void write_timer_summary(json_writer *out, const logbook *book, const timer_summary *t) {
    begin_object(out, NULL);
    write_timer_name(out, book, t->timer);
    write_table_name(out, book->timers.at[t->timer].table);
    write_figures(out, &t->sum);
    write_bool(out, "too_short", t->too_short);
    write_uint(out, "kernels", t->kernels);
    if (t->worst) {
        write_uint(out, "median_ns", t->median_ns);
        write_uint(out, "p95_ns", t->p95_ns);
        write_uint(out, "worst_ns", t->worst_ns);
        write_string(out, "kernel", t->worst->name);
    }
    end_object(out);
}

void write_summary(json_writer *out, const summary *s) {
    write_table_name(out, s->of->table);
    write_uint(out, "kernels", s->named);
    write_uint(out, "unfinished", s->unfinished);
    write_uint(out, "records", s->sum.records);
    write_uint(out, "processes", s->processes);
    write_uint(out, "runs", s->runs);
    write_uint(out, "wall_ns", s->sum.wall_ns);
    write_uint(out, "unaccounted_ns", unaccounted_ns(&s->sum));
    write_uint(out, "unnamed_ns", s->unnamed_ns);
    write_counters(out, &s->sum);
}
