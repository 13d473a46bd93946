#include "rivals.h"

static const kernel *kernel_of(const size_study *study, size_t sample_index) {
    return study->sized.fastest.at[sample_index].kernel;
}

static point point_by_size(const size_study *study, timing t) {
    return (point){log((double)kernel_of(study, t.sample)->size), log((double)t.ns)};
}

point_list points_by_size(const size_study *study, const timing_list *timings) {
    point_list points = {0};
    for (size_t i = 0; i < timings->count; i++)
        PUSH(points, point_by_size(study, timings->at[i]));
    return points;
}

/* ---- Candidates ---- */

static void gather_counts(rival_finder *finder) {
    const logbook *book = finder->study->input->book;
    size_t samples = finder->study->sized.fastest.count;
    dictionary numbers = {0};
    tally one = new_full_tally(finder->study->input);
    for (size_t i = 0; i < samples; i++) {
        const kernel *k = kernel_of(finder->study, i);
        tally_kernel(&one, k);
        for (size_t j = 0; j < one.counters.present.count; j++) {
            size_t index = one.counters.present.at[j];
            if (index == k->size_counter || book->counters.at[index].is_fault)
                continue;
            size_t number = number_of(&numbers, KEY(index));
            if (number >= finder->counters.count)
                PUSH(finder->counters, (candidate_counter){book->counters.at[index].id,
                                                           allocate(samples, sizeof(int64_t))});
            finder->counters.at[number].counts[i] = one.counters.of[index].value;
        }
    }
    free_tally(&one);
    free_dictionary(&numbers);
}

/* There is no point in trying a tag that too few kernels have to fit. */
static void gather_tag_names(rival_finder *finder) {
    dictionary numbers = {0};
    index_list uses = {0};
    for (size_t i = 0; i < finder->study->sized.fastest.count; i++) {
        for (const tag *each = kernel_of(finder->study, i)->tags; each && each->name; each++) {
            size_t number = number_of(&numbers, KEY((uintptr_t)each->name));
            if (number >= uses.count)
                PUSH(uses, 0);
            if (++uses.at[number] == FIT_KERNELS)
                PUSH(finder->tag_names, each->name);
        }
    }
    free(uses.at);
    free_dictionary(&numbers);
}

rival_finder new_rival_finder(const size_study *study) {
    rival_finder finder = {.study = study};
    gather_counts(&finder);
    gather_tag_names(&finder);
    return finder;
}

void free_rival_finder(rival_finder *finder) {
    for (size_t i = 0; i < finder->counters.count; i++)
        free(finder->counters.at[i].counts);
    free(finder->counters.at);
    free(finder->tag_names.at);
}

/* ---- Trials ---- */

static bool covers_most(size_t kernels, const timing_list *timings) {
    return (double)kernels >= 0.8 * (double)timings->count;
}

static rival better_of(rival best, rival tried, const growth *g) {
    bool fits_far_better = tried.variance < g->variance / 2 &&
                           fits_better(tried.variance, g->variance, g->all.kernels);
    return fits_far_better && tried.variance < best.variance ? tried : best;
}

/* ---- Counters ---- */

static int leftmost_first(const void *left, const void *right) {
    const point *a = left, *b = right;
    return a->x != b->x ? ORDER(a->x, b->x) : ORDER(a->y, b->y);
}

static rival try_counter(const int64_t *counts, const timing_list *timings, const growth *g) {
    point_list points = {0};
    for (size_t i = 0; i < timings->count; i++) {
        timing t = timings->at[i];
        if (counts[t.sample] > 0)
            PUSH(points, (point){log((double)counts[t.sample]), log((double)t.ns)});
    }
    rival found = {.variance = INFINITY};
    if (covers_most(points.count, timings)) {
        SORT(points, leftmost_first);
        growth other = measure_growth(&points);
        if (other.verdict != UNCLEAR && other.follows_size)
            found = (rival){.variance = other.variance,
                            .exponent = known_exponent(&other),
                            .disagrees = other.verdict != g->verdict};
    }
    free(points.at);
    return found;
}

rival find_rival_counter(const rival_finder *finder, const timing_list *timings, const growth *g) {
    rival best = {.variance = INFINITY};
    for (size_t i = 0; i < finder->counters.count; i++) {
        rival tried = try_counter(finder->counters.at[i].counts, timings, g);
        tried.name = finder->counters.at[i].id;
        best = better_of(best, tried, g);
    }
    return best;
}

/* ---- Tags ---- */

enum { MOST_GROUPS = 32 }; /* a tag with more values, such as a hash, names no kind of kernel */

typedef struct tag_group {
    point_list points;
    double ns;
} tag_group;

typedef LIST(tag_group) tag_groups;

/* Kernels without the tag are a group too. */
static tag_groups group_by_tag(const size_study *study, const char *name,
                               const timing_list *timings) {
    tag_groups groups = {0};
    dictionary numbers = {0};
    for (size_t i = 0; i < timings->count; i++) {
        timing t = timings->at[i];
        const char *value = value_of_tag(kernel_of(study, t.sample)->tags, name);
        size_t number = number_of(&numbers, KEY((uintptr_t)value));
        if (number >= groups.count)
            PUSH(groups, (tag_group){0});
        PUSH(groups.at[number].points, point_by_size(study, t));
        groups.at[number].ns += (double)t.ns;
    }
    free_dictionary(&numbers);
    return groups;
}

static void free_groups(tag_groups *groups) {
    for (size_t i = 0; i < groups->count; i++)
        free(groups->at[i].points.at);
    free(groups->at);
}

/* Among many groups some will differ by chance, so those that do must have a tenth of the time. */
static rival try_tag(const size_study *study, const char *name, const timing_list *timings,
                     const growth *g) {
    tag_groups groups = group_by_tag(study, name, timings);
    bool is_worth_trying = groups.count > 1 && groups.count <= MOST_GROUPS;
    size_t judged = 0;
    double squares = 0, all_ns = 0, disagreeing_ns = 0;
    for (size_t i = 0; is_worth_trying && i < groups.count; i++) {
        const tag_group *group = &groups.at[i];
        growth own = measure_growth(&group->points);
        all_ns += group->ns;
        if (own.verdict != UNCLEAR) {
            judged += group->points.count;
            squares += own.variance * (double)group->points.count;
            disagreeing_ns += own.verdict != g->verdict ? group->ns : 0;
        }
    }
    free_groups(&groups);
    return (rival){.name = name,
                   .variance = covers_most(judged, timings) ? squares / (double)judged : INFINITY,
                   .disagrees = disagreeing_ns > all_ns / 10};
}

rival find_rival_tag(const rival_finder *finder, const timing_list *timings, const growth *g) {
    rival best = {.variance = INFINITY};
    for (size_t i = 0; i < finder->tag_names.count; i++)
        best = better_of(best, try_tag(finder->study, finder->tag_names.at[i], timings, g), g);
    return best;
}
