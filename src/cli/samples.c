#include "samples.h"

/* ---- One sample a kernel ---- */

int slowest_first(const void *left, const void *right) {
    const sample *a = left, *b = right;
    int order = ORDER(b->ns, a->ns);
    return order ? order : ORDER(a->kernel->first, b->kernel->first);
}

static int by_group_then_time(const void *left, const void *right) {
    const sample *a = left, *b = right;
    return a->group != b->group ? ORDER(a->group, b->group) : slowest_first(left, right);
}

/* Kernels of one name and size are repeats only across runs: the second `main` of one run goes
 * with the second of the next. */
static void group_repeats(const logbook *book, sample_list *samples) {
    dictionary in_runs = {0}, groups = {0};
    size_t *seen = allocate(samples->count, sizeof *seen);
    for (size_t i = 0; i < samples->count; i++) {
        const kernel *k = samples->at[i].kernel;
        const char *run = book->processes.at[k->process].run;
        uint64_t size = (uint64_t)k->size;
        if (!run) {
            samples->at[i].group = samples->count + i;
            continue;
        }
        size_t turn = seen[number_of(&in_runs, KEY(k->lineage, size, (uintptr_t)run))]++;
        samples->at[i].group = number_of(&groups, KEY(k->lineage, size, turn));
    }
    free(seen);
    free_dictionary(&in_runs);
    free_dictionary(&groups);
}

/* Each group runs from its slowest repeat to its fastest. */
static sample_list keep_fastest(const sample_list *all) {
    sample_list kept = {allocate(all->count, sizeof(sample)), 0, all->count};
    sample *slower = kept.at + all->count;
    for (size_t i = 0, others = 0; i < all->count; i++) {
        if (i + 1 < all->count && all->at[i + 1].group == all->at[i].group) {
            *--slower = all->at[i];
            others++;
            continue;
        }
        kept.at[kept.count++] = (sample){all->at[i].kernel, all->at[i].ns, 0, slower, others};
        others = 0;
    }
    return kept;
}

sample_list take_samples(const logbook *book, const section *s) {
    sample_list samples = {0};
    tally one = new_tally(book, FLAT_ONLY);
    bool filtered = book->chosen->timers.count;
    for (size_t i = 0; i < s->kernels.count; i++) {
        const kernel *k = s->kernels.at[i];
        if (filtered)
            tally_kernel(&one, k);
        if (k->name && (!filtered || chosen_ns(&one)))
            PUSH(samples, (sample){k, .ns = filtered ? chosen_ns(&one) : k->wall_ns});
    }
    free_tally(&one);

    group_repeats(book, &samples);
    SORT(samples, by_group_then_time);
    sample_list fastest = keep_fastest(&samples);
    free(samples.at);
    return fastest;
}

void tally_sample(tally *one, tally *spare, const sample *s) {
    tally_kernel(one, s->kernel);
    for (size_t i = 0; i < s->slower_count; i++) {
        tally_kernel(spare, s->slower[i].kernel);
        keep_least(one, spare);
    }
}

/* ---- Time against size ---- */

size_t slot_of(const logbook *book, size_t timer_index) {
    return timer_index == NONE ? book->timers.count : timer_index;
}

static bool has_size(const kernel *k) {
    return k->name && k->size > 0;
}

static int smallest_first(const void *left, const void *right) {
    const sample *a = left, *b = right;
    int order = ORDER(a->kernel->size, b->kernel->size);
    return order ? order : slowest_first(right, left);
}

static void add_point(size_study *study, size_t timer_index, double log_size, uint64_t ns) {
    point_list *points = &study->points[slot_of(study->book, timer_index)];
    if (ns)
        PUSH(*points, (point){log_size, log((double)ns)});
}

static void gather_points(size_study *study) {
    tally one = new_tally(study->book, FLAT_ONLY), spare = new_tally(study->book, FLAT_ONLY);
    for (size_t i = 0; i < study->sized.count; i++) {
        const kernel *k = study->sized.at[i].kernel;
        if (k->unfinished)
            continue;
        tally_sample(&one, &spare, &study->sized.at[i]);
        study->repeated |= study->sized.at[i].slower_count > 0;
        double log_size = log((double)k->size);
        for (size_t j = 0; j < one.timers.present.count; j++) {
            size_t index = one.timers.present.at[j];
            add_point(study, index, log_size, one.timers.of[index].self_ns);
        }
        add_point(study, NONE, log_size, unaccounted_ns(&one));
    }
    free_tally(&one);
    free_tally(&spare);
}

size_study study_sizes(const logbook *book, const section *s) {
    size_study study = {book, take_samples(book, s), .slots = slot_of(book, NONE) + 1};
    size_t kept = 0;
    for (size_t i = 0; i < study.sized.count; i++)
        if (has_size(study.sized.at[i].kernel))
            study.sized.at[kept++] = study.sized.at[i];
    study.sized.count = kept;
    SORT(study.sized, smallest_first);

    for (size_t i = 0; i < s->kernels.count; i++) {
        const kernel *k = s->kernels.at[i];
        study.wall_ns = plus(study.wall_ns, k->wall_ns);
        if (has_size(k))
            study.counter = book->counters.at[k->size_counter].label;
        else
            study.sizeless_ns = plus(study.sizeless_ns, k->wall_ns);
        study.sized_without_name |= !k->name && k->size > 0;
        study.sized_around |= !has_size(k) && k->parent != NONE && !book->chosen->roll_up &&
                              has_size(&book->kernels.at[k->parent]);
    }
    study.points = allocate(study.slots, sizeof *study.points);
    gather_points(&study);
    return study;
}

void free_study(size_study *study) {
    for (size_t i = 0; i < study->slots; i++)
        free(study->points[i].at);
    free(study->points);
    free(study->sized.at);
}

void print_study_notes(const size_study *study) {
    if (study->sized.count)
        say(FAINT,
            study->repeated
                ? "Of the runs of a kernel, each pass's fastest counts."
                : "One run only: on a busy machine, 'tickslot record -n 3' filters out stalls.");
    if (study->sizeless_ns)
        say(PLAIN, "Left out: %s (%s%% of the time) had no size.",
            duration(study->sizeless_ns).text, percent(study->sizeless_ns, study->wall_ns).text);
    if (study->sized_without_name && !study->sized.count)
        say(PLAIN, "The size was counted outside named kernels. Count it inside a TIME_KERNEL.");
    if (study->sized_around)
        say(PLAIN, "Kernels with no size lie inside ones with a size; --roll-up counts them in.");
}

void write_study(json_writer *out, const size_study *study) {
    write_uint(out, "kernels", study->sized.count);
    write_uint(out, "wall_ns", study->wall_ns);
    write_uint(out, "no_size_ns", study->sizeless_ns);
}
