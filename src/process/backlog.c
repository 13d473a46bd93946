#include "backlog.h"

#include "../base/clock.h"

/* These bound what a crash loses. */
enum { BACKLOG_BYTES = 256 * 1024, BACKLOGS_A_SECOND = 10 };

/* Without memory it loses the new lines, and keeps the old. */
static void move_to_backlog(tks_backlog *backlog, tks_text *lines) {
    if (!lines->failed)
        tks_put_bytes(&backlog->lines, lines->bytes, lines->length);
    backlog->lines.failed = false;
    tks_text_clear(lines);
}

void tks_add_to_backlog(tks_backlog *backlog, tks_text *lines, uint64_t start, uint64_t end) {
    if (!backlog->lines.length || start < backlog->start)
        backlog->start = start;
    move_to_backlog(backlog, lines);
    bool is_large = backlog->lines.length >= BACKLOG_BYTES;
    bool is_old = end - backlog->start >= TKS_GET(tks_clock.rate) / BACKLOGS_A_SECOND;
    if (is_large || is_old)
        tks_empty_backlog(backlog, lines);
}

void tks_empty_backlog(tks_backlog *backlog, tks_text *lines) {
    if (!backlog->lines.length)
        return;
    move_to_backlog(backlog, lines);
    tks_text emptied = *lines;
    *lines = backlog->lines;
    backlog->lines = emptied;
}
