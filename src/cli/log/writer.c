/* Writes every record that the command adds to a log: those of an imported trace, those of kernels
 * that died, and the line that closes a run. The keys come in the library's order. */
#include "log.h"

/* Whether the library would have written it, had the process lived. */
static bool stands_in_for_the_library(const new_record *r) {
    return !r->is_imported && !r->is_of_run;
}

static void write_identity(json_writer *out, const new_record *r) {
    write_string(out, "kernel", r->name);
    if (r->has_key)
        write_uint(out, "key", r->key);
    if (!r->tag_count)
        return;
    begin_object(out, "tags");
    /* The space keeps a tag named v from looking like the start of a record. */
    tks_put(&out->unwritten, " ");
    for (size_t i = 0; i < r->tag_count; i++)
        write_string(out, r->tags[i].name, r->tags[i].value);
    end_object(out);
}

static void write_origin(json_writer *out, const new_record *r) {
    const record_origin *origin = &r->origin;
    write_uint(out, "pid", origin->pid);
    if (stands_in_for_the_library(r))
        write_uint(out, "ppid", origin->ppid);
    write_string_if_any(out, "process", origin->process);
    write_string_if_any(out, "host", origin->host);
    write_string_if_any(out, "program", origin->program);
    write_string_if_any(out, "runtime", origin->runtime);
    write_string_if_any(out, "run", origin->run);
    write_string_if_any(out, "table", origin->table);
    if (!r->is_of_run)
        write_uint(out, "thread", origin->thread);
    write_string_if_any(out, "clock", origin->clock);
    write_string_if_any(out, "unit", origin->unit);
}

static void write_outside(json_writer *out, const outside_run *run) {
    begin_object(out, "outside");
    write_uint_if_any(out, "elapsed_ns", run->elapsed_ns);
    write_uint_if_any(out, "cpu_ns", run->cpu_ns);
    write_uint_if_any(out, "peak_kib", run->peak_kib);
    write_uint(out, "status", run->status);
    write_string_if_any(out, "pair", run->pair);
    write_uint_if_any(out, "lost_threads", run->lost_threads);
    if (!run->timers_logged)
        write_bool(out, "timers_logged", false);
    end_object(out);
}

/* ---- Timers and nodes. They are most of a log, so each asks for room only once. ---- */

enum { ENTRY_ROOM = 64 + 5 * TKS_MAX_DIGITS };

static void put_timer(tks_text *to, const new_timer *t, bool is_first, bool has_label) {
    char *at = room_in(to, ENTRY_ROOM + 2 * t->id->length);
    at = is_first ? at : TKS_LITERAL(at, ",");
    at = tks_copy_text(TKS_LITERAL(at, "{\"id\":"), t->id);
    if (has_label)
        at = tks_copy_text(TKS_LITERAL(at, ",\"label\":"), t->id);
    at = tks_digits(TKS_LITERAL(at, ",\"calls\":"), t->calls);
    at = tks_digits(TKS_LITERAL(at, ",\"total_ns\":"), t->total_ns);
    at = tks_digits(TKS_LITERAL(at, ",\"self_ns\":"), t->self_ns);
    to->length = (size_t)(TKS_LITERAL(at, "}") - to->bytes);
}

static void put_node(tks_text *to, const tks_path *node, bool is_first) {
    char *at = room_in(to, ENTRY_ROOM);
    at = is_first ? TKS_LITERAL(at, "[") : TKS_LITERAL(at, ",[");
    at = node->parent < 0 ? TKS_LITERAL(at, "-1") : tks_digits(at, (uint64_t)node->parent);
    at = tks_digits(TKS_LITERAL(at, ","), (uint64_t)node->entry);
    at = tks_digits(TKS_LITERAL(at, ","), node->calls);
    at = tks_digits(TKS_LITERAL(at, ","), node->self_ns);
    at = TKS_LITERAL(at, ",");
    *at++ = (char)('0' + node->marks); /* there are three */
    to->length = (size_t)(TKS_LITERAL(at, "]") - to->bytes);
}

static void write_figures(json_writer *out, const new_record *r) {
    begin_array(out, "timers");
    for (size_t i = 0; i < r->timer_count; i++)
        put_timer(&out->unwritten, &r->timers[i], i == 0, !r->is_imported);
    end_array(out);
    begin_array(out, "tree");
    for (size_t i = 0; i < r->node_count; i++)
        put_node(&out->unwritten, &r->tree[i], i == 0);
    end_array(out);
}

static void write_costs(json_writer *out, const new_record *r) {
    begin_array(out, "costs");
    for (const cost_span *each = r->costs; each < r->costs + r->cost_count; each++) {
        begin_array(out, NULL);
        write_string(out, NULL, cost_kind_names[each->kind]);
        write_uint(out, NULL, each->depth);
        write_string(out, NULL, each->name);
        write_uint(out, NULL, each->ns);
        write_uint_if_any(out, NULL, each->part_ns);
        end_array(out);
    }
    end_array(out);
}

/* ---- The record ---- */

static void write_empty_object(json_writer *out, const char *key) {
    begin_object(out, key);
    end_object(out);
}

void begin_line_of(json_writer *out, const new_record *r) {
    begin_object(out, NULL);
    write_uint(out, "v", tks_is_time(r->origin.unit) ? 1 : 2);
    write_identity(out, r);
    write_origin(out, r);
    write_uint_if_any(out, "seq", r->seq);
    write_string_if_any(out, "outer", r->outer);
    write_uint_if_any(out, "outer_seq", r->outer_seq);
    write_uint_if_any(out, "start_ns", r->start_ns);
    write_uint(out, "wall_ns", r->wall_ns);
    if (r->unfinished)
        write_bool(out, "unfinished", true);
    if (stands_in_for_the_library(r))
        write_uint(out, "scope_ps", r->scope_ps);
    if (r->outside)
        write_outside(out, r->outside);
    if (r->cost_count)
        write_costs(out, r);
}

void end_line_of(json_writer *out, const new_record *r) {
    write_figures(out, r);
    if (!r->is_imported) {
        write_empty_object(out, "counters");
        write_empty_object(out, "faults");
    }
    end_object(out);
}

void write_record(json_writer *out, const new_record *r) {
    begin_line_of(out, r);
    end_line_of(out, r);
}
