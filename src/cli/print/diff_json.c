#include "diff_json.h"

#include "diff_wording.h"
#include "json_parts.h"

static void write_verdict(json_writer *out, const selection *input, const change *row) {
    write_table_name(out, row->section->table);
    if (input->split_by_group)
        write_string(out, "group", row->section->group);
    write_string(out, "verdict", verdict_name(row->verdict));
    write_bool(out, "trifle", row->is_trifle);
    write_string(out, "presence", presence(row->ran));
}

static void write_range(json_writer *out, change_range range) {
    write_real(out, "change", range.change);
    write_real(out, "low", range.low);
    write_real(out, "high", range.high);
}

static void write_totals(json_writer *out, const uint64_t ns[SIDES]) {
    write_uint(out, "total_ns", ns[NEW]);
    write_uint(out, "old_total_ns", ns[OLD]);
}

void write_whole_change(json_writer *out, const selection *input, const change *row) {
    write_verdict(out, input, row);
    write_range(out, own_range(row));
    write_totals(out, row->ns);
}

void write_timer_change(json_writer *out, const selection *input, const change *row) {
    write_timer_name(out, input, row->timer);
    write_verdict(out, input, row);
    write_range(out, own_range(row));
    begin_object(out, "against_rest");
    write_range(out, range_against_rest(row));
    end_object(out);
    write_totals(out, row->total_ns);
    write_uint(out, "self_ns", row->ns[NEW]);
    write_uint(out, "old_self_ns", row->ns[OLD]);
    write_uint(out, "calls", row->calls[NEW]);
    write_uint(out, "old_calls", row->calls[OLD]);
    write_bool(out, "too_short", row->too_short);
}

void write_kernel_change(json_writer *out, const selection *input, const change *row) {
    write_string(out, "kernel", row->kernel->name);
    write_tags_and_key(out, row->kernel);
    write_string(out, "outer", row->kernel->outer);
    if (row->timer != NONE)
        write_timer_name(out, input, row->timer);
    write_verdict(out, input, row);
    write_real(out, "change", relative_change(row));
    write_totals(out, row->ns);
    if (row->unfinished_runs)
        write_uint(out, "unfinished_runs", row->unfinished_runs);
}

static void write_changes(json_writer *out, const char *key, const selection *input,
                          const change_list *rows, size_t limit, change_writer *write_change) {
    begin_array(out, key);
    for (size_t i = 0; i < at_most(rows->count, limit); i++) {
        begin_object(out, NULL);
        write_change(out, input, &rows->at[i]);
        end_object(out);
    }
    end_array(out);
}

static void write_memory(json_writer *out, const memory_change *memory) {
    if (!memory->kib[OLD] || !memory->kib[NEW])
        return;
    begin_object(out, "memory");
    write_uint(out, "peak_kib", memory->kib[NEW]);
    write_uint(out, "old_peak_kib", memory->kib[OLD]);
    write_range(out, range_of(memory->log_ratio));
    end_object(out);
}

static void write_table_coverage(json_writer *out, const measurements *rows) {
    begin_array(out, "coverage");
    for (size_t i = 0; i < rows->tables.count; i++) {
        const table_coverage *table = &rows->tables.at[i];
        begin_object(out, NULL);
        write_table_name(out, table->table);
        write_real(out, "share", table->share[NEW]);
        write_real(out, "old_share", table->share[OLD]);
        write_string(out, "verdict", verdict_name(table->total.verdict));
        write_range(out, own_range(&table->total));
        write_totals(out, table->total.ns);
        end_object(out);
    }
    end_array(out);
}

void write_comparison_facts(json_writer *out, const selection *input, const comparison *c) {
    write_log_facts(out, input);
    write_string(out, "verdict", verdict_name(c->verdict));
    if (c->verdict == UNKNOWN) {
        write_string(out, "reason", cause_of(c->doubt));
        write_string(out, "remedy", remedy_for(c->doubt));
    }
    write_uint(out, "old_runs", c->runs[OLD]);
    write_uint(out, "new_runs", c->runs[NEW]);
    if (c->repetition == REPEATED || c->repetition == NOT_REPEATED) {
        write_bool(out, "repeated", c->repetition == REPEATED);
        write_real(out, "spread", c->spread);
    }
    write_real(out, "threshold", c->rules.threshold);
    write_real(out, "min_share", c->rules.min_share);
    write_uint(out, "uneven_kernels", c->rows.uneven);
    write_uint(out, "kernels_in_sums_only", c->rows.in_sums_only);
    write_memory(out, &c->rows.memory);
    write_table_coverage(out, &c->rows);
}

void write_comparison(const selection *input, const comparison *c, const layout *how) {
    json_writer out = {.to = stdout};
    size_t kernels = row_limit(how, ALL_ROWS);
    begin_object(&out, NULL);
    write_comparison_facts(&out, input, c);
    write_changes(&out, "tables", input, &c->rows.wholes, ALL_ROWS, write_whole_change);
    write_changes(&out, "rows", input, &c->rows.timers, ALL_ROWS, write_timer_change);
    write_changes(&out, "kernels", input, &c->rows.kernels, kernels, write_kernel_change);
    write_changes(&out, "unmatched", input, &c->rows.unmatched, kernels, write_kernel_change);
    end_object(&out);
}
