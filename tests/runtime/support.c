#define TKS_DEFINE_TABLE
#include "support.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/stat.h>

/* ---- Strings ---- */

static pthread_mutex_t kept_lock = PTHREAD_MUTEX_INITIALIZER;
static struct kept {
    struct kept *next;
    char text[];
} * kept;

static char *keep(size_t size) {
    struct kept *new = calloc(1, sizeof *new + size + 1);
    pthread_mutex_lock(&kept_lock);
    new->next = kept;
    kept = new;
    pthread_mutex_unlock(&kept_lock);
    return new->text;
}

static void append_list(string *to, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (!to->text || to->length + length > to->capacity) {
        char *larger = keep(to->capacity = 2 * (to->length + length));
        to->text = to->text ? memcpy(larger, to->text, to->length) : larger;
    }
    to->length += (size_t)vsnprintf(to->text + to->length, length + 1, format, arguments);
}

void append(string *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_list(to, format, arguments);
    va_end(arguments);
}

const char *format(const char *format, ...) {
    string made = {0};
    va_list arguments;
    va_start(arguments, format);
    append_list(&made, format, arguments);
    va_end(arguments);
    return made.text;
}

const char *take(string *from) {
    const char *text = from->text ? from->text : "";
    *from = (string){0};
    return text;
}

const char *repeat(char letter, size_t count) {
    return memset(keep(count), letter, count);
}

const char *read_file(const char *path) {
    struct stat status;
    FILE *file = stat(path, &status) ? NULL : fopen(path, "rb");
    if (!file)
        return NULL;
    char *text = keep((size_t)status.st_size);
    text[fread(text, 1, (size_t)status.st_size, file)] = 0;
    fclose(file);
    return text;
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    ck_assert(file && fputs(text, file) >= 0 && !fclose(file));
}

void check_part(const char *text, const char *part, bool wanted, const char *file, int line) {
    ck_assert_msg(text && !!strstr(text, part) == wanted,
                  "%s:%d: expected %s\"%.300s\" in:\n%.1500s", file, line, wanted ? "" : "no ",
                  part, text ? text : "(no file)");
}

/* Not by strstr, whose sanitised form measures the whole text at each call. */
int count_of(const char *text, const char *part) {
    int count = 0;
    for (size_t length = strlen(part); text && *text; text++)
        count += *text == *part && !strncmp(text, part, length);
    return count;
}

/* ---- Profiles as strings ---- */

static int by_text(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static const char **new_words(size_t count) {
    return (const char **)(void *)keep(count * sizeof(char *));
}

void append_sorted(string *to, const char **words, size_t count) {
    qsort(words, count, sizeof *words, by_text);
    for (size_t i = 0; i < count; i++)
        append(to, "%s%s", to->length ? " " : "", words[i]);
}

static void append_counts(string *to, const tks_count *counts, size_t count) {
    const char **words = new_words(count);
    for (size_t i = 0; i < count; i++)
        words[i] = format("%s=%lld", counts[i].id, (long long)counts[i].value);
    append_sorted(to, words, count);
}

const char *describe(const tks_profile *profile) {
    string text = {0};
    append(&text, "%s%s %llu:", profile->kernel ? profile->kernel : "-",
           profile->unfinished ? " (unfinished)" : "", (unsigned long long)profile->wall_ns);
    const char **words = new_words(profile->entry_count);
    for (size_t i = 0; i < profile->entry_count; i++) {
        const tks_entry *entry = &profile->entries[i];
        words[i] = format("%s %llu/%llu/%llu", entry->id, (unsigned long long)entry->calls,
                          (unsigned long long)entry->total_ns, (unsigned long long)entry->self_ns);
    }
    append_sorted(&text, words, profile->entry_count);
    append_counts(&text, profile->counters, profile->counter_count);
    append_counts(&text, profile->faults, profile->fault_count);
    return take(&text);
}

const char *describe_tree(const tks_profile *profile) {
    const char **paths = new_words(profile->path_count), **words = new_words(profile->path_count);
    size_t count = 0;
    for (size_t i = 0; i < profile->path_count; i++) {
        const tks_path *path = &profile->paths[i];
        const char *id = profile->entries[path->entry].id;
        paths[i] = path->parent < 0 ? id : format("%s/%s", paths[path->parent], id);
        if (path->calls || path->self_ns)
            words[count++] = format("%s=%llu/%llu", paths[i], (unsigned long long)path->calls,
                                    (unsigned long long)path->self_ns);
    }
    string text = {0};
    append_sorted(&text, words, count);
    return take(&text);
}

static const char *look_at(tks_table *table, unsigned flags,
                           const char *(*way)(const tks_profile *)) {
    const tks_profile *profile;
    if (tks_get_profile(table, &profile, flags) != TKS_OK)
        return "no profile";
    const char *text = way(profile);
    tks_free_profile(profile);
    return text;
}

const char *profile_of(tks_table *table, unsigned flags) {
    return look_at(table, flags, describe);
}

const char *flat(void) {
    return profile_of(TKS_TABLE, 0) + strlen("- ");
}

const char *tree(void) {
    return look_at(TKS_TABLE, 0, describe_tree);
}

/* ---- Callbacks ---- */

static pthread_mutex_t collected_lock = PTHREAD_MUTEX_INITIALIZER;
static string all_records, all_trees, all_text, all_faults;

static void collect(string *all, const char *between, const char *text) {
    pthread_mutex_lock(&collected_lock);
    append(all, "%s%s", all->text ? between : "", text);
    pthread_mutex_unlock(&collected_lock);
}

static void collect_record(const tks_profile *record, void *user) {
    collect(user, "; ", describe(record));
    collect(&all_trees, "; ", describe_tree(record));
}

static void collect_text(const char *text, size_t length, void *user) {
    collect(user, "", strlen(text) == length ? text : "(a wrong length)");
}

static void collect_fault(const char *kind, const char *subject, void *user) {
    collect(user, " ", format("%s:%.40s", kind, subject));
}

void slow_text(const char *text, size_t length, void *user) {
    (void)text, (void)length, (void)user;
    tick(1000);
}

const char *records(void) {
    return take(&all_records);
}

const char *finished(void) {
    tks_release();
    return records();
}

const char *trees(void) {
    return take(&all_trees);
}

const char *printed(void) {
    return take(&all_text);
}

const char *faults(void) {
    return take(&all_faults);
}

void drop_callbacks(void) {
    tks_on_record(NULL, NULL);
    tks_on_text(NULL, NULL);
    tks_on_fault(NULL, NULL);
}

/* ---- Around each test ---- */

_Atomic(uint64_t) now;
static int real_stderr = -1;
static size_t errors_seen;
static char folder[64];

uint64_t read_now(void) {
    return now;
}

/* hot_path.c has another. */
#ifndef ON_HOT_PATH
void use_test_clock(void) {
    tks_set_clock(read_now, 1000000000);
}
#endif

void run_kernel(const char *name, int scopes) {
    TIME_KERNEL(name);
    for (int i = 0; i < scopes; i++)
        SPEND(A, 1);
}

void catch_errors(void) {
    real_stderr = dup(2);
    int file = open("errors", O_WRONLY | O_CREAT | O_APPEND, 0666);
    ck_assert(file >= 0 && dup2(file, 2) >= 0 && !close(file));
    errors_seen = 0;
}

const char *errors(void) {
    const char *unseen = read_file("errors") + errors_seen;
    errors_seen += strlen(unseen);
    return unseen;
}

void on_a_thread(void *(*function)(void *), void *argument) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, function, argument) || pthread_join(thread, NULL))
        ck_abort_msg("no thread");
}

void set_up(void) {
    snprintf(folder, sizeof folder, "test-%d", (int)getpid());
#ifdef _WIN32
    mkdir(folder);
#else
    mkdir(folder, 0777);
#endif
    ck_assert(!chdir(folder));
    now = 1000;
    collect_on_test_clock();
}

void collect_on_test_clock(void) {
    use_test_clock();
    tks_on_record(collect_record, &all_records);
    tks_on_text(collect_text, &all_text);
    tks_on_fault(collect_fault, &all_faults);
}

void tear_down(void) {
    tks_release();
    if (real_stderr >= 0) {
        dup2(real_stderr, 2);
        close(real_stderr);
        real_stderr = -1;
    }
    DIR *files = opendir(".");
    for (struct dirent *file; files && (file = readdir(files));)
        remove(file->d_name);
    ck_assert(files && !closedir(files) && !chdir(".."));
    rmdir(folder);
    all_records = all_trees = all_text = all_faults = (string){0};
    for (struct kept *next; kept; kept = next) {
        next = kept->next;
        free(kept);
    }
}
