/* Writes all the command's JSON: answers, the data of pages, and lines of a log. It is valid UTF-8
 * whatever the names hold. It goes to the stream in batches, so a long list is never held in
 * memory.
 *
 * Unless it is for a log, each member of the outermost object begins a line, and so does each
 * object in an array. Then grep finds a row. */
#include "base.h"

enum { BATCH_BYTES = 1 << 16 };

/* ---- Bytes ---- */

static inline void put_byte(json_writer *out, char byte) {
    *room_in(&out->unwritten, 1) = byte;
    out->unwritten.length++;
}

/* A '<' can stand only in a string, where its escape means the same. */
static void write_batch(json_writer *out) {
    const char *rest = string_of(&out->unwritten);
    for (const char *next; out->form == JSON_IN_HTML && (next = strchr(rest, '<'));) {
        fwrite(rest, 1, (size_t)(next - rest), out->to);
        fputs("\\u003C", out->to);
        rest = next + 1;
    }
    fputs(rest, out->to);
    tks_text_clear(&out->unwritten);
}

void finish_json(json_writer *out) {
    write_batch(out);
    tks_text_free(&out->unwritten);
}

/* ---- Commas, lines and keys ---- */

static void begin_line(json_writer *out) {
    if (out->form == JSON_LINES)
        return;
    put_byte(out, '\n');
    tks_put_spaces(&out->unwritten, out->depth);
}

static inline void begin_value(json_writer *out, const char *key) {
    if (out->needs_comma)
        put_byte(out, ',');
    out->needs_comma = true;
    if (out->depth == 1)
        begin_line(out);
    if (key) {
        append_quoted(&out->unwritten, key);
        put_byte(out, ':');
    }
}

static void open_bracket(json_writer *out, char bracket) {
    put_byte(out, bracket);
    out->needs_comma = false;
    out->depth++;
}

static void close_bracket(json_writer *out, char bracket) {
    bool is_outermost = --out->depth == 0;
    if (is_outermost)
        begin_line(out);
    put_byte(out, bracket);
    if (is_outermost)
        put_byte(out, '\n');
    out->needs_comma = !is_outermost;
    if (out->unwritten.length >= BATCH_BYTES && out->to)
        write_batch(out);
}

/* ---- Values ---- */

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

json_writer more_elements(FILE *file, json_form form) {
    fseek(file, 0, SEEK_END);
    return (json_writer){file, form, .needs_comma = ftell(file) > 0, .depth = 2};
}

void write_saved_array(json_writer *out, const char *key, FILE *file) {
    begin_array(out, key);
    write_batch(out);
    rewind(file);
    char bytes[BUFSIZ];
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, file));)
        fwrite(bytes, 1, size, out->to);
    end_array(out);
}

void write_string(json_writer *out, const char *key, const char *value) {
    begin_value(out, key);
    if (value)
        append_quoted(&out->unwritten, value);
    else
        tks_put(&out->unwritten, "null");
}

void write_uint(json_writer *out, const char *key, uint64_t value) {
    begin_value(out, key);
    char *room = room_in(&out->unwritten, TKS_MAX_DIGITS);
    out->unwritten.length += (size_t)(tks_digits(room, value) - room);
}

void write_int(json_writer *out, const char *key, int64_t value) {
    begin_value(out, key);
    tks_put_int(&out->unwritten, value);
}

void write_real(json_writer *out, const char *key, double value) {
    begin_value(out, key);
    if (isfinite(value))
        append(&out->unwritten, "%.6g", value);
    else
        tks_put(&out->unwritten, "null");
}

void write_bool(json_writer *out, const char *key, bool value) {
    begin_value(out, key);
    tks_put(&out->unwritten, value ? "true" : "false");
}

void write_string_if_any(json_writer *out, const char *key, const char *value) {
    if (value)
        write_string(out, key, value);
}

void write_uint_if_any(json_writer *out, const char *key, uint64_t value) {
    if (value)
        write_uint(out, key, value);
}
