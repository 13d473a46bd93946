/* Picks from a track of LLVM's the spans whose whole time is wanted: docs/log-format.md has the
 * list, under `costs`. Each header and template keeps its depth among its own kind, so a reader can
 * tell who included a header, and count a recursion once. */
#include "convert.h"

/* ---- Headers' names ---- */

/* Whether the path so far ends with a folder that ".." can take back. */
static bool can_go_up(const char *path, const char *end) {
    bool ends_with_dots =
        end - path >= 3 && !strncmp(end - 3, "../", 3) && (end - path == 3 || end[-4] == '/');
    return end - path > 1 && !ends_with_dots;
}

/* One header is reached by many paths, such as "a/../b.h" and "./b.h". */
const char *name_of_header(dictionary *names, const char *path) {
    char *plain = allocate(strlen(path) + 1, 1), *end = plain;
    for (size_t size; *path; path += size + (path[size] != '\0')) {
        size = strcspn(path, "/\\");
        bool is_folder = path[size] != '\0';
        if (is_folder && size == 2 && !strncmp(path, "..", 2) && can_go_up(plain, end)) {
            do
                end--;
            while (end > plain && end[-1] != '/');
        } else if (!is_folder || (size ? size > 1 || *path != '.' : end == plain)) {
            end = (char *)memcpy(end, path, size) + size;
            *end = '/';
            end += is_folder;
        }
    }
    const char *name = intern_bytes(names, plain, (size_t)(end - plain));
    free(plain);
    return name;
}

/* ---- The spans ---- */

typedef LIST(int64_t) open_ends;

typedef struct picker {
    cost_spans picked;
    const char *file_name;
    track_functions *functions;
    size_t *place_of_function;        /* in `picked`, plus one */
    size_t places[LOGGED_COST_KINDS]; /* likewise, for the kinds that are of the whole file */
    open_ends headers, templates;
} picker;

static uint64_t length_of(const span *each) {
    return (uint64_t)(each->end_ns - each->begin_ns);
}

static uint32_t depth_among(open_ends *open, const span *each) {
    while (open->count && open->at[open->count - 1] < each->end_ns)
        open->count--;
    return (uint32_t)open->count;
}

static void pick_nested(picker *p, const span *each, cost_kind kind, const char *name) {
    open_ends *open = kind == HEADER_COST ? &p->headers : &p->templates;
    PUSH(p->picked,
         (cost_span){name, length_of(each), .depth = depth_among(open, each), .kind = kind});
    PUSH(*open, each->end_ns);
}

/* For what is one sum, however many spans it has. */
static cost_span *sum_at(picker *p, size_t *place, cost_kind kind, const char *name) {
    if (!*place) {
        PUSH(p->picked, (cost_span){.name = name, .kind = kind});
        *place = p->picked.count;
    }
    return &p->picked.at[*place - 1];
}

static cost_span *sum_of_file(picker *p, cost_kind kind) {
    return sum_at(p, &p->places[kind], kind, p->file_name);
}

static void add_to_function(picker *p, const span *each, event_role role, size_t function) {
    const char *name = p->functions->names.keys.at[function].bytes;
    cost_span *sum = sum_at(p, &p->place_of_function[function], FUNCTION_COST, name);
    sum->ns += length_of(each);
    sum->part_ns += role == GENERATES_CODE ? length_of(each) : 0;
}

static void pick(picker *p, const span *each, event_role role, size_t function) {
    switch (role) {
    case IN_FRONT_END:
    case IN_BACK_END:
        sum_of_file(p, role == IN_FRONT_END ? FRONT_END_COST : BACK_END_COST)->ns +=
            length_of(each);
        break;
    case IN_LINKER:
        raise_to(&sum_of_file(p, LINK_COST)->ns, length_of(each)); /* one may be inside another */
        break;
    case IN_LTO:
        sum_of_file(p, LINK_COST)->part_ns += length_of(each);
        break;
    case INCLUDES_FILE:
        if (each->subject)
            pick_nested(p, each, HEADER_COST, name_of_header(&p->functions->names, each->subject));
        break;
    case INSTANTIATES_CLASS:
    case INSTANTIATES_FUNCTION:
        if (each->subject)
            pick_nested(p, each, TEMPLATE_COST, each->subject);
        break;
    case PARSES_FUNCTION:
    case EMITS_FUNCTION:
        break;
    default:
        if (function != NONE)
            add_to_function(p, each, role, function);
    }
}

cost_spans find_cost_spans(const trace *from, const span_track *track, const char *file_name,
                           track_functions *functions) {
    picker p = {.file_name = file_name,
                .functions = functions,
                .place_of_function = allocate(functions->names.keys.count, sizeof(size_t))};
    for (size_t i = 0; i < track->span_count; i++) {
        const span *each = &track->spans[i];
        pick(&p, each, from->names[each->event].role, functions->of_span[i]);
    }
    free(p.place_of_function);
    free(p.headers.at);
    free(p.templates.at);
    return p.picked;
}
