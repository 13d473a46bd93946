#include "functions.h"

#include "spelling.h"

typedef enum event_role { OTHER, FUNCTION_ADAPTOR, ON_SYMBOL, ON_SOURCE, ON_BARE_NAME } event_role;

typedef struct function {
    spelling spelling;
    size_t next_alike; /* the previous symbol with the same hash, or NONE */
} function;

/* Maps each of some keys to an index. */
typedef struct index_map {
    dictionary keys;
    index_list values;
} index_map;

typedef struct finder {
    const span_track *track;
    event_role *roles; /* by event name */
    size_t *found;     /* by span */
    dictionary *names;
    LIST(function) functions; /* beside `names` */
    index_map last_with_hash;
} finder;

/* A new key's value is NONE. */
static size_t *value_for(index_map *map, const void *key, size_t size) {
    size_t number = number_of(&map->keys, key, size);
    if (number == map->values.count)
        PUSH(map->values, NONE);
    return &map->values.at[number];
}

static void free_index_map(index_map *map) {
    free_dictionary(&map->keys);
    free(map->values.at);
}

static event_role role_of(const char *event) {
    if (!strcmp(event, "OptFunction"))
        return ON_SYMBOL;
    if (!strcmp(event, "InstantiateFunction") || !strcmp(event, "CodeGen Function"))
        return ON_SOURCE;
    if (!strcmp(event, "ParseFunctionDefinition"))
        return ON_BARE_NAME;
    return strstr(event, "ToFunctionPassAdaptor") ? FUNCTION_ADAPTOR : OTHER;
}

/* ---- The back end ---- */

static size_t function_of_symbol(finder *f, const char *symbol, size_t size) {
    char *mangled = memcpy(allocate(size + 1, 1), symbol, size);
    char *readable = demangled(mangled);
    const char *name = readable ? readable : mangled;
    size_t number = number_of(f->names, name, strlen(name));
    if (number == f->functions.count) {
        spelling spelled = symbol_spelling(name);
        size_t *last = value_for(&f->last_with_hash, KEY(spelled.hash));
        PUSH(f->functions, (function){spelled, *last});
        *last = number;
    }
    free(readable);
    free(mangled);
    return number;
}

static bool is_one_function_of_the_graph(const char *detail) {
    if (*detail != '(')
        return false;
    size_t size = strcspn(detail, ", )");
    return size > 1 && !strcmp(detail + size, ")");
}

/* An adaptor also runs analyses of its own unit, such as the module. */
static bool is_run_on_a_function(const span *each, const span *adaptor) {
    if (!adaptor || each->end_ns > adaptor->end_ns)
        return false;
    return !adaptor->detail || strcmp(each->detail, adaptor->detail) != 0;
}

/* Only the outermost span counts: an analysis of a callee is part of its caller's inlining. */
static void find_symbols(finder *f) {
    index_map known = {0};
    const span *adaptor = NULL; /* the latest */
    int64_t function_end = 0;
    for (size_t i = 0; i < f->track->span_count; i++) {
        const span *each = &f->track->spans[i];
        if (each->end_ns <= function_end || each->end_ns == each->begin_ns)
            continue;
        event_role role = f->roles[each->event];
        if (role == FUNCTION_ADAPTOR)
            adaptor = each;
        if (!each->detail)
            continue;
        const char *symbol = each->detail;
        bool in_brackets = is_one_function_of_the_graph(symbol);
        if (!in_brackets && role != ON_SYMBOL && !is_run_on_a_function(each, adaptor))
            continue;
        size_t size = strlen(symbol);
        if (in_brackets) {
            symbol++;
            size -= strlen("()");
        }
        size_t *number = value_for(&known, symbol, size);
        if (*number == NONE)
            *number = function_of_symbol(f, symbol, size);
        f->found[i] = *number;
        function_end = each->end_ns;
    }
    free_index_map(&known);
}

/* ---- The front end ---- */

static size_t only_symbol_like(finder *f, const spelling *source) {
    size_t only = NONE;
    for (size_t i = *value_for(&f->last_with_hash, KEY(source->hash)); i != NONE;
         i = f->functions.at[i].next_alike) {
        if (!spelled_alike(source, &f->functions.at[i].spelling))
            continue;
        if (only != NONE)
            return NONE;
        only = i;
    }
    return only;
}

static size_t function_of_source(finder *f, const char *name) {
    spelling spelled = source_spelling(name);
    size_t number = only_symbol_like(f, &spelled);
    if (number == NONE)
        number = number_of(f->names, name, strlen(name));
    if (number == f->functions.count)
        PUSH(f->functions, (function){spelled, NONE});
    else
        free(spelled.plain);
    return number;
}

static void find_sources(finder *f) {
    index_map known = {0};
    for (size_t i = 0; i < f->track->span_count; i++) {
        const span *each = &f->track->spans[i];
        if (f->roles[each->event] != ON_SOURCE || !each->detail)
            continue;
        size_t *number = value_for(&known, each->detail, strlen(each->detail));
        if (*number == NONE)
            *number = function_of_source(f, each->detail);
        f->found[i] = *number;
    }
    free_index_map(&known);
}

/* ---- The parser ---- */

#define SEVERAL (NONE - 1)

static void note_holder(size_t *only, size_t holder) {
    *only = *only == NONE ? holder : SEVERAL;
}

static void find_bare_names(finder *f) {
    index_map spans = {0}, functions = {0};
    for (size_t i = 0; i < f->track->span_count; i++) {
        const span *each = &f->track->spans[i];
        if (f->roles[each->event] == ON_BARE_NAME && each->detail)
            note_holder(value_for(&spans, each->detail, strlen(each->detail)), i);
    }
    for (size_t i = 0; spans.values.count && i < f->functions.count; i++) {
        const spelling *name = &f->functions.at[i].spelling;
        note_holder(value_for(&functions, name->plain + name->bare_start, name->bare_size), i);
    }
    for (size_t i = 0; i < spans.values.count; i++) {
        const dictionary_key *name = &spans.keys.keys.at[i];
        size_t number = *value_for(&functions, name->bytes, name->size);
        if (spans.values.at[i] != SEVERAL && number != SEVERAL)
            f->found[spans.values.at[i]] = number;
    }
    free_index_map(&spans);
    free_index_map(&functions);
}

size_t *find_functions(const trace *from, const span_track *track, dictionary *names) {
    finder f = {.track = track,
                .roles = allocate(from->name_count, sizeof *f.roles),
                .found = allocate(track->span_count, sizeof *f.found),
                .names = names};
    for (size_t i = 0; i < from->name_count; i++)
        f.roles[i] = role_of(from->names[i].text);
    for (size_t i = 0; i < track->span_count; i++)
        f.found[i] = NONE;

    find_symbols(&f);
    find_sources(&f);
    find_bare_names(&f);

    for (size_t i = 0; i < f.functions.count; i++)
        free(f.functions.at[i].spelling.plain);
    free(f.functions.at);
    free(f.roles);
    free_index_map(&f.last_with_hash);
    return f.found;
}
