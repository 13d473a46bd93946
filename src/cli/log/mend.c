#include "mend.h"

#include <ctype.h>
#include <errno.h>

/* Each copy_ function returns the end of what it has read. */

/* ---- Strings ---- */

enum { ESCAPE_SIZE = sizeof "\\uD800" - 1 };

/* A byte that is not UTF-8 goes through the parser as a zero and two hex digits. The copy holds no
 * other zero. */
#define ZERO_ESCAPE "\\u0000"

typedef enum surrogate { NO_SURROGATE, FIRST_HALF, SECOND_HALF } surrogate;

static surrogate surrogate_at(const char *at, const char *end) {
    if (end - at < ESCAPE_SIZE || at[0] != '\\' || at[1] != 'u')
        return NO_SURROGATE;
    const char digits[] = {at[2], at[3], at[4], at[5], '\0'};
    unsigned long unit = strtoul(digits, NULL, 16);
    if (unit < 0xD800 || unit > 0xDFFF)
        return NO_SURROGATE;
    return unit < 0xDC00 ? FIRST_HALF : SECOND_HALF;
}

static const char *copy_as_it_is(tks_text *copy, const char *at, size_t size) {
    tks_put_bytes(copy, at, size);
    return at + size;
}

static const char *copy_as_replacement(tks_text *copy, const char *escape) {
    tks_put(copy, "\\uFFFD");
    return escape + ESCAPE_SIZE;
}

static const char *copy_escape(tks_text *copy, const char *at, const char *end) {
    if (end - at >= ESCAPE_SIZE && !memcmp(at, ZERO_ESCAPE, ESCAPE_SIZE))
        return copy_as_replacement(copy, at);
    surrogate half = surrogate_at(at, end);
    if (half == NO_SURROGATE)
        return copy_as_it_is(copy, at, at_most(2, (size_t)(end - at)));
    if (half == FIRST_HALF && surrogate_at(at + ESCAPE_SIZE, end) == SECOND_HALF)
        return copy_as_it_is(copy, at, (size_t)2 * ESCAPE_SIZE);
    return copy_as_replacement(copy, at);
}

static const char *copy_character(tks_text *copy, const char *at) {
    unsigned char first = (unsigned char)*at;
    if (first < ' ') {
        tks_put(copy, "\\u");
        tks_put_hex(copy, first, 4);
        return at + 1;
    }
    size_t size = tks_utf8_length(at);
    if (size)
        return copy_as_it_is(copy, at, size);
    tks_put(copy, ZERO_ESCAPE);
    tks_put_hex(copy, first, 2);
    return at + 1;
}

/* Null if the string is not closed. A zero byte is no part of one: a crash leaves blocks of them.
 */
static const char *copy_string(tks_text *copy, const char *at, const char *end) {
    at = copy_as_it_is(copy, at, 1);
    while (at < end && *at) {
        if (*at == '"')
            return copy_as_it_is(copy, at, 1);
        at = *at == '\\' ? copy_escape(copy, at, end) : copy_character(copy, at);
    }
    return NULL;
}

/* ---- Numbers and words ---- */

static const char *end_of_word(const char *at) {
    while (isalnum((unsigned char)*at) || *at == '-' || *at == '+' || *at == '.')
        at++;
    return at;
}

static bool is_word(const char *at, size_t size, const char *word) {
    return size == strlen(word) && !memcmp(at, word, size);
}

/* Null if it is neither a number nor one of JSON's three words. */
static const char *copy_word(tks_text *copy, const char *at) {
    const char *end = end_of_word(at);
    size_t size = (size_t)(end - at);
    if (is_word(at, size, "null") || is_word(at, size, "true") || is_word(at, size, "false"))
        return copy_as_it_is(copy, at, size);

    /* strtod takes more than any tool writes, such as .5 and 0x10. Those are damage. */
    const char *magnitude = at + (*at == '-');
    size_t rest = (size_t)(end - magnitude);
    bool is_decimal = isdigit((unsigned char)*magnitude) && strspn(at, "0123456789+-.eE") == size;
    if (!is_decimal && !is_word(magnitude, rest, "NaN") && !is_word(magnitude, rest, "Infinity"))
        return NULL;

    char *stop;
    errno = 0;
    long long integer = strtoll(at, &stop, 10);
    if (stop == end && !errno) {
        tks_put_int(copy, integer);
        return end;
    }
    errno = 0;
    unsigned long long large = strtoull(at, &stop, 10);
    if (stop == end && !errno && *at != '-') {
        tks_put_uint(copy, large);
        return end;
    }
    double real = strtod(at, &stop);
    if (stop != end)
        return NULL;
    char digits[32];
    snprintf(digits, sizeof digits, "%.17e", real);
    tks_put(copy, isfinite(real) ? digits : "false");
    return end;
}

/* ---- The object ---- */

static bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

static const char *copy_comma(tks_text *copy, const char *at) {
    const char *next = at + 1;
    while (is_blank(*next))
        next++;
    if (*next != '}' && *next != ']')
        tks_put(copy, ",");
    return next;
}

const char *copy_mended_object(tks_text *copy, const char *at, const char *end) {
    int depth = 0;
    while (at && at < end && depth <= JSON_MAX_DEPTH) {
        switch (*at) {
        case '{':
        case '[':
            depth++;
            at = copy_as_it_is(copy, at, 1);
            break;
        case '}':
        case ']':
            at = copy_as_it_is(copy, at, 1);
            if (--depth == 0)
                return at;
            break;
        case '"':
            at = copy_string(copy, at, end);
            break;
        case ',':
            at = copy_comma(copy, at);
            break;
        default:
            at = *at == ':' || is_blank(*at) ? copy_as_it_is(copy, at, 1) : copy_word(copy, at);
        }
    }
    return NULL;
}

/* ---- After the parser ---- */

/* Returns the string's new size. */
static uint32_t restore_string(char *string, uint32_t size) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < size; i++) {
        char byte = string[i];
        if (!byte) {
            const char digits[] = {string[i + 1], string[i + 2], '\0'};
            byte = (char)strtoul(digits, NULL, 16);
            i += 2;
        }
        string[kept++] = byte;
    }
    return kept;
}

void restore_stray_bytes(json_value *value) {
    if (value->key)
        value->key_size = restore_string((char *)value->key, value->key_size);
    if (value->kind == JSON_STRING)
        value->size = restore_string((char *)value->string, value->size);
    for (const json_value *inner = json_first(value); inner; inner = json_next(inner))
        restore_stray_bytes((json_value *)inner);
}
