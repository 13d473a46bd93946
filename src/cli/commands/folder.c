/* Private folders, which are removed however the command exits. */
#include "draft.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static private_folder *folders;

static void remove_all_folders(void) {
    while (folders)
        remove_private_folder(folders);
}

const char *temporary_folder(void) {
    const char *named = getenv("TMPDIR");
    return named && *named ? named : "/tmp";
}

private_folder *new_private_folder(const char *parent, const char *purpose) {
    static bool is_registered;
    if (!is_registered)
        atexit(remove_all_folders);
    is_registered = true;

    char *pattern = formatted("%s/tickslot-%s.%ld.XXXXXX", parent ? parent : temporary_folder(),
                              purpose, (long)getpid());
    char *path = mkdtemp(pattern) ? realpath(pattern, NULL) : NULL;
    DIR *listing = path ? opendir(path) : NULL;
    if (!listing) {
        rmdir(pattern);
        free(pattern);
        free(path);
        return NULL;
    }
    free(pattern);
    private_folder *folder = allocate(1, sizeof *folder);
    *folder = (private_folder){path, listing, folders};
    return folders = folder;
}

private_folder *new_temporary_folder(const char *purpose) {
    private_folder *folder = new_private_folder(NULL, purpose);
    if (!folder)
        die("cannot make a folder in TMPDIR for the %s", purpose);
    return folder;
}

int open_in_folder(const private_folder *folder, const char *name) {
    return openat(dirfd(folder->listing), name, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
}

const char *next_in_folder(private_folder *folder) {
    for (struct dirent *entry; (entry = readdir(folder->listing));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

const char *first_in_folder(private_folder *folder) {
    if (!folder)
        return NULL;
    rewinddir(folder->listing);
    return next_in_folder(folder);
}

bool is_in_folder(const private_folder *folder, const char *name) {
    return folder && faccessat(dirfd(folder->listing), name, F_OK, 0) == 0;
}

/* A process in the background may add a file while the folder is being emptied. */
void remove_private_folder(private_folder *folder) {
    enum { ATTEMPTS = 100 };
    if (!folder)
        return;
    for (int i = 0; i < ATTEMPTS; i++) {
        for (const char *name = first_in_folder(folder); name; name = next_in_folder(folder))
            unlinkat(dirfd(folder->listing), name, 0);
        if (rmdir(folder->path) == 0 || errno == ENOENT)
            break;
    }
    private_folder **link = &folders;
    while (*link != folder)
        link = &(*link)->next;
    *link = folder->next;
    closedir(folder->listing);
    free(folder->path);
    free(folder);
}
