#include "trace_files.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#ifdef __APPLE__
#define st_ctim st_ctimespec
#endif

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
    PUSH(found->list, (trace_file){formatted("%s", path), folder_size, version});
}

static bool cannot_read(const char *path) {
    warn("cannot read %s: %s", path, strerror(errno));
    return false;
}

static int is_inside(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static bool is_json(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && !strcmp(dot, ".json");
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
        else if (is_json(path) && stat(path, &file) == 0 && S_ISREG(file.st_mode))
            add_file(found, path, folder_size, &file);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
    return all_read;
}

bool add_trace_files(trace_files *found, const char *path) {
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

bool is_among(trace_files *found, const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && number_of_file(found, &file) < found->list.count;
}

void free_trace_files(trace_files *found) {
    for (size_t i = 0; i < found->list.count; i++)
        free(found->list.at[i].path);
    free(found->list.at);
    free_dictionary(&found->inodes);
}
