/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "base.h"

typedef LIST(const char *) pattern_list;

typedef struct options {
    pattern_list kernels, skipped_kernels, timers, tables;
    const char *by; /* the counter that is a kernel's size */
    const char *output;
    bool json, flat, roll_up, with_spawners, append;
    size_t top;       /* 0 if not given */
    size_t runs;      /* 0 if not given */
    double threshold; /* a fraction */
    char **operands;  /* ends with a null */
    size_t operand_count;
} options;

#define DEFAULT_THRESHOLD 0.05

typedef struct command {
    const char *name, *operands, *summary;
    const char *letters; /* of the options that it takes; after a '+', they end at an operand */
    size_t least_operands;
    int (*run)(options *chosen);
    const char *details, *example;
} command;

/* argv[0] is the command's name. Exits on --help and on a mistake. */
options read_options(const command *which, int argc, char **argv);
void free_options(options *chosen);
_Noreturn void print_help(const command *which);

/* How many of `count` ranked rows to print. JSON has them all, unless --top is given. */
static inline size_t rows_to_print(const options *chosen, size_t count, size_t usual) {
    return at_most(count, chosen->top ? chosen->top : chosen->json ? count : usual);
}

/* Whether a name is one of the patterns, or matches one as a glob. */
bool matches(const pattern_list *patterns, const char *name);

#endif
