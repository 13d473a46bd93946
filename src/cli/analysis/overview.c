#include "overview.h"

static size_t index_of(const selection *input, const kernel *k) {
    return (size_t)(k - input->all.kernels.at);
}

const kernel_entry *entry_of(const overview *result, const selection *input, const kernel *k) {
    return &result->entries[index_of(input, k)];
}

size_t place_to_open(const overview *result, const selection *input, const kernel *k) {
    const kernel_entry *entry = entry_of(result, input, k);
    if (entry->is_listed)
        return entry->place;
    if (entry->sample)
        return entry_of(result, input, entry->sample->kernel)->place;
    return NONE;
}

static void note_samples(overview *result, const selection *input, const sample_set *samples) {
    for (size_t i = 0; i < samples->fastest.count; i++) {
        const sample *s = &samples->fastest.at[i];
        result->entries[index_of(input, s->kernel)].sample = s;
        for (size_t j = 0; j < s->slower_count; j++)
            result->entries[index_of(input, samples->slower.at[s->first_slower + j])].sample = s;
    }
}

static void list_once(overview_table *table, kernel_entry *entries, const selection *input,
                      const kernel *k) {
    kernel_entry *entry = &entries[index_of(input, k)];
    if (entry->is_listed)
        return;
    entry->is_listed = true;
    entry->place = table->listed.count;
    PUSH(table->listed, k);
}

static void list_kernels(overview *result, const selection *input, overview_table *table) {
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
static void deal_growth(overview *result) {
    size_t next = 0;
    for (size_t i = 0; i < result->tables.count; i++) {
        overview_table *table = &result->tables.at[i];
        for (; next < result->scaling.tables.count; next++) {
            const scaling_table *fits = &result->scaling.tables.at[next];
            if (fits->of->table != table->summary->of->table)
                break;
            if (!table->growth_count++)
                table->growth = fits;
        }
    }
}

overview take_overview(const selection *input) {
    overview result = {.report = summarise(input, 0), .slowest = find_slowest(input)};
    result.entries = allocate(input->all.kernels.count, sizeof *result.entries);
    if (input->by_size) {
        result.for_size = find_outliers(input);
        result.by_group = split_into_groups(input);
        result.scaling = measure_scaling(&result.by_group);
    }
    for (size_t i = 0; i < input->sections.count; i++) {
        overview_table table = {.summary = &result.report.sections.at[i],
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

void free_overview(overview *result) {
    for (size_t i = 0; i < result->tables.count; i++) {
        free_samples(&result->tables.at[i].samples);
        free(result->tables.at[i].listed.at);
    }
    free(result->tables.at);
    free(result->entries);
    free_scaling(&result->scaling);
    free_sections(&result->by_group);
    free_outliers(&result->for_size);
    free_outliers(&result->slowest);
    free_report(&result->report);
}
