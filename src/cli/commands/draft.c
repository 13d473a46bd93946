#include "draft.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* Both are null when there is no draft. */
static char *draft_path, *final_path;

static void forget_draft(void) {
    free(draft_path);
    free(final_path);
    draft_path = final_path = NULL;
}

/* It keeps errno. */
static void discard_draft(void) {
    int problem = errno;
    if (draft_path)
        remove(draft_path);
    forget_draft();
    errno = problem;
}

static bool is_special(const char *name) {
    struct stat file;
    return stat(name, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode);
}

/* Null, with errno set, if there is a file that may not be replaced. */
static char *path_to_replace(const char *name) {
    struct stat earlier;
    if (stat(name, &earlier) != 0)
        return *name ? formatted("%s", name) : NULL;
    if (access(name, W_OK) != 0)
        return NULL;
    if (S_ISDIR(earlier.st_mode)) {
        errno = EISDIR;
        return NULL;
    }
    return realpath(name, NULL);
}

FILE *open_draft(const char *name) {
    static bool cleans_up;
    if (is_special(name))
        return fopen(name, "w");
    if (!cleans_up)
        cleans_up = atexit(discard_draft) == 0;
    final_path = path_to_replace(name);
    if (!final_path)
        return NULL;
    draft_path = formatted("%s.%ld.part", final_path, (long)getpid());
    FILE *draft = fopen(draft_path, "wx");
    struct stat earlier;
    if (!draft)
        forget_draft();
    else if (stat(final_path, &earlier) == 0)
        fchmod(fileno(draft), earlier.st_mode);
    return draft;
}

bool has_draft(void) {
    return draft_path;
}

bool finish_draft(FILE *draft) {
    bool is_whole = fflush(draft) == 0 && !ferror(draft);
    is_whole &= fclose(draft) == 0;
    if (!is_whole || (draft_path && rename(draft_path, final_path) != 0)) {
        discard_draft();
        return false;
    }
    forget_draft();
    return true;
}

bool can_be_drafted(const char *name) {
    if (is_special(name))
        return access(name, W_OK) == 0; /* to open a pipe would end it for its reader */
    FILE *draft = open_draft(name);
    if (!draft)
        return false;
    fclose(draft);
    discard_draft();
    return true;
}
