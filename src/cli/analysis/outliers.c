/* Which kernels are slow, and in which pass: the result that `outliers` prints.
 *
 * If the selection names no size, all kernels rank by their time, and the largest pass is blamed.
 * If it does, each pass of a kernel is held against its usual time at that  size. What it
 * took beyond that is its excess. Kernels rank by the sum, and the largest excess is blamed.
 *
 * Groups rank by the sum of their kernels. By size, only the kernels that are slow count, and the
 * worst of them gives the pass to blame. */
#include "results.h"

/* ---- One kernel ---- */

typedef struct weighing {
    outlier found;
    uint64_t largest_excess;
} weighing;

static void weigh_pass(weighing *w, const tally *one, size_t timer_index, const curve *curves) {
    const curve *c = &curves[slot_of(one->input, timer_index)];
    timer_row pass = row_of_timer(one, timer_index);
    double usual = usual_ns(c, w->found.kernel->size);
    double self = (double)pass.self_ns;
    uint64_t excess = self > usual * c->tolerance ? rounded(self - usual) : 0;
    w->found.score = plus(w->found.score, excess);
    w->found.usual_ns = plus(w->found.usual_ns, rounded(usual));
    if (excess > w->largest_excess) {
        w->largest_excess = excess;
        w->found.pass = pass;
        w->found.pass_usual_ns = rounded(usual);
    }
}

/* `curves` has one for each slot. Unaccounted time counts as a pass, unless timers are filtered. */
static outlier weigh(const sample *s, const tally *one, const curve *curves) {
    weighing w = {.found = {.kernel = s->kernel, .ns = s->ns, .pass = row_of_unaccounted(0)}};
    for (size_t i = 0; i < one->timers.present.count; i++) {
        size_t index = one->timers.present.at[i];
        if (one->input->timers[index].chosen)
            weigh_pass(&w, one, index, curves);
    }
    if (!one->input->filters_timers)
        weigh_pass(&w, one, NONE, curves);
    return w.found;
}

/* ---- By time ---- */

static uint64_t median_time(const sample_set *samples) {
    series times = {0};
    for (size_t i = 0; i < samples->fastest.count; i++)
        PUSH(times, (double)samples->fastest.at[i].ns);
    uint64_t middle = rounded(median(times.at, times.count));
    free(times.at);
    return middle;
}

/* Against these, all of a pass's time is excess. The caller frees them. */
static curve *empty_curves(size_t slots) {
    curve *curves = allocate(slots, sizeof *curves);
    for (size_t i = 0; i < slots; i++)
        curves[i] = no_curve;
    return curves;
}

static outlier_table add_slowest(outliers *result, const selection *input, const section *s) {
    sample_set samples = take_samples(input, s);
    outlier_table table = {
        .of = s, .found = samples.fastest.count, .median_ns = median_time(&samples)};
    curve *curves = empty_curves(s->slots);
    tally least = new_tally(input);
    for (size_t i = 0; i < samples.fastest.count; i++) {
        const sample *one = &samples.fastest.at[i];
        tally_sample(&least, &samples, one);
        outlier o = weigh(one, &least, curves);
        o.score = o.ns;
        o.usual_ns = table.median_ns;
        PUSH(result->rows, o);
    }
    free_tally(&least);
    if (input->group_by)
        rank_groups_by_time(input, &samples, &result->groups);
    free(curves);
    free_samples(&samples);
    return table;
}

/* ---- By size ---- */

/* One small pass that stumbled does not make a kernel slow. */
static bool is_slow_for_size(const outlier *o) {
    return o->score > o->ns / 10 && o->ns > o->usual_ns;
}

static void group_by_excess(outliers *result, size_t first_row) {
    grouper g = {0};
    for (size_t i = first_row; i < result->rows.count; i++) {
        const outlier *o = &result->rows.at[i];
        if (o->kernel->is_in_own_group)
            continue;
        kernel_group *group = add_to_group(&g, o->kernel, o->ns, o->score);
        if (group->worst == o->kernel)
            group->pass = o->pass;
    }
    rank_groups(&g, &result->groups);
}

static void add_point(point_list *points, double log_size, uint64_t ns) {
    if (ns)
        PUSH(*points, (point){.x = log_size, .y = log((double)ns)});
}

/* By slot. Unfinished kernels give no points. */
static curve *fit_curves(const size_study *study, size_t slots) {
    point_list *points = allocate(slots, sizeof *points);
    tally one = new_tally(study->input);
    for (size_t i = 0; i < study->sized.fastest.count; i++) {
        const sample *s = &study->sized.fastest.at[i];
        if (s->kernel->unfinished)
            continue;
        tally_sample(&one, &study->sized, s);
        double log_size = log((double)s->kernel->size);
        for (size_t j = 0; j < one.timers.present.count; j++) {
            size_t index = one.timers.present.at[j];
            add_point(&points[slot_of(study->input, index)], log_size,
                      one.timers.of[index].self_ns);
        }
        add_point(&points[slot_of(study->input, NONE)], log_size, unaccounted_ns(&one));
    }
    free_tally(&one);

    curve *curves = allocate(slots, sizeof *curves);
    for (size_t i = 0; i < slots; i++) {
        curves[i] = fit_curve(&points[i], study->coverage.kernels);
        free(points[i].at);
    }
    free(points);
    return curves;
}

static outlier_table add_slow_for_size(outliers *result, const selection *input, const section *s) {
    size_study study = study_sizes(input, s);
    outlier_table table = {.of = s, .coverage = study.coverage};
    curve *curves = fit_curves(&study, s->slots);

    tally least = new_tally(input);
    for (size_t i = 0; i < study.sized.fastest.count; i++) {
        const sample *one = &study.sized.fastest.at[i];
        tally_sample(&least, &study.sized, one);
        outlier o = weigh(one, &least, curves);
        if (is_slow_for_size(&o)) {
            PUSH(result->rows, o);
            table.found++;
        }
    }
    free_tally(&least);
    if (input->group_by)
        group_by_excess(result, result->rows.count - table.found);
    for (size_t i = 0; i < s->slots; i++)
        free(curves[i].knots.at);
    free(curves);
    free_samples(&study.sized);
    return table;
}

/* ---- All tables ---- */

static int highest_score_first(const void *left, const void *right) {
    const outlier *a = left, *b = right;
    if (a->score != b->score)
        return ORDER(b->score, a->score);
    if (a->ns != b->ns)
        return ORDER(b->ns, a->ns);
    return ORDER(a->kernel->first, b->kernel->first);
}

static void deal_to_tables(outliers *result) {
    dictionary numbers = {0};
    outlier_table *tables = result->tables.at;
    for (size_t i = 0; i < result->tables.count; i++)
        number_of(&numbers, KEY((uintptr_t)tables[i].of->table));
    for (size_t i = 0; i < result->rows.count; i++) {
        size_t number = number_of(&numbers, KEY((uintptr_t)result->rows.at[i].kernel->table));
        PUSH(tables[number].rows, i);
    }
    for (size_t i = 0; i < result->groups.count; i++) {
        size_t number = number_of(&numbers, KEY((uintptr_t)result->groups.at[i].table));
        PUSH(tables[number].groups, i);
    }
    free_dictionary(&numbers);
}

static void add_up_excess(outlier_table *table, const outliers *result) {
    for (size_t i = 0; i < table->rows.count; i++) {
        table->excess_ns = plus(table->excess_ns, result->rows.at[table->rows.at[i]].score);
        if (i < LEADING_KERNELS)
            table->leading_excess_ns = table->excess_ns;
    }
}

/* The result says how to rank, and is otherwise empty. */
static outliers rank_all_tables(outliers result, const selection *input) {
    for (size_t i = 0; i < input->sections.count; i++) {
        const section *s = &input->sections.at[i];
        outlier_table table =
            result.by_size ? add_slow_for_size(&result, input, s) : add_slowest(&result, input, s);
        for (size_t j = 0; j < s->kernels.count; j++)
            if (s->kernels.at[j]->unfinished)
                PUSH(table.unfinished, s->kernels.at[j]);
        PUSH(result.tables, table);
    }
    SORT(result.rows, highest_score_first);
    sort_groups(&result.groups);
    deal_to_tables(&result);
    for (size_t i = 0; result.by_size && i < result.tables.count; i++)
        add_up_excess(&result.tables.at[i], &result);
    return result;
}

outliers find_outliers(const selection *input) {
    return rank_all_tables((outliers){.by_size = input->by_size}, input);
}

outliers find_slowest(const selection *input) {
    return rank_all_tables((outliers){.by_size = false}, input);
}
