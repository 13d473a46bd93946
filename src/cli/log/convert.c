/* Writes a record for each kernel of each track.
 *
 * The file is a kernel around its functions. Kernels of other events have it as a tag, so that they
 * are ranked only among themselves. Our own timeline names its kernels and tables itself. In those
 * two cases, what lies outside the kernels is unnamed. */
#include "replay.h"

#include <inttypes.h>

/* ---- A kernel's figures ---- */

/* A kernel's slices are added up by path. Its tree is those paths and all that lead to them, and a
 * timer's total is the time at and below its nodes, but for those that repeat it. One of these
 * serves each kernel of a track in turn. */
typedef struct kernel_figures {
    trace_tables *tables;
    const replay *played;
    LIST(new_timer) timers;
    LIST(tks_path) nodes;
    index_list names, paths; /* of those timers and nodes */
    int *node_places;        /* by path: its place in the list plus one, or 0 */
    index_list missing;      /* paths that are yet to get their nodes */
    uint64_t wall_ns;
} kernel_figures;

static void clear_figures(kernel_figures *sum) {
    for (size_t i = 0; i < sum->names.count; i++)
        sum->tables->timer_places[sum->names.at[i]] = 0;
    for (size_t i = 0; i < sum->paths.count; i++)
        sum->node_places[sum->paths.at[i]] = 0;
    sum->timers.count = sum->names.count = 0;
    sum->nodes.count = sum->paths.count = 0;
    sum->wall_ns = 0;
}

static void free_figures(kernel_figures *sum) {
    clear_figures(sum);
    free(sum->timers.at);
    free(sum->nodes.at);
    free(sum->names.at);
    free(sum->paths.at);
    free(sum->node_places);
    free(sum->missing.at);
}

static int place_of_timer(kernel_figures *sum, size_t name) {
    if (!sum->tables->timer_places[name]) {
        tks_text *id = &sum->tables->quoted_names[name];
        if (!id->length)
            append_quoted(id, sum->tables->from->names[name].text);
        PUSH(sum->timers, (new_timer){.id = id});
        PUSH(sum->names, name);
        sum->tables->timer_places[name] = (int)sum->timers.count;
    }
    return sum->tables->timer_places[name] - 1;
}

/* For any path but the root. */
static tks_path *node_for(kernel_figures *sum, size_t path) {
    const traced_path *paths = sum->played->paths.at;
    for (size_t up = path; up != ROOT_PATH && !sum->node_places[up]; up = paths[up].parent)
        PUSH(sum->missing, up);
    while (sum->missing.count) {
        size_t next = sum->missing.at[--sum->missing.count];
        PUSH(sum->nodes, (tks_path){.parent = sum->node_places[paths[next].parent] - 1,
                                    .entry = place_of_timer(sum, paths[next].timer),
                                    .marks = paths[next].has_recursed ? TKS_RECURSIVE : 0});
        PUSH(sum->paths, next);
        sum->node_places[next] = (int)sum->nodes.count;
    }
    return &sum->nodes.at[sum->node_places[path] - 1];
}

static void add_up(kernel_figures *sum, const traced_kernel *kernel) {
    enum { SLICES_AHEAD = 24 };
    clear_figures(sum);
    const slice *slices = sum->played->slices.at;
    for (size_t i = kernel->slices; i != NONE; i = slices[i].next) {
        __builtin_prefetch(&slices[minus(i, SLICES_AHEAD)]); /* they mostly lie in runs */
        sum->wall_ns += slices[i].self_ns;
        if (slices[i].path == ROOT_PATH)
            continue;
        tks_path *node = node_for(sum, slices[i].path);
        node->calls += slices[i].calls;
        node->self_ns += slices[i].self_ns;
        node->total_ns += slices[i].self_ns;
    }
    for (size_t i = sum->nodes.count; i--;) {
        const tks_path *node = &sum->nodes.at[i];
        new_timer *entry = &sum->timers.at[node->entry];
        if (node->parent >= 0)
            sum->nodes.at[node->parent].total_ns += node->total_ns;
        entry->calls += node->calls;
        entry->self_ns += node->self_ns;
        if (!sum->played->paths.at[sum->paths.at[i]].repeats_a_timer)
            entry->total_ns += node->total_ns;
    }
}

/* ---- Records ---- */

/* What the records of one track share. */
typedef struct track_writer {
    const trace *from;
    trace_tables *tables;
    const replay *played;
    cost_spans costs;
    record_origin origin;
    const char *file_name; /* null if the file is no kernel */
    const char *file_tag;  /* or null */
    bool shares_its_file;  /* with other tracks */
    uint64_t first_seq;    /* that of the track's own kernel */
    LIST(tag) tags;        /* of the record in hand */
} track_writer;

static const char *name_of(const track_writer *w, size_t kernel) {
    return kernel ? w->played->kernels.at[kernel].name : w->file_name;
}

static void set_identity(new_record *r, track_writer *w, const span *first) {
    const span_identity *identity = &w->from->identities[first->identity];
    w->tags.count = 0;
    if (w->file_tag) {
        PUSH(w->tags, (tag){"file", w->file_tag});
    } else if (first->kind == KERNEL_SPAN) {
        for (size_t i = 0; i < identity->tag_count; i++)
            PUSH(w->tags, (tag){identity->tags[2 * i], identity->tags[2 * i + 1]});
        const char *digits = identity->key;
        r->has_key = digits != NULL;
        r->key = digits ? tks_parse_number(&digits) : 0;
    }
    r->tags = w->tags.at;
    r->tag_count = w->tags.count;
}

/* All but its figures. */
static new_record record_of(track_writer *w, size_t index) {
    const traced_kernel *kernel = &w->played->kernels.at[index];
    const span *first = kernel->first_span;
    new_record r = {.origin = w->origin, .name = name_of(w, index), .is_imported = true};
    if (r.name)
        r.seq = w->first_seq + index;
    if (w->from->epoch_ns)
        r.start_ns = w->from->epoch_ns + (uint64_t)first->begin_ns;
    if (!index) {
        r.origin.clock = ELAPSED_CLOCK;
        r.origin.unit = "ns";
        r.has_key = w->file_name && w->shares_its_file; /* it makes one kernel of the threads */
        return r;
    }
    set_identity(&r, w, first);
    r.outer = name_of(w, kernel->outer);
    if (r.outer)
        r.outer_seq = w->first_seq + kernel->outer;
    r.unfinished = first->unfinished;
    return r;
}

/* How many of the costs, from the first on, one line of a log has room for. */
static size_t count_for_a_line(const cost_span *costs, size_t count) {
    enum { MOST_BYTES = (MAX_LINE_MIB << 20) / 8, BESIDE_A_NAME = 64 };
    size_t taken = 0;
    for (size_t bytes = 0; taken < count && bytes < MOST_BYTES; taken++)
        bytes += strlen(costs[taken].name) + BESIDE_A_NAME;
    return taken;
}

/* The costs that its line has no room for follow in empty records, which a key joins to it. */
static void write_file_record(const track_writer *w, json_writer *out, new_record r) {
    size_t left = w->costs.count;
    r.costs = w->costs.at;
    for (;;) {
        r.cost_count = count_for_a_line(r.costs, left);
        left -= r.cost_count;
        r.has_key |= left > 0;
        write_record(out, &r);
        if (!left)
            return;
        r.costs += r.cost_count;
        r.seq = r.wall_ns = r.timer_count = r.node_count = 0;
    }
}

static bool looks_mangled(const char *name) {
    bool is_hash = begins_with(name, "??@"); /* MSVC's, in place of a very long name */
    return begins_with(name, "_Z") || begins_with(name, "_RN") || begins_with(name, "_RI") ||
           (*name == '?' && !is_hash);
}

/* Last to first, since a record must come before that of the kernel around it. */
static void write_records(track_writer *w, json_writer *out, conversion_tally *tally) {
    kernel_figures sum = {.tables = w->tables,
                          .played = w->played,
                          .node_places = allocate(w->played->paths.count, sizeof(int))};
    for (size_t i = w->played->kernels.count; i--;) {
        add_up(&sum, &w->played->kernels.at[i]);
        new_record r = record_of(w, i);
        r.wall_ns = sum.wall_ns;
        r.timers = sum.timers.at;
        r.timer_count = sum.timers.count;
        r.tree = sum.nodes.at;
        r.node_count = sum.nodes.count;
        if (i)
            write_record(out, &r);
        else
            write_file_record(w, out, r);
        tally->wall_ns = plus(tally->wall_ns, sum.wall_ns);
        tally->mangled_names += i && looks_mangled(r.name);
    }
    free_figures(&sum);
}

/* ---- The whole trace ---- */

/* The time during which a span of one event is open, on each track in turn. */
typedef struct seen_time {
    uint64_t ns;
    const span *latest; /* to end */
} seen_time;

static void add_seen_time(seen_time *seen, const span *each) {
    int64_t from_ns = each->begin_ns;
    if (seen->latest && seen->latest->track == each->track && seen->latest->end_ns > from_ns)
        from_ns = seen->latest->end_ns;
    if (each->end_ns <= from_ns)
        return;
    seen->ns = plus(seen->ns, (uint64_t)(each->end_ns - from_ns));
    seen->latest = each;
}

/* LLVM's totals count the spans that it drops. Those of two events may lie inside each other, so
 * only the largest shortfall is sure. */
static uint64_t hidden_time(const trace *from) {
    seen_time *seen = allocate(from->name_count, sizeof *seen);
    for (const span_track *track = from->tracks; track < from->tracks + from->track_count; track++)
        for (size_t i = 0; i < track->span_count; i++)
            add_seen_time(&seen[track->spans[i].event], &track->spans[i]);
    uint64_t most = 0;
    for (size_t i = 0; i < from->name_count; i++)
        raise_to(&most, minus(from->names[i].total_ns, seen[i].ns));
    free(seen);
    return most;
}

static size_t count_tracks_with_spans(const trace *from, bool async) {
    size_t count = 0;
    for (size_t i = 0; i < from->track_count; i++)
        count += from->tracks[i].span_count && from->tracks[i].is_async == async;
    return count;
}

typedef struct converter {
    trace_tables tables;
    const conversion_rules *rules;
    json_writer *out;
    size_t tracks[2];   /* of threads, and async */
    index_map numbered; /* how many kernels each process has in each table */
    conversion_tally tally;
} converter;

/* Async spans may overlap anything, so they have a table of their own. */
static const char *table_of(const span_track *track) {
    if (track->own_table)
        return track->own_table;
    return track->is_async ? "trace (async)" : "trace";
}

static void convert_track(converter *c, const span_track *track) {
    const trace *from = c->tables.from;
    const conversion_rules *rules = c->rules;
    bool is_kernel = !track->own_table && !rules->kernel_events->count;
    size_t *so_far = count_for(&c->numbered, KEY(track->pid, tks_hash(table_of(track))));
    replay played = rules->wants_only_costs ? skim_track(from, track)
                                            : replay_track(&c->tables, track, is_kernel);
    phrase process_id = phrase_of("%016" PRIX64, mix(rules->seed, track->pid));
    track_writer w = {.from = from,
                      .tables = &c->tables,
                      .played = &played,
                      .origin = {.process = process_id.text,
                                 .program = track->program,
                                 .run = rules->run,
                                 .table = table_of(track),
                                 .pid = track->pid,
                                 .thread = track->tid},
                      .file_name = is_kernel ? rules->file_name : NULL,
                      .file_tag = is_kernel || track->own_table ? NULL : rules->file_name,
                      .shares_its_file = c->tracks[track->is_async] > 1,
                      .first_seq = is_kernel ? *so_far + 1 : *so_far};
    if (is_kernel && !track->is_async)
        w.costs = find_cost_spans(from, track, rules->file_name, &played.functions);
    write_records(&w, c->out, &c->tally);

    size_t inner = played.kernels.count - 1;
    c->tally.kernels += inner + (is_kernel && !*so_far);
    c->tally.inner_kernels += inner;
    *so_far += inner + is_kernel;
    for (size_t i = 0; i < track->span_count; i++)
        c->tally.unfinished_spans += track->spans[i].unfinished;
    free(w.tags.at);
    free(w.costs.at);
    free_replay(&played);
}

conversion_tally convert_trace(const trace *from, const conversion_rules *rules, json_writer *out) {
    converter c = {
        new_tables(from, rules->kernel_events), rules, out,
        .tracks = {count_tracks_with_spans(from, false), count_tracks_with_spans(from, true)},
        .tally = {.hidden_ns = hidden_time(from),
                  .other_events = from->other_events,
                  .stray_ends = from->stray_ends}};
    for (size_t i = 0; i < from->track_count; i++)
        if (from->tracks[i].span_count)
            convert_track(&c, &from->tracks[i]);
    free_tables(&c.tables);
    free_index_map(&c.numbered);
    return c.tally;
}

void add_tally(conversion_tally *to, const conversion_tally *more) {
    to->kernels += more->kernels;
    to->inner_kernels += more->inner_kernels;
    to->wall_ns = plus(to->wall_ns, more->wall_ns);
    to->hidden_ns = plus(to->hidden_ns, more->hidden_ns);
    to->unfinished_spans += more->unfinished_spans;
    to->other_events += more->other_events;
    to->stray_ends += more->stray_ends;
    to->mangled_names += more->mangled_names;
}
