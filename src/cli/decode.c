/* Turns one parsed record into the logbook's form. A record whose fixed keys are wrong is refused.
 * The other keys only add to what can be said, so a wrong one counts as absent. */
#include "logbook.h"

#include <json.h>
#include <strings.h>

/* ---- Values ---- */

static json_object *member(json_object *object, const char *key, json_type type) {
    json_object *value = json_object_object_get(object, key);
    return json_object_is_type(value, type) ? value : NULL;
}

static size_t length_of(json_object *array) {
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

/* Tools such as jq write large integers back as 1.8e+18. */
static bool read_integer(json_object *value, int64_t *result) {
    if (json_object_is_type(value, json_type_int)) {
        *result = json_object_get_int64(value);
        return true;
    }
    double real =
        json_object_is_type(value, json_type_double) ? json_object_get_double(value) : NAN;
    *result = (real < 0 ? -1 : 1) * (int64_t)rounded(fabs(real));
    return isfinite(real);
}

static bool read_figure(json_object *value, uint64_t *result) {
    int64_t integer;
    bool good = read_integer(value, &integer) && integer >= 0;
    *result = good ? (uint64_t)integer : 0;
    return good;
}

/* An absent figure is zero. */
static bool read_member(json_object *object, const char *key, uint64_t *result) {
    json_object *value = json_object_object_get(object, key);
    return read_figure(value, result) || !value;
}

static uint64_t figure(json_object *object, const char *key) {
    uint64_t result;
    read_member(object, key, &result);
    return result;
}

/* Null if absent. A zero byte would cut the name short, so it becomes U+FFFD. */
static const char *name_at(logbook *book, json_object *object, const char *key) {
    json_object *value = member(object, key, json_type_string);
    if (!value)
        return NULL;
    const char *at = json_object_get_string(value), *end = at + json_object_get_string_len(value);
    if (at + strlen(at) == end)
        return intern(&book->names, at);
    tks_text whole = {0};
    for (; at <= end; at += strlen(at) + 1) {
        tks_put(&whole, at);
        tks_put(&whole, at + strlen(at) < end ? "\xEF\xBF\xBD" : "");
    }
    const char *name = intern(&book->names, string_of(&whole));
    tks_text_free(&whole);
    return name;
}

static void pack(logbook *book, uint64_t value) {
    RESERVE(book->packed, book->packed.count + 10);
    for (; value >= 0x80; value >>= 7)
        book->packed.at[book->packed.count++] = (unsigned char)(value | 0x80);
    book->packed.at[book->packed.count++] = (unsigned char)value;
}

/* ---- Counters and faults ---- */

static size_t find_counter(logbook *book, json_object *object, const char *table, const char *key,
                           bool is_fault) {
    const char *id = intern(&book->names, key);
    size_t number =
        number_of(&book->counter_numbers, KEY((uintptr_t)table, (uintptr_t)id, is_fault));
    if (number == book->counters.count) {
        const char *label = name_at(book, member(object, "counter_labels", json_type_object), id);
        PUSH(book->counters, (counter){table, id, label && *label ? label : id, is_fault});
    }
    return number;
}

static bool is_size(const logbook *book, const counter *c) {
    const char *by = book->chosen->by;
    return !c->is_fault && (!by || !strcasecmp(by, c->id) || !strcasecmp(by, c->label));
}

static bool pack_counts(logbook *book, json_object *object, record *r) {
    json_object *groups[] = {member(object, "counters", json_type_object),
                             member(object, "faults", json_type_object)};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        count += groups[i] ? (size_t)json_object_object_length(groups[i]) : 0;
    pack(book, count);
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        if (!groups[i])
            continue;
        json_object_iter each;
        json_object_object_foreachC(groups[i], each) {
            int64_t value;
            if (!read_integer(each.val, &value))
                return false;
            size_t number = find_counter(book, object, r->table, each.key, i == 1);
            if (r->size_counter == NONE && value && is_size(book, &book->counters.at[number])) {
                r->size_counter = number;
                r->size = value;
            }
            pack(book, number);
            pack(book, (uint64_t)value);
        }
    }
    return true;
}

/* ---- Timers and the tree ---- */

typedef struct timer_row {
    size_t timer;
    uint64_t calls, total_ns, self_ns;
} timer_row;

static size_t find_timer(logbook *book, json_object *entry, const char *table, const char *id) {
    size_t number = number_of(&book->timer_numbers, KEY((uintptr_t)table, (uintptr_t)id));
    if (number == book->timers.count) {
        const char *label = name_at(book, entry, "label");
        label = label && *label ? label : id;
        const pattern_list *wanted = &book->chosen->timers;
        bool chosen = !wanted->count || matches(wanted, id) || matches(wanted, label);
        PUSH(book->timers, (timer){table, id, label, chosen});
    }
    return number;
}

static bool pack_timers(logbook *book, json_object *timers, const char *table, timer_row *rows) {
    size_t count = length_of(timers);
    pack(book, count);
    for (size_t i = 0; i < count; i++) {
        json_object *entry = json_object_array_get_idx(timers, i);
        timer_row *row = &rows[i];
        const char *id = name_at(book, entry, "id");
        if (!id || !read_member(entry, "calls", &row->calls) ||
            !read_member(entry, "total_ns", &row->total_ns) ||
            !read_member(entry, "self_ns", &row->self_ns))
            return false;
        row->timer = find_timer(book, entry, table, id);
        pack(book, row->timer);
        pack(book, row->calls);
        pack(book, row->total_ns);
        pack(book, row->self_ns);
    }
    return true;
}

static size_t pack_node(logbook *book, call_path path, uint64_t calls, uint64_t self_ns,
                        uint64_t marks) {
    size_t number = number_of(&book->path_numbers, KEY(path.parent, path.timer));
    if (number == book->paths.count)
        PUSH(book->paths, path);
    pack(book, number);
    pack(book, calls);
    pack(book, self_ns);
    pack(book, marks);
    return number;
}

static bool pack_tree(logbook *book, json_object *tree, const timer_row *rows, size_t row_count) {
    enum { PARENT, TIMER, CALLS, SELF, MARKS, FIELDS };
    size_t count = length_of(tree), *paths = allocate(count, sizeof *paths);
    bool good = count || !row_count;
    pack(book, count);
    for (size_t i = 0; good && i < count; i++) {
        json_object *node = json_object_array_get_idx(tree, i);
        int64_t f[FIELDS];
        good = length_of(node) >= FIELDS;
        for (size_t j = 0; good && j < FIELDS; j++)
            good =
                read_integer(json_object_array_get_idx(node, j), &f[j]) && f[j] >= -(j == PARENT);
        good = good && f[PARENT] < (int64_t)i && f[TIMER] < (int64_t)row_count;
        if (!good)
            break;
        call_path path = {f[PARENT] < 0 ? NONE : paths[f[PARENT]], rows[f[TIMER]].timer};
        paths[i] = pack_node(book, path, (uint64_t)f[CALLS], (uint64_t)f[SELF], (uint64_t)f[MARKS]);
    }
    free(paths);
    return good;
}

static bool pack_times(logbook *book, json_object *object, record *r) {
    json_object *timers = json_object_object_get(object, "timers");
    if (timers && !json_object_is_type(timers, json_type_array))
        return false;
    size_t count = length_of(timers);
    timer_row *rows = allocate(count, sizeof *rows);
    bool good = pack_timers(book, timers, r->table, rows);
    for (size_t i = 0; good && i < count; i++)
        r->started |= (uint64_t)(rows[i].calls > 0) << rows[i].timer % 64;
    size_t tree_start = book->packed.count;
    r->has_tree = good && pack_tree(book, json_object_object_get(object, "tree"), rows, count);
    if (good && !r->has_tree) { /* every timer goes at the top */
        book->packed.count = tree_start;
        pack(book, count);
        for (size_t i = 0; i < count; i++)
            pack_node(book, (call_path){NONE, rows[i].timer}, rows[i].calls, rows[i].self_ns, 0);
    }
    free(rows);
    return good;
}

/* ---- The record ---- */

/* Without the `process` key, a pid is trusted only within one log, machine and run. */
static size_t find_process(logbook *book, json_object *object, uint64_t pid, int side) {
    const char *id = name_at(book, object, "process"), *host = name_at(book, object, "host"),
               *run = name_at(book, object, "run");
    size_t number = number_of(&book->process_numbers,
                              KEY((uintptr_t)id, id ? 0 : (uintptr_t)host, (uintptr_t)run, pid,
                                  (uint64_t)side, id ? 0 : book->logs));
    if (number == book->processes.count)
        PUSH(book->processes,
             (process){host, name_at(book, object, "program"), run, pid, figure(object, "ppid"),
                       .first_ns = UINT64_MAX, .side = side, .dated = true});
    return number;
}

static void add_to_process(process *p, json_object *object, record *r) {
    uint64_t start = figure(object, "start_ns"), end = plus(start, r->wall_ns);
    p->first_ns = start < p->first_ns ? start : p->first_ns;
    p->last_ns = end > p->last_ns ? end : p->last_ns;
    p->dated &= start && r->scope_ps; /* no cost is measured under a clock of the user's */
    p->spawner |= r->after_a_child;
    p->named_records += r->name != NULL;
    r->place = r->seq ? r->seq : p->named_records;
}

const char *add_record(logbook *book, json_object *object, int side) {
    json_object *name;
    if (!json_object_object_get_ex(object, "kernel", &name) ||
        (name && !json_object_is_type(name, json_type_string)))
        return "\"kernel\" is missing, or not a string or null";
    record r = {.size_counter = NONE, .packed = book->packed.count, .next = NONE};
    uint64_t pid;
    if (!read_figure(json_object_object_get(object, "pid"), &pid))
        return "\"pid\" is missing, or not a number from 0 up";
    if (!read_figure(json_object_object_get(object, "wall_ns"), &r.wall_ns))
        return "\"wall_ns\" is missing, or not a number from 0 up";

    const char *table = name_at(book, object, "table");
    r.table = table ? table : intern(&book->names, "");
    if (!pack_counts(book, object, &r))
        return "a counter or fault is not a number";
    if (!pack_times(book, object, &r))
        return "a timer has no id, or a figure that is not a number from 0 up";

    r.name = name_at(book, object, "kernel");
    r.outer = r.name ? name_at(book, object, "outer") : NULL;
    r.seq = figure(object, "seq");
    r.outer_seq = r.name ? figure(object, "outer_seq") : 0;
    r.scope_ps = figure(object, "scope_ps");
    r.unfinished = json_object_get_boolean(member(object, "unfinished", json_type_boolean));
    r.after_a_child = figure(object, "children_ns") > 0;
    r.process = find_process(book, object, pid, side);
    add_to_process(&book->processes.at[r.process], object, &r);
    PUSH(book->records, r);
    return NULL;
}
