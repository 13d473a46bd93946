#include "names.h"

/* ---- Tokens ---- */

/* How many of the signs after the word "operator" are its own. In "operator<<int>" it is one. */
static size_t size_of_operator(const char *signs) {
    if (!strncmp(signs, "()", 2) || !strncmp(signs, "[]", 2))
        return 2;
    size_t size = strspn(signs, "<>=+-*/%^&|!~,");
    bool has_arguments =
        size > 1 && signs[size - 1] == '<' && signs[size] && !strchr("( )", signs[size]);
    return size - has_arguments;
}

static void read_word(name_walk *walk) {
    const char *end = walk->at;
    while (is_word_byte(*end))
        end++;
    walk->kind = WORD_TOKEN;
    walk->size = (size_t)(end - walk->at);
    if (is_token(walk, "operator")) {
        walk->kind = OPERATOR_TOKEN;
        walk->size += size_of_operator(walk->at + walk->size);
    }
}

/* The second spelling is MSVC's. */
static bool read_anonymous_namespace(name_walk *walk) {
    const char *spelling = *walk->at == '(' ? "(anonymous namespace)" : "`anonymous namespace'";
    if (strncmp(walk->at, spelling, strlen(spelling)) != 0)
        return false;
    walk->kind = WORD_TOKEN;
    walk->size = strlen(spelling);
    return true;
}

static void close_bracket(name_walk *walk) {
    walk->kind = CLOSING_TOKEN;
    walk->are_round >>= 1;
    walk->depth--;
}

/* A '<' that is still open at a ')' was a comparison. */
static void close_round_bracket(name_walk *walk) {
    for (bool was_round = !walk->are_round; !was_round; close_bracket(walk))
        was_round = walk->are_round & 1;
}

bool next_token(name_walk *walk) {
    bool follows_blank = walk->kind == SIGN_TOKEN && walk->size && *walk->at == ' ';
    walk->depth += walk->kind == OPENING_TOKEN;
    walk->at += walk->size;
    walk->kind = SIGN_TOKEN;
    walk->size = 1;
    char first = *walk->at;
    if (!first) {
        walk->size = 0;
    } else if (is_word_byte(first)) {
        read_word(walk);
    } else if ((first == ':' && walk->at[1] == ':') || (first == '-' && walk->at[1] == '>')) {
        walk->kind = first == ':' ? SCOPE_TOKEN : SIGN_TOKEN;
        walk->size = 2;
    } else if ((first == '(' || first == '`') && read_anonymous_namespace(walk)) {
        return true;
    } else if (first == '<' && follows_blank && strchr(" =<", walk->at[1])) {
        walk->size = strspn(walk->at, "<="); /* a comparison or a shift */
    } else if (first == '<' || first == '(' || first == '[' || first == '{' || first == '`') {
        walk->kind = OPENING_TOKEN;
        walk->are_round = walk->are_round << 1 | (first != '<');
        walk->quotes += first == '`';
    } else if (first == '>' && walk->depth && !(walk->are_round & 1)) {
        close_bracket(walk);
    } else if (first == ')' || first == ']' || first == '}' || (first == '\'' && walk->quotes)) {
        walk->quotes -= first == '\'';
        close_round_bracket(walk);
    }
    return walk->size;
}

/* Moves on to just before the next token that may be a bracket, or hide one. */
static void skip_plain_text(name_walk *walk) {
    const char *from = walk->at + walk->size, *next = from + strcspn(from, "<>()[]{}`'");
    while (next > from && (next[-1] == ' ' || next[-1] == '-' || next[-1] == '='))
        next--;
    size_t size = strlen("operator");
    if (next >= from + size && !memcmp(next - size, "operator", size))
        while (next > from && is_word_byte(next[-1]))
            next--;
    if (next == from)
        return;
    walk->depth += walk->kind == OPENING_TOKEN;
    *walk = (name_walk){next, 0, SIGN_TOKEN, walk->depth, walk->are_round, walk->quotes};
}

void skip_brackets(name_walk *walk) {
    size_t depth = walk->depth;
    do
        skip_plain_text(walk);
    while (next_token(walk) && (walk->kind != CLOSING_TOKEN || walk->depth > depth));
}

bool next_outer_token(name_walk *walk) {
    if (walk->kind != OPENING_TOKEN)
        return next_token(walk);
    skip_brackets(walk);
    return walk->size;
}

/* ---- A function's name ---- */

/* After a blank, these go on with what came before it. Any other word begins anew. */
static bool goes_on(const char *after_blank) {
    name_walk next = tokens_of(after_blank);
    next_token(&next);
    bool is_word = next.kind == WORD_TOKEN || next.kind == OPERATOR_TOKEN || *after_blank == '`';
    return !is_word || is_token(&next, "const") || is_token(&next, "volatile");
}

/* A function around a local class has parameters too, but "::" follows those. */
name_part qualified_name_in(const char *function) {
    name_part name = {function, NULL};
    bool in_operator = false; /* such as "operator unsigned int" */
    name_walk each = tokens_of(function);
    while (next_outer_token(&each)) {
        if (each.kind == OPERATOR_TOKEN) {
            in_operator = true;
        } else if (each.kind == SCOPE_TOKEN) {
            name.end = NULL;
        } else if (is_token(&each, "(") && !name.end && each.at > name.start &&
                   each.at[-1] != ':') {
            name.end = each.at;
            in_operator = false;
        } else if (name.end && !strncmp(each.at, " requires ", strlen(" requires "))) {
            break;
        } else if (*each.at == ' ' && !in_operator && !goes_on(each.at + 1)) {
            name = (name_part){each.at + 1, NULL};
        }
    }
    name.end = name.end ? name.end : each.at;
    return name;
}

/* The parameters of a function around a local class differ between instances too. */
void append_set_name(tks_text *to, name_part own) {
    const char *copied = own.start;
    for (name_walk each = tokens_of(own.start); next_outer_token(&each) && each.at < own.end;) {
        bool has_parameters = *each.at == '(' && each.at > own.start && each.at[-1] != ':';
        if (each.kind != OPENING_TOKEN || (*each.at != '<' && !has_parameters))
            continue;
        tks_put_bytes(to, copied, (size_t)(each.at + 1 - copied));
        tks_put(to, has_parameters ? "" : "$");
        skip_brackets(&each);
        copied = each.at;
    }
    if (copied < own.end)
        tks_put_bytes(to, copied, (size_t)(own.end - copied));
}
