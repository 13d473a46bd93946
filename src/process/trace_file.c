#include "trace_file.h"

#include "../base/numbers.h"

enum {
    START_BYTES = sizeof TKS_TRACE_START - 1,
    TAIL_BYTES = TKS_TRACE_TAIL_BYTES,
    SEARCH_BYTES = 4096,
    ENDS_ROOM = 16384 /* for the ends of the spans that are open when the limit comes */
};

/* Goes back to the last whole event of a file whose writer was killed. */
static int drop_torn_event(const tks_file *file, uint64_t *size) {
    char page[SEARCH_BYTES];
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
    if (!error && memcmp(start, TKS_TRACE_START, START_BYTES) != 0) {
        tks_sink_complain(sink, "", "it holds something other than a trace; remove it first");
        return false;
    }
    if (!error)
        error = tks_os_read_at(&sink->file, *end - TAIL_BYTES, tail, TAIL_BYTES);
    if (!error && memcmp(tail, TKS_TRACE_TAIL, TAIL_BYTES) == 0)
        *end -= TAIL_BYTES;
    else if (!error)
        error = drop_torn_event(&sink->file, end);
    return tks_sink_check(sink, "", error);
}

static void unlock_trace(tks_sink *sink) {
    if (sink->file.regular)
        tks_os_unlock_file(&sink->file);
    tks_unlock(&sink->lock);
}

bool tks_begin_trace_batch(tks_trace_file *file, tks_track *track) {
    tks_sink *sink = &file->sink;
    tks_lock(&sink->lock);
    track->offset = file->streamed;
    if (!tks_sink_open(sink, TKS_TO_EDIT)) {
        tks_unlock(&sink->lock);
        return false;
    }
    if (sink->file.regular && !find_end(sink, &track->offset)) {
        sink->stopped = true;
        unlock_trace(sink);
        return false;
    }
    uint64_t limit = file->limit;
    track->full_at = limit - tks_least(limit / 4, ENDS_ROOM);
    return true;
}

/* After a failure, the file is put back as it was. */
static int write_over_tail(const tks_file *file, uint64_t offset, const tks_text *text) {
    int error = tks_os_write_at(file, offset, text->bytes, text->length);
    if (error && !tks_os_truncate(file, offset) && offset)
        tks_os_write_at(file, offset, TKS_TRACE_TAIL, TAIL_BYTES);
    return error;
}

/* Any failure stops the trace: after a hole, spans would no longer pair up. */
void tks_write_trace_events(tks_trace_file *file, tks_track *track) {
    tks_sink *sink = &file->sink;
    tks_text *text = &track->text;
    size_t length = text->length;
    if (sink->file.regular && length)
        tks_put(text, TKS_TRACE_TAIL);
    sink->stopped |= text->failed;
    if (!sink->stopped && length) {
        int error = sink->file.regular ? write_over_tail(&sink->file, track->offset, text)
                                       : tks_os_write(&sink->file, text->bytes, length);
        sink->stopped = !tks_sink_check(sink, "", error);
        if (!error)
            track->offset += length;
    }
    tks_text_clear(text);
}

void tks_end_trace_batch(tks_trace_file *file, tks_track *track) {
    tks_write_trace_events(file, track);
    file->streamed = track->offset;
    unlock_trace(&file->sink);
}

void tks_finish_trace(tks_trace_file *file) {
    if (file->sink.open && !file->sink.file.regular && file->streamed) {
        if (tks_sink_open(&file->sink, TKS_TO_EDIT))
            tks_os_write(&file->sink.file, TKS_TRACE_TAIL, TAIL_BYTES);
        file->sink.stopped = true;
    }
    file->streamed = 0;
}
