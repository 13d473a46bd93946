/* Finds the whole records in a stream. A line usually is one, but a killed process leaves a torn
 * record with the next one after it, and `cat` may join two that lack a newline between them. */
#include "logbook.h"
#include "terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <json.h>
#include <sys/stat.h>

enum { CHUNK = 1 << 18, MAX_NESTING = 128, PLACES_NAMED = 5 };

typedef struct reader {
    logbook *book;
    const char *name;
    int side;
    json_tokener *tokener;
    uint64_t line, records;
    uint64_t damaged_lines, last_damaged;
    tks_text damage; /* the first few places */
    char *failure;   /* why reading stopped */
} reader;

static void skip(reader *r, const char *why) {
    if (r->last_damaged == r->line)
        return;
    r->last_damaged = r->line;
    if (r->damaged_lines++ >= PLACES_NAMED)
        return;
    char *place = formatted("%sline %" PRIu64 " (%s)", r->damage.length ? ", " : "", r->line, why);
    tks_put(&r->damage, place);
    free(place);
}

static bool starts_with(const char *at, const char *end, const char *prefix) {
    return (size_t)(end - at) >= strlen(prefix) && !memcmp(at, prefix, strlen(prefix));
}

static const char *find(const char *at, const char *end, const char *wanted) {
    const char *found = memmem(at, (size_t)(end - at), wanted, strlen(wanted));
    return found ? found : end;
}

static const char *after_blanks(const char *at, const char *end) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    for (;;) {
        if (at < end && (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n'))
            at++;
        else if (starts_with(at, end, byte_order_mark))
            at += strlen(byte_order_mark);
        else
            return at;
    }
}

/* ---- A line ---- */

/* In what is left of a torn record, `{"v":7}` may be a counter, so that alone is no version. */
static void take_object(reader *r, json_object *object, bool after_damage) {
    json_object *v = json_object_object_get(object, "v");
    double number = json_object_is_type(v, json_type_string) ? 0 : json_object_get_double(v);
    uint64_t version = isfinite(number) ? rounded(number) : 0;
    if (version > LOG_VERSION && (!after_damage || json_object_object_get(object, "pid"))) {
        r->failure = formatted("%s:%" PRIu64 ": this record is of log version %" PRIu64
                               ", and tickslot " TKS_VERSION
                               " reads only up to version %d; use a newer tickslot",
                               r->name, r->line, version, LOG_VERSION);
        return;
    }
    const char *problem = version == LOG_VERSION ? add_record(r->book, object, r->side)
                                                 : "\"v\" is missing, or not a number from 1 up";
    if (problem)
        skip(r, problem);
    else
        r->records++;
}

static void read_line(reader *r, const char *at, const char *end) {
    while (!r->failure && (at = after_blanks(at, end)) < end) {
        json_tokener_reset(r->tokener);
        json_object *object =
            *at == '{' ? json_tokener_parse_ex(r->tokener, at, (int)(end - at)) : NULL;
        if (object) {
            take_object(r, object, r->last_damaged == r->line);
            json_object_put(object);
            at += json_tokener_get_parse_end(r->tokener);
        } else {
            skip(r, *at == '{' ? "a torn record" : "not a record");
            at = find(at + 1, end, "{\"v\":");
        }
    }
}

/* ---- A stream ---- */

/* What a file is, if its first bytes show that it is not a log. */
static const char *mistaken_for_a_log(const char *at, const char *end) {
    if (starts_with(at, end, "\x1F\x8B"))
        return "is compressed; use: zcat FILE | tickslot COMMAND -";
    if (starts_with(at, end, "\xFF\xFE") || starts_with(at, end, "\xFE\xFF"))
        return "is in UTF-16; use: iconv -f UTF-16 -t UTF-8 FILE | tickslot COMMAND -";
    at = after_blanks(at, end);
    if (find(at, end, "\"wall_ns\"") < end)
        return starts_with(at, end, "[") && starts_with(after_blanks(at + 1, end), end, "{")
                   ? "is a JSON array; use: jq -c '.[]' FILE | tickslot COMMAND -"
                   : NULL;
    bool is_json = starts_with(at, end, "[") || starts_with(at, end, "{");
    if (is_json && (find(at, end, "\"ph\"") < end || find(at, end, "\"traceEvents\"") < end))
        return "is a trace, not a log: open it in a trace viewer, and set TICKSLOT_LOG for a log";
    return NULL;
}

static void refuse_long_line(reader *r) {
    r->failure = formatted("%s:%" PRIu64 ": this line is longer than the limit of %d MiB", r->name,
                           r->line + 1, MAX_LINE_MIB);
}

/* Reads the whole lines, and leaves the rest in the buffer. Its first `seen` bytes hold no newline.
 */
static void read_lines(reader *r, tks_text *buffer, size_t seen) {
    const char *start = buffer->bytes, *end = start + buffer->length, *from = start + seen;
    while (!r->failure) {
        const char *newline = memchr(from, '\n', (size_t)(end - from));
        if ((newline ? newline : end) - start > (ptrdiff_t)MAX_LINE_MIB << 20)
            refuse_long_line(r);
        if (!newline)
            break;
        r->line++;
        read_line(r, start, newline);
        from = start = newline + 1;
    }
    buffer->length = (size_t)(end - start);
    if (start != buffer->bytes)
        memmove(buffer->bytes, start, buffer->length);
}

static void read_chunks(reader *r, FILE *stream) {
    struct stat file;
    bool sized = !fstat(fileno(stream), &file) && S_ISREG(file.st_mode);
    progress bar = start_progress();
    tks_text buffer = {0};
    for (uint64_t done = 0; !r->failure && !feof(stream);) {
        char *room = tks_text_room(&buffer, CHUNK);
        if (!room)
            out_of_memory();
        size_t seen = buffer.length, got = fread(room, 1, CHUNK, stream);
        const char *mistake = done ? NULL : mistaken_for_a_log(room, room + got);
        if (ferror(stream))
            r->failure = formatted("cannot read %s: %s", r->name, strerror(errno));
        else if (mistake)
            r->failure = formatted("%s %s", r->name, mistake);
        done += got;
        buffer.length += got;
        read_lines(r, &buffer, seen);
        show_progress(&bar, sized ? (double)done / (double)file.st_size : NAN, "reading, line %s",
                      grouped(r->line).text);
    }
    r->line++;
    if (buffer.length)
        read_line(r, buffer.bytes, buffer.bytes + buffer.length);
    end_progress(&bar);
    tks_text_free(&buffer);
}

bool read_stream(logbook *book, FILE *stream, const char *name, int side) {
    reader r = {book, name, side, .tokener = json_tokener_new_ex(MAX_NESTING)};
    if (!r.tokener)
        out_of_memory();
    book->logs++;
    read_chunks(&r, stream);

    const char *more = r.damaged_lines > PLACES_NAMED ? ", ..." : "";
    if (r.failure)
        warn("%s", r.failure);
    else if (!r.records && !r.damaged_lines)
        warn("%s is empty: no kernel was logged there", name);
    else if (!r.records)
        warn("%s holds no whole record; a log has one JSON object a line: %s%s", name,
             string_of(&r.damage), more);
    else if (r.damaged_lines)
        warn("%s: read %s, and skipped what is not whole in %s: %s%s", name,
             counted(r.records, "record").text, counted(r.damaged_lines, "line").text,
             string_of(&r.damage), more);

    bool go_on = !r.failure;
    free(r.failure);
    tks_text_free(&r.damage);
    json_tokener_free(r.tokener);
    return go_on;
}
