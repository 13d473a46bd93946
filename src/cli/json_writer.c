#include "json_writer.h"

#include <inttypes.h>

static void write_quoted(json_writer *out, const char *string) {
    tks_text text = {0};
    tks_put_json(&text, string);
    for (const char *at = string_of(&text); *at; at++) {
        if (*at == '<' && out->in_html)
            fputs("\\u003C", out->to);
        else
            putc(*at, out->to);
    }
    tks_text_free(&text);
}

/* The outermost object's members, and the objects in arrays, each begin a line. */
static void begin_value(json_writer *out, const char *key, bool is_object) {
    if (out->needs_comma)
        putc(',', out->to);
    out->needs_comma = true;
    if (out->depth == 1 || (out->depth && is_object && !key))
        fprintf(out->to, "\n%*s", (int)out->depth, "");
    if (key) {
        write_quoted(out, key);
        putc(':', out->to);
    }
}

static void open_bracket(json_writer *out, const char *key, char bracket) {
    begin_value(out, key, bracket == '{');
    putc(bracket, out->to);
    out->needs_comma = false;
    out->depth++;
}

static void close_bracket(json_writer *out, char bracket) {
    out->needs_comma = true;
    fprintf(out->to, --out->depth ? "%c" : "\n%c\n", bracket);
}

void begin_object(json_writer *out, const char *key) {
    open_bracket(out, key, '{');
}

void end_object(json_writer *out) {
    close_bracket(out, '}');
}

void begin_array(json_writer *out, const char *key) {
    open_bracket(out, key, '[');
}

void end_array(json_writer *out) {
    close_bracket(out, ']');
}

void write_string(json_writer *out, const char *key, const char *value) {
    begin_value(out, key, false);
    if (value)
        write_quoted(out, value);
    else
        fputs("null", out->to);
}

void write_uint(json_writer *out, const char *key, uint64_t value) {
    char digits[TKS_MAX_DIGITS];
    begin_value(out, key, false);
    fwrite(digits, 1, (size_t)(tks_digits(digits, value) - digits), out->to);
}

void write_int(json_writer *out, const char *key, int64_t value) {
    begin_value(out, key, false);
    fprintf(out->to, "%" PRId64, value);
}

void write_real(json_writer *out, const char *key, double value) {
    begin_value(out, key, false);
    if (isfinite(value))
        fprintf(out->to, "%.6g", value);
    else
        fputs("null", out->to);
}

void write_bool(json_writer *out, const char *key, bool value) {
    begin_value(out, key, false);
    fputs(value ? "true" : "false", out->to);
}
