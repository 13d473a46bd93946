#include "commands.h"

#include <errno.h>
#include <sys/stat.h>

static void refuse_to_overwrite(const char *output, char *const *paths, size_t count) {
    struct stat target, log;
    for (size_t i = 0; i < count && !stat(output, &target); i++)
        if (!stat(paths[i], &log) && log.st_dev == target.st_dev && log.st_ino == target.st_ino)
            die("%s is a log to read, so it cannot also be the output", output);
}

/* The output is opened last, so that a mistake leaves an earlier file as it was. */
int load_and_print(const options *chosen, char *const *paths, size_t count, size_t old_count,
                   logbook_printer *print) {
    const char *output = chosen->output && strcmp(chosen->output, "-") ? chosen->output : NULL;
    if (output)
        refuse_to_overwrite(output, paths, count);
    logbook book = {.chosen = chosen};
    load_logs(&book, paths, count, old_count);
    if (output && !freopen(output, "w", stdout)) {
        fprintf(stderr, "tickslot: cannot write %s: %s\n", output, strerror(errno));
        exit(EXIT_ERROR);
    }
    int status = print(&book);
    free_logbook(&book);
    return status;
}
