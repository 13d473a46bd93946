/* Adds traces to a log: for `tickslot import`, and for the --import of `record` and `ab`.
 *
 * A JSON file in a folder that is no trace is skipped and counted. A trace that cannot be read, and
 * a named file that is none, get a message and are a failure: a log without them would mislead. */
#include "commands.h"

#include <dirent.h>
#include <errno.h>
#include <pthread.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

/* ---- Which files ---- */

/* Finds the files that may be traces: a file that is named, and each with a trace's ending in or
 * below a folder. Links to folders are not followed below the top, and a file with two names is
 * listed once. */

static size_t number_of_file(trace_files *found, const struct stat *file) {
    return number_of(&found->inodes, KEY((uint64_t)file->st_dev, file->st_ino));
}

/* The time of the last change of status is one that no tool sets back. */
static void add_file(trace_files *found, const char *path, size_t folder_size,
                     const struct stat *file) {
    if (number_of_file(found, file) < found->list.count)
        return;
    uint64_t version = mix(file->st_ino, (uint64_t)file->st_size);
    version = mix(mix(version, (uint64_t)file->st_ctim.tv_sec), (uint64_t)file->st_ctim.tv_nsec);
    PUSH(found->list,
         (trace_file){formatted("%s", path), folder_size, version, (uint64_t)file->st_size});
}

static bool cannot_read(const char *path) {
    warn("cannot read %s: %s", path, strerror(errno));
    return false;
}

static int is_inside(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static bool ends_with(const char *path, const char *end) {
    size_t size = strlen(path);
    return size >= strlen(end) && !strcmp(path + size - strlen(end), end);
}

/* As Bazel and PyTorch write them. They are listed only to be counted. */
static bool is_packed(const char *path) {
    return ends_with(path, ".json.gz") || ends_with(path, ".profile.gz");
}

/* The second ending is lld's. */
static bool may_be_a_trace(const char *path) {
    return ends_with(path, ".json") || ends_with(path, ".time-trace") || is_packed(path);
}

static bool add_folder(trace_files *found, const char *folder, size_t folder_size) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_inside, alphasort);
    if (count < 0)
        return cannot_read(folder);
    bool all_read = true;
    for (int i = 0; i < count; i++) {
        char *path = formatted("%s/%s", folder, entries[i]->d_name);
        struct stat file;
        if (lstat(path, &file) == 0 && S_ISDIR(file.st_mode))
            all_read &= add_folder(found, path, folder_size);
        else if (may_be_a_trace(path) && stat(path, &file) == 0 && S_ISREG(file.st_mode))
            add_file(found, path, folder_size, &file);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return all_read;
}

/* False, after a message, if something cannot be read. */
static bool add_trace_files(trace_files *found, const char *path) {
    struct stat file;
    if (stat(path, &file) != 0)
        return cannot_read(path);
    if (!S_ISDIR(file.st_mode)) {
        add_file(found, path, 0, &file);
        return true;
    }
    size_t size = strlen(path);
    while (size > 1 && path[size - 1] == '/')
        size--;
    char *folder = formatted("%.*s", (int)size, path);
    bool all_read = add_folder(found, folder, size + strlen("/"));
    free(folder);
    return all_read;
}

static bool is_among(trace_files *found, const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && number_of_file(found, &file) < found->list.count;
}

void free_trace_files(trace_files *found) {
    for (size_t i = 0; i < found->list.count; i++)
        free(found->list.at[i].path);
    free(found->list.at);
    free_dictionary(&found->inodes);
}

/* ---- Importing them ---- */

/* "build/lib/a.cpp.json" in the folder "build" gives "lib/a.cpp". The caller frees it. */
static char *kernel_name_of(const importer *work, const trace_file *file) {
    const char *name = file->path + (work->keeps_folder ? 0 : file->folder_size);
    const char *dot = strrchr(name, '.');
    size_t size = dot && dot != name && !strcmp(dot, ".json") ? (size_t)(dot - name) : strlen(name);
    return formatted("%.*s", (int)size, name);
}

/* What became of one file. */
typedef struct converted {
    bool is_ready;
    trace_outcome outcome;
    char *remark; /* what to say of it, or null */
    tks_text lines;
    conversion_tally tally;
} converted;

static converted convert_file(const importer *work, trace_reader *reader, const trace_file *file,
                              tks_text room) {
    bool is_named = !file->folder_size;
    converted result = {.is_ready = true, .outcome = NOT_A_TRACE, .lines = room};
    trace found;
    const char *remark = NULL;
    if (is_named || looks_like_a_trace(file->path) || access(file->path, R_OK))
        result.outcome = read_trace(reader, file->path, &found, &remark);
    if (result.outcome == TRACE_READ) {
        char *name = kernel_name_of(work, file);
        conversion_rules rules = {.file_name = name,
                                  .run = work->run,
                                  .seed = mix(file->version, tks_hash(file->path)),
                                  .kernel_events = work->kernel_events,
                                  .wants_only_costs = work->wants_only_costs};
        json_writer out = {.form = JSON_LINES, .unwritten = room};
        result.tally = convert_trace(&found, &rules, &out);
        result.lines = out.unwritten;
        free(name);
        remark =
            found.is_cut_short ? "stops at TICKSLOT_TRACE_LIMIT, so the log lacks the rest" : NULL;
    } else if (is_named) {
        result.outcome = BAD_TRACE;
    }
    if (remark && result.outcome != NOT_A_TRACE)
        result.remark = formatted("%s", remark);
    return result;
}

/* Threads each take the next file and convert it. The log and the messages keep the files' order.
 */
typedef struct import_queue {
    pthread_mutex_t lock; /* for all below, and the importer's sums */
    importer *work;
    const trace_files *files;
    FILE *log;
    converted *results; /* by file */
    size_t taken, written;
    LIST(tks_text) spare; /* memory that has held lines, and need not be mapped again */
    progress bar;
} import_queue;

static void write_result(import_queue *queue, const trace_file *file, converted *result) {
    importer *work = queue->work;
    if (result->remark) {
        end_progress(&queue->bar);
        warn("%s %s", file->path, result->remark);
    }
    fwrite(string_of(&result->lines), 1, result->lines.length, queue->log);
    add_tally(&work->tally, &result->tally);
    work->traces += result->outcome == TRACE_READ;
    work->failed += result->outcome == BAD_TRACE;
    if (result->outcome == NOT_A_TRACE)
        ++*(is_packed(file->path) ? &work->packed : &work->skipped);
    tks_text_clear(&result->lines);
    PUSH(queue->spare, result->lines);
    free(result->remark);
}

static void *work_through(void *shared) {
    import_queue *queue = shared;
    const trace_file *files = queue->files->list.at;
    size_t count = queue->files->list.count;
    trace_reader *reader = new_trace_reader();
    if (!reader)
        out_of_memory();
    pthread_mutex_lock(&queue->lock);
    while (queue->taken < count && !interruption() && !ferror(queue->log)) {
        size_t own = queue->taken++;
        show_progress(&queue->bar, (double)own / (double)count, "importing");
        tks_text room = queue->spare.count ? queue->spare.at[--queue->spare.count] : (tks_text){0};
        pthread_mutex_unlock(&queue->lock);
        converted result = convert_file(queue->work, reader, &files[own], room);
        pthread_mutex_lock(&queue->lock);
        queue->results[own] = result;
        for (; queue->written < count && queue->results[queue->written].is_ready; queue->written++)
            write_result(queue, &files[queue->written], &queue->results[queue->written]);
    }
    pthread_mutex_unlock(&queue->lock);
    free_trace_reader(reader);
    return NULL;
}

enum { MOST_THREADS = 8 };

/* A thread takes a few times the memory of its largest trace, so large traces get fewer. */
static size_t count_threads(const trace_files *files) {
    enum { BYTES_AT_ONCE = 1 << 29 };
    uint64_t largest = 1;
    for (size_t i = 0; i < files->list.count; i++)
        raise_to(&largest, files->list.at[i].size);
    size_t cores = (size_t)sysconf(_SC_NPROCESSORS_ONLN);
    return at_most(at_most(cores, MOST_THREADS),
                   at_most(files->list.count, BYTES_AT_ONCE / largest));
}

/* It stops early if the command is interrupted. The caller checks the stream for errors. */
static void import_files(importer *work, const trace_files *files, FILE *log) {
    import_queue queue = {PTHREAD_MUTEX_INITIALIZER,
                          work,
                          files,
                          log,
                          .results = allocate(files->list.count, sizeof(converted)),
                          .bar = start_progress()};
    pthread_t helpers[MOST_THREADS];
    size_t started = 0, wanted = minus(count_threads(files), 1);
    while (started < wanted && !pthread_create(&helpers[started], NULL, work_through, &queue))
        started++;
    work_through(&queue);
    while (started)
        pthread_join(helpers[--started], NULL);
    end_progress(&queue.bar);
    for (size_t i = 0; i < queue.spare.count; i++)
        tks_text_free(&queue.spare.at[i]);
    free(queue.spare.at);
    free(queue.results);
}

void tell_what_traces_lack(const importer *work) {
    const conversion_tally *sums = &work->tally;
    enum { MUCH_IS_ONE_IN = 20 };
    if (sums->hidden_ns > sums->wall_ns / MUCH_IS_ONE_IN)
        warn("at least %s%% of the time is in spans too short for the traces' granularity, and "
             "counts as the self time of the spans around them; compile with "
             "-ftime-trace-granularity=0",
             percent(sums->hidden_ns, sums->wall_ns).text);
    if (sums->unfinished_spans)
        warn("%s never ended, as after a crash; each is taken to last as long as its thread",
             counted(sums->unfinished_spans, "span").text);
    if (sums->stray_ends)
        warn("skipped the end of %s that never began", counted(sums->stray_ends, "span").text);
    if (sums->other_events)
        warn("skipped %s with no length, such as counters, instants and flows",
             counted(sums->other_events, "event").text);
    if (sums->mangled_names)
        warn("%s stayed mangled; build tickslot with an LLVM as new as the compiler's",
             counted(sums->mangled_names, "name").text);
    if (work->traces && work->kernel_events->count && !sums->inner_kernels)
        warn("no trace has an event that --event names");
}

/* ---- tickslot import ---- */

static trace_files find_inputs(const options *given) {
    trace_files files = {0};
    for (size_t i = 0; i < given->operand_count; i++) {
        const char *path = given->operands[i];
        if (!add_trace_files(&files, strcmp(path, "-") ? path : "/dev/stdin"))
            exit(EXIT_ERROR);
    }
    return files;
}

/* Exits, with a message, unless all are imported. */
static void import_operands(importer *work, const trace_files *files, draft *log) {
    import_files(work, files, log->stream);
    if (work->skipped)
        warn("skipped %s: not a trace", counted(work->skipped, "JSON file").text);
    if (work->packed)
        warn("skipped %s: unpack a trace with gunzip first",
             counted(work->packed, "compressed file").text);
    if (work->failed)
        die("%s could not be imported%s", counted(work->failed, "file").text,
            log->final_path ? ", so no log was written" : "");
    if (!work->traces)
        die("found no trace; with -ftime-trace, clang writes one beside each object file");
}

static importer importer_for(const options *given) {
    return (importer){.kernel_events = &given->running.kernel_events,
                      .keeps_folder = given->operand_count > 1,
                      .wants_only_costs = given->wants_only_costs};
}

bool holds_traces(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 &&
           (S_ISDIR(file.st_mode) || (S_ISREG(file.st_mode) && looks_like_a_trace(path)));
}

char *import_for_now(const options *given) {
    trace_files files = find_inputs(given);
    draft *log = open_log(NULL, false).file;
    importer work = importer_for(given);
    import_operands(&work, &files, log);
    if (!has_written(log))
        exit(EXIT_ERROR);
    tell_what_traces_lack(&work);
    return log->path;
}

int run_import(options *given) {
    const char *name = given->output ? given->output : "tickslot.log";
    trace_files files = find_inputs(given);
    if (is_among(&files, name))
        die("%s is one of the files to import, so it is not overwritten", name);
    draft *log = open_output(name, A_LOG, NULL, 0);
    importer work = importer_for(given);
    import_operands(&work, &files, log);
    if (!finish_remakeable_draft(log))
        return EXIT_ERROR;

    warn("imported %s into %s: %s, %s", counted(work.traces, "trace").text, name,
         counted(work.tally.kernels, "kernel").text, in_unit(work.tally.wall_ns, "ns").text);
    tell_what_traces_lack(&work);
    return 0;
}

/* ---- The traces of one run ---- */

/* --import: adds to the log the traces that one run has written, and none that lay there before.
 *
 *     dictionary before = note_old_traces(&places);
 *     ...the run...
 *     find_new_traces(&files, &places, &before);
 *     import_traces(&work, &files, log);
 *
 * A file is new if its inode, size or time of change is. A place need not exist before the run.
 *
 * When two commands run at once, a trace is that command's which wrote the same file when it ran
 * alone; or else the one's that alone wrote to that folder. */

static bool add_places(trace_files *found, const string_list *places) {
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

dictionary note_old_traces(const string_list *places) {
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

bool find_new_traces(trace_files *files, const string_list *places, dictionary *before) {
    bool all_read = add_places(files, places);
    drop_old_files(files, before);
    return all_read;
}

bool import_traces(importer *work, const trace_files *files, log_file *log) {
    if (!files->list.count)
        return true;
    import_files(work, files, log->file->stream);
    bool is_whole = has_written(log->file) && !work->failed && !interruption();
    if (!is_whole)
        drop_new_records(log);
    return is_whole;
}

/* ---- Whose a trace is ---- */

static size_t length_of_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) : 0;
}

void note_writer(trace_writers *writers, const trace_files *files, int side) {
    for (size_t i = 0; i < files->list.count; i++) {
        const char *path = files->list.at[i].path;
        *count_for(writers, path, strlen(path)) |= 1U << side;
        *count_for(writers, path, length_of_folder(path)) |= 1U << side;
    }
}

bool pick_own_traces(trace_files *own, const trace_files *files, trace_writers *writers, int side) {
    for (size_t i = 0; i < files->list.count; i++) {
        trace_file file = files->list.at[i];
        size_t sides = *count_for(writers, file.path, strlen(file.path));
        if (!sides)
            sides = *count_for(writers, file.path, length_of_folder(file.path));
        if (sides == 1U << side) {
            file.path = formatted("%s", file.path);
            PUSH(own->list, file);
        } else if (sides != 1U << !side && looks_like_a_trace(file.path)) {
            warn("either command may have written %s; with --together, give each its own folder",
                 file.path);
            return false;
        }
    }
    return true;
}
