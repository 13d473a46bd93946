#include "whereabouts.h"

#include "json.h"

/* The string at `*at` among the first `size` bytes, or null if none ends there. Moves past it. */
static const char *take_string(whereabouts *place, const char *bytes, uint64_t size, uint64_t *at) {
    if (*at >= size || !memchr(bytes + *at, 0, (size_t)(size - *at)))
        return NULL;
    const char *string = intern(&place->strings, bytes + *at);
    *at += strlen(string) + 1;
    return string;
}

/* ---- The origin ---- */

static const char *string_at(whereabouts *place, const json_value *object, const char *key) {
    const json_value *value = json_member(object, key);
    if (json_kind_of(value) != JSON_STRING)
        return NULL;
    return intern_bytes(&place->strings, value->string, value->size);
}

static uint64_t number_at(const json_value *object, const char *key) {
    const json_value *value = json_member(object, key);
    return json_kind_of(value) == JSON_INTEGER && value->integer > 0 ? (uint64_t)value->integer : 0;
}

static bool decode_origin(whereabouts *place, const tks_watch_file *file) {
    char text[sizeof file->origin + sizeof "{}" + JSON_PADDING] = {0};
    int length = sprintf(text, "{%.*s}", (int)sizeof file->origin - 1, file->origin + 1);
    json_parser *parser = new_json_parser();
    if (!parser)
        out_of_memory();
    const json_value *keys;
    if (parse_json(parser, text, (size_t)length, &keys) == JSON_PARSED)
        place->origin = (record_origin){.process = string_at(place, keys, "process"),
                                        .host = string_at(place, keys, "host"),
                                        .program = string_at(place, keys, "program"),
                                        .run = string_at(place, keys, "run"),
                                        .table = string_at(place, keys, "table"),
                                        .runtime = string_at(place, keys, "runtime"),
                                        .clock = string_at(place, keys, "clock"),
                                        .unit = string_at(place, keys, "unit"),
                                        .pid = number_at(keys, "pid"),
                                        .ppid = number_at(keys, "ppid"),
                                        .thread = number_at(keys, "thread")};
    free_json_parser(parser);
    const record_origin *origin = &place->origin;
    return origin->process && origin->program && origin->table && origin->pid == file->pid;
}

/* ---- Kernels ---- */

static bool decode_tags(whereabouts *place, open_kernel *to, const tks_watched_kernel *from) {
    if (from->tag_bytes > sizeof from->tags)
        return false;
    for (uint64_t at = 0; at < from->tag_bytes;) {
        const char *name = take_string(place, from->tags, from->tag_bytes, &at);
        const char *value = take_string(place, from->tags, from->tag_bytes, &at);
        if (!name || !value)
            return false;
        PUSH(to->tags, (tag){name, value});
    }
    return true;
}

static bool decode_kernel(whereabouts *place, const tks_watched_kernel *from, size_t index) {
    if (!from->began_ns || from->began_ns > place->edge_ns || from->own_ns > INT64_MAX ||
        from->sequence > INT64_MAX)
        return false;
    place->began_ns = from->began_ns;
    place->is_inherited = from->inherited;
    if (!from->sequence)
        return index == 0;
    size_t around = place->kernels.count;
    if (around && place->kernels.at[around - 1].seq >= from->sequence)
        return false;
    uint64_t at = 0;
    PUSH(place->kernels,
         (open_kernel){.name = take_string(place, from->name, sizeof from->name, &at),
                       .seq = from->sequence,
                       .key = from->key,
                       .began_ns = from->began_ns,
                       .own_ns = from->own_ns,
                       .has_key = from->has_key,
                       .is_inherited = from->inherited,
                       .follows_a_gap = from->depth != index});
    open_kernel *added = &place->kernels.at[around];
    return added->name && decode_tags(place, added, from);
}

static bool decode_kernels(whereabouts *place, const tks_watch_file *file) {
    if (!file->kernel_count || file->kernel_count > TKS_WATCHED_KERNELS)
        return false;
    for (size_t i = 0; i < file->kernel_count; i++)
        if (!decode_kernel(place, &file->kernels[i], i))
            return false;
    return true;
}

/* ---- Timers ---- */

/* The indexes of the running paths, innermost first. False if they do not lead to the root. */
static bool find_running_paths(const tks_watch_file *file, index_list *running) {
    uint64_t wanted = file->whereabouts;
    for (size_t i = (size_t)file->path_count; i--;) {
        if (file->paths[i].node == wanted) {
            PUSH(*running, i);
            wanted = file->paths[i].parent;
        }
    }
    return wanted == file->root;
}

static bool name_timers(whereabouts *place, const tks_watch_file *file, const index_list *running) {
    uint64_t base = file->kernels[file->kernel_count - 1].base;
    bool is_in_kernel = false;
    for (size_t i = running->count; i--;) {
        const tks_watched_path *path = &file->paths[running->at[i]];
        uint64_t at = path->name;
        const char *id = take_string(place, file->names, sizeof file->names, &at);
        const char *label = take_string(place, file->names, sizeof file->names, &at);
        if (!id || !label)
            return false;
        is_in_kernel |= path->parent == base;
        PUSH(place->timers, (running_timer){id, *label ? label : id, is_in_kernel});
    }
    return true;
}

static bool decode_timers(whereabouts *place, const tks_watch_file *file) {
    if (file->path_count > TKS_WATCHED_PATHS)
        return false;
    index_list running = {0};
    place->timers_are_unknown = !find_running_paths(file, &running);
    bool is_sound = place->timers_are_unknown || name_timers(place, file, &running);
    free(running.at);
    return is_sound;
}

/* ---- The whole ---- */

bool decode_whereabouts(whereabouts *place, const tks_watch_file *file, uint64_t now_ns) {
    *place = (whereabouts){.scope_ps = lesser(file->scope_ps, INT64_MAX),
                           .edge_ns = file->edge_ns,
                           .seen_ns = file->edge_ns};
    bool is_whole = file->magic == TKS_WATCH_MAGIC && file->version % 2 == 0;
    if (is_whole && file->edge_ns <= now_ns && decode_origin(place, file) &&
        decode_kernels(place, file) && decode_timers(place, file))
        return true;
    free_whereabouts(place);
    return false;
}

void free_whereabouts(whereabouts *place) {
    for (size_t i = 0; i < place->kernels.count; i++)
        free(place->kernels.at[i].tags.at);
    free(place->kernels.at);
    free(place->timers.at);
    free_dictionary(&place->strings);
}

bool is_in_own_kernel(const whereabouts *place) {
    return place->kernels.count && !place->is_inherited;
}

uint64_t time_in_kernel(const whereabouts *place) {
    return minus(place->seen_ns, place->began_ns);
}
