/* Finds the repeats of each kernel among a log's runs, and makes one sample of them. Then samples
 * may be added up by group, or put in order of size. */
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
typedef struct last_run_of_kind {
    const char *run;
    size_t process;
    uint64_t thread;
    bool is_scattered; /* some run had them on several threads, so their order is chance */
} last_run_of_kind;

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
    last_run_of_kind *of_kind = allocate(timed->count, sizeof *of_kind);
    for (size_t i = 0; i < timed->count; i++) {
        const kernel *k = timed->at[i].kernel;
        timed->at[i].kind = number_of(&kinds, KEY(k->lineage, (uint64_t)k->size));
        last_run_of_kind *last = &of_kind[timed->at[i].kind];
        last_run_of_kind now = {process_of(input, k)->run, k->process,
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
    dictionary groups = {0};
    index_map times_seen = {0};
    for (size_t i = 0; i < timed->count; i++) {
        timed_kernel *t = &timed->at[i];
        const char *run = process_of(input, t->kernel)->run;
        if (!run)
            continue;
        size_t turn = (*count_for(&times_seen, KEY(t->kind, (uintptr_t)run)))++;
        t->group = input->all.kernels.count + number_of(&groups, KEY(t->kind, turn));
    }
    free_index_map(&times_seen);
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

void tally_sample(tally *least, const sample_set *samples, const sample *s) {
    tally_kernel(least, s->kernel);
    tally one = new_tally(least->input);
    for (size_t i = 0; i < s->slower_count; i++) {
        const kernel *slower = samples->slower.at[s->first_slower + i];
        if (slower->unfinished)
            continue;
        tally_kernel(&one, slower);
        keep_least(least, &one);
    }
    free_tally(&one);
}

/* ---- Groups ---- */

kernel_group *add_to_group(grouper *g, const kernel *k, uint64_t ns, uint64_t score) {
    size_t number = number_of(&g->numbers, KEY((uintptr_t)k->group));
    if (number == g->groups.count) {
        PUSH(g->groups, (kernel_group){.table = k->table, .name = k->group});
        PUSH(g->members, (kernel_list){0});
    }
    kernel_group *group = &g->groups.at[number];
    group->kernels++;
    if (!k->is_in_own_group) {
        PUSH(g->members.at[number], k);
        group->ns = plus(group->ns, ns);
        group->score = plus(group->score, score);
    }
    if (!group->worst || score > group->worst_score) {
        group->worst = k;
        group->worst_score = score;
    }
    return group;
}

static timer_row largest_pass(const tally *sum) {
    timer_row largest = row_of_unaccounted(sum->input->filters_timers ? 0 : unaccounted_ns(sum));
    for (size_t i = 0; i < sum->timers.present.count; i++) {
        size_t index = sum->timers.present.at[i];
        if (sum->input->timers[index].chosen && sum->timers.of[index].self_ns > largest.self_ns)
            largest = row_of_timer(sum, index);
    }
    return largest;
}

/* Gives each group the pass that its kernels spent most in. */
static void blame_largest_passes(grouper *g, const selection *input) {
    tally sum = new_tally(input);
    for (size_t i = 0; i < g->groups.count; i++) {
        clear_tally(&sum);
        for (size_t j = 0; j < g->members.at[i].count; j++)
            add_kernel(&sum, g->members.at[i].at[j]);
        g->groups.at[i].pass = largest_pass(&sum);
    }
    free_tally(&sum);
}

static int highest_score_first(const void *left, const void *right) {
    const kernel_group *a = left, *b = right;
    if (a->score != b->score)
        return ORDER(b->score, a->score);
    return ORDER(a->worst->first, b->worst->first);
}

void sort_groups(group_list *groups) {
    SORT(*groups, highest_score_first);
}

void rank_groups(grouper *g, group_list *ranking) {
    sort_groups(&g->groups);
    for (size_t i = 0; i < g->groups.count; i++) {
        PUSH(*ranking, g->groups.at[i]);
        free(g->members.at[i].at);
    }
    free(g->groups.at);
    free(g->members.at);
    free_dictionary(&g->numbers);
}

void rank_groups_by_time(const selection *input, const sample_set *samples, group_list *ranking) {
    grouper g = {0};
    for (size_t i = 0; i < samples->fastest.count; i++) {
        const sample *one = &samples->fastest.at[i];
        add_to_group(&g, one->kernel, one->ns, one->ns);
    }
    blame_largest_passes(&g, input);
    rank_groups(&g, ranking);
}

/* ---- Sizes ---- */

static bool has_size(const kernel *k) {
    return k->name && k->size > 0;
}

static int smallest_first(const void *left, const void *right) {
    const sample *a = left, *b = right;
    if (a->kernel->size != b->kernel->size)
        return ORDER(a->kernel->size, b->kernel->size);
    return -slowest_first(a, b);
}

static sample_set take_sized_samples(const selection *input, const section *s) {
    sample_set samples = take_samples(input, s);
    size_t kept = 0;
    for (size_t i = 0; i < samples.fastest.count; i++)
        if (has_size(samples.fastest.at[i].kernel))
            samples.fastest.at[kept++] = samples.fastest.at[i];
    samples.fastest.count = kept;
    SORT(samples.fastest, smallest_first);
    return samples;
}

static bool is_inside_a_size(const selection *input, const kernel *k) {
    return !input->wanted.roll_up && k->parent != NONE &&
           has_size(&input->all.kernels.at[k->parent]);
}

static size_coverage measure_coverage(const selection *input, const section *s,
                                      const sample_set *sized) {
    size_coverage c = {.kernels = sized->fastest.count};
    if (c.kernels) {
        c.smallest = (uint64_t)sized->fastest.at[0].kernel->size;
        c.largest = (uint64_t)sized->fastest.at[c.kernels - 1].kernel->size;
    }
    for (size_t i = 0; i < c.kernels; i++) {
        const sample *one = &sized->fastest.at[i];
        c.repeated |= one->slower_count && !one->kernel->unfinished;
    }
    for (size_t i = 0; i < s->kernels.count; i++) {
        const kernel *k = s->kernels.at[i];
        c.wall_ns = plus(c.wall_ns, net_ns(k));
        if (has_size(k)) {
            c.counter = input->book->counters.at[k->size_counter].label;
            continue;
        }
        c.sizeless_ns = plus(c.sizeless_ns, net_ns(k));
        c.sized_without_name |= k->size > 0;
        c.sized_around |= is_inside_a_size(input, k);
    }
    return c;
}

size_study study_sizes(const selection *input, const section *s) {
    size_study study = {.input = input, .sized = take_sized_samples(input, s)};
    study.coverage = measure_coverage(input, s, &study.sized);
    return study;
}
