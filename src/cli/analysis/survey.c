/* All that the page shows: the results of `report`, `outliers` and `scaling` for one selection.
 * Nothing is judged here. Each table only gains a list of the kernels that those results name, so
 * that the page can open any of them. */
#include "results.h"

static size_t index_of(const selection *input, const kernel *k) {
    return (size_t)(k - input->all.kernels.at);
}

const kernel_entry *entry_of(const survey *result, const selection *input, const kernel *k) {
    return &result->entries[index_of(input, k)];
}

size_t place_to_open(const survey *result, const selection *input, const kernel *k) {
    const kernel_entry *entry = entry_of(result, input, k);
    if (entry->is_listed)
        return entry->place;
    if (entry->sample)
        return entry_of(result, input, entry->sample->kernel)->place;
    return NONE;
}

static void note_samples(survey *result, const selection *input, const sample_set *samples) {
    for (size_t i = 0; i < samples->fastest.count; i++) {
        const sample *s = &samples->fastest.at[i];
        result->entries[index_of(input, s->kernel)].sample = s;
        for (size_t j = 0; j < s->slower_count; j++)
            result->entries[index_of(input, samples->slower.at[s->first_slower + j])].sample = s;
    }
}

static void list_once(survey_table *table, kernel_entry *entries, const selection *input,
                      const kernel *k) {
    kernel_entry *entry = &entries[index_of(input, k)];
    if (entry->is_listed)
        return;
    entry->is_listed = true;
    entry->place = table->listed.count;
    PUSH(table->listed, k);
}

static void list_kernels(survey *result, const selection *input, survey_table *table) {
    const outlier_table *slowest = table->slowest;
    for (size_t i = 0; i < slowest->rows.count; i++)
        list_once(table, result->entries, input,
                  result->slowest.rows.at[slowest->rows.at[i]].kernel);
    for (size_t i = 0; i < slowest->unfinished.count; i++)
        list_once(table, result->entries, input, slowest->unfinished.at[i]);
    const timer_summaries *timers = &table->summary->timers;
    for (size_t i = 0; i < timers->count; i++)
        if (timers->at[i].worst)
            list_once(table, result->entries, input, timers->at[i].worst);
}

/* The groups of one table follow each other, in the order of the tables. */
static void deal_growth(survey *result) {
    size_t next = 0;
    for (size_t i = 0; i < result->tables.count; i++) {
        survey_table *table = &result->tables.at[i];
        for (; next < result->scaling.tables.count; next++) {
            const scaling_table *fits = &result->scaling.tables.at[next];
            if (fits->of->table != table->summary->of->table)
                break;
            if (!table->growth_count++)
                table->growth = fits;
        }
    }
}

survey take_survey(const selection *input) {
    survey result = {.report = summarise(input, 0), .slowest = find_slowest(input)};
    result.entries = allocate(input->all.kernels.count, sizeof *result.entries);
    if (input->by_size) {
        result.for_size = find_outliers(input);
        result.by_group = split_into_groups(input);
        result.scaling = measure_scaling(&result.by_group);
    }
    for (size_t i = 0; i < input->sections.count; i++) {
        survey_table table = {.summary = &result.report.sections.at[i],
                              .slowest = &result.slowest.tables.at[i],
                              .samples = take_samples(input, &input->sections.at[i])};
        if (input->by_size)
            table.for_size = &result.for_size.tables.at[i];
        note_samples(&result, input, &table.samples);
        list_kernels(&result, input, &table);
        PUSH(result.tables, table);
    }
    deal_growth(&result);
    return result;
}

/* ---- One timer's best repeat ---- */

/* A pass may run in only one repeat, as on a cache miss, and that need not be the kernel's fastest.
 * A repeat that did not finish was cut short, not fast; such repeats come last. */
static bool is_better(const kernel *repeat, uint64_t ns, uint64_t least_ns) {
    return !least_ns || (ns && ns < least_ns && !repeat->unfinished);
}

static void lower_to_repeat(least_time *least, const kernel *repeat, const tally *one) {
    timer_row row = row_of_timer(one, least->timer);
    if (is_better(repeat, row.self_ns, least->self_ns)) {
        least->self_ns = row.self_ns;
        least->wall_ns = one->wall_ns;
    }
    if (is_better(repeat, row.total_ns, least->total_ns))
        least->total_ns = row.total_ns;
}

void find_least_times(least_times *found, const selection *input, const sample_set *samples,
                      const sample *s) {
    tally one = new_tally(input), met = new_tally(input);
    least_time unaccounted = {.timer = NONE};
    found->count = 0;
    for (size_t i = 0; i <= s->slower_count; i++) {
        const kernel *repeat = i ? samples->slower.at[s->first_slower + i - 1] : s->kernel;
        tally_kernel(&one, repeat);
        lower_to_repeat(&unaccounted, repeat, &one);
        for (size_t j = 0; j < one.timers.present.count; j++) {
            size_t index = one.timers.present.at[j];
            if (!input->timers[index].chosen)
                continue;
            size_t place = open_entry(&met.timers, index)->place;
            if (place == found->count)
                PUSH(*found, (least_time){.timer = index});
            lower_to_repeat(&found->at[place], repeat, &one);
        }
    }
    PUSH(*found, unaccounted);
    free_tally(&one);
    free_tally(&met);
}
