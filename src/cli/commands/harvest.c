#include "harvest.h"

#include "launch.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

static bool add_places(trace_files *found, const trace_places *places) {
    bool all_read = true;
    for (size_t i = 0; i < places->count; i++)
        if (access(places->at[i], F_OK) == 0)
            all_read &= add_trace_files(found, places->at[i]);
    return all_read;
}

/* Files are dated by a clock that ticks as seldom as every 10 ms. */
static void wait_for_a_new_date(void) {
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
}

dictionary note_old_traces(const trace_places *places) {
    trace_files files = {0};
    dictionary versions = {0};
    if (!add_places(&files, places))
        exit(EXIT_ERROR);
    for (size_t i = 0; i < files.list.count; i++)
        number_of(&versions, KEY(files.list.at[i].version));
    if (files.list.count)
        wait_for_a_new_date();
    free_trace_files(&files);
    return versions;
}

static void drop_old_files(trace_files *files, dictionary *before) {
    size_t old_count = before->keys.count, kept = 0;
    for (size_t i = 0; i < files->list.count; i++) {
        trace_file file = files->list.at[i];
        if (number_of(before, KEY(file.version)) >= old_count)
            files->list.at[kept++] = file;
        else
            free(file.path);
    }
    files->list.count = kept;
}

static bool append_to(const log_file *log, importer *work, const trace_files *files) {
    FILE *stream = fopen(log->path, "a");
    if (!stream)
        die("cannot write %s: %s", log->name, strerror(errno));
    work->run = getenv("TICKSLOT_RUN"); /* as the run was given it */
    import_files(work, files, stream);
    bool is_written = !ferror(stream);
    is_written &= fclose(stream) == 0;
    if (!is_written)
        warn("cannot write %s: %s", log->name, strerror(errno));
    return is_written && !work->failed && !interruption();
}

bool import_new_traces(importer *work, const trace_places *places, dictionary *before,
                       const log_file *log) {
    trace_files files = {0};
    bool is_whole = add_places(&files, places);
    drop_old_files(&files, before);
    uint64_t size_before = size_of_log(log);
    if (is_whole && files.list.count)
        is_whole = append_to(log, work, &files);
    free_trace_files(&files);
    if (!is_whole && truncate(log->path, (off_t)size_before) != 0)
        die("cannot write %s: %s", log->name, strerror(errno));
    return is_whole;
}
