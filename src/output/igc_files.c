#include "igc_files.h"

#include <stdio.h>

enum { LABEL_WIDTH = 24, SECONDS_WIDTH = 12, FILE_NAME_BYTES = 200 };

/* %g with the C locale's point, whatever bytes the host's locale uses for one. */
static void put_general(tks_text *text, double value, int precision) {
    char digits[64];
    snprintf(digits, sizeof digits, "%.*g", precision, value);
    const char *plain = "0123456789e+-", *point = digits + strspn(digits, plain);
    tks_put_bytes(text, digits, (size_t)(point - digits));
    tks_put(text, *point ? "." : "");
    tks_put(text, point + strcspn(point, plain));
}

static void put_total(tks_text *text, uint64_t ns, bool in_seconds) {
    if (in_seconds)
        put_general(text, (double)ns / 1e9, 6);
    else
        tks_put_uint(text, ns);
}

static void end_column(tks_text *text, size_t start, size_t width) {
    if (text->length < start + width)
        tks_put_spaces(text, start + width - text->length);
    tks_put(text, "\t");
}

static void put_jit_row(tks_text *text, const tks_igc_row *row, uint64_t whole, bool in_seconds) {
    size_t start = text->length;
    tks_put(text, row->label);
    end_column(text, start, LABEL_WIDTH);
    start = text->length;
    put_total(text, row->total_ns, in_seconds);
    end_column(text, start, in_seconds ? SECONDS_WIDTH : 0);
    put_general(text, whole ? (double)row->total_ns / (double)whole * 100 : 0, 4);
    tks_put(text, "%\n");
}

/* What some file system forbids becomes %XX. A long name keeps its start and gains a digest of the
 * whole, after %%, which no short name can hold. */
static void put_file_name(tks_text *text, const char *kernel) {
    tks_put(text, "timers.");
    const char *at = kernel;
    while (*at && text->length < FILE_NAME_BYTES && !text->failed) {
        size_t length = tks_utf8_length(at);
        unsigned char byte = (unsigned char)*at;
        bool control = byte < ' ' || byte == 0x7F || (byte == 0xC2 && (unsigned char)at[1] < 0xA0);
        bool trimmed = !at[1] && (byte == '.' || byte == ' '); /* Windows would drop it */
        if (!length || control || trimmed || strchr("/\\:*?\"<>|%", byte)) {
            tks_put(text, "%");
            tks_put_hex(text, byte, 2);
            length = 1;
        } else {
            tks_put_bytes(text, at, length);
        }
        at += length;
    }
    if (*at) {
        tks_put(text, "%%");
        tks_put_hex(text, tks_hash(kernel), 16);
    }
}

static int replace_contents(const tks_file *file, const tks_text *text) {
    if (!file->regular)
        return tks_os_write(file, text->bytes, text->length);
    uint64_t size;
    int error = tks_os_lock_file(file, &size);
    if (!error)
        error = tks_os_truncate(file, 0);
    if (!error)
        error = tks_os_write_at(file, 0, text->bytes, text->length);
    tks_os_unlock_file(file);
    return error;
}

static void write_igc_file(tks_sink *folder, const char *name, const tks_text *text, bool append) {
    tks_file file;
    if (text->failed || !*name || !tks_sink_open_in(folder, &file, name, append))
        return;
    tks_sink_check(folder, name,
                   append ? tks_os_write(&file, text->bytes, text->length)
                          : replace_contents(&file, text));
    tks_os_close(&file);
}

void tks_write_igc_files(tks_sink *folder, const char *kernel, const tks_igc_row *rows,
                         size_t count, bool in_seconds) {
    tks_text jit = {0}, timers = {0}, name = {0};
    for (size_t i = 0; i < count; i++) {
        if (!rows[i].builder_only)
            put_jit_row(&jit, &rows[i], rows[0].total_ns, in_seconds);
        tks_put(&timers, rows[i].label);
        tks_put(&timers, ":");
        put_total(&timers, rows[i].total_ns, in_seconds);
        tks_put(&timers, "\n");
    }
    put_file_name(&name, kernel ? kernel : "unnamed");

    tks_lock(&folder->lock);
    write_igc_file(folder, "jit_time.txt", &jit, true);
    write_igc_file(folder, tks_text_string(&name), &timers, false);
    tks_unlock(&folder->lock);
    tks_text_free(&jit);
    tks_text_free(&timers);
    tks_text_free(&name);
}
