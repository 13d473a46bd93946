#include "samples.h"

/* One run of a kernel. The repeats of one kernel have the same group. */
typedef struct timed_kernel {
    const kernel *kernel;
    uint64_t ns;
    size_t kind;    /* the same for kernels of one lineage and size */
    uint64_t order; /* decides its turn among those of its kind in its run */
    size_t group;
} timed_kernel;

typedef LIST(timed_kernel) timed_list;

int slowest_first(const void *left, const void *right) {
    const sample *a = left, *b = right;
    if (a->ns != b->ns)
        return ORDER(b->ns, a->ns);
    return ORDER(a->kernel->first, b->kernel->first);
}

static int by_group_then_fastest(const void *left, const void *right) {
    const timed_kernel *a = left, *b = right;
    if (a->group != b->group)
        return ORDER(a->group, b->group);
    if (a->kernel->unfinished != b->kernel->unfinished)
        return ORDER(a->kernel->unfinished, b->kernel->unfinished);
    if (a->ns != b->ns)
        return ORDER(a->ns, b->ns);
    return ORDER(b->kernel->first, a->kernel->first);
}

/* If timers are filtered, a kernel that spent nothing in them is left out. Each begins in a group
 * of its own, whose number is below the count of all kernels. */
static timed_list time_named_kernels(const selection *input, const section *s) {
    timed_list timed = {0};
    tally one = new_tally(input);
    for (size_t i = 0; i < s->kernels.count; i++) {
        const kernel *k = s->kernels.at[i];
        if (!k->name)
            continue;
        uint64_t ns = net_ns(k);
        if (input->filters_timers) {
            tally_kernel(&one, k);
            ns = chosen_ns(&one);
        }
        if (ns || !input->filters_timers)
            PUSH(timed, (timed_kernel){.kernel = k, .ns = ns, .group = i});
    }
    free_tally(&one);
    return timed;
}

/* Where the kernels of one kind ran, in the run that was seen last. */
typedef struct whereabouts {
    const char *run;
    size_t process;
    uint64_t thread;
    bool is_scattered; /* some run had them on several threads, so their order is chance */
} whereabouts;

static int by_kind_then_order(const void *left, const void *right) {
    const timed_kernel *a = left, *b = right;
    if (a->kind != b->kind)
        return ORDER(a->kind, b->kind);
    if (a->order != b->order)
        return ORDER(a->order, b->order);
    return ORDER(a->kernel->first, b->kernel->first);
}

static void put_in_turn(const selection *input, timed_list *timed) {
    dictionary kinds = {0};
    whereabouts *of_kind = allocate(timed->count, sizeof *of_kind);
    for (size_t i = 0; i < timed->count; i++) {
        const kernel *k = timed->at[i].kernel;
        timed->at[i].kind = number_of(&kinds, KEY(k->lineage, (uint64_t)k->size));
        whereabouts *last = &of_kind[timed->at[i].kind];
        whereabouts now = {process_of(input, k)->run, k->process,
                           input->book->records.at[k->first].thread, last->is_scattered};
        if (now.run == last->run && (now.process != last->process || now.thread != last->thread))
            now.is_scattered = true;
        *last = now;
    }
    for (size_t i = 0; i < timed->count; i++)
        if (of_kind[timed->at[i].kind].is_scattered)
            timed->at[i].order = timed->at[i].ns;
    SORT(*timed, by_kind_then_order);
    free(of_kind);
    free_dictionary(&kinds);
}

/* Kernels of one kind are repeats only across named runs: the second `main` of one run goes with
 * the second of the next. Where their order is chance, the second fastest does. */
static void group_repeats(const selection *input, timed_list *timed) {
    put_in_turn(input, timed);
    dictionary in_runs = {0}, groups = {0};
    size_t *times_seen = allocate(timed->count, sizeof *times_seen);
    for (size_t i = 0; i < timed->count; i++) {
        timed_kernel *t = &timed->at[i];
        const char *run = process_of(input, t->kernel)->run;
        if (!run)
            continue;
        size_t turn = times_seen[number_of(&in_runs, KEY(t->kind, (uintptr_t)run))]++;
        t->group = input->all.kernels.count + number_of(&groups, KEY(t->kind, turn));
    }
    free(times_seen);
    free_dictionary(&in_runs);
    free_dictionary(&groups);
}

sample_set take_samples(const selection *input, const section *s) {
    timed_list timed = time_named_kernels(input, s);
    if (input->several_runs) {
        group_repeats(input, &timed);
        SORT(timed, by_group_then_fastest);
    }

    sample_set samples = {0};
    for (size_t i = 0; i < timed.count; i++) {
        const timed_kernel *t = &timed.at[i];
        if (i == 0 || t->group != timed.at[i - 1].group) {
            PUSH(samples.fastest, (sample){t->kernel, t->ns, .first_slower = samples.slower.count});
        } else {
            PUSH(samples.slower, t->kernel);
            samples.fastest.at[samples.fastest.count - 1].slower_count++;
        }
    }
    free(timed.at);
    return samples;
}

void free_samples(sample_set *samples) {
    free(samples->fastest.at);
    free(samples->slower.at);
}

sampler new_sampler(const selection *input, const sample_set *samples) {
    return (sampler){samples, new_tally(input), new_tally(input)};
}

const tally *tally_sample(sampler *maker, const sample *s) {
    tally_kernel(&maker->least, s->kernel);
    for (size_t i = 0; i < s->slower_count; i++) {
        const kernel *repeat = maker->samples->slower.at[s->first_slower + i];
        if (repeat->unfinished)
            continue;
        tally_kernel(&maker->repeat, repeat);
        keep_least(&maker->least, &maker->repeat);
    }
    return &maker->least;
}

void free_sampler(sampler *maker) {
    free_tally(&maker->least);
    free_tally(&maker->repeat);
}
