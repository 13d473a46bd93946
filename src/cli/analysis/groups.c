#include "groups.h"

kernel_group *add_to_group(grouper *g, const kernel *k, uint64_t ns, uint64_t score) {
    size_t number = number_of(&g->numbers, KEY((uintptr_t)k->group));
    if (number == g->groups.count) {
        PUSH(g->groups, (kernel_group){.table = k->table, .name = k->group});
        PUSH(g->members, (kernel_list){0});
    }
    PUSH(g->members.at[number], k);
    kernel_group *group = &g->groups.at[number];
    group->kernels++;
    group->ns = plus(group->ns, ns);
    group->score = plus(group->score, score);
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

void blame_largest_passes(grouper *g, const selection *input) {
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
