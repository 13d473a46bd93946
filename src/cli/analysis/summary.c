#include "summary.h"

#include "statistics.h"

static void count_kernels(const selection *input, summary *s) {
    for (size_t i = 0; i < s->of->kernels.count; i++) {
        const kernel *k = s->of->kernels.at[i];
        if (k->name) {
            s->named++;
            s->joined += k->stretches > 1;
        } else {
            s->unnamed_ns = plus(s->unnamed_ns, k->wall_ns);
        }
        s->unfinished += k->unfinished;
        if (!input->rolled_up) {
            s->nested += k->parent != NONE;
            s->holds_others |= k->inner > 0;
        }
    }
}

static void count_processes(const selection *input, summary *s) {
    dictionary processes = {0}, runs = {0};
    uint64_t first_ns = UINT64_MAX, last_ns = 0;
    bool all_dated = true;
    for (size_t i = 0; i < s->of->kernels.count; i++) {
        const kernel *k = s->of->kernels.at[i];
        if (number_of(&processes, KEY(k->process)) < s->processes)
            continue;
        s->processes++;
        const process *p = process_of(input, k);
        if (p->run)
            intern(&runs, p->run);
        all_dated &= p->dated;
        if (p->first_ns < first_ns)
            first_ns = p->first_ns;
        if (p->last_ns > last_ns)
            last_ns = p->last_ns;
    }
    s->runs = runs.keys.count;
    s->elapsed_ns = all_dated ? last_ns - first_ns : 0;
    free_dictionary(&processes);
    free_dictionary(&runs);
}

/* ---- How a timer's time is spread over kernels ---- */

/* A timer's self time in each named kernel that ran it. */
typedef struct spread {
    series times;
    const kernel *worst;
    uint64_t worst_ns;
} spread;

static void add_to_spread(spread *of_timer, const kernel *k, uint64_t self_ns) {
    PUSH(of_timer->times, (double)self_ns);
    if (!of_timer->worst || self_ns > of_timer->worst_ns) {
        of_timer->worst = k;
        of_timer->worst_ns = self_ns;
    }
}

/* By index in the logbook. Only the chosen timers' are filled. */
static spread *gather_spreads(const selection *input, const section *s) {
    spread *spreads = allocate(input->book->timers.count, sizeof *spreads);
    tally one = new_tally(input);
    for (size_t i = 0; i < s->kernels.count; i++) {
        const kernel *k = s->kernels.at[i];
        if (!k->name)
            continue;
        tally_kernel(&one, k);
        for (size_t j = 0; j < one.timers.present.count; j++) {
            size_t index = one.timers.present.at[j];
            if (input->timers[index].chosen)
                add_to_spread(&spreads[index], k, one.timers.of[index].self_ns);
        }
    }
    free_tally(&one);
    return spreads;
}

static int by_self_time(const void *left, const void *right) {
    const timer_summary *a = left, *b = right;
    return largest_self_time_first(&a->sum, &b->sum);
}

static void summarise_timers(const selection *input, summary *s) {
    spread *spreads = gather_spreads(input, s->of);
    for (size_t i = 0; i < s->sum.timers.count; i++) {
        const spread *of_timer = &spreads[s->sum.timers.at[i].timer];
        series times = of_timer->times;
        timer_summary t = {.sum = s->sum.timers.at[i],
                           .kernels = times.count,
                           .worst_ns = of_timer->worst_ns,
                           .worst = of_timer->worst};
        t.median_ns = rounded(median(times.at, times.count));
        t.p95_ns = rounded(percentile(times.at, times.count, 95));
        PUSH(s->timers, t);
        free(times.at);
    }
    free(spreads);
    SORT(s->timers, by_self_time);
}

/* ---- The whole report ---- */

static void list_slowest(const selection *input, summary *s, size_t count) {
    sample_set samples = take_samples(input, s->of);
    SORT(samples.fastest, slowest_first);
    for (size_t i = 0; i < at_most(samples.fastest.count, count); i++)
        PUSH(s->slowest, samples.fastest.at[i]);
    free_samples(&samples);
}

static summary summarise_section(const selection *input, const section *of, size_t slowest_count) {
    summary s = {.of = of, .sum = profile_section(input, of)};
    count_kernels(input, &s);
    count_processes(input, &s);
    summarise_timers(input, &s);
    if (slowest_count)
        list_slowest(input, &s, slowest_count);
    return s;
}

report summarise(const selection *input, size_t slowest_count) {
    report result = {0};
    for (size_t i = 0; i < input->sections.count; i++) {
        summary s = summarise_section(input, &input->sections.at[i], slowest_count);
        timer_summaries *ranking = s.of->apart ? &result.timers_apart : &result.timers;
        for (size_t j = 0; j < s.timers.count; j++)
            PUSH(*ranking, s.timers.at[j]);
        PUSH(result.sections, s);
    }
    SORT(result.timers, by_self_time);
    SORT(result.timers_apart, by_self_time);
    return result;
}

void free_report(report *result) {
    for (size_t i = 0; i < result->sections.count; i++) {
        summary *s = &result->sections.at[i];
        free_profile(&s->sum);
        free(s->timers.at);
        free(s->slowest.at);
    }
    free(result->sections.at);
    free(result->timers.at);
    free(result->timers_apart.at);
}
