/* Each copy_ function returns the end of what it has read. */
#include "../base/base.h"

#include "mend.h"

#include <ctype.h>
#include <errno.h>

/* A byte that is not UTF-8 goes through the parser as a zero and two hex digits. The copy holds no
 * other zero. */
#define ZERO_ESCAPE "\\u0000"
enum { ESCAPE_SIZE = sizeof ZERO_ESCAPE - 1 };

static bool is_end(char c) {
    return c == '\n' || c == '\0';
}

static const char *copy_as_it_is(tks_text *copy, const char *at, size_t size) {
    tks_put_bytes(copy, at, size);
    return at + size;
}

/* Whether an escape stands here, for a code from `low` to `high`. */
static bool is_escape_of(const char *at, unsigned long low, unsigned long high) {
    if (strncmp(at, "\\u", 2) != 0)
        return false;
    char digits[5] = {0};
    for (size_t i = 0; i < 4; i++) {
        if (!isxdigit((unsigned char)at[2 + i]))
            return false;
        digits[i] = at[2 + i];
    }
    unsigned long code = strtoul(digits, NULL, 16);
    return code >= low && code <= high;
}

static const char *copy_escape(tks_text *copy, const char *at) {
    if (is_escape_of(at, 0xD800, 0xDBFF) && is_escape_of(at + ESCAPE_SIZE, 0xDC00, 0xDFFF))
        return copy_as_it_is(copy, at, (size_t)2 * ESCAPE_SIZE);
    if (!is_escape_of(at, 0xD800, 0xDFFF) && !is_escape_of(at, 0, 0))
        return copy_as_it_is(copy, at, is_end(at[1]) ? 1 : 2);
    tks_put(copy, "\\uFFFD");
    return at + ESCAPE_SIZE;
}

static const char *copy_character(tks_text *copy, const char *at) {
    unsigned char first = (unsigned char)*at;
    size_t size = first < 0x80 ? 1 : tks_utf8_length(at);
    if (size && first >= ' ')
        return copy_as_it_is(copy, at, size);
    append(copy, size ? "\\u%04X" : ZERO_ESCAPE "%02X", first);
    return at + 1;
}

/* Null if the string is not closed. */
static const char *copy_string(tks_text *copy, const char *at) {
    at = copy_as_it_is(copy, at, 1);
    while (!is_end(*at) && *at != '"')
        at = *at == '\\' ? copy_escape(copy, at) : copy_character(copy, at);
    return *at == '"' ? copy_as_it_is(copy, at, 1) : NULL;
}

/* Null if it is none. strtod would take 0x10 too, but no tool writes that: it is damage. */
static const char *copy_number(tks_text *copy, const char *at) {
    bool is_negative = *at == '-';
    const char *digits = at + is_negative;
    if (!isdigit((unsigned char)*digits) && *digits != 'N' && *digits != 'I')
        return NULL;
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, 10);
    bool fits = !errno && (!is_negative || magnitude <= (uint64_t)INT64_MAX + 1);
    if (*end == 'x' || *end == 'X')
        return NULL;
    if (fits && *end != '.' && !isalpha((unsigned char)*end)) {
        tks_put_bytes(copy, "-", is_negative);
        tks_put_uint(copy, magnitude);
        return end;
    }
    double real = strtod(at, &end);
    if (isfinite(real))
        append(copy, "%.17e", real);
    else
        tks_put(copy, "false");
    return isalnum((unsigned char)*end) || end == at ? NULL : end;
}

static bool is_last_comma(const char *at) {
    char next = at[1 + strspn(at + 1, " \t\r")];
    return next == '}' || next == ']';
}

#define PUNCTUATION "{}[],: \t\r"
#define LETTERS_OF_WORDS "truefalsn" /* true, false and null */

/* It stops at a byte that cannot stand outside a string, or a tear inside one would have it scan
 * the whole line. */
const char *copy_mended(tks_text *copy, const char *at) {
    for (int depth = 0; at && !is_end(*at) && depth <= JSON_MAX_DEPTH;) {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        if (!depth)
            return copy_as_it_is(copy, at, 1);
        if (*at == '"')
            at = copy_string(copy, at);
        else if (*at == ',' && is_last_comma(at))
            at++;
        else if (strchr(PUNCTUATION LETTERS_OF_WORDS, *at))
            at = copy_as_it_is(copy, at, 1);
        else
            at = copy_number(copy, at);
    }
    return NULL;
}

char *mended_json(const char *text, size_t size) {
    tks_text copy = {0};
    if (copy_mended(&copy, text) == text + size)
        return (char *)string_of(&copy);
    tks_text_free(&copy);
    return NULL;
}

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

/* It rewrites the strings where they lie, in the parser's memory. */
void restore_stray_bytes(json_value *value) {
    if (value->key)
        value->key_size = restore_string((char *)value->key, value->key_size);
    if (value->kind == JSON_STRING)
        value->size = restore_string((char *)value->string, value->size);
    for (const json_value *inner = json_first(value); inner; inner = json_next(inner))
        restore_stray_bytes((json_value *)inner);
}
