#include "trace.h"

#define TRACE_START "[\n{\"ph\""
#define TRACE_TAIL "\n]\n"

enum {
    START_BYTES = sizeof TRACE_START - 1,
    TAIL_BYTES = sizeof TRACE_TAIL - 1,
    PAGE_BYTES = 4096,
    WRITE_BYTES = 128 * 1024,
    BLANK_BYTES = 1024,
    EVENT_ROOM = 192,  /* for an event without its name */
    ENDS_ROOM = 16384, /* for the ends of the spans that are open when the limit comes */
    MILLION = 1000000
};

/* ---- The file ---- */

/* Goes back to the last whole event of a file whose writer was killed. */
static int drop_torn_event(const tks_file *file, uint64_t *size) {
    char page[PAGE_BYTES];
    uint64_t end = *size;
    for (*size = 0; end > 2 && !*size;) {
        size_t length = end < sizeof page ? (size_t)end : sizeof page;
        int error = tks_os_read_at(file, end - length, page, length);
        if (error)
            return error;
        for (size_t i = length - 1; i && !*size; i--)
            if (page[i] == '\n' && page[i - 1] == ',')
                *size = end - length + i - 1;
        end -= length - 1;
    }
    return tks_os_truncate(file, *size);
}

/* Locks a regular file, and finds where its next event goes. */
static bool find_end(tks_sink *sink, uint64_t *end) {
    char start[START_BYTES] = "", tail[TAIL_BYTES] = "";
    int error = tks_os_lock_file(&sink->file, end);
    if (error || !*end)
        return tks_sink_check(sink, "", error);
    if (*end >= START_BYTES)
        error = tks_os_read_at(&sink->file, 0, start, START_BYTES);
    if (!error && memcmp(start, TRACE_START, START_BYTES) != 0) {
        tks_sink_complain(sink, "", "it holds something other than a trace; remove it first");
        return false;
    }
    if (!error)
        error = tks_os_read_at(&sink->file, *end - TAIL_BYTES, tail, TAIL_BYTES);
    if (!error && memcmp(tail, TRACE_TAIL, TAIL_BYTES) == 0)
        *end -= TAIL_BYTES;
    else if (!error)
        error = drop_torn_event(&sink->file, end);
    return tks_sink_check(sink, "", error);
}

static void write_out(tks_track *track) {
    tks_sink *sink = &track->trace->sink;
    size_t length = track->text.length;
    if (sink->file.regular && length)
        tks_put(&track->text, TRACE_TAIL);
    track->failed |= track->text.failed;
    if (!track->failed && length) {
        const tks_text *text = &track->text;
        int error = sink->file.regular
                        ? tks_os_write_at(&sink->file, track->offset, text->bytes, text->length)
                        : tks_os_write(&sink->file, text->bytes, text->length);
        track->failed = !tks_sink_check(sink, "", error);
        if (!error)
            track->offset += length;
        else if (sink->file.regular && !tks_os_truncate(&sink->file, track->offset) &&
                 track->offset)
            tks_os_write_at(&sink->file, track->offset, TRACE_TAIL, TAIL_BYTES);
    }
    tks_text_clear(&track->text);
}

/* Moves what was put since `start` to the next page, if it would not end in this one. */
TKS_HOT void keep_in_page(tks_track *track, size_t start) {
    size_t length = track->text.length - start;
    size_t left = PAGE_BYTES - (size_t)((track->offset + start) % PAGE_BYTES);
    if (TKS_RARELY(length + TAIL_BYTES > left) && track->offset + start)
        tks_align_right(&track->text, start, length + left);
    if (track->text.length >= WRITE_BYTES)
        write_out(track);
}

void tks_trace_finish(tks_trace *trace) {
    if (trace->sink.open && !trace->sink.file.regular && trace->streamed) {
        tks_os_write(&trace->sink.file, TRACE_TAIL, TAIL_BYTES);
        trace->sink.stopped = true;
    }
    trace->streamed = 0;
}

/* ---- Events ---- */

static char *put_ids(char *to, const tks_track *track, char phase) {
    to = TKS_LITERAL(to, ",\n{\"ph\":\"");
    *to++ = phase;
    to = tks_digits(TKS_LITERAL(to, "\",\"pid\":"), track->pid);
    return tks_digits(TKS_LITERAL(to, ",\"tid\":"), track->id);
}

TKS_HOT char *three_digits(char *to, unsigned value) {
    to[0] = (char)('0' + value / 100);
    return tks_two_digits(to + 1, value % 100);
}

/* Times are in microseconds. */
TKS_HOT char *put_microseconds(char *to, uint64_t ns) {
    to = ns < 1000 ? TKS_LITERAL(to, "0") : tks_digits(to, ns / 1000);
    return three_digits(TKS_LITERAL(to, "."), (unsigned)(ns % 1000));
}

static TKS_APART void start_millisecond(tks_track *track, uint64_t ns) {
    char *end = TKS_LITERAL(put_ids(track->head, track, ' '), ",\"ts\":");
    end = ns < MILLION ? end : tks_digits(end, ns / MILLION);
    track->head_length = (size_t)(end - track->head);
    track->head_ns = ns - ns % MILLION;
}

/* An event up to the end of its time. */
TKS_HOT char *put_event_head(char *to, tks_track *track, char phase, uint64_t ns) {
    if (TKS_RARELY(ns - track->head_ns >= MILLION || !track->head_length))
        start_millisecond(track, ns);
    memcpy(to, track->head, sizeof track->head);
    to[sizeof ",\n{\"ph\":\"" - 1] = phase;
    to += track->head_length;
    unsigned rest = (unsigned)(ns - track->head_ns);
    if (TKS_RARELY(!track->head_ns))
        return put_microseconds(to, rest);
    return three_digits(TKS_LITERAL(three_digits(to, rest / 1000), "."), rest % 1000);
}

TKS_HOT void put_event(tks_text *text, tks_track *track, char phase, uint64_t ns, uint64_t duration,
                       const tks_text *quoted, tks_span_kind kind) {
    char *to = tks_text_room(text, EVENT_ROOM + quoted->length);
    if (TKS_RARELY(!to || quoted->failed)) {
        text->failed = true;
        return;
    }
    to = put_event_head(to, track, phase, ns);
    if (phase == 'X')
        to = put_microseconds(TKS_LITERAL(to, ",\"dur\":"), duration);
    to = TKS_LITERAL(to, ",\"name\":");
    memcpy(to, quoted->bytes, quoted->length);
    to += quoted->length;
    if (kind == TKS_SPAN_KERNEL)
        to = TKS_LITERAL(to, ",\"cat\":\"kernel\"");
    else if (kind == TKS_SPAN_PAUSE)
        to = TKS_LITERAL(to, ",\"cat\":\"tickslot\"");
    text->length = (size_t)(TKS_LITERAL(to, "}") - text->bytes);
}

void tks_trace_event(tks_track *track, char phase, uint64_t ns, const tks_text *quoted,
                     tks_span_kind kind) {
    size_t start = track->text.length;
    put_event(&track->text, track, phase, ns, 0, quoted, kind);
    keep_in_page(track, start);
}

void tks_trace_leaf(tks_track *track, uint64_t begin_ns, uint64_t end_ns, const tks_text *quoted) {
    size_t start = track->text.length;
    put_event(&track->text, track, 'X', begin_ns, end_ns - begin_ns, quoted, TKS_SPAN_TIMER);
    keep_in_page(track, start);
}

static void put_metadata(tks_track *track, const char *key, const char *name) {
    tks_text *text = &track->text;
    size_t start = text->length;
    char *to = tks_text_room(text, EVENT_ROOM);
    if (!to)
        return;
    text->length = (size_t)(put_ids(to, track, 'M') - text->bytes);
    if (track->offset + start == 0)
        *to = '[';
    tks_put(text, ",\"name\":");
    tks_put_json(text, key);
    tks_put(text, ",\"args\":{\"name\":");
    tks_put_json(text, name);
    tks_put(text, "}}");
    keep_in_page(track, start);
}

uint64_t tks_trace_leave_blank(tks_track *track) {
    if (!track->trace->sink.file.regular)
        return 0;
    size_t start = track->text.length;
    tks_put_spaces(&track->text, BLANK_BYTES);
    keep_in_page(track, start);
    return track->offset + track->text.length - BLANK_BYTES;
}

void tks_trace_fill_blank(tks_track *track, uint64_t blank, uint64_t begin_ns, uint64_t end_ns,
                          const char *name) {
    char part[BLANK_BYTES - EVENT_ROOM];
    size_t length = strlen(name) < sizeof part ? strlen(name) : sizeof part - 1;
    tks_text quoted = {0}, event = {0};
    do {
        memcpy(part, name, length);
        part[length] = 0;
        tks_text_clear(&quoted);
        tks_put_json(&quoted, part);
        length /= 2;
    } while (quoted.length > sizeof part);

    write_out(track);
    put_event(&event, track, 'B', begin_ns, 0, &quoted, TKS_SPAN_KERNEL);
    tks_sink *sink = &track->trace->sink;
    if (!event.failed && !track->failed && blank + BLANK_BYTES <= track->offset &&
        tks_sink_check(sink, "", tks_os_write_at(&sink->file, blank, event.bytes, event.length)))
        tks_trace_event(track, 'E', end_ns, &quoted, TKS_SPAN_KERNEL);
    tks_text_free(&quoted);
    tks_text_free(&event);
}

/* ---- Batches ---- */

static void unlock_trace(tks_sink *sink) {
    if (sink->open && sink->file.regular)
        tks_os_unlock_file(&sink->file);
    tks_unlock(&sink->lock);
}

bool tks_trace_begin(tks_track *track, tks_trace *trace, const char *program, const char *name,
                     bool *fresh) {
    tks_sink *sink = &trace->sink;
    tks_lock(&sink->lock);
    track->offset = trace->streamed;
    if (!sink->stopped && tks_sink_open(sink, false) && sink->file.regular)
        sink->stopped = !find_end(sink, &track->offset);
    if (sink->stopped || !sink->open) {
        unlock_trace(sink);
        return false;
    }

    uint64_t limit = trace->limit;
    track->full_at = limit - (limit / 4 < ENDS_ROOM ? limit / 4 : ENDS_ROOM);
    track->trace = trace;
    track->failed = false;
    *fresh = track->opening != sink->openings || !track->offset;
    if (*fresh && !tks_trace_is_full(track)) {
        /* No two tracks begin within 32 bytes, so the id is unique in the file. */
        track->id = track->offset / 32 + 1;
        track->pid = tks_os_pid();
        track->opening = sink->openings;
        track->head_length = 0;
        if (trace->named != sink->openings || !track->offset)
            put_metadata(track, "process_name", program);
        trace->named = sink->openings;
        put_metadata(track, "thread_name", name);
    }
    return true;
}

void tks_trace_end(tks_track *track, uint64_t ns) {
    tks_sink *sink = &track->trace->sink;
    if (tks_trace_is_full(track) && !sink->complained) {
        char notice[] = "\"tickslot: the trace stops here, at its size limit\"";
        if (track->opening == sink->openings)
            tks_trace_event(track, 'i', ns, &(tks_text){notice, sizeof notice - 1, 0, false},
                            TKS_SPAN_PAUSE);
        tks_sink_complain(sink, "", "the trace has reached its size limit, TICKSLOT_TRACE_LIMIT");
    }
    write_out(track);
    track->trace->streamed = track->offset;
    sink->stopped = track->failed; /* after a hole, spans would no longer pair up */
    unlock_trace(sink);
}
