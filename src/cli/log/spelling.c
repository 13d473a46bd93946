#include "spelling.h"

#define CONST_MARK '\1' /* stands for `const` in a plain name */

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_word_byte(char c) {
    return ((c | ' ') >= 'a' && (c | ' ') <= 'z') || is_digit(c) || c == '_' || (c & 0x80);
}

/* A word, or else one byte. */
static size_t token_size(const char *at) {
    size_t size = 0;
    while (is_word_byte(at[size]))
        size++;
    return size ? size : 1;
}

static inline bool is_word(const char *at, size_t size, const char *word) {
    return size == strlen(word) && !memcmp(at, word, size);
}

/* How many bytes at this token the front end would not write. */
static size_t unwritten_size(const char *at, size_t size) {
    if ((is_word(at, size, "__cxx11") || is_word(at, size, "__1")) && !strncmp(at + size, "::", 2))
        return size + 2;
    if (*at == '[' && !strncmp(at, "[abi:", strlen("[abi:")))
        return strcspn(at, "]") + (strchr(at, ']') ? 1 : 0);
    return 0;
}

/* Covers what stands outside all brackets, and everything up to the first template argument's end.
 */
static uint64_t hash_of_plain(const char *plain) {
    uint64_t hash = 0;
    int depth = 0;
    bool in_first_argument = true;
    for (const char *at = plain; *at; at++) {
        if (*at == ',' || *at == '>')
            in_first_argument = false;
        if (*at != CONST_MARK && (in_first_argument || !depth))
            hash = hash * 31 + (unsigned char)*at;
        depth += (*at == '<') - (*at == '>');
    }
    return hash;
}

static spelling spell(const char *at, const char *end) {
    spelling made = {.plain = allocate((size_t)(end - at) + 1, 1)};
    size_t length = 0;
    int depth = 0;
    bool is_operator = false; /* then the rest is its name, whatever spaces and brackets it holds */
    for (size_t size; at < end; at += size) {
        size = token_size(at);
        size_t unwritten = unwritten_size(at, size);
        bool is_outermost = !depth && !is_operator;
        if (unwritten) {
            size = unwritten;
        } else if (*at == ' ') {
            if (is_outermost) /* all so far was the return type */
                length = made.bare_start = made.bare_size = 0;
        } else if (is_word(at, size, "const")) {
            made.plain[length++] = CONST_MARK;
        } else {
            size_t kept = is_digit(*at) ? strspn(at, "0123456789") : size;
            if (is_outermost && is_word_byte(*at)) {
                made.bare_start = length;
                made.bare_size = kept;
                is_operator = is_word(at, size, "operator");
            }
            depth += (*at == '<' || *at == '(' || *at == '{');
            depth -= (*at == '>' || *at == ')' || *at == '}');
            memcpy(made.plain + length, at, kept);
            length += kept;
        }
    }
    made.plain[length] = '\0';
    made.hash = hash_of_plain(made.plain);
    return made;
}

spelling source_spelling(const char *name) {
    return spell(name, name + strlen(name));
}

/* Where the last list of parameters opens, or else the name's end. */
static const char *parameters_of(const char *name) {
    int depth = 0;
    for (const char *at = strrchr(name, ')'); at && at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (!depth)
            return at;
    }
    return name + strlen(name);
}

spelling symbol_spelling(const char *demangled_name) {
    return spell(demangled_name, parameters_of(demangled_name));
}

/* The '>' that closes the list of arguments which `at` is in, or else the name's end. */
static const char *end_of_arguments(const char *at) {
    for (int depth = 0; *at && (depth || *at != '>'); at++)
        depth += (*at == '<') - (*at == '>');
    return at;
}

bool spelled_alike(const spelling *source, const spelling *symbol) {
    const char *brief = source->plain, *full = symbol->plain;
    int unmatched_consts = 0;
    for (;; brief++, full++) {
        for (; *brief == CONST_MARK; brief++)
            unmatched_consts++;
        for (; *full == CONST_MARK; full++)
            unmatched_consts--;
        if (*brief == '>' && *full == ',')
            full = end_of_arguments(full);
        if (*brief != *full)
            return false;
        if (!*brief)
            return !unmatched_consts;
    }
}
