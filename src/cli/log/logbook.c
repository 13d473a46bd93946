/* Turns each parsed line of a log into a record of the logbook. To read a new key, add a field to
 * `record` or `process` in logbook.h, and a line here.
 *
 * A record is refused if a key that every record needs is wrong, or a figure is. The other keys
 * only add to what can be said, so a wrong one counts as absent. */
#include "values.h"

typedef enum run_state { RUN_UNSEEN, RUN_BEGUN, RUN_CLOSED } run_state;

struct decoder {
    logbook *book;
    int side;

    /* The record in hand numbers its own timers and nodes. These give their indexes in the book. */
    index_list timers, paths;
    LIST(tag) tags; /* of the record in hand */

    dictionary run_numbers;
    LIST(run_state) runs;
    index_map is_holding; /* by thread and table: it has folded kernels, and not logged them */
    uint64_t lost_in_runs;
};

const char *value_of_tag(const tag *tags, const char *name) {
    for (const tag *each = tags; each && each->name; each++)
        if (!strcmp(each->name, name))
            return each->value;
    return NULL;
}

bool wants_clock(const logbook *book, log_clock clock) {
    return !book->wanted_clock || !strcmp(book->wanted_clock, clock.name);
}

void free_logbook(logbook *book) {
    free(book->records.at);
    free(book->timers.at);
    free(book->paths.at);
    free(book->counters.at);
    free(book->processes.at);
    free(book->runs.at);
    free(book->costs.at);
    free_hotspots(book);
    free(book->clocks_met.at);
    free(book->packed.at);
    free(book->last_times.at);
    free_dictionary(&book->names);
    free_dictionary(&book->tag_lists);
    free_dictionary(&book->timer_numbers);
    free_dictionary(&book->path_numbers);
    free_dictionary(&book->counter_numbers);
    free_dictionary(&book->process_numbers);
    free_dictionary(&book->clock_numbers);
    *book = (logbook){0};
}

/* ---- Dropping a side ---- */

/* Returns how many went. */
static size_t drop_old_processes(logbook *book) {
    size_t old = 0;
    while (old < book->processes.count && book->processes.at[old].side == OLD)
        old++;
    DROP_FIRST(book->processes, old);
    free_dictionary(&book->process_numbers);
    for (size_t i = 0; i < book->processes.count; i++) {
        book->processes.at[i].side = OLD;
        number_of(&book->process_numbers, KEY(i)); /* no record of the next log can have this key */
    }
    return old;
}

static void drop_old_records(logbook *book, size_t old_processes) {
    size_t old = 0;
    while (old < book->records.count && book->records.at[old].process < old_processes)
        old++;
    DROP_FIRST(book->records, old);
    size_t old_bytes = book->records.count ? book->records.at[0].figures.start : 0;
    DROP_FIRST(book->packed, old_bytes);
    uint32_t old_costs = book->records.count ? book->records.at[0].first_cost : 0;
    DROP_FIRST(book->costs, old_costs);
    for (size_t i = 0; i < book->records.count; i++) {
        book->records.at[i].process -= old_processes;
        book->records.at[i].figures.start -= old_bytes;
        book->records.at[i].first_cost -= old_costs;
    }
}

static void drop_old_runs(logbook *book) {
    size_t old = 0;
    while (old < book->runs.count && book->runs.at[old].side == OLD)
        old++;
    DROP_FIRST(book->runs, old);
    for (size_t i = 0; i < book->runs.count; i++)
        book->runs.at[i].side = OLD;
}

void drop_old_side(logbook *book) {
    drop_old_records(book, drop_old_processes(book));
    drop_old_runs(book);
    drop_old_hotspots(book);
    book->gaps[OLD] = book->gaps[NEW];
    book->gaps[NEW] = (log_gaps){0};
}

/* ---- Packing figures, as logbook.h describes ---- */

/* A record's counters go in first, then its timers, then its paths, with no other record between.
 * A path must be in the logbook already, and its timer among the record's. */

enum { MOST_BYTES_AN_ENTRY = 1 + 4 * 10 };

static inline unsigned char *begin_entry(logbook *book) {
    RESERVE(book->packed, book->packed.count + MOST_BYTES_AN_ENTRY);
    return book->packed.at + book->packed.count;
}

static inline void end_entry(logbook *book, uint32_t *size, const unsigned char *end) {
    size_t added = (size_t)(end - book->packed.at) - book->packed.count;
    book->packed.count += added;
    *size += (uint32_t)added; /* the limit on a line keeps this from wrapping */
}

/* Each pack_ function returns where it ended. */
static inline unsigned char *pack_figure(unsigned char *at, uint64_t figure) {
    for (; figure >= 0x80; figure >>= 7)
        *at++ = (unsigned char)(figure | 0x80);
    *at++ = (unsigned char)figure;
    return at;
}

static inline unsigned char *pack_head(unsigned char *head, uint64_t calls) {
    *head = (unsigned char)(lesser(calls, MANY_CALLS) << HEAD_CALLS_SHIFT);
    return calls < MANY_CALLS ? head + 1 : pack_figure(head + 1, calls);
}

/* Packs the index and the extra figure, where they are needed. `size` is that of the list. */
static inline void finish_times(logbook *book, uint32_t *size, unsigned char *head,
                                unsigned char *at, size_t index, uint64_t extra) {
    size_t expected = *size ? book->last_index + 1 : 0;
    book->last_index = index;
    if (index != expected) {
        *head |= HEAD_HAS_INDEX;
        at = pack_figure(at, index);
    }
    if (extra) {
        *head |= HEAD_HAS_EXTRA;
        at = pack_figure(at, extra);
    }
    end_entry(book, size, at);
}

static void store_counter(logbook *book, packed_figures *to, size_t index, int64_t value) {
    unsigned char *at = pack_figure(begin_entry(book), index);
    at = pack_figure(at, (uint64_t)value);
    end_entry(book, &to->sizes[OF_COUNTERS], at);
}

static void store_timer(logbook *book, packed_figures *to, size_t index, uint64_t calls,
                        uint64_t self_ns, uint64_t total_ns) {
    unsigned char *head = begin_entry(book);
    unsigned char *at = pack_head(head, calls);
    RESERVE(book->last_times, index + 1);
    book->last_times.at[index] = (stored_time){self_ns, (size_t)(at - book->packed.at) - to->start};
    at = pack_figure(at, self_ns);
    /* If the total is the smaller, the difference wraps, and wraps back when it is read. */
    finish_times(book, &to->sizes[OF_TIMERS], head, at, index, total_ns - self_ns);
}

static void store_path(logbook *book, packed_figures *to, size_t index, uint64_t calls,
                       uint64_t self_ns, unsigned marks) {
    stored_time of_timer = book->last_times.at[book->paths.at[index].timer];
    unsigned char *head = begin_entry(book);
    unsigned char *at = pack_head(head, calls);
    if (self_ns == of_timer.self_ns) {
        *head |= HEAD_SHARES_TIME;
        at = pack_figure(at, of_timer.offset);
    } else {
        at = pack_figure(at, self_ns);
    }
    finish_times(book, &to->sizes[OF_PATHS], head, at, index, marks);
}

/* Takes back the figures of this kind and of those after it. */
static void discard_figures(logbook *book, packed_figures *from, figure_kind first) {
    for (figure_kind kind = first; kind < FIGURE_KINDS; kind++) {
        book->packed.count -= from->sizes[kind];
        from->sizes[kind] = 0;
    }
}

/* ---- Keys and tags ---- */

/* A key that was written back as a real has lost digits, and might join what was apart. */
static bool read_key(const json_value *value, uint64_t *key) {
    if (json_kind_of(value) == JSON_LARGE) {
        *key = value->large;
        return true;
    }
    return json_kind_of(value) == JSON_INTEGER && read_figure(value, key);
}

static int by_tag_name(const void *left, const void *right) {
    const tag *a = left, *b = right;
    return strcmp(a->name, b->name);
}

static const tag *decode_tags(decoder *d, const json_value *tags) {
    d->tags.count = 0;
    for (const json_value *each = first_in(tags, JSON_OBJECT); each; each = json_next(each))
        if (each->kind == JSON_STRING)
            PUSH(d->tags, (tag){intern_name(d->book, each->key, each->key_size),
                                intern_name(d->book, each->string, each->size)});
    if (!d->tags.count)
        return NULL;
    SORT(d->tags, by_tag_name);
    PUSH(d->tags, (tag){0});
    const void *list =
        intern_bytes(&d->book->tag_lists, (const char *)d->tags.at, d->tags.count * sizeof(tag));
    return list;
}

/* ---- Counters and faults ---- */

static const char *label_or_id(const char *label, const char *id) {
    return label && *label ? label : id;
}

/* `wanted` needs no label. */
static size_t find_counter(logbook *book, const json_value *object, counter wanted) {
    size_t index = number_of(&book->counter_numbers,
                             KEY((uintptr_t)wanted.table, (uintptr_t)wanted.id, wanted.is_fault));
    if (index == book->counters.count) {
        const char *label = name_at(book, json_member(object, "counter_labels"), wanted.id);
        wanted.label = label_or_id(label, wanted.id);
        PUSH(book->counters, wanted);
    }
    return index;
}

/* The key is "counters" or "faults". */
static bool decode_counts(logbook *book, const json_value *object, const char *key, record *r) {
    counter wanted = {.table = r->table, .is_fault = !strcmp(key, "faults")};
    const json_value *counts = json_member(object, key);
    for (const json_value *each = first_in(counts, JSON_OBJECT); each; each = json_next(each)) {
        int64_t value;
        if (!read_integer(each, &value))
            return false;
        wanted.id = intern_name(book, each->key, each->key_size);
        store_counter(book, &r->figures, find_counter(book, object, wanted), value);
    }
    return true;
}

/* ---- Timers ---- */

/* Records mostly list their timers and nodes in the same order, which is the logbook's. So the one
 * after the last that was found is worth trying, before the dictionary is asked. */
static size_t likely_next(const index_list *found) {
    return found->count ? found->at[found->count - 1] + 1 : 0;
}

static bool is_timer(const timer *t, const char *table, const json_value *id) {
    return t->table == table && t->id_size == id->size && !memcmp(t->id, id->string, id->size);
}

static size_t find_timer(decoder *d, const char *table, const json_value *id,
                         const json_value *entry) {
    logbook *book = d->book;
    size_t index = likely_next(&d->timers);
    if (index < book->timers.count && is_timer(&book->timers.at[index], table, id))
        return index;
    const char *name = intern_name(book, id->string, id->size);
    index = number_of(&book->timer_numbers, KEY((uintptr_t)table, (uintptr_t)name));
    if (index == book->timers.count) {
        const char *label = label_or_id(name_at(book, entry, "label"), name);
        PUSH(book->timers, (timer){table, name, label, strlen(name)});
    }
    return index;
}

static bool decode_timer(decoder *d, const json_value *entry, record *r) {
    const json_value *id = NULL, *calls = NULL, *self = NULL, *total = NULL;
    for (const json_value *each = first_in(entry, JSON_OBJECT); each; each = json_next(each)) {
        if (json_has_key(each, "id"))
            id = each;
        else if (json_has_key(each, "calls"))
            calls = each;
        else if (json_has_key(each, "self_ns"))
            self = each;
        else if (json_has_key(each, "total_ns"))
            total = each;
    }
    uint64_t call_count, self_ns, total_ns;
    if (json_kind_of(id) != JSON_STRING || !read_optional_figure(calls, &call_count) ||
        !read_optional_figure(self, &self_ns) || !read_optional_figure(total, &total_ns))
        return false;
    size_t index = find_timer(d, r->table, id, entry);
    PUSH(d->timers, index);
    store_timer(d->book, &r->figures, index, call_count, self_ns, total_ns);
    return true;
}

static bool decode_timers(decoder *d, const json_value *timers, record *r) {
    d->timers.count = 0;
    if (json_kind_of(timers) != JSON_ARRAY)
        return json_kind_of(timers) == JSON_NULL;
    for (const json_value *entry = json_first(timers); entry; entry = json_next(entry))
        if (!decode_timer(d, entry, r))
            return false;
    return true;
}

/* ---- The call tree ---- */

static bool is_path(const call_path *path, call_path wanted) {
    return path->parent == wanted.parent && path->timer == wanted.timer;
}

static inline size_t find_path(decoder *d, call_path wanted) {
    logbook *book = d->book;
    size_t index = likely_next(&d->paths);
    if (index < book->paths.count && is_path(&book->paths.at[index], wanted))
        return index;
    index = number_of(&book->path_numbers, KEY(wanted.parent, wanted.timer));
    if (index == book->paths.count)
        PUSH(book->paths, wanted);
    return index;
}

static bool decode_node(decoder *d, const json_value *node, record *r) {
    enum { PARENT, TIMER, CALLS, SELF_NS, MARKS, FIELDS };
    if (node->kind != JSON_ARRAY || node->size < FIELDS)
        return false;
    const json_value *fields = node->inside;
    int64_t parent_node;
    uint64_t timer_number, calls, self_ns, marks;
    if (!read_integer(&fields[PARENT], &parent_node) ||
        !read_figure(&fields[TIMER], &timer_number) || !read_figure(&fields[CALLS], &calls) ||
        !read_figure(&fields[SELF_NS], &self_ns) || !read_figure(&fields[MARKS], &marks))
        return false;
    if (parent_node < -1 || parent_node >= (int64_t)d->paths.count ||
        timer_number >= d->timers.count)
        return false;

    size_t parent = parent_node < 0 ? NONE : d->paths.at[parent_node];
    size_t index = find_path(d, (call_path){parent, d->timers.at[timer_number]});
    PUSH(d->paths, index);
    store_path(d->book, &r->figures, index, calls, self_ns, (unsigned)marks);
    return true;
}

/* False if the tree is broken, or if there are timers and no tree. */
static bool decode_tree(decoder *d, const json_value *tree, record *r) {
    d->paths.count = 0;
    for (const json_value *node = first_in(tree, JSON_ARRAY); node; node = json_next(node))
        if (!decode_node(d, node, r))
            return false;
    return d->paths.count || !d->timers.count;
}

static void put_every_timer_at_the_top(decoder *d, record *r) {
    discard_figures(d->book, &r->figures, OF_PATHS);
    d->paths.count = 0;
    for (figure_walk each = figures_of(d->book, r, OF_TIMERS); next_figures(&each);) {
        size_t index = find_path(d, (call_path){NONE, each.index});
        PUSH(d->paths, index);
        store_path(d->book, &r->figures, index, each.calls, each.self_ns, 0);
    }
}

/* ---- Costs ---- */

const char *const cost_kind_names[COST_KINDS] = {[FRONT_END_COST] = "front end",
                                                 [BACK_END_COST] = "back end",
                                                 [LINK_COST] = "link",
                                                 [HEADER_COST] = "header",
                                                 [TEMPLATE_COST] = "template",
                                                 [FUNCTION_COST] = "function",
                                                 [TEMPLATE_SET_COST] = "template set",
                                                 [FUNCTION_SET_COST] = "function set"};

static bool is_cost_kind(const json_value *value, cost_kind kind) {
    const char *name = cost_kind_names[kind];
    return value->size == strlen(name) && !memcmp(value->string, name, value->size);
}

/* An entry of a kind that a later release has added is passed over. */
static bool decode_cost(logbook *book, const json_value *entry) {
    enum { KIND, DEPTH, NAME, NS, PART_NS };
    if (entry->kind != JSON_ARRAY || entry->size <= NS)
        return false;
    const json_value *fields = entry->inside;
    cost_span one = {0};
    uint64_t depth;
    if (fields[KIND].kind != JSON_STRING || fields[NAME].kind != JSON_STRING ||
        !read_figure(&fields[DEPTH], &depth) || !read_figure(&fields[NS], &one.ns) ||
        !read_optional_figure(entry->size > PART_NS ? &fields[PART_NS] : NULL, &one.part_ns))
        return false;
    while (one.kind < LOGGED_COST_KINDS && !is_cost_kind(&fields[KIND], one.kind))
        one.kind++;
    one.depth = (uint32_t)lesser(depth, UINT32_MAX);
    one.name = intern_name(book, fields[NAME].string, fields[NAME].size);
    if (one.kind < LOGGED_COST_KINDS)
        PUSH(book->costs, one);
    return true;
}

static bool decode_costs(logbook *book, const json_value *costs, record *r) {
    r->first_cost = (uint32_t)book->costs.count;
    for (const json_value *entry = first_in(costs, JSON_ARRAY); entry; entry = json_next(entry)) {
        if (!decode_cost(book, entry)) {
            book->costs.count = r->first_cost;
            return false;
        }
    }
    if (book->costs.count > UINT32_MAX)
        out_of_memory();
    r->cost_count = (uint32_t)book->costs.count - r->first_cost;
    return true;
}

/* ---- All of a record's figures ---- */

/* Returns null, or what is wrong. */
static const char *decode_figures(decoder *d, const json_value *object, record *r) {
    if (!decode_counts(d->book, object, "counters", r) ||
        !decode_counts(d->book, object, "faults", r))
        return "a counter or fault is not a number";
    if (!decode_timers(d, json_member(object, "timers"), r))
        return "a timer has no id, or a figure that is not a number from 0 up";
    if (!decode_costs(d->book, json_member(object, "costs"), r))
        return "an entry of its costs is not [kind, depth, name, ns]";
    r->has_tree = decode_tree(d, json_member(object, "tree"), r);
    if (!r->has_tree)
        put_every_timer_at_the_top(d, r);
    return NULL;
}

/* ---- The process ---- */

static size_t find_process(decoder *d, const json_value *object, uint64_t pid) {
    logbook *book = d->book;
    const char *id = name_at(book, object, "process");
    const char *host = name_at(book, object, "host");
    const char *run = name_at(book, object, "run");
    /* Without an id, a pid is trusted only within one machine and one log. */
    uintptr_t machine = id ? 0 : (uintptr_t)host;
    size_t log = id ? 0 : book->logs;
    size_t index = number_of(&book->process_numbers, KEY((uintptr_t)id, machine, log,
                                                         (uintptr_t)run, pid, (uint64_t)d->side));
    if (index == book->processes.count)
        PUSH(book->processes,
             (process){.id = id,
                       .host = host,
                       .program = name_at(book, object, "program"),
                       .run = run,
                       .runtime = name_at(book, object, "runtime"),
                       .pid = pid,
                       .ppid = figure_at(object, "ppid"),
                       .first_ns = UINT64_MAX,
                       .date_ns = counts_time(book) ? figure_at(object, "start_ns") : 0,
                       .side = d->side,
                       .dated = true});
    return index;
}

static void add_to_process(process *p, const record *r) {
    if (r->start_ns < p->first_ns)
        p->first_ns = r->start_ns;
    raise_to(&p->last_ns, plus(r->start_ns, r->wall_ns));
    /* A scope_ps of 0 shows a clock of the user's, which need not tell the time of day. */
    if (!r->start_ns || !r->scope_ps)
        p->dated = false;
    p->has_cpu |= r->has_cpu;
    if (r->name)
        p->named_records++;
}

/* ---- The clock ---- */

static log_clock decode_clock(logbook *book, const json_value *object) {
    log_clock clock = {name_at(book, object, "clock"), name_at(book, object, "unit")};
    if (!clock.unit)
        clock.unit = intern(&book->names, "ns");
    if (!clock.name)
        clock.name = tks_is_time(clock.unit) ? intern(&book->names, ELAPSED_CLOCK) : clock.unit;
    return clock;
}

/* False if the logbook keeps no records of this clock. */
static bool meet_clock(logbook *book, log_clock clock) {
    if (clock.name == book->clock.name && clock.unit == book->clock.unit)
        return true;
    size_t number =
        number_of(&book->clock_numbers, KEY((uintptr_t)clock.name, (uintptr_t)clock.unit));
    if (number == book->clocks_met.count)
        PUSH(book->clocks_met, clock);
    if (book->clock.name || !wants_clock(book, clock))
        return false;
    book->clock = clock;
    return true;
}

/* On any clock but elapsed time, all of a record is work. */
static void decode_times(const logbook *book, const json_value *object, record *r) {
    r->cpu_ns = r->wall_ns;
    if (!counts_elapsed_time(book)) {
        r->has_cpu = true;
        return;
    }
    r->start_ns = figure_at(object, "start_ns");
    r->has_cpu = read_figure(json_member(object, "cpu_ns"), &r->cpu_ns);
    r->cpu_ns = lesser(r->cpu_ns, r->wall_ns);
}

/* ---- Gaps ---- */

static run_state *state_of_run(decoder *d, const char *run) {
    size_t number = number_of(&d->run_numbers, KEY((uintptr_t)run));
    if (number == d->runs.count)
        PUSH(d->runs, RUN_UNSEEN);
    return &d->runs.at[number];
}

/* A thread's folded kernels go into its last unnamed record. */
static void note_holding(decoder *d, const record *r, bool holds) {
    *count_for(&d->is_holding, KEY(r->process, r->thread, (uintptr_t)r->table)) = holds;
}

static void note_gaps(decoder *d, const json_value *object, const record *r) {
    log_gaps *gaps = &d->book->gaps[d->side];
    const char *run = d->book->processes.at[r->process].run;
    run_state *state = run ? state_of_run(d, run) : NULL;
    if (state && *state == RUN_CLOSED)
        gaps->late_records++;
    else if (state)
        *state = RUN_BEGUN;
    const json_value *faults = json_member(object, "faults");
    if (figure_at(faults, "uncounted") || figure_at(faults, "memory"))
        gaps->faulty_records++;
    gaps->has_deaths |= r->unfinished && !json_member(object, "peak_kib");
    bool holds = figure_at(object, "held");
    if (holds || (r->folded && !r->name))
        note_holding(d, r, holds);
}

/* ---- A run, from outside ---- */

static void add_run(decoder *d, const json_value *object, const json_value *outside) {
    const json_value *timers_logged = json_member(outside, "timers_logged");
    const char *name = name_at(d->book, object, "run");
    run_state *state = state_of_run(d, name);
    if (*state == RUN_BEGUN)
        *state = RUN_CLOSED;
    uint64_t lost_threads = figure_at(outside, "lost_threads");
    d->lost_in_runs = plus(d->lost_in_runs, lost_threads);
    PUSH(d->book->runs, (outside_run){.name = name,
                                      .pair = name_at(d->book, outside, "pair"),
                                      .elapsed_ns = figure_at(outside, "elapsed_ns"),
                                      .cpu_ns = figure_at(outside, "cpu_ns"),
                                      .peak_kib = figure_at(outside, "peak_kib"),
                                      .status = figure_at(outside, "status"),
                                      .lost_threads = lost_threads,
                                      .timers_logged = json_kind_of(timers_logged) != JSON_FALSE,
                                      .side = d->side});
}

/* ---- The record ---- */

decoder *new_decoder(logbook *book, int side) {
    decoder *d = allocate(1, sizeof *d);
    *d = (decoder){.book = book, .side = side};
    return d;
}

uint64_t version_of(const json_value *object) {
    return figure_at(object, "v");
}

const char *add_record(decoder *d, const json_value *object) {
    logbook *book = d->book;
    record r = {.figures.start = book->packed.count};
    uint64_t pid;
    const json_value *name = json_member(object, "kernel");
    if (!name || (name->kind != JSON_STRING && name->kind != JSON_NULL))
        return "\"kernel\" is missing, or not a string or null";
    if (!read_figure(json_member(object, "pid"), &pid))
        return "\"pid\" is missing, or not a number from 0 up";
    if (!read_figure(json_member(object, "wall_ns"), &r.wall_ns))
        return "\"wall_ns\" is missing, or not a number from 0 up";
    /* The limit is the file's, whichever clock and table met it. */
    uint64_t limit = figure_at(object, "log_limit");
    raise_to(&book->gaps[d->side].limit_bytes, limit);
    if (limit && !r.wall_ns)
        return NULL;
    const json_value *outside = json_member(object, "outside");
    if (json_kind_of(outside) == JSON_OBJECT && !r.wall_ns) {
        add_run(d, object, outside);
        return NULL;
    }
    if (version_of(object) > 1 && !name_at(book, object, "unit"))
        return "\"unit\" is missing, or not a string";
    if (!r.wall_ns && json_kind_of(json_member(object, "hotspots")) != JSON_NULL)
        return add_hotspots(book, object, decode_clock(book, object), d->side);
    if (!meet_clock(book, decode_clock(book, object)))
        return NULL;
    if (!book->has_system_time && name_at(book, object, "clock"))
        book->has_system_time = counts_elapsed_time(book) || !strcmp(book->clock.name, "cpu");

    r.table = name_at(book, object, "table");
    if (!r.table)
        r.table = intern(&book->names, "");
    const char *problem = decode_figures(d, object, &r);
    if (problem) {
        discard_figures(book, &r.figures, OF_COUNTERS);
        return problem;
    }

    r.name = name_at(book, object, "kernel");
    if (r.name) {
        r.outer = name_at(book, object, "outer");
        r.outer_seq = figure_at(object, "outer_seq");
        r.has_key = read_key(json_member(object, "key"), &r.key);
    }
    r.tags = decode_tags(d, json_member(object, "tags"));
    r.thread = figure_at(object, "thread");
    decode_times(book, object, &r);
    r.folded = figure_at(object, "folded");
    r.seq = figure_at(object, "seq");
    r.scope_ps = figure_at(object, "scope_ps");
    r.unfinished = json_kind_of(json_member(object, "unfinished")) == JSON_TRUE;
    r.at_exit = r.unfinished && json_kind_of(json_member(object, "at_exit")) == JSON_TRUE;

    r.process = find_process(d, object, pid);
    process *p = &book->processes.at[r.process];
    add_to_process(p, &r);
    raise_to(&p->children_ns, figure_at(object, "children_ns"));
    raise_to(&p->peak_kib, figure_at(object, "peak_kib"));
    r.place = r.seq ? r.seq : p->named_records;
    note_gaps(d, object, &r);
    PUSH(book->records, r);
    return NULL;
}

void finish_decoder(decoder *d) {
    uint64_t lost = 0;
    for (size_t i = 0; i < d->is_holding.values.count; i++)
        lost += d->is_holding.values.at[i];
    raise_to(&lost, d->lost_in_runs); /* the runs' lines count those too */
    log_gaps *gaps = &d->book->gaps[d->side];
    gaps->lost_threads = plus(gaps->lost_threads, lost);

    free_dictionary(&d->run_numbers);
    free(d->runs.at);
    free_index_map(&d->is_holding);
    free(d->timers.at);
    free(d->paths.at);
    free(d->tags.at);
    free(d);
}
