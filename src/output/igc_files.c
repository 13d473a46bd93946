#include "igc_files.h"

#include <stdio.h>

enum { LABEL_WIDTH = 24, SECONDS_WIDTH = 12, FILE_NAME_BYTES = 200 };

typedef struct igc_row {
    const char *label; /* as the list has it */
    uint64_t total_ns;
    bool in_seconds;
} igc_row;

/* %g with the C locale's point, whatever bytes the host's locale uses for one. */
static void put_general(tks_text *text, double value, int precision) {
    char digits[64];
    snprintf(digits, sizeof digits, "%.*g", precision, value);
    const char *plain = "0123456789e+-", *point = digits + strspn(digits, plain);
    tks_put_bytes(text, digits, (size_t)(point - digits));
    tks_put(text, *point ? "." : "");
    tks_put(text, point + strcspn(point, plain));
}

static void put_total(tks_text *text, const igc_row *row) {
    if (row->in_seconds)
        put_general(text, (double)row->total_ns / 1e9, 6);
    else
        tks_put_uint(text, row->total_ns);
}

static void end_column(tks_text *text, size_t start, size_t width) {
    if (text->length < start + width)
        tks_put_spaces(text, start + width - text->length);
    tks_put(text, "\t");
}

static void put_jit_row(tks_text *text, const igc_row *row, uint64_t whole) {
    size_t start = text->length;
    tks_put(text, row->label);
    end_column(text, start, LABEL_WIDTH);
    start = text->length;
    put_total(text, row);
    end_column(text, start, row->in_seconds ? SECONDS_WIDTH : 0);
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

static bool is_builder_timer(const tks_name *timer) {
    const char prefix[] = "VISA_BUILDER_";
    return !strncmp(timer->id, prefix, sizeof prefix - 1);
}

static uint64_t total_of(const tks_maker *maker, const tks_name *timer) {
    const tks_entry *entry = tks_find_entry(maker, timer);
    return entry ? entry->total_ns : 0;
}

void tks_write_igc_files(tks_igc_files *files, const tks_maker *maker, const tks_names *names,
                         unsigned flags) {
    bool in_seconds = !(flags & TKS_TICKS) && tks_is_time(maker->made.unit);
    bool hides_builder = (flags & TKS_IGC_FILES) && !(flags & TKS_IGC_BUILDER);
    for (size_t i = 0; i < names->listed; i++) {
        const tks_name *timer = &names->timers[i];
        igc_row row = {timer->written, total_of(maker, timer), in_seconds};
        if (!hides_builder || !is_builder_timer(timer))
            put_jit_row(&files->jit_time, &row, total_of(maker, &names->timers[0]));
        tks_put(&files->timers, row.label);
        tks_put(&files->timers, ":");
        put_total(&files->timers, &row);
        tks_put(&files->timers, "\n");
    }
    const char *kernel = maker->made.profile.kernel;
    put_file_name(&files->timers_name, kernel ? kernel : "unnamed");
}

void tks_free_igc_files(tks_igc_files *files) {
    tks_text_free(&files->jit_time);
    tks_text_free(&files->timers);
    tks_text_free(&files->timers_name);
}
