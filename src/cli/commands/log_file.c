#include "log_file.h"

#include "scratch.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* Static, so that they are settled however the command exits. */
static log_file logs[2];
static size_t log_count;

static bool is_or_can_be_a_file(const char *path) {
    struct stat file;
    if (!strcmp(path, "-"))
        return false;
    return stat(path, &file) != 0 || S_ISREG(file.st_mode);
}

static char *writable_path(const char *name) {
    if (strstr(name, "%p"))
        die("%s: all processes share one log here, so its name cannot hold %%p", name);
    if (!is_or_can_be_a_file(name))
        die("%s: the log is read back afterwards, so it must be an ordinary file", name);
    FILE *log = fopen(name, "a");
    char *absolute = NULL;
    if (log && fclose(log) == 0)
        absolute = realpath(name, NULL);
    if (!absolute)
        die("cannot write %s: %s", name, strerror(errno));
    if (strstr(absolute, "%p"))
        die("%s: the library would take the %%p in this path for a process id", absolute);
    return absolute;
}

log_file *open_log(const char *name, log_opening opening) {
    if (!log_count)
        atexit(settle_logs);
    char *path = writable_path(name);
    logs[log_count] =
        (log_file){.name = formatted("%s", name), .path = path, .is_stale = opening == REPLACE_LOG};
    return &logs[log_count++];
}

uint64_t size_of_log(const log_file *log) {
    struct stat file;
    return stat(log->path, &file) == 0 ? (uint64_t)file.st_size : 0;
}

void clear_stale_logs(void) {
    for (log_file *log = logs; log < logs + log_count; log++) {
        if (log->is_stale && size_of_log(log)) {
            log->earlier = scratch_copy_of(log->path);
            if (truncate(log->path, 0) != 0)
                die("cannot write %s: %s", log->name, strerror(errno));
        }
        log->is_stale = false;
    }
}

/* A log that held nothing is emptied. */
static void bring_back(const log_file *log) {
    FILE *file = fopen(log->path, "wb");
    if (file && (!log->earlier || copy_rest(log->earlier, file)))
        warn("%s is as it was before", log->name);
    else
        warn("cannot bring back the earlier %s: %s", log->name, strerror(errno));
    if (file)
        fclose(file);
}

void settle_logs(void) {
    bool would_lose_one = false;
    for (const log_file *log = logs; log < logs + log_count; log++)
        if (log->earlier && !size_of_log(log))
            would_lose_one = true;
    for (log_file *log = logs; log < logs + log_count; log++) {
        if (would_lose_one)
            bring_back(log);
        if (log->earlier)
            fclose(log->earlier);
        log->earlier = NULL;
    }
}
