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

/* ---- Commas, lines and keys ---- */

static void write_comma(json_writer *out) {
    if (out->needs_comma)
        putc(',', out->to);
    out->needs_comma = true;
}

static void begin_line(json_writer *out) {
    fprintf(out->to, "\n%*s", (int)out->depth, "");
}

/* Each member of the outermost object begins a line. */
static void begin_value(json_writer *out, const char *key) {
    write_comma(out);
    if (out->depth == 1)
        begin_line(out);
    if (key) {
        write_quoted(out, key);
        putc(':', out->to);
    }
}

static void open_bracket(json_writer *out, char bracket) {
    putc(bracket, out->to);
    out->needs_comma = false;
    out->depth++;
}

static void close_bracket(json_writer *out, char bracket) {
    out->needs_comma = true;
    out->depth--;
    if (out->depth)
        putc(bracket, out->to);
    else
        fprintf(out->to, "\n%c\n", bracket);
}

/* ---- Values ---- */

/* An object in an array begins a line too. */
void begin_object(json_writer *out, const char *key) {
    begin_value(out, key);
    if (!key && out->depth > 1)
        begin_line(out);
    open_bracket(out, '{');
}

void end_object(json_writer *out) {
    close_bracket(out, '}');
}

void begin_array(json_writer *out, const char *key) {
    begin_value(out, key);
    open_bracket(out, '[');
}

void end_array(json_writer *out) {
    close_bracket(out, ']');
}

void write_string(json_writer *out, const char *key, const char *value) {
    begin_value(out, key);
    if (value)
        write_quoted(out, value);
    else
        fputs("null", out->to);
}

void write_uint(json_writer *out, const char *key, uint64_t value) {
    char digits[TKS_MAX_DIGITS];
    begin_value(out, key);
    fwrite(digits, 1, (size_t)(tks_digits(digits, value) - digits), out->to);
}

void write_int(json_writer *out, const char *key, int64_t value) {
    begin_value(out, key);
    fprintf(out->to, "%" PRId64, value);
}

void write_real(json_writer *out, const char *key, double value) {
    begin_value(out, key);
    if (isfinite(value))
        fprintf(out->to, "%.6g", value);
    else
        fputs("null", out->to);
}

void write_bool(json_writer *out, const char *key, bool value) {
    begin_value(out, key);
    fputs(value ? "true" : "false", out->to);
}
