/* The logs that `record` and `ab` write.
 *
 * The runs write to a file in TMPDIR, where no build cleans up. So the user's file is untouched
 * until they are over. Then:
 *
 *     they all ended well       the new log takes its place
 *     one failed                so too, and the earlier log is kept beside it, as NAME.earlier-1
 *     they were interrupted     an earlier log stays, and the new one is NAME.interrupted-1
 *     the new log is no use     the earlier log stays
 *
 * The two logs of `ab` go the same way, since a fresh log beside a stale one would make a false
 * comparison. */
#include "draft.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Absolute. Exits if the file cannot be replaced. */
static char *path_to_replace(const char *name) {
    if (strstr(name, "%p"))
        die("%s: all processes share one log here, so its name cannot hold %%p", name);
    if (!strcmp(name, "-") || is_special(name))
        die("%s: the log is read back afterwards, so it must be an ordinary file", name);
    draft *trial = open_output(name, A_LOG, NULL, 0);
    char *path = formatted("%s", trial->final_path);
    discard_draft(trial);
    return path;
}

log_file open_log(const char *name, bool appends) {
    log_file log = {.appends = appends};
    if (name) {
        log.path = path_to_replace(name);
        log.name = formatted("%s", name);
    }
    log.file = open_scratch_draft(temporary_folder());
    if (strstr(log.file->path, "%p"))
        die("%s: the library would take the %%p in this path for a process id", log.file->path);
    return log;
}

/* ---- What a run has added ---- */

bool has_new_records(const log_file *log) {
    return size_of_file(log->file->path) > log->size;
}

FILE *read_new_records(const log_file *log) {
    FILE *stream = fopen(log->file->path, "rb");
    if (!stream || fseeko(stream, (off_t)log->size, SEEK_SET) != 0)
        die("cannot read %s: %s", log->file->name, strerror(errno));
    return stream;
}

void drop_new_records(log_file *log) {
    if (ftruncate(fileno(log->file->stream), (off_t)log->size) != 0)
        die("cannot write %s: %s", log->file->name, strerror(errno));
}

/* ---- When the runs are over ---- */

enum { MOST_LOGS = 2 };

static bool has_earlier(const log_file *log) {
    return size_of_file(log->path) > 0;
}

/* The first number that no log has beside it yet, so that nothing is ever overwritten. */
static unsigned free_number(log_file *const *logs, size_t count, const char *word) {
    for (unsigned number = 1;; number++) {
        bool is_taken = false;
        for (size_t i = 0; i < count; i++) {
            char *name = formatted("%s.%s-%u", logs[i]->name, word, number);
            is_taken |= access(name, F_OK) == 0;
            free(name);
        }
        if (!is_taken)
            return number;
    }
}

/* Copies the file at the path to a name beside the log's. Returns that name, or null. */
static char *keep_beside(const log_file *log, const char *path, const char *word, unsigned number) {
    char *name = formatted("%s.%s-%u", log->name, word, number);
    draft *copy = open_draft(name);
    if (copy)
        copy_permissions(copy, log->path);
    if (copy && !copy_into_draft(copy, path))
        discard_draft(copy);
    else if (copy && finish_draft(copy))
        return name;
    free(name);
    return NULL;
}

static bool keep_earlier_logs(log_file *const *logs, size_t count) {
    unsigned number = free_number(logs, count, "earlier");
    for (size_t i = 0; i < count; i++) {
        if (logs[i]->appends || !has_earlier(logs[i]))
            continue;
        char *name = keep_beside(logs[i], logs[i]->path, "earlier", number);
        if (!name)
            return false;
        warn("a run failed, so the earlier %s is kept as %s", logs[i]->name, name);
        free(name);
    }
    return true;
}

static bool keep_interrupted_logs(log_file *const *logs, size_t count) {
    unsigned number = free_number(logs, count, "interrupted");
    for (size_t i = 0; i < count; i++) {
        logs[i]->settled_as = keep_beside(logs[i], logs[i]->file->path, "interrupted", number);
        if (!logs[i]->settled_as)
            return false;
        warn("the runs so far are in %s", logs[i]->settled_as);
    }
    return true;
}

/* Several commands may append to one log, so they take turns. The lock is lost when any descriptor
 * of the file is closed, so the caller reads through this one. */
static FILE *lock_earlier_log(const char *path) {
    for (;;) {
        FILE *earlier = fopen(path, "a+");
        if (!earlier)
            return NULL;
        fcntl(fileno(earlier), F_SETLKW, &(struct flock){.l_type = F_WRLCK});
        if (is_open_as(path, fileno(earlier)))
            return earlier;
        fclose(earlier); /* it was replaced while we waited */
    }
}

/* A build may have cleaned them away. */
static void make_folders_above(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

/* A draft of the whole log, which is on the disk; or null. */
static draft *draft_of(const log_file *log, FILE *earlier) {
    draft *whole = open_draft(log->path);
    if (!whole)
        return NULL;
    bool is_copied =
        !earlier || (fseek(earlier, 0, SEEK_SET) == 0 && copy_rest(earlier, whole->stream));
    if (!is_copied)
        warn("cannot write %s: %s", log->name, strerror(errno));
    if (is_copied && copy_into_draft(whole, log->file->path) && flush_draft(whole))
        return whole;
    discard_draft(whole);
    return NULL;
}

/* A process in the background knows the log by its old path. */
static void forward_writers(log_file *log) {
    char *old_path = formatted("%s", log->file->path);
    discard_draft(log->file);
    log->file = NULL;
    if (symlink(log->path, old_path) != 0)
        warn("%s will lack what is logged in the background from now on", log->name);
    free(old_path);
}

/* All are on the disk before any takes its place. */
static bool replace_logs(log_file *const *logs, size_t count) {
    for (size_t i = 0; i < count; i++)
        make_folders_above(logs[i]->path);
    FILE *earlier = logs[0]->appends ? lock_earlier_log(logs[0]->path) : NULL;
    bool is_done = earlier || !logs[0]->appends;
    if (!is_done)
        warn("cannot write %s: %s", logs[0]->name, strerror(errno));
    draft *wholes[MOST_LOGS] = {0};
    for (size_t i = 0; is_done && i < count; i++) {
        if (logs[i]->has_records)
            is_done = (wholes[i] = draft_of(logs[i], earlier)) != NULL;
    }
    for (size_t i = 0; i < count; i++) {
        if (wholes[i] && !is_done)
            discard_draft(wholes[i]);
        else if (wholes[i] && (is_done = finish_draft(wholes[i])))
            logs[i]->settled_as = formatted("%s", logs[i]->name);
        if (logs[i]->settled_as && logs[i]->has_writers)
            forward_writers(logs[i]);
    }
    if (earlier)
        fclose(earlier);
    return is_done;
}

bool settle_logs(log_file *const *logs, size_t count, runs_outcome outcome) {
    if (!logs[0]->name) {
        for (size_t i = 0; i < count; i++)
            logs[i]->settled_as = formatted("%s", logs[i]->file->path);
        return true;
    }
    bool any_earlier = false, all_logged = true, is_done = true;
    for (size_t i = 0; i < count; i++) {
        any_earlier |= has_earlier(logs[i]);
        all_logged &= logs[i]->has_records;
    }
    bool are_of_use = outcome != RUNS_SPOILT && (all_logged || !any_earlier);
    bool go_beside = are_of_use && any_earlier && outcome == RUNS_INTERRUPTED;
    if (go_beside)
        is_done = keep_interrupted_logs(logs, count);
    else if (are_of_use)
        is_done =
            (outcome != RUNS_FAILED || keep_earlier_logs(logs, count)) && replace_logs(logs, count);
    for (size_t i = 0; i < count; i++)
        if ((go_beside || !logs[i]->settled_as) && has_earlier(logs[i]))
            warn("%s is as it was before", logs[i]->name);
    return is_done;
}
