#include "spelling.h"

/* In a plain form, each of these bytes stands for something. */
#define CONST_MARK "\1"
#define LAMBDA_MARK "\2"
#define CAST_MARK "\3" /* as in "(align)2", which the front end calls "align::right" */

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_same_text(name_part a, name_part b) {
    return size_of_part(a) == size_of_part(b) && !memcmp(a.start, b.start, size_of_part(a));
}

/* ---- Inline namespaces ---- */

static bool may_be_inline(const char *word, size_t size) {
    return size && *word != '$' && !(size == 3 && !memcmp(word, "std", size)) &&
           !(size == 5 && !memcmp(word, "const", size));
}

void count_namespaces(index_map *counts, name_part name) {
    for (const char *at = name.start; (at = memchr(at, ':', (size_t)(name.end - at))); at++) {
        const char *word = at;
        while (word > name.start && is_word_byte(word[-1]))
            word--;
        if (at[1] == ':' && may_be_inline(word, (size_t)(at - word)))
            ++*count_for(counts, word, (size_t)(at - word));
    }
}

/* "v12", "__1", "lts_20240722" */
static bool looks_like_a_version(const name_walk *word) {
    bool is_capitalised = *word->at >= 'A' && *word->at <= 'Z';
    return !is_capitalised && strcspn(word->at, "0123456789:") < word->size;
}

/* Where spans are missing, the front end may merely have had no occasion to write a scope. And a
 * namespace is never inside a template. */
static bool can_tell_if_inline(completeness of_trace, const name_walk *word, const char *name) {
    bool is_inner = word->at >= name + strlen("a::") && word->at[-1] == ':';
    if (is_inner && word->at[-3] == '>')
        return false;
    if (of_trace == LACKS_SPANS)
        return looks_like_a_version(word);
    return is_inner || of_trace == HAS_ALL_SPANS;
}

/* The front end does write one where a name would otherwise be ambiguous. */
static bool is_inline_namespace(namespace_census *census, const name_walk *word, const char *name) {
    enum { NEXT_TO_NEVER = 10 };
    if (word->at[word->size] != ':' || !may_be_inline(word->at, word->size) ||
        !can_tell_if_inline(census->of_trace, word, name))
        return false;
    size_t in_symbols = *count_for(&census->in_symbols, word->at, word->size);
    return in_symbols > NEXT_TO_NEVER * *count_for(&census->in_sources, word->at, word->size);
}

/* ---- The plain form ---- */

typedef struct speller {
    const char *start;
    name_walk token;
    tks_text plain;
    index_list arguments; /* for each open bracket, where its latest argument begins in `plain` */
    namespace_census *census;
    name_part class_arguments; /* the latest list outside all brackets, in a name of MSVC's */
    bool is_msvcs;
    bool follows_function; /* the last token ended one's parameters, or its `const` */
} speller;

/* What a demangler may write, and what stands for it. */
static const char *const respellings[][2] = {{"const", CONST_MARK},
                                             {"class", ""},
                                             {"struct", ""},
                                             {"union", ""},
                                             {"enum", ""},
                                             {"__cdecl", ""},
                                             {"__int64", "longlong"},
                                             {"true", "1"},
                                             {"false", "0"},
                                             {"(anonymous namespace)", "?"},
                                             {"`anonymous namespace'", "?"}};

/* Either end may write "std::string" for "std::basic_string<char>". */
static bool is_short_for_basic(const speller *s) {
    static const char *const names[] = {
        "string",   "string_view", "ios",           "streambuf",     "istream",      "ostream",
        "iostream", "stringbuf",   "istringstream", "ostringstream", "stringstream", "filebuf",
        "ifstream", "ofstream",    "fstream",       "regex"};
    size_t size = strlen("std::");
    if (s->plain.length < size ||
        memcmp(s->plain.bytes + s->plain.length - size, "std::", size) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (*s->token.at == *names[i] && is_token(&s->token, names[i]))
            return true;
    return false;
}

static void put_word(speller *s) {
    const name_walk *word = &s->token;
    if (is_short_for_basic(s)) {
        append(&s->plain, "basic_%.*s<char>", (int)word->size, word->at);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(respellings); i++) {
        if (*word->at == *respellings[i][0] && is_token(word, respellings[i][0])) {
            tks_put(&s->plain, respellings[i][1]);
            return;
        }
    }
    size_t digits = is_digit(*word->at) ? strspn(word->at, "0123456789") : 0;
    tks_put_bytes(&s->plain, word->at, digits ? digits : word->size);
}

/* Each writer has its own name for a lambda. If one is here, this moves to its end. */
static bool skip_lambda(name_walk *token) {
    static const char *const starts[] = {"(lambda", "(anonymous class)", "'lambda", "{lambda",
                                         "<lambda_"};
    if (token->kind == WORD_TOKEN)
        return begins_with(token->at, "$_");
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (begins_with(token->at, starts[i])) {
            skip_brackets(token);
            return true;
        }
    }
    return false;
}

static bool is_cast(name_walk token) {
    if (!is_token(&token, "("))
        return false;
    skip_brackets(&token);
    return token.size && (is_digit(token.at[1]) || token.at[1] == '-');
}

/* In an argument, the front end leaves out the function around a lambda or a local class. */
static void drop_argument_so_far(speller *s) {
    if (s->arguments.count)
        s->plain.length = s->arguments.at[s->arguments.count - 1];
}

/* Its signs become capitals, so that none is taken for a bracket. */
static void put_operator(speller *s) {
    for (size_t i = 0; i < s->token.size; i++) {
        const char *signs = "<>(),", *sign = strchr(signs, s->token.at[i]);
        tks_put_bytes(&s->plain, sign ? &"LGOCS"[sign - signs] : &s->token.at[i], 1);
    }
}

static void put_sign(speller *s) {
    const name_walk *sign = &s->token;
    tks_put_bytes(&s->plain, sign->at, sign->size);
    s->arguments.count = at_most(s->arguments.count, sign->depth);
    if (sign->kind == OPENING_TOKEN)
        PUSH(s->arguments, s->plain.length);
    else if (*sign->at == ',' && s->arguments.count)
        s->arguments.at[s->arguments.count - 1] = s->plain.length;
}

/* ---- MSVC's habits ---- */

static void put_name(tks_text *plain, const char *function, name_part name,
                     namespace_census *census);

static bool follows(const char *function, const char *name, const char *convention) {
    size_t size = strlen(convention);
    return name >= function + size && !memcmp(name - size, convention, size);
}

/* It quotes the function around a local class, and then numbers the block: "`f(int)'::`2'::". */
static void put_quoted(speller *s) {
    enum { LONGEST = 4096 }; /* which bounds the recursion */
    const char *start = s->token.at + 1;
    skip_brackets(&s->token);
    if (is_digit(*start)) {
        next_token(&s->token);
        return;
    }
    char *function = formatted("%.*s", (int)at_most((size_t)(s->token.at - start), LONGEST), start);
    put_name(&s->plain, function, qualified_name_in(function), s->census);
    tks_put(&s->plain, "()");
    free(function);
}

/* A constructor repeats its class's arguments: "vec<int>::vec<int>". This moves past the repeat. */
static bool skip_repeated_arguments(speller *s) {
    name_walk end = s->token;
    skip_brackets(&end);
    name_part last = s->class_arguments, own = {s->token.at, end.at + end.size};
    s->class_arguments = own;
    if (!last.start || !is_same_text(last, own))
        return false;
    const char *name = last.end + strspn(last.end, ":~");
    size_t size = (size_t)(own.start - name);
    if (size > (size_t)(last.start - s->start) || strncmp(last.start - size, name, size) != 0)
        return false;
    s->token = end;
    return true;
}

/* ---- A whole name ---- */

static void put_token(speller *s) {
    name_walk *token = &s->token;
    bool has_scope = s->plain.length && s->plain.bytes[s->plain.length - 1] == ':';
    if (skip_lambda(token)) {
        if (has_scope)
            drop_argument_so_far(s);
        tks_put(&s->plain, LAMBDA_MARK);
    } else if (token->kind == WORD_TOKEN) {
        put_word(s);
    } else if (token->kind == OPERATOR_TOKEN) {
        put_operator(s);
    } else if (s->is_msvcs && !token->depth && *token->at == '`') {
        put_quoted(s);
    } else if (s->is_msvcs && !token->depth && *token->at == '<' && skip_repeated_arguments(s)) {
        return;
    } else if (begins_with(token->at, "[abi:")) {
        skip_brackets(token);
    } else if (token->depth && is_cast(*token)) {
        skip_brackets(token);
        tks_put(&s->plain, CAST_MARK);
    } else if (token->depth && token->kind == SCOPE_TOKEN && s->follows_function) {
        drop_argument_so_far(s);
    } else {
        put_sign(s);
    }
    if (!is_token(token, "const"))
        s->follows_function = token->kind == CLOSING_TOKEN && strchr(")'", *token->at);
}

static void put_name(tks_text *plain, const char *function, name_part name,
                     namespace_census *census) {
    speller s = {name.start, tokens_of(name.start), *plain, .census = census};
    s.is_msvcs =
        follows(function, name.start, "__cdecl ") || follows(function, name.start, "__thiscall ");
    while (next_token(&s.token) && s.token.at < name.end) {
        if (s.token.kind == WORD_TOKEN && is_inline_namespace(census, &s.token, name.start))
            next_token(&s.token);
        else if (*s.token.at != ' ')
            put_token(&s);
    }
    *plain = s.plain;
    free(s.arguments.at);
}

char *spell(const char *function, name_part name, namespace_census *census) {
    tks_text plain = {0};
    room_in(&plain, size_of_part(name));
    put_name(&plain, function, name, census);
    return (char *)string_of(&plain);
}

/* ---- Comparing plain forms ---- */

static inline int nesting_of(char c) {
    return (c == '<' || c == '(') - (c == '>' || c == ')');
}

/* Where the argument or, with `whole_list`, the list of them ends. */
static const char *end_of(const char *at, bool whole_list) {
    for (int depth = 0; *at; at++) {
        depth += nesting_of(*at);
        if (depth < 0 || (!depth && *at == ',' && !whole_list))
            break;
    }
    return at;
}

/* Whether the other end may write the name's start in another way. */
static bool may_begin_otherwise(const char *plain, size_t first_end) {
    size_t argument = first_end;
    while (argument && plain[argument - 1] != '<')
        argument--;
    bool is_value = is_digit(plain[argument]) || strchr(CAST_MARK "-", plain[argument]);
    return plain[first_end] == '(' || (argument && (argument == first_end || is_value));
}

/* The outline is what stands outside all brackets. The detail is all up to the first argument's
 * end, which no default can shorten. */
likeness likeness_of(const char *plain) {
    likeness made = {0};
    const char *first_end = plain + strcspn(plain, ",>(");
    int depth = 0;
    for (const char *at = plain; *at; at++) {
        if (!depth && !nesting_of(*at) && *at != *CONST_MARK)
            made.outline = made.outline * 31 + (unsigned char)*at;
        if (at < first_end && *at != *CONST_MARK)
            made.detail = made.detail * 31 + (unsigned char)*at;
        depth += nesting_of(*at);
    }
    if (may_begin_otherwise(plain, (size_t)(first_end - plain)))
        made.detail = 0;
    return made;
}

/* Two plain forms, each as far as it has been read. */
typedef struct reading {
    const char *brief, *full; /* the front end's, and the symbol's */
    size_t distance;
    int depth;
    completeness of_trace;
} reading;

static size_t read_both(reading r, const char *brief_end);

/* The front end gives the parameters of a function around a local class as the source spells them.
 * So they only help to choose. */
static void pass_parameters(reading *r) {
    enum { OTHER_PARAMETERS = 1 << 20 };
    reading inside = {r->brief + 1, r->full + 1, .depth = 1, r->of_trace};
    r->brief = end_of(inside.brief, true);
    r->full = end_of(inside.full, true);
    size_t distance = read_both(inside, r->brief);
    r->distance += distance == NONE ? OTHER_PARAMETERS : distance;
    r->depth++;
}

/* The arguments of a pack look just like defaults. A whole trace has their own name too, which is
 * nearer. */
static bool may_be_defaults(const reading *r) {
    static const char *const usual[] = {",std::allocator<", ",std::char_traits<",
                                        ",std::default_delete<", ",std::less<", ",std::hash<"};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (begins_with(r->full, usual[i]))
            return true;
    return r->of_trace != LACKS_SPANS;
}

/* Passes over what only the symbol has, or has in other words. False if there is none here. */
static bool pass_difference(reading *r) {
    const char *full = r->full;
    bool begins_argument = r->depth && strchr("<,", full[-1]);
    bool is_value = *full == *CAST_MARK || is_digit(*full) || *full == '-';
    if (*r->brief == '>' && r->brief[1] && (*full == ',' || begins_argument) &&
        may_be_defaults(r)) {
        r->full = end_of(full, true); /* default arguments, which a function's own list has */
    } else if (begins_argument && is_value && !is_digit(*r->brief) && *r->brief != '-') {
        r->brief = end_of(r->brief, false);
        r->full = end_of(full, false);
    } else if (begins_argument && *full == *CAST_MARK) {
        r->full++;
    } else if (!r->depth && *r->brief == '(' && *full == '<') {
        r->full = end_of(full + 1, true); /* of the function around a local class */
        r->full += *r->full != '\0';
        return true;
    }
    r->distance += r->full != full;
    return r->full != full;
}

/* `const` stands before a type or after it, so it is only counted. */
static size_t read_both(reading r, const char *brief_end) {
    int unmatched_consts = 0;
    for (;;) {
        for (; *r.brief == *CONST_MARK; r.brief++)
            unmatched_consts += r.depth > 0;
        for (; *r.full == *CONST_MARK; r.full++)
            unmatched_consts -= r.depth > 0;
        if (*r.brief != *r.full) {
            if (!pass_difference(&r))
                return NONE;
        } else if (r.brief >= brief_end) {
            return unmatched_consts ? NONE : r.distance;
        } else if (!r.depth && *r.brief == '(') {
            pass_parameters(&r);
        } else {
            r.depth += nesting_of(*r.brief);
            r.brief++;
            r.full++;
        }
    }
}

size_t distance_between(const char *source, const char *symbol, completeness of_trace) {
    return read_both((reading){source, symbol, 0, 0, of_trace}, strchr(source, '\0'));
}

name_part bare_name_in(name_part name) {
    name_part bare = {name.start, name.start};
    for (name_walk each = tokens_of(name.start); next_outer_token(&each) && each.at < name.end;)
        if (each.kind == WORD_TOKEN || each.kind == OPERATOR_TOKEN)
            bare = (name_part){each.at, each.at + each.size};
    return bare;
}

bool is_named_after_its_class(name_part name) {
    name_part own = bare_name_in(name), scope = bare_name_in((name_part){name.start, own.start});
    return is_same_text(own, scope);
}
