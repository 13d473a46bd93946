/* The one way in which the command replaces a file: all at once, or not at all.
 *
 * The text goes to a hidden draft beside the file, which is flushed to the disk and then takes the
 * file's name. A link stays a link, and an earlier file hands on its permissions. A device or a
 * pipe is written as it is.
 *
 * A draft that is not finished is removed when the command exits, or when a signal ends it. One
 * that SIGKILL leaves behind is removed when a draft is next made in that folder. */
#include "draft.h"

#include "../log/trace.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* ---- Files ---- */

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool is_open_as(const char *name, int descriptor) {
    struct stat named, opened;
    return !stat(name, &named) && !fstat(descriptor, &opened) && is_same_file(&named, &opened);
}

bool is_special(const char *name) {
    struct stat file;
    if (!fnmatch("/dev/std*", name, 0) || !fnmatch("/dev/fd/*", name, 0) ||
        !fnmatch("/proc/*/fd/*", name, 0))
        return true;
    return stat(name, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
}

uint64_t size_of_file(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 ? (uint64_t)file.st_size : 0;
}

static char *folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? formatted("%.*s", (int)(slash - path + 1), path) : formatted("./");
}

/* Unlike realpath, it also follows a link to a file that is not there yet. Null, with errno set, if
 * the folder is not there either. */
static char *path_behind(const char *name) {
    char *path = realpath(name, NULL);
    if (path || errno != ENOENT || !*name)
        return path;
    char *folder = folder_of(name), *real_folder = realpath(folder, NULL), link[PATH_MAX] = {0};
    const char *slash = strrchr(name, '/');
    if (real_folder && readlink(name, link, sizeof link - 1) > 0) {
        char *target = formatted("%s%s", *link == '/' ? "" : folder, link);
        path = path_behind(target);
        free(target);
    } else if (real_folder) {
        path = formatted("%s/%s", real_folder, slash ? slash + 1 : name);
    }
    free(folder);
    free(real_folder);
    return path;
}

/* ---- What is never replaced ---- */

/* It may begin with a byte order mark, blank lines or a torn record. A page holds JSON too. */
static bool looks_like_a_log(const char *name) {
    char start[1 << 16];
    FILE *file = fopen(name, "rb");
    if (!file)
        return false;
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return size && *start != '<' && memmem(start, size, "\"v\"", strlen("\"v\"")) &&
           (*start == '{' || memmem(start, size, "\"wall_ns\"", strlen("\"wall_ns\"")));
}

void refuse_to_lose(const char *name, file_kind written, char *const *inputs, size_t input_count) {
    struct stat file, input;
    if (stat(name, &file) != 0 || !S_ISREG(file.st_mode))
        return;
    const char *what = NULL;
    for (size_t i = 0; i < input_count; i++)
        if (strcmp(inputs[i], "-") ? stat(inputs[i], &input) == 0 && is_same_file(&file, &input)
                                   : is_open_as(name, STDIN_FILENO))
            what = "an input";
    if (looks_like_a_trace(name))
        what = "a trace";
    else if (looks_like_a_log(name))
        what = written == A_LOG ? what : "a log";
    if (what)
        die("%s is %s, so it is not overwritten; was the name of the output left out?", name, what);
}

/* ---- Leaving no litter ---- */

const int ending_signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE};

static draft *drafts; /* all that are open */

static void remove_drafts(void) {
    for (const draft *file = drafts; file; file = file->next)
        if (file->path)
            unlink(file->path);
}

static void end_by_signal(int signal_number) {
    remove_drafts();
    sigaction(signal_number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(signal_number);
}

/* The write that passed `ulimit -f` then fails, as on a full disk. */
static void carry_on(int signal_number) {
    (void)signal_number;
}

static void handle_if_default(int signal_number, void (*handler)(int)) {
    struct sigaction before;
    sigaction(signal_number, NULL, &before);
    if (before.sa_handler == SIG_DFL)
        sigaction(signal_number, &(struct sigaction){.sa_handler = handler}, NULL);
}

static void tidy_up_at_the_end(void) {
    static bool is_arranged;
    if (is_arranged)
        return;
    is_arranged = true;
    atexit(remove_drafts);
    for (size_t i = 0; i < ENDING_SIGNALS; i++)
        handle_if_default(ending_signals[i], end_by_signal);
    handle_if_default(SIGXFSZ, carry_on);
}

/* A draft is locked for as long as its command lives. */
static void remove_abandoned_drafts(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (struct dirent *entry; (entry = readdir(listing));) {
        if (fnmatch(".tickslot-*-*.part", entry->d_name, 0) != 0)
            continue;
        int file = openat(dirfd(listing), entry->d_name, O_RDWR | O_NONBLOCK | O_NOFOLLOW);
        if (file < 0 ? errno == ELOOP : flock(file, LOCK_EX | LOCK_NB) == 0)
            unlinkat(dirfd(listing), entry->d_name, 0);
        if (file >= 0)
            close(file);
    }
    closedir(listing);
}

/* ---- A draft ---- */

static bool cannot_write(const char *name) {
    warn("cannot write %s: %s", name, strerror(errno));
    return false;
}

/* Until it is locked, another command may take it for abandoned, and remove it. */
static FILE *create_locked(const char *path, mode_t permissions) {
    for (;;) {
        int file = open(path, O_RDWR | O_APPEND | O_CREAT | O_EXCL | O_CLOEXEC, permissions);
        if (file < 0)
            return NULL;
        flock(file, LOCK_EX);
        if (is_open_as(path, file))
            return fdopen(file, "a+");
        close(file);
    }
}

/* Only root may give a file away, but its group can often be kept. */
static void take_permissions(FILE *stream, const struct stat *from) {
    uid_t owner = geteuid() ? (uid_t)-1 : from->st_uid;
    bool keeps_group = fchown(fileno(stream), owner, from->st_gid) == 0;
    fchmod(fileno(stream), from->st_mode & (keeps_group ? 0777 : 0707));
}

void copy_permissions(draft *file, const char *path) {
    struct stat other;
    if (stat(path, &other) == 0)
        take_permissions(file->stream, &other);
}

static draft *new_draft(const char *name) {
    draft *file = allocate(1, sizeof *file);
    *file = (draft){.name = formatted("%s", name), .next = drafts};
    tidy_up_at_the_end();
    return drafts = file;
}

/* The folder is absolute, and ends with a slash. Two containers may have the same pid. */
static void create_in(draft *file, const char *folder, mode_t permissions) {
    static unsigned made;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    remove_abandoned_drafts(folder);
    file->path = formatted("%s.tickslot-%ld-%lx%x.part", folder, (long)getpid(),
                           (unsigned long)now.tv_nsec, ++made);
    file->stream = create_locked(file->path, permissions);
}

/* It leaves no stream, and sets errno, if the file may not be replaced. */
static void create_beside_file(draft *file) {
    struct stat earlier;
    bool is_there = stat(file->final_path, &earlier) == 0;
    if (is_there && access(file->final_path, W_OK) != 0)
        return;
    if (is_there && S_ISDIR(earlier.st_mode)) {
        errno = EISDIR;
        return;
    }
    char *folder = folder_of(file->final_path);
    create_in(file, folder, is_there ? 0600 : 0666);
    free(folder);
    if (file->stream && is_there)
        take_permissions(file->stream, &earlier);
}

draft *open_draft(const char *name) {
    draft *file = new_draft(name);
    if (is_special(name))
        file->stream = fopen(name, "a");
    else if ((file->final_path = path_behind(name)))
        create_beside_file(file);
    if (file->stream)
        return file;
    cannot_write(name);
    discard_draft(file);
    return NULL;
}

draft *open_output(const char *name, file_kind written, char *const *inputs, size_t input_count) {
    bool is_named = strcmp(name, "-") != 0;
    if (is_named)
        refuse_to_lose(name, written, inputs, input_count);
    draft *file = is_named ? open_draft(name) : new_draft("the output");
    if (!file)
        exit(EXIT_ERROR);
    if (!is_named)
        file->stream = stdout;
    return file;
}

draft *open_scratch_draft(const char *folder) {
    char *name = formatted("a temporary file in %s", folder), *real = realpath(folder, NULL);
    draft *file = new_draft(name);
    if (real) {
        char *with_slash = formatted("%s/", real);
        create_in(file, with_slash, 0600);
        free(with_slash);
    }
    if (!file->stream)
        die("cannot make %s: %s", name, strerror(errno));
    free(name);
    free(real);
    return file;
}

bool copy_into_draft(draft *file, const char *path) {
    FILE *from = fopen(path, "rb");
    bool is_copied = from && copy_rest(from, file->stream);
    if (!is_copied)
        cannot_write(file->name);
    if (from)
        fclose(from);
    return is_copied;
}

bool has_written(draft *file) {
    return (fflush(file->stream) == 0 && !ferror(file->stream)) || cannot_write(file->name);
}

bool flush_draft(draft *file) {
    if (!has_written(file))
        return false;
    /* EINVAL is from a pipe, or a file system that has no such thing. */
    file->is_on_disk = fsync(fileno(file->stream)) == 0 || errno == EINVAL || !file->path;
    return file->is_on_disk || cannot_write(file->name);
}

bool finish_draft(draft *file) {
    bool is_done = file->is_on_disk || flush_draft(file);
    if (is_done && file->path && rename(file->path, file->final_path) != 0)
        is_done = cannot_write(file->name);
    discard_draft(file);
    return is_done;
}

/* A network's file system tells of a full disk when any descriptor is closed. */
bool finish_remakeable_draft(draft *file) {
    if (file->path && access(file->final_path, F_OK) != 0)
        file->is_on_disk =
            !fflush(file->stream) && !ferror(file->stream) && !close(dup(fileno(file->stream)));
    return finish_draft(file);
}

void discard_draft(draft *file) {
    if (file->path)
        unlink(file->path);
    draft **link = &drafts;
    while (*link != file)
        link = &(*link)->next;
    *link = file->next;
    if (file->stream && file->stream != stdout)
        fclose(file->stream);
    free(file->name);
    free(file->final_path);
    free(file->path);
    free(file);
}

/* ---- Scratch files ---- */

FILE *new_scratch_file(void) {
    FILE *file = tmpfile();
    if (!file)
        die("cannot make a temporary file: %s", strerror(errno));
    fcntl(fileno(file), F_SETFD, FD_CLOEXEC);
    return file;
}

bool copy_rest(FILE *from, FILE *to) {
    char chunk[1 << 16];
    while (!feof(from) && !ferror(from) && !ferror(to))
        fwrite(chunk, 1, fread(chunk, 1, sizeof chunk, from), to);
    return !ferror(from) && !ferror(to) && fflush(to) == 0;
}

FILE *scratch_copy_of_stream(FILE *original, const char *name) {
    FILE *copy = new_scratch_file();
    if (!copy_rest(original, copy) || fseek(copy, 0, SEEK_SET) != 0)
        die("cannot make a temporary copy of %s: %s", name, strerror(errno));
    return copy;
}

FILE *scratch_copy_of(const char *path) {
    FILE *original = fopen(path, "rb");
    if (!original)
        die("cannot read %s: %s", path, strerror(errno));
    FILE *copy = scratch_copy_of_stream(original, path);
    fclose(original);
    return copy;
}
