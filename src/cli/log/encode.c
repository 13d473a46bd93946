#include "encode.h"

enum { RECURSION_MARK = 2, SLICES_AHEAD = 24, ENTRY_ROOM = 48 + 5 * TKS_MAX_DIGITS };

/* A node of the kernel's tree, or one of its timers. */
typedef struct entry {
    size_t number;        /* of its path or name */
    size_t parent, timer; /* of a node: the places of those entries */
    uint64_t calls, self_ns, total_ns;
} entry;

typedef LIST(entry) entry_list;

/* A place is an index in one of the lists. The first of each is not written, so 0 means none. */
struct encoder {
    const trace *from;
    const replay *played;
    entry_list nodes, timers;
    size_t *node_places, *timer_places; /* by path and by name */
    index_list missing;                 /* paths that are yet to get their nodes */
    tks_text *quoted_names;
};

encoder *new_encoder(const trace *from, const replay *played) {
    encoder *e = allocate(1, sizeof *e);
    e->from = from;
    e->played = played;
    e->node_places = allocate(played->paths.count, sizeof *e->node_places);
    e->timer_places = allocate(from->name_count, sizeof *e->timer_places);
    e->quoted_names = allocate(from->name_count, sizeof *e->quoted_names);
    return e;
}

void free_encoder(encoder *e) {
    for (size_t i = 0; i < e->from->name_count; i++)
        tks_text_free(&e->quoted_names[i]);
    free(e->quoted_names);
    free(e->node_places);
    free(e->timer_places);
    free(e->nodes.at);
    free(e->timers.at);
    free(e->missing.at);
    free(e);
}

/* ---- Adding up ---- */

static void start_afresh(entry_list *list, size_t *places) {
    for (size_t i = 1; i < list->count; i++)
        places[list->at[i].number] = 0;
    list->count = 0;
    PUSH(*list, (entry){0});
}

static size_t place_of_timer(encoder *e, size_t name) {
    if (!e->timer_places[name]) {
        e->timer_places[name] = e->timers.count;
        PUSH(e->timers, (entry){.number = name});
    }
    return e->timer_places[name];
}

static entry *node_for(encoder *e, size_t path) {
    const traced_path *paths = e->played->paths.at;
    for (size_t up = path; up != ROOT_PATH && !e->node_places[up]; up = paths[up].parent)
        PUSH(e->missing, up);
    while (e->missing.count) {
        size_t next = e->missing.at[--e->missing.count];
        e->node_places[next] = e->nodes.count;
        PUSH(e->nodes, (entry){.number = next,
                               .parent = e->node_places[paths[next].parent],
                               .timer = place_of_timer(e, paths[next].timer)});
    }
    return &e->nodes.at[e->node_places[path]];
}

static void add_up(encoder *e, const traced_kernel *kernel) {
    start_afresh(&e->nodes, e->node_places);
    start_afresh(&e->timers, e->timer_places);
    const slice *slices = e->played->slices.at;
    for (size_t i = kernel->slices; i != NONE; i = slices[i].next) {
        __builtin_prefetch(&slices[minus(i, SLICES_AHEAD)]); /* they mostly lie in runs */
        entry *node = node_for(e, slices[i].path);
        node->calls += slices[i].calls;
        node->self_ns += slices[i].self_ns;
        node->total_ns += slices[i].self_ns;
    }
    for (size_t i = e->nodes.count - 1; i > 0; i--) {
        const entry *node = &e->nodes.at[i];
        entry *timer = &e->timers.at[node->timer];
        e->nodes.at[node->parent].total_ns += node->total_ns;
        timer->calls += node->calls;
        timer->self_ns += node->self_ns;
        if (!e->played->paths.at[node->number].repeats_a_timer)
            timer->total_ns += node->total_ns;
    }
}

/* ---- Writing. This is most of a log, so each entry asks for room once. ---- */

static char *room_for(tks_text *to, size_t size) {
    char *room = tks_text_room(to, size);
    if (!room)
        out_of_memory();
    return room;
}

static void put_timer(encoder *e, const entry *timer, tks_text *to) {
    tks_text *name = &e->quoted_names[timer->number];
    if (!name->length)
        tks_put_json(name, e->from->names[timer->number].text);
    if (name->failed)
        out_of_memory();
    char *at = room_for(to, ENTRY_ROOM + name->length);
    at = tks_copy_text(TKS_LITERAL(at, "{\"id\":"), name);
    at = tks_digits(TKS_LITERAL(at, ",\"calls\":"), timer->calls);
    at = tks_digits(TKS_LITERAL(at, ",\"total_ns\":"), timer->total_ns);
    at = tks_digits(TKS_LITERAL(at, ",\"self_ns\":"), timer->self_ns);
    to->length = (size_t)(TKS_LITERAL(at, "},") - to->bytes);
}

static void put_node(const encoder *e, const entry *node, tks_text *to) {
    char *at = TKS_LITERAL(room_for(to, ENTRY_ROOM), "[");
    at = node->parent ? tks_digits(at, node->parent - 1) : TKS_LITERAL(at, "-1");
    at = tks_digits(TKS_LITERAL(at, ","), node->timer - 1);
    at = tks_digits(TKS_LITERAL(at, ","), node->calls);
    at = tks_digits(TKS_LITERAL(at, ","), node->self_ns);
    at = TKS_LITERAL(at, ",");
    *at++ = e->played->paths.at[node->number].has_recursed ? '0' + RECURSION_MARK : '0';
    to->length = (size_t)(TKS_LITERAL(at, "],") - to->bytes);
}

static void close_array(tks_text *to, const entry_list *written) {
    if (written->count > 1)
        to->length--; /* the last comma */
    tks_put(to, "]");
}

uint64_t encode_figures(encoder *e, const traced_kernel *kernel, tks_text *to) {
    add_up(e, kernel);
    uint64_t wall_ns = e->nodes.at[0].total_ns;
    tks_put(to, ",\"wall_ns\":");
    tks_put_uint(to, wall_ns);
    tks_put(to, ",\"timers\":[");
    for (size_t i = 1; i < e->timers.count; i++)
        put_timer(e, &e->timers.at[i], to);
    close_array(to, &e->timers);
    tks_put(to, ",\"tree\":[");
    for (size_t i = 1; i < e->nodes.count; i++)
        put_node(e, &e->nodes.at[i], to);
    close_array(to, &e->nodes);
    return wall_ns;
}
