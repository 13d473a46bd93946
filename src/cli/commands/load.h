/* The way from file names to an answer: read the logs, make the selection, check that the options
 * name things that the logs hold, open --output in place of stdout, and answer. */
#ifndef CLI_COMMANDS_LOAD_H
#define CLI_COMMANDS_LOAD_H

#include "answers.h"

typedef struct log_files {
    char *const *paths;
    size_t count;
    size_t old_count; /* the first so many are OLD, and the rest NEW */
} log_files;

/* Returns the answer's status. Exits, with a message, if any step before it fails. */
int load_and_answer(const options *given, log_files logs, answer *give_answer);

/* False, after a message, if the logs had several clocks and nothing chose between them. */
bool is_of_one_clock(const logbook *book);

#endif
