/* --inclusive: each kernel stands with all that is inside it, whatever the filters say of that.
 *
 * The inner figures are added up once, from the innermost out, so deep nesting costs no more than
 * shallow. */
#include "profile.h"

/* Every kernel, each followed at once by those inside it. The caller frees the result. */
static size_t *nested_order(const kernel_set *set) {
    size_t count = set->kernels.count, next_at_top = 0;
    size_t *order = allocate(count, sizeof *order), *next_in = allocate(count, sizeof *next_in);
    for (size_t i = 0; i < count; i++) {
        const kernel *k = &set->kernels.at[i];
        size_t *next = k->parent == NONE ? &next_at_top : &next_in[k->parent];
        order[*next] = i;
        next_in[i] = *next + 1;
        *next += k->inner + 1;
    }
    free(next_in);
    return order;
}

static inner_figures keep_figures(const tally *sum) {
    size_t count = sum->timers.present.count;
    inner_figures kept = {allocate(count, sizeof *kept.timers), count, sum->wall_ns,
                          sum->overhead_ps};
    for (size_t i = 0; i < count; i++) {
        size_t index = sum->timers.present.at[i];
        const tally_entry *entry = &sum->timers.of[index];
        kept.timers[i] = (struct inner_timer){index, entry->calls, entry->self_ns, entry->total_ns};
    }
    return kept;
}

static void add_up_inner_kernels(selection *input, const size_t *order) {
    kernel *kernels = input->all.kernels.at;
    tally sum = new_tally(input);
    for (size_t place = input->all.kernels.count; place--;) {
        kernel *outer = &kernels[order[place]];
        clear_tally(&sum);
        for (size_t at = place + 1; at <= place + outer->inner;
             at += kernels[order[at]].inner + 1) {
            add_kernel(&sum, &kernels[order[at]]);
            add_inner_kernel(outer, &kernels[order[at]]);
        }
        if (outer->inner)
            input->inner[order[place]] = keep_figures(&sum);
    }
    free_tally(&sum);
}

static void mark_recursions(selection *input, const size_t *order) {
    bool *is_picked = allocate(input->all.kernels.count, sizeof *is_picked);
    for (size_t i = 0; i < input->sections.count; i++)
        for (size_t at = 0; at < input->sections.at[i].kernels.count; at++)
            is_picked[input->sections.at[i].kernels.at[at] - input->all.kernels.at] = true;
    index_map covered = {0}; /* by group: the place after the last kernel that it holds */
    for (size_t place = 0; place < input->all.kernels.count; place++) {
        kernel *k = &input->all.kernels.at[order[place]];
        if (!is_picked[order[place]])
            continue;
        size_t *end = count_for(&covered, KEY((uintptr_t)k->group));
        k->is_in_own_group = place < *end;
        if (!k->is_in_own_group)
            *end = place + k->inner + 1;
    }
    free_index_map(&covered);
    free(is_picked);
}

void include_inner_kernels(selection *input) {
    input->inner = allocate(input->all.kernels.count, sizeof *input->inner);
    size_t *order = nested_order(&input->all);
    add_up_inner_kernels(input, order);
    if (input->group_by)
        mark_recursions(input, order);
    free(order);
}
