#include "trace.h"

enum {
    PAGE_BYTES = 4096,
    EVENT_ROOM = 192, /* for an event without its name */
    MILLION = 1000000
};

/* Moves what was put since `start` to the next page, if it would not end in this one. */
TKS_HOT void keep_in_page(tks_track *track, size_t start) {
    size_t length = track->text.length - start;
    size_t left = PAGE_BYTES - (size_t)((track->offset + start) % PAGE_BYTES);
    if (TKS_RARELY(length + TKS_TRACE_TAIL_BYTES > left) && track->offset + start)
        tks_align_right(&track->text, start, length + left);
}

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

TKS_HOT void put_event(tks_track *track, char phase, uint64_t ns, uint64_t duration,
                       tks_span_name name) {
    tks_text *text = &track->text;
    size_t start = text->length;
    char *to = tks_text_room(text, EVENT_ROOM + name.quoted->length);
    if (TKS_RARELY(!to || name.quoted->failed)) {
        text->failed = true;
        return;
    }
    to = put_event_head(to, track, phase, ns);
    if (phase == 'X')
        to = put_microseconds(TKS_LITERAL(to, ",\"dur\":"), duration);
    to = tks_copy_text(TKS_LITERAL(to, ",\"name\":"), name.quoted);
    if (name.kind == TKS_SPAN_KERNEL)
        to = TKS_LITERAL(to, ",\"cat\":\"kernel\"");
    else if (name.kind == TKS_SPAN_OURS)
        to = TKS_LITERAL(to, ",\"cat\":\"tickslot\"");
    text->length = (size_t)(TKS_LITERAL(to, "}") - text->bytes);
    keep_in_page(track, start);
}

void tks_trace_edge(tks_track *track, char phase, uint64_t ns, tks_span_name name) {
    put_event(track, phase, ns, 0, name);
}

void tks_trace_span(tks_track *track, uint64_t begin_ns, uint64_t end_ns, tks_span_name name) {
    put_event(track, 'X', begin_ns, end_ns - begin_ns, name);
}

void tks_trace_limit_notice(tks_track *track, uint64_t ns) {
    char notice[] = "\"tickslot: the trace stops here, at its size limit\"";
    tks_text quoted = {.bytes = notice, .length = sizeof notice - 1};
    tks_trace_edge(track, 'i', ns, (tks_span_name){&quoted, TKS_SPAN_OURS});
}

void tks_trace_metadata(tks_track *track, const char *key, const char *name) {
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

void tks_start_track(tks_track *track, uint64_t pid) {
    track->pid = pid;
    track->id = track->offset / 32 + 1; /* unique, as no two tracks begin within 32 bytes */
    track->head_length = 0;
}
