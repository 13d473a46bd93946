#include "sizes.h"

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

static void add_point(size_study *study, size_t timer_index, double log_size, uint64_t ns) {
    point_list *points = &study->points[slot_of(study->input, timer_index)];
    if (ns)
        PUSH(*points, (point){log_size, log((double)ns)});
}

static void gather_points(size_study *study) {
    sampler maker = new_sampler(study->input, &study->sized);
    for (size_t i = 0; i < study->sized.fastest.count; i++) {
        const sample *s = &study->sized.fastest.at[i];
        if (s->kernel->unfinished)
            continue;
        const tally *one = tally_sample(&maker, s);
        double log_size = log((double)s->kernel->size);
        for (size_t j = 0; j < one->timers.present.count; j++) {
            size_t index = one->timers.present.at[j];
            add_point(study, index, log_size, one->timers.of[index].self_ns);
        }
        add_point(study, NONE, log_size, unaccounted_ns(one));
    }
    free_sampler(&maker);
}

size_study study_sizes(const selection *input, const section *s) {
    size_study study = {.input = input, .sized = take_sized_samples(input, s)};
    study.coverage = measure_coverage(input, s, &study.sized);
    study.slots = s->slots;
    study.points = allocate(study.slots, sizeof *study.points);
    gather_points(&study);
    return study;
}

void free_study(size_study *study) {
    for (size_t i = 0; i < study->slots; i++)
        free(study->points[i].at);
    free(study->points);
    free_samples(&study->sized);
}
