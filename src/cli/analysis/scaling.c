#include "scaling.h"

static fit_obstacle find_obstacle(const size_coverage *c) {
    if (!c->kernels)
        return NO_SIZES;
    if (c->largest / FIT_SPAN < c->smallest)
        return SIZES_TOO_ALIKE;
    if (c->kernels < FIT_KERNELS)
        return TOO_FEW_KERNELS;
    return NO_OBSTACLE;
}

static profile profile_sized_kernels(const size_study *study) {
    tally sum = new_tally(study->input);
    for (size_t i = 0; i < study->sized.fastest.count; i++)
        add_kernel(&sum, study->sized.fastest.at[i].kernel);
    profile p = finish_tally(&sum);
    free_tally(&sum);
    return p;
}

static double ranking_exponent(const growth *g) {
    const fit *f = deciding_fit(g);
    return is_supported(f) ? f->exponent : NAN;
}

/* The study must have a kernel. */
static void add_rows(scaling *result, const size_study *study) {
    profile sum = profile_sized_kernels(study);
    sampler maker = new_sampler(study->input, &study->sized);
    const sample *last = &study->sized.fastest.at[study->sized.fastest.count - 1];
    const tally *largest = tally_sample(&maker, last);
    for (size_t i = 0; i < sum.timers.count; i++) {
        size_t index = sum.timers.at[i].timer;
        scaling_row row = {.table = study->input->timers[index].table,
                           .sum = sum.timers.at[i],
                           .wall_ns = sum.wall_ns,
                           .growth = measure_growth(&study->points[index]),
                           .largest_self_ns = largest->timers.of[index].self_ns,
                           .largest_wall_ns = largest->wall_ns};
        row.exponent = ranking_exponent(&row.growth);
        PUSH(result->rows, row);
    }
    free_sampler(&maker);
    free_profile(&sum);
}

static int steepest_first(const void *left, const void *right) {
    const scaling_row *a = left, *b = right;
    bool a_is_known = !isnan(a->exponent), b_is_known = !isnan(b->exponent);
    if (a_is_known != b_is_known)
        return ORDER(b_is_known, a_is_known);
    if (a_is_known && a->exponent != b->exponent)
        return ORDER(b->exponent, a->exponent);
    return largest_self_time_first(&a->sum, &b->sum);
}

scaling measure_scaling(const selection *input) {
    scaling result = {0};
    for (size_t i = 0; i < input->main_sections; i++) {
        const section *s = &input->sections.at[i];
        size_study study = study_sizes(input, s);
        PUSH(result.tables, (scaling_table){s, study.coverage, find_obstacle(&study.coverage)});
        if (study.coverage.kernels)
            add_rows(&result, &study);
        free_study(&study);
    }
    SORT(result.rows, steepest_first);
    return result;
}

void free_scaling(scaling *result) {
    free(result->tables.at);
    free(result->rows.at);
}
