/* Cuts a stream into lines, and a line into objects, of which logbook.c makes records.
 *
 * A line usually is one record, and goes straight to the parser. But a killed process leaves a torn
 * record with the next one after it, `cat` may join two that lack a newline between them, and an
 * editor or a script may leave what strict JSON does not allow. Such a line goes the slow way: each
 * object is cut out of it and mended. Every record that is whole is kept. */
#include "log.h"
#include "mend.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

enum { CHUNK = 1 << 18, PLACES_NAMED = 5 };

typedef struct reader {
    const char *name;
    json_parser *parser;
    decoder *decoder;
    bool wants_only_costs;
    tks_text mended; /* the object in hand, if it came the slow way */
    uint64_t line, records;
    uint64_t damaged_lines, last_damaged;
    tks_text damage; /* the first few places */
    char *failure;   /* why reading stopped */
} reader;

/* ---- Bytes ---- */

static bool starts_with(const char *at, const char *end, const char *prefix) {
    return (size_t)(end - at) >= strlen(prefix) && !memcmp(at, prefix, strlen(prefix));
}

/* `end` if it is not there. */
static const char *find(const char *at, const char *end, const char *wanted) {
    const char *found = memmem(at, (size_t)(end - at), wanted, strlen(wanted));
    return found ? found : end;
}

static bool contains(const char *at, const char *end, const char *wanted) {
    return find(at, end, wanted) < end;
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

/* Puts zeros past the end of the text, where the parser and the mender may look. */
static void pad(tks_text *text) {
    memset(room_in(text, JSON_PADDING), 0, JSON_PADDING);
}

static json_parser *new_parser(void) {
    json_parser *parser = new_json_parser();
    if (!parser)
        out_of_memory();
    return parser;
}

/* Null unless the text is exactly one value. */
static const json_value *parse(json_parser *parser, const char *text, size_t size) {
    const json_value *value;
    json_outcome outcome = parse_json(parser, text, size, &value);
    if (outcome == JSON_OUT_OF_MEMORY)
        out_of_memory();
    return outcome == JSON_PARSED ? value : NULL;
}

/* ---- A line ---- */

static bool line_is_damaged(const reader *r) {
    return r->last_damaged == r->line;
}

static void note_damage(reader *r, const char *why) {
    if (line_is_damaged(r))
        return;
    r->last_damaged = r->line;
    if (r->damaged_lines++ >= PLACES_NAMED)
        return;
    append(&r->damage, "%sline %" PRIu64 " (%s)", r->damage.length ? ", " : "", r->line, why);
}

static void take_object(reader *r, const json_value *object) {
    uint64_t version = version_of(object);
    /* In what is left of a torn record, {"v":7} may be a counter that is called v. */
    bool may_be_a_scrap =
        line_is_damaged(r) && json_kind_of(json_member(object, "pid")) == JSON_NULL;
    if (version > LOG_VERSION && !may_be_a_scrap) {
        r->failure = formatted("%s:%" PRIu64 ": this record is of log version %" PRIu64
                               ", and tickslot " TKS_VERSION
                               " reads only up to version %d; use a newer tickslot",
                               r->name, r->line, version, LOG_VERSION);
        return;
    }
    const char *problem = "\"v\" is missing, or not a number from 1 up";
    if (version >= 1 && version <= LOG_VERSION)
        problem = add_record(r->decoder, object);
    if (problem)
        note_damage(r, problem);
    else
        r->records++;
}

/* Takes the object at `at`, or skips to where the next record may begin. Returns where to go on. */
static const char *read_piece(reader *r, const char *at, const char *end) {
    if (*at == '{') {
        tks_text_clear(&r->mended);
        const char *after = copy_mended(&r->mended, at);
        pad(&r->mended);
        const json_value *object =
            after ? parse(r->parser, r->mended.bytes, r->mended.length) : NULL;
        if (object) {
            restore_stray_bytes((json_value *)object);
            take_object(r, object);
            return after;
        }
    }
    note_damage(r, *at == '{' ? "a torn record" : "not a record");
    return find(at + 1, end, "{\"v\":");
}

/* A line that may be torn must be parsed, to be reported. */
static bool is_whole_inner_record(const char *at, const char *end) {
    return end[-1] == '}' && contains(at, find(at, end, "\"wall_ns\":"), "\"outer_seq\":");
}

static void read_line(reader *r, const char *at, const char *end) {
    at = after_blanks(at, end);
    /* A very long line may be a whole log without its newlines, and the parser would take several
     * times its size to find that out. */
    size_t size = (size_t)(end - at);
    bool may_be_one_record =
        starts_with(at, end, "{") && (size <= CHUNK || !contains(at + 1, end, "{\"v\":"));
    if (may_be_one_record && r->wants_only_costs && is_whole_inner_record(at, end)) {
        r->records++;
        return;
    }
    const json_value *object = may_be_one_record ? parse(r->parser, at, size) : NULL;
    if (object) {
        take_object(r, object);
        return;
    }
    while (at < end && !r->failure)
        at = after_blanks(read_piece(r, at, end), end);
}

/* ---- A stream ---- */

/* What a file is, if its first bytes show that it is not a log; else null. */
static const char *mistaken_for_a_log(const char *at, const char *end) {
    if (starts_with(at, end, "\x1F\x8B"))
        return "is compressed; use: zcat FILE | tickslot COMMAND -";
    if (starts_with(at, end, "\xFF\xFE") || starts_with(at, end, "\xFE\xFF"))
        return "is in UTF-16; use: iconv -f UTF-16 -t UTF-8 FILE | tickslot COMMAND -";

    at = after_blanks(at, end);
    bool is_array = starts_with(at, end, "[");
    if (contains(at, end, "\"wall_ns\"")) {
        if (is_array && starts_with(after_blanks(at + 1, end), end, "{"))
            return "is a JSON array; use: jq -c '.[]' FILE | tickslot COMMAND -";
        return NULL;
    }
    bool is_json = is_array || starts_with(at, end, "{");
    if (is_json && (contains(at, end, "\"ph\"") || contains(at, end, "\"traceEvents\"")))
        return "is a trace, not a log: 'tickslot import' makes a log of it";
    return NULL;
}

/* Reads the whole lines, and leaves the rest in the buffer. The first `seen` bytes are known to
 * hold no newline. */
static void read_lines(reader *r, tks_text *buffer, size_t seen) {
    const char *start = buffer->bytes, *end = start + buffer->length, *from = start + seen;
    while (!r->failure) {
        const char *newline = memchr(from, '\n', (size_t)(end - from));
        if ((newline ? newline : end) - start > (ptrdiff_t)MAX_LINE_MIB << 20) {
            r->failure = formatted("%s:%" PRIu64 ": this line is longer than the limit of %d MiB",
                                   r->name, r->line + 1, MAX_LINE_MIB);
            return;
        }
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

/* NAN for a pipe, or whatever else has no size. */
static double size_of(FILE *stream) {
    struct stat file;
    if (fstat(fileno(stream), &file) || !S_ISREG(file.st_mode))
        return NAN;
    return (double)file.st_size;
}

static void read_chunks(reader *r, FILE *stream) {
    double size = size_of(stream);
    progress bar = start_progress();
    tks_text buffer = {0};
    for (uint64_t done = 0; !r->failure && !feof(stream);) {
        size_t seen = buffer.length;
        char *room = room_in(&buffer, CHUNK + JSON_PADDING);
        size_t got = fread(room, 1, CHUNK, stream);
        const char *mistake = done ? NULL : mistaken_for_a_log(room, room + got);
        if (ferror(stream))
            r->failure = formatted("cannot read %s: %s", r->name, strerror(errno));
        else if (mistake)
            r->failure = formatted("%s %s", r->name, mistake);
        done += got;
        buffer.length += got;
        pad(&buffer);
        read_lines(r, &buffer, seen);
        show_progress(&bar, (double)done / size, "reading, line %s", grouped(r->line).text);
    }
    if (!r->failure) { /* the last line may lack its newline */
        r->line++;
        pad(&buffer);
        read_line(r, buffer.bytes, buffer.bytes + buffer.length);
    }
    end_progress(&bar);
    tks_text_free(&buffer);
}

/* One message at most, however much is wrong. */
static void say_what_was_wrong(reader *r) {
    const char *more = r->damaged_lines > PLACES_NAMED ? ", ..." : "";
    if (r->failure)
        warn("%s", r->failure);
    else if (!r->records && !r->damaged_lines)
        warn("%s is empty: no kernel was logged there", r->name);
    else if (!r->records)
        warn("%s holds no whole record; a log has one JSON object a line: %s%s", r->name,
             string_of(&r->damage), more);
    else if (r->damaged_lines)
        warn("%s: read %s, and skipped what is not whole in %s: %s%s", r->name,
             counted(r->records, "record").text, counted(r->damaged_lines, "line").text,
             string_of(&r->damage), more);
}

bool read_stream(logbook *book, FILE *stream, const char *name, int side) {
    reader r = {.name = name,
                .parser = new_parser(),
                .decoder = new_decoder(book, side),
                .wants_only_costs = book->wants_only_costs};
    book->logs++;
    read_chunks(&r, stream);
    say_what_was_wrong(&r);
    book->gaps[side].damaged_lines += r.damaged_lines;

    bool go_on = !r.failure;
    free(r.failure);
    tks_text_free(&r.damage);
    tks_text_free(&r.mended);
    finish_decoder(r.decoder);
    free_json_parser(r.parser);
    return go_on;
}

bool read_log(logbook *book, const char *path, int side) {
    if (!strcmp(path, "-"))
        return read_stream(book, stdin, "standard input", side);
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        warn("cannot read %s: %s", path, strerror(errno));
        return false;
    }
    bool go_on = read_stream(book, stream, path, side);
    fclose(stream);
    return go_on;
}

/* ---- A look at a few keys ---- */

const json_value *parse_object(const char *text) {
    static json_parser *parser;
    static tks_text padded;
    if (!parser)
        parser = new_parser();
    tks_text_clear(&padded);
    tks_put(&padded, text);
    pad(&padded);
    return *text == '{' ? parse(parser, padded.bytes, padded.length) : NULL;
}

/* Any record before the last on a line is torn. */
static const char *last_record_on(const char *line) {
    const char *last = line;
    for (const char *next; (next = strstr(last + 1, "{\"v\":"));)
        last = next;
    return last;
}

const json_value *next_record_in(FILE *log) {
    char *line = NULL;
    size_t capacity = 0;
    const json_value *object = NULL;
    while (!object && getline(&line, &capacity, log) > 0)
        object = parse_object(last_record_on(line));
    free(line);
    return object;
}

static const char *string_at(const json_value *object, const char *key, dictionary *strings) {
    const json_value *value = json_member(object, key);
    if (json_kind_of(value) != JSON_STRING)
        return NULL;
    return intern_bytes(strings, value->string, value->size);
}

static uint64_t number_at(const json_value *object, const char *key) {
    const json_value *value = json_member(object, key);
    return json_kind_of(value) == JSON_INTEGER && value->integer > 0 ? (uint64_t)value->integer : 0;
}

record_origin origin_of(const json_value *object, dictionary *strings) {
    return (record_origin){.process = string_at(object, "process", strings),
                           .host = string_at(object, "host", strings),
                           .program = string_at(object, "program", strings),
                           .run = string_at(object, "run", strings),
                           .table = string_at(object, "table", strings),
                           .runtime = string_at(object, "runtime", strings),
                           .clock = string_at(object, "clock", strings),
                           .unit = string_at(object, "unit", strings),
                           .pid = number_at(object, "pid"),
                           .ppid = number_at(object, "ppid"),
                           .thread = number_at(object, "thread")};
}
