#include "last_words.h"

#include "../log/unfinished.h"
#include "../print/places.h"

#include <errno.h>
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

enum { MOST_NOTICES = 20 };

/* ---- The log ---- */

static void read_logged_kernels(logged_kernels *logged, ended_run run) {
    FILE *log = fopen(run.log, "rb");
    if (!log)
        return;
    if (fseeko(log, (off_t)run.log_start, SEEK_SET) == 0)
        find_logged_kernels(logged, log);
    fclose(log);
}

static uint64_t unix_offset_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec - monotonic_ns();
}

/* In one write, since a process in the background may still be adding to the log. */
static void append_to_log(const char *path, const tks_text *lines) {
    int log = open(path, O_WRONLY | O_APPEND);
    errno = log < 0 ? errno : ENOSPC; /* a write that falls short sets none */
    if (log < 0 || write(log, lines->bytes, lines->length) != (ssize_t)lines->length)
        warn("cannot add the unfinished kernels to %s: %s", path, strerror(errno));
    if (log >= 0)
        close(log);
}

static void log_open_kernels(sighting_list *dead, ended_run run) {
    logged_kernels logged = {0};
    tks_text lines = {0};
    read_logged_kernels(&logged, run);
    for (size_t i = 0; i < dead->count; i++) {
        whereabouts *place = &dead->at[i].place;
        drop_finished_kernels(place, &logged);
        if (is_in_own_kernel(place))
            put_unfinished_records(&lines, place, &logged, unix_offset_ns());
    }
    if (*string_of(&lines))
        append_to_log(run.log, &lines);
    tks_text_free(&lines);
    free_logged_kernels(&logged);
}

/* ---- Messages ---- */

static void add_notice(last_words *kept, const sighting *dead) {
    tks_text text = {0};
    tks_put_visible(&text, dead->place.origin.program);
    tks_put(&text, dead->timed_out ? " timed out in " : " died in ");
    put_place(&text, &dead->place);
    size_t number = number_of(&kept->words, string_of(&text), text.length);
    if (number == kept->notices.count)
        PUSH(kept->notices, (death_notice){.words = kept->words.keys.at[number].bytes});
    tks_text_free(&text);

    death_notice *notice = &kept->notices.at[number];
    notice->times++;
    raise_to(&notice->ran_ns, time_in_kernel(&dead->place));
}

size_t take_last_words(last_words *kept, sighting_list *dead, ended_run run) {
    if (dead->count && run.log)
        log_open_kernels(dead, run);
    size_t in_kernels = 0;
    for (size_t i = 0; i < dead->count; i++) {
        const whereabouts *place = &dead->at[i].place;
        in_kernels += is_in_own_kernel(place);
        if (is_in_own_kernel(place) || (run.failed && place->timers.count))
            add_notice(kept, &dead->at[i]);
    }
    return in_kernels;
}

static int longest_first(const void *left, const void *right) {
    const death_notice *a = left, *b = right;
    return a->ran_ns == b->ran_ns ? strcmp(a->words, b->words) : ORDER(b->ran_ns, a->ran_ns);
}

static void tell(const death_notice *notice, const char *prefix) {
    tks_text time = {0};
    put_tenths_of_seconds(&time, notice->ran_ns);
    if (notice->times == 1)
        warn("%s%s, after %s", prefix, notice->words, string_of(&time));
    else
        warn("%s%s, after %s (the longest of %zu)", prefix, notice->words, string_of(&time),
             notice->times);
    tks_text_free(&time);
}

void tell_last_words(last_words *kept, const char *prefix) {
    size_t count = kept->notices.count;
    SORT(kept->notices, longest_first);
    for (size_t i = 0; i < at_most(count, MOST_NOTICES); i++)
        tell(&kept->notices.at[i], prefix);
    if (count > MOST_NOTICES)
        warn("%sand in %zu more places", prefix, count - MOST_NOTICES);
    free(kept->notices.at);
    free_dictionary(&kept->words);
    *kept = (last_words){0};
}
