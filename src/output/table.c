#include "table.h"

#include "../base/memory.h"
#include "../base/numbers.h"
#include "../profile/marks.h"
#include "../record/faults.h"

enum { MAX_INDENT = 32, SHARE_WIDTH = 8, LEAST_TIME_WIDTH = 12, LEAST_CALLS_WIDTH = 8 };

typedef struct table_layout {
    const tks_full_profile *full;
    size_t time_width, calls_width;
    bool any_too_short; /* among the rows put so far */
} table_layout;

/* ---- Numbers ---- */

/* For a column, where a count's unit would only repeat the title's. */
static void put_time(tks_text *text, const tks_full_profile *full, uint64_t time) {
    if (!tks_is_time(full->unit))
        tks_put_grouped(text, time);
    else if (full->in_ticks)
        tks_put_uint(text, time);
    else
        tks_put_duration(text, time);
}

static void put_time_and_unit(tks_text *text, const tks_full_profile *full, uint64_t time) {
    if (full->in_ticks && tks_is_time(full->unit)) {
        tks_put_uint(text, time);
        tks_put(text, " ticks");
    } else {
        tks_put_amount(text, time, full->unit);
    }
}

void tks_write_clock(tks_text *text, const char *clock, const char *unit) {
    if (!clock || !strcmp(clock, "monotonic") || (unit && !strcmp(clock, unit)))
        return;
    tks_put(text, " by the ");
    tks_put_visible(text, clock);
    tks_put(text, " clock");
}

static void put_wall(tks_text *text, const tks_full_profile *full) {
    put_time_and_unit(text, full, full->profile.wall_ns);
    tks_write_clock(text, full->clock, full->unit);
}

static void put_share(tks_text *text, uint64_t part, uint64_t whole) {
    double tenths = whole ? 1000 * (double)tks_least(part, whole) / (double)whole : 0;
    tks_put_fixed(text, (uint64_t)(2 * tenths + 1) / 2, 1);
}

static void put_number_of(tks_text *text, uint64_t count, const char *thing) {
    tks_put_uint(text, count);
    tks_put(text, thing);
    if (count != 1)
        tks_put(text, "s");
}

/* ---- Columns ---- */

static size_t column_for(uint64_t largest, size_t other_bytes, size_t at_least) {
    char digits[TKS_MAX_DIGITS];
    size_t width = (size_t)(tks_digits(digits, largest) - digits) + other_bytes + 2;
    return (size_t)tks_most(width, at_least);
}

static size_t count_commas(uint64_t number) {
    size_t commas = 0;
    for (; number >= 1000; number /= 1000)
        commas++;
    return commas;
}

static table_layout lay_out(const tks_full_profile *full) {
    table_layout layout = {.full = full};
    uint64_t wall = full->profile.wall_ns;
    if (!tks_is_time(full->unit))
        layout.time_width = column_for(wall, count_commas(wall), LEAST_TIME_WIDTH);
    else if (full->in_ticks)
        layout.time_width = column_for(wall, 0, LEAST_TIME_WIDTH);
    else
        layout.time_width = column_for(wall / 1000000000, strlen(".000 s"), LEAST_TIME_WIDTH);
    layout.calls_width = column_for(tks_count_scopes(&full->profile), 0, LEAST_CALLS_WIDTH);
    return layout;
}

static void put_heading_cell(tks_text *text, const char *heading, size_t width) {
    tks_put_spaces(text, width - strlen(heading));
    tks_put(text, heading);
}

static void put_time_cell(tks_text *text, const table_layout *layout, uint64_t time) {
    size_t start = text->length;
    put_time(text, layout->full, time);
    tks_align_right(text, start, layout->time_width);
}

/* Total, Self and Self %. */
static void put_time_cells(tks_text *text, const table_layout *layout, uint64_t total,
                           uint64_t self) {
    put_time_cell(text, layout, total);
    put_time_cell(text, layout, self);
    size_t start = text->length;
    put_share(text, self, layout->full->profile.wall_ns);
    tks_align_right(text, start, SHARE_WIDTH);
}

/* ---- Rows ---- */

static void put_indent(tks_text *text, size_t depth) {
    tks_put_spaces(text, 2 + 2 * (size_t)tks_least(depth, MAX_INDENT));
    if (depth > MAX_INDENT) {
        tks_put(text, "[depth ");
        tks_put_uint(text, depth + 1);
        tks_put(text, "] ");
    }
}

void tks_write_marks(tks_text *text, unsigned marks) {
    if (marks & TKS_RECURSIVE)
        tks_put(text, " (recursive)");
    if (marks & TKS_ABANDONED)
        tks_put(text, " (abandoned)");
    if (marks & TKS_RUNNING)
        tks_put(text, " (running)");
}

static void put_row(tks_text *text, const table_layout *layout, const tks_row *row) {
    put_time_cells(text, layout, row->total_ns, row->self_ns);
    size_t start = text->length;
    tks_put_uint(text, row->calls);
    tks_align_right(text, start, layout->calls_width);
    put_indent(text, row->depth);
    tks_put_visible(text, row->label);
    tks_write_marks(text, row->marks);
    if (row->too_short)
        tks_put(text, " ~");
    tks_put(text, "\n");
}

static void put_rows(tks_text *text, table_layout *layout, tks_arrangement arrangement) {
    put_heading_cell(text, "Total", layout->time_width);
    put_heading_cell(text, "Self", layout->time_width);
    put_heading_cell(text, "Self %", SHARE_WIDTH);
    put_heading_cell(text, "Calls", layout->calls_width);
    tks_put(text, "  Timer\n");

    tks_rows rows;
    if (!tks_list_rows(&rows, layout->full, arrangement))
        text->failed = true;
    for (size_t i = 0; i < rows.count; i++) {
        put_row(text, layout, &rows.items[i]);
        layout->any_too_short |= rows.items[i].too_short;
    }
    put_time_cells(text, layout, rows.unaccounted_ns, rows.unaccounted_ns);
    tks_put_spaces(text, layout->calls_width);
    tks_put(text, "  (unaccounted)\n");
    tks_free(rows.items);
}

/* ---- The footer ---- */

void tks_write_counts(tks_text *text, const tks_profile *profile) {
    for (size_t i = 0; i < profile->counter_count; i++) {
        tks_put_visible(text, profile->counters[i].label);
        tks_put(text, ": ");
        tks_put_int(text, profile->counters[i].value);
        tks_put(text, "\n");
    }
    for (size_t i = 0; i < profile->fault_count; i++) {
        const tks_count *fault = &profile->faults[i];
        tks_put(text, "Fault: ");
        tks_put_int(text, fault->value);
        tks_put(text, " ");
        tks_put_visible(text, fault->id);
        const char *meaning = tks_fault_meaning(fault->id);
        if (meaning) {
            tks_put(text, " (");
            tks_put(text, meaning);
            tks_put(text, ")");
        }
        tks_put(text, "\n");
    }
}

void tks_write_overhead(tks_text *text, const tks_full_profile *full) {
    uint64_t scopes = tks_count_scopes(&full->profile);
    if (!scopes || !full->scope_ps)
        return;
    double cost = (double)scopes * (double)full->scope_ps / 1000;
    uint64_t overhead = cost < (double)INT64_MAX ? (uint64_t)cost : INT64_MAX;
    tks_put(text, "Timing overhead, included above: about ");
    put_time_and_unit(text, full, overhead);
    tks_put(text, " (");
    put_share(text, overhead, full->profile.wall_ns);
    tks_put(text, "%) for ");
    put_number_of(text, scopes, " scope");
    tks_put(text, "\n");
}

static void put_footer(tks_text *text, const table_layout *layout) {
    tks_write_counts(text, &layout->full->profile);
    tks_write_overhead(text, layout->full);
    if (layout->any_too_short)
        tks_put(text, TKS_TOO_SHORT_NOTE "\n");
}

/* ---- Whole tables ---- */

void tks_write_figures(tks_text *text, const tks_full_profile *full, tks_arrangement arrangement) {
    table_layout layout = lay_out(full);
    put_rows(text, &layout, arrangement);
    put_footer(text, &layout);
}

void tks_write_tags_and_key(tks_text *text, const tks_full_profile *full) {
    for (size_t i = 0; i < full->tag_count; i++) {
        tks_put(text, i ? ", " : " [");
        tks_put_visible(text, full->tags[i].name);
        tks_put(text, "=");
        tks_put_visible(text, full->tags[i].value);
    }
    if (full->tag_count)
        tks_put(text, "]");
    if (full->has_key) {
        tks_put(text, " #");
        tks_put_uint(text, full->key);
    }
}

void tks_write_title(tks_text *text, const tks_full_profile *full, const char *word) {
    tks_put(text, word);
    tks_put(text, " ");
    tks_put_visible(text, full->profile.kernel ? full->profile.kernel : "(unnamed)");
    tks_write_tags_and_key(text, full);
    if (full->profile.unfinished)
        tks_put(text, " (unfinished)");
}

static void end_title(tks_text *text, const tks_full_profile *full) {
    if (full->one_of_several) {
        tks_put(text, " in table ");
        tks_put_visible(text, full->profile.table);
    }
    tks_put(text, "\n");
}

void tks_write_table(tks_text *text, const tks_full_profile *full, tks_arrangement arrangement) {
    if (full->heading)
        tks_put(text, full->heading);
    else
        tks_write_title(text, full, "kernel");
    tks_put(text, ": ");
    put_wall(text, full);
    end_title(text, full);
    tks_write_figures(text, full, arrangement);
}

static void put_summary_title(tks_text *text, const tks_full_profile *full,
                              const tks_summary *summary) {
    tks_put(text, "process: ");
    put_wall(text, full);
    tks_put(text, " summed over ");
    put_number_of(text, summary->threads, " thread");
    tks_put(text, ", ");
    if (summary->knows_elapsed) {
        tks_put_duration(text, summary->elapsed_ns);
        tks_put(text, " elapsed, ");
    }
    put_number_of(text, summary->kernels, " named kernel");
    end_title(text, full);
    if (summary->unread_threads) {
        tks_put(text, "Left out: ");
        put_number_of(text, summary->unread_threads, " thread");
        tks_put(text, " that could not be read in time\n");
    }
}

static void put_kernel_id(tks_text *text, const tks_kernel_id *id) {
    tks_tag tags[TKS_MAX_TAGS];
    tks_full_profile full = {.tags = tags, .key = id->key, .has_key = id->has_key};
    full.tag_count = tks_list_tags(id, tags);
    tks_put_visible(text, id->name.failed ? "" : id->name.bytes);
    tks_write_tags_and_key(text, &full);
}

static void put_slowest(tks_text *text, const table_layout *layout, const tks_summary *summary) {
    if (summary->slowest_count)
        tks_put(text,
                tks_is_time(layout->full->unit) ? "Slowest kernels:\n" : "Costliest kernels:\n");
    for (size_t i = 0; i < summary->slowest_count; i++) {
        put_time_cell(text, layout, summary->slowest[i].wall_ns);
        tks_put(text, "  ");
        put_kernel_id(text, summary->slowest[i].id);
        tks_put(text, "\n");
    }
}

void tks_write_summary(tks_text *text, const tks_full_profile *full, const tks_summary *summary) {
    table_layout layout = lay_out(full);
    put_summary_title(text, full, summary);
    tks_put(text, "Call tree:\n");
    put_rows(text, &layout, TKS_AS_TREE);
    tks_put(text, "Flat list:\n");
    put_rows(text, &layout, TKS_AS_FLAT_LIST);
    put_slowest(text, &layout, summary);
    put_footer(text, &layout);
}
