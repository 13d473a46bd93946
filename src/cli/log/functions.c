/* Finds which function each span of an LLVM trace works on. Three parts of clang name one:
 *
 *     the back end    by its symbol: `OptFunction`, what a function adaptor runs, and a pass on a
 *                     part of the call graph that is one function, written "(symbol)"
 *     the front end   by its qualified name: `InstantiateFunction` and `CodeGen Function`
 *     the parser      by its bare name: `ParseFunctionDefinition`
 *
 * A symbol is a function, under its demangled name. A qualified name joins a symbol if each is the
 * other's one nearest. Otherwise, as with overloads, it is a function of its own. A bare name joins
 * the one function that has it, if it was parsed once and no spans are missing; otherwise it
 * belongs to no function. */
#include "convert.h"
#include "spelling.h"

#define SEVERAL (NONE - 1)

/* A name of a function, from either end. */
typedef struct candidate {
    const char *name;
    name_part qualified, bare;
    char *plain;                      /* null if no name from the other end can be like it */
    size_t nearest;                   /* from the other end; or NONE, or SEVERAL */
    size_t distance;                  /* to that */
    size_t instantiations, emissions; /* by the front end */
} candidate;

typedef LIST(candidate) candidate_list;

typedef struct finder {
    const trace *from;
    const span_track *track;
    track_functions found;
    candidate_list symbols; /* beside the first of found.names */
    candidate_list sources;
    dictionary source_names;
} finder;

static event_role role_of(const finder *f, const span *each) {
    return f->from->names[each->event].role;
}

static candidate new_candidate(const char *name) {
    name_part qualified = qualified_name_in(name);
    return (candidate){name, qualified, bare_name_in(qualified), .nearest = NONE, .distance = NONE};
}

/* ---- The back end ---- */

/* ThinLTO adds a hash to the symbol of a static function, which differs from build to build. A few
 * kilobytes of symbol can stand for more text than a line of a log may hold. */
const char *name_of_symbol(dictionary *names, const char *symbol, size_t size) {
    enum { LONGEST_NAME = 1 << 22 };
    size_t mark = *symbol == '\1'; /* LLVM's, on a symbol that gets no prefix */
    char *mangled = formatted("%.*s", (int)(size - mark), symbol + mark);
    char *hash = strstr(mangled, ".llvm.");
    if (hash)
        *hash = '\0';
    char *readable = demangled(mangled);
    const char *name =
        intern(names, readable && strlen(readable) < LONGEST_NAME ? readable : mangled);
    free(readable);
    free(mangled);
    return name;
}

static size_t function_of_symbol(finder *f, const char *symbol, size_t size) {
    const char *name = name_of_symbol(&f->found.names, symbol, size);
    return number_of(&f->found.names, name, strlen(name));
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
    return !adaptor->subject || strcmp(each->subject, adaptor->subject) != 0;
}

/* Only the outermost span counts: an analysis of a callee is part of its caller's inlining. */
static void find_symbols(finder *f) {
    index_map known = {0};
    const span *adaptor = NULL; /* the latest */
    int64_t function_end = INT64_MIN;
    for (size_t i = 0; i < f->track->span_count; i++) {
        const span *each = &f->track->spans[i];
        if (each->end_ns <= function_end || each->end_ns == each->begin_ns)
            continue;
        event_role role = role_of(f, each);
        if (role == ADAPTS_TO_FUNCTIONS)
            adaptor = each;
        if (!each->subject || !f->from->has_details)
            continue;
        const char *symbol = each->subject;
        bool in_brackets = is_one_function_of_the_graph(symbol);
        if (!in_brackets && role != GENERATES_CODE && !is_run_on_a_function(each, adaptor))
            continue;
        size_t size = strlen(symbol);
        if (in_brackets) {
            symbol++;
            size -= strlen("()");
        }
        size_t *number = index_for(&known, symbol, size);
        if (*number == NONE)
            *number = function_of_symbol(f, symbol, size);
        f->found.of_span[i] = *number;
        function_end = each->end_ns;
    }
    free_index_map(&known);
}

/* ---- The front end ---- */

static bool names_a_source(const finder *f, const span *each) {
    event_role role = role_of(f, each);
    return each->subject && (role == INSTANTIATES_FUNCTION || role == EMITS_FUNCTION);
}

/* For now, each of their spans gets its name's place among the sources. */
static void find_sources(finder *f) {
    for (size_t i = 0; i < f->track->span_count; i++) {
        const span *each = &f->track->spans[i];
        if (!names_a_source(f, each))
            continue;
        f->found.of_span[i] = number_of(&f->source_names, each->subject, strlen(each->subject));
        if (f->found.of_span[i] == f->sources.count)
            PUSH(f->sources, new_candidate(each->subject));
        candidate *source = &f->sources.at[f->found.of_span[i]];
        source->instantiations += role_of(f, each) == INSTANTIATES_FUNCTION;
        source->emissions += role_of(f, each) == EMITS_FUNCTION;
    }
}

/* Only a constructor or destructor is emitted in several forms. */
static bool is_overloaded(const candidate *source) {
    return source->instantiations > 1 ||
           (source->emissions > 1 && !is_named_after_its_class(source->qualified));
}

static void note_distance(candidate *c, size_t other, size_t distance) {
    if (distance == NONE || distance > c->distance)
        return;
    c->nearest = distance == c->distance ? SEVERAL : other;
    c->distance = distance;
}

/* Each symbol is filed under its plain form, under its outline, and under that with its detail. */
typedef struct symbol_index {
    dictionary numbers;
    LIST(index_list) symbols;
} symbol_index;

static index_list *filed_under(symbol_index *index, const void *key, size_t size) {
    size_t number = number_of(&index->numbers, key, size);
    if (number == index->symbols.count)
        PUSH(index->symbols, (index_list){0});
    return &index->symbols.at[number];
}

static void file_symbol(symbol_index *index, const void *key, size_t size, size_t symbol) {
    index_list *symbols = filed_under(index, key, size);
    PUSH(*symbols, symbol);
}

/* Of more than so many, none is chosen: that would take time by their square. */
static void measure_against(finder *f, size_t source, const index_list *symbols) {
    enum { MOST_ALIKE = 2000 };
    candidate *ours = &f->sources.at[source];
    if (symbols->count > MOST_ALIKE) {
        ours->nearest = SEVERAL;
        ours->distance = 0;
        return;
    }
    for (size_t i = 0; i < symbols->count; i++) {
        candidate *symbol = &f->symbols.at[symbols->at[i]];
        size_t distance = distance_between(ours->plain, symbol->plain, f->from->how_complete);
        note_distance(ours, symbols->at[i], distance);
        note_distance(symbol, source, distance);
    }
}

static void measure_loosely(finder *f, size_t source, symbol_index *index) {
    likeness ours = likeness_of(f->sources.at[source].plain);
    if (ours.detail) {
        measure_against(f, source, filed_under(index, KEY(ours.outline, ours.detail)));
        measure_against(f, source, filed_under(index, KEY(ours.outline, 0)));
    } else {
        measure_against(f, source, filed_under(index, KEY(ours.outline)));
    }
}

/* A symbol that is spelled just like one name is no candidate for the others. */
static void measure_sources(finder *f, symbol_index *index) {
    for (size_t i = 0; i < f->sources.count; i++) {
        const char *plain = f->sources.at[i].plain;
        if (plain)
            measure_against(f, i, filed_under(index, plain, strlen(plain)));
    }
    for (size_t i = 0; i < f->symbols.count; i++) {
        const candidate *symbol = &f->symbols.at[i];
        if (!symbol->plain || !symbol->distance)
            continue;
        likeness its = likeness_of(symbol->plain);
        file_symbol(index, KEY(its.outline), i);
        file_symbol(index, KEY(its.outline, its.detail), i);
    }
    for (size_t i = 0; i < f->sources.count; i++)
        if (f->sources.at[i].plain && f->sources.at[i].distance)
            measure_loosely(f, i, index);
}

static bool is_thunk(const candidate *c) {
    return memmem(c->name, (size_t)(c->qualified.start - c->name), "thunk", strlen("thunk"));
}

static size_t *ends_with_bare_name(index_map *ends, const candidate *c) {
    return count_for(ends, c->bare.start, size_of_part(c->bare));
}

/* Spelling takes time, so it is only for names whose last word both ends have. */
static void spell_candidates(finder *f, namespace_census *census) {
    enum { SOURCES = 1, SYMBOLS = 2 };
    index_map ends = {0};
    for (candidate *c = f->sources.at; c < f->sources.at + f->sources.count; c++) {
        count_namespaces(&census->in_sources, c->qualified);
        *ends_with_bare_name(&ends, c) = SOURCES;
    }
    for (candidate *c = f->symbols.at; c < f->symbols.at + f->symbols.count; c++)
        count_namespaces(&census->in_symbols, c->qualified);
    for (candidate *c = f->symbols.at; c < f->symbols.at + f->symbols.count; c++) {
        size_t *found = ends_with_bare_name(&ends, c);
        if (*found && !is_thunk(c)) {
            *found |= SYMBOLS;
            c->plain = spell(c->name, c->qualified, census);
        }
    }
    for (candidate *c = f->sources.at; c < f->sources.at + f->sources.count; c++)
        if (*ends_with_bare_name(&ends, c) & SYMBOLS)
            c->plain = spell(c->name, c->qualified, census);
    free_index_map(&ends);
}

static void find_nearest(finder *f, namespace_census *census) {
    spell_candidates(f, census);
    symbol_index index = {0};
    for (size_t i = 0; i < f->symbols.count; i++) {
        const char *plain = f->symbols.at[i].plain;
        if (plain)
            file_symbol(&index, plain, strlen(plain), i);
    }
    measure_sources(f, &index);
    for (size_t i = 0; i < index.symbols.count; i++)
        free(index.symbols.at[i].at);
    free(index.symbols.at);
    free_dictionary(&index.numbers);
}

static size_t function_of_source(finder *f, size_t source) {
    const candidate *c = &f->sources.at[source];
    if (c->nearest < SEVERAL && f->symbols.at[c->nearest].nearest == source && !is_overloaded(c))
        return c->nearest;
    return number_of(&f->found.names, c->name, strlen(c->name));
}

static void join_sources(finder *f) {
    namespace_census census = {.of_trace = f->from->how_complete};
    find_sources(f);
    if (f->sources.count && f->symbols.count)
        find_nearest(f, &census);
    free_index_map(&census.in_sources);
    free_index_map(&census.in_symbols);
    for (size_t i = 0; i < f->track->span_count; i++)
        if (names_a_source(f, &f->track->spans[i]))
            f->found.of_span[i] = function_of_source(f, f->found.of_span[i]);
}

/* ---- The parser ---- */

static void note_holder(size_t *only, size_t holder) {
    *only = *only == NONE || *only == holder ? holder : SEVERAL;
}

static void note_bare_name(index_map *functions, const candidate *c, size_t function) {
    note_holder(index_for(functions, c->bare.start, size_of_part(c->bare)), function);
}

static void join_bare_names(finder *f) {
    index_map spans = {0}, functions = {0};
    for (size_t i = 0; i < f->track->span_count; i++) {
        const span *each = &f->track->spans[i];
        if (role_of(f, each) == PARSES_FUNCTION && each->subject)
            note_holder(index_for(&spans, each->subject, strlen(each->subject)), i);
    }
    for (size_t i = 0; spans.values.count && i < f->symbols.count; i++)
        note_bare_name(&functions, &f->symbols.at[i], i);
    for (size_t i = 0; spans.values.count && i < f->sources.count; i++)
        note_bare_name(&functions, &f->sources.at[i], function_of_source(f, i));
    for (size_t i = 0; i < spans.values.count; i++) {
        const dictionary_key *name = &spans.numbers.keys.at[i];
        size_t number = *index_for(&functions, name->bytes, name->size);
        if (spans.values.at[i] != SEVERAL && number != SEVERAL)
            f->found.of_span[spans.values.at[i]] = number;
    }
    free_index_map(&spans);
    free_index_map(&functions);
}

static void free_candidates(candidate_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->at[i].plain);
    free(list->at);
}

static finder find_in_back_end(const trace *from, const span_track *track) {
    finder f = {from, track, .found.of_span = allocate(track->span_count, sizeof(size_t))};
    for (size_t i = 0; i < track->span_count; i++)
        f.found.of_span[i] = NONE;
    find_symbols(&f);
    return f;
}

track_functions find_back_end_functions(const trace *from, const span_track *track) {
    return find_in_back_end(from, track).found;
}

track_functions find_functions(const trace *from, const span_track *track) {
    finder f = find_in_back_end(from, track);
    for (size_t i = 0; i < f.found.names.keys.count; i++)
        PUSH(f.symbols, new_candidate(f.found.names.keys.at[i].bytes));
    join_sources(&f);
    if (from->how_complete != LACKS_SPANS)
        join_bare_names(&f);
    free_candidates(&f.symbols);
    free_candidates(&f.sources);
    free_dictionary(&f.source_names);
    return f.found;
}
