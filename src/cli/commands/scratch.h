/* Temporary files that have no name, so that none is left behind however the command ends. */
#ifndef CLI_COMMANDS_SCRATCH_H
#define CLI_COMMANDS_SCRATCH_H

#include "../base/base.h"

/* An empty file, which the programs that are run do not inherit. Exits if there can be none. */
FILE *new_scratch_file(void);
/* A scratch file with all that the path gives, to be read from its start. Exits on an error. */
FILE *scratch_copy_of(const char *path);
FILE *scratch_copy_of_stream(FILE *original, const char *name);
/* Copies from where `from` stands to its end. False, with errno set, on an error. */
bool copy_rest(FILE *from, FILE *to);

#endif
