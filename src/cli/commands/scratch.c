#include "scratch.h"

#include <errno.h>
#include <fcntl.h>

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
