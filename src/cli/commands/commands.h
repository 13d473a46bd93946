/* The command line, and what each command does with it. main.c lists the commands.
 *
 * The options' fields are grouped into the small structs that the lower layers take, so that none
 * of those layers sees the command line. */
#ifndef CLI_COMMANDS_COMMANDS_H
#define CLI_COMMANDS_COMMANDS_H

#include "../print/print.h"
#include "run.h"

/* ---- options.c ---- */

typedef struct options {
    selection_rules selection;
    comparison_rules comparison;
    layout layout;
    run_rules running;
    bool json, markdown;
    bool wants_only_costs; /* as in a logbook */
    const char *clock;     /* null if not given */
    const char *output;    /* null if not given */
    const char *html;      /* null if not given */
    char **operands;       /* ends with a null */
    size_t operand_count;
    string_list
        sources[SIDES]; /* what a comparison's page calls each side: its logs, or its command */
} options;

typedef struct command {
    const char *name, *operands;
    size_t least_operands;
    const char *option_names; /* parted by spaces */
    bool runs_its_operands;   /* then options after the first operand are that program's */
    int (*run)(options *given);
    const char *summary, *details, *example;
} command;

/* Stores the text that was given for an option in its field, or exits with a message. */
typedef void value_reader(void *field, const char *name, const char *text);

/* The parts of the man page. */
typedef enum option_topic { CHOOSING, OUTPUT, RUNNING, COMPARING, TOPICS } option_topic;

typedef struct known_option {
    const char *name;
    char letter; /* 0 if it has no short form */
    option_topic topic;
    const char *value;  /* what --help calls its value; null for a flag, whose field is a bool */
    value_reader *read; /* null for a flag */
    size_t field;
    const char *help;
    const char *more; /* what the man page adds, with literals between backticks; or null */
} known_option;

/* Null past the last. */
const known_option *option_at(size_t index);

/* argv[0] is the command's name. Exits on --help and on a mistake. */
options read_options(const command *which, int argc, char **argv);
_Noreturn void print_help(const command *which);

/* ---- answers.c ---- */

/* Runs an analysis on the selection, and hands the result to the printer that the options choose.
 * Returns the exit status. */
typedef int answer(const selection *input, const options *given);

answer answer_report, answer_show, answer_outliers, answer_scaling, answer_hotspots, answer_diff;
answer answer_overview, answer_html, answer_csv, answer_folded;

typedef struct log_files {
    char *const *paths;
    size_t count;
    size_t old_count; /* the first so many are OLD, and the rest NEW */
} log_files;

/* Returns the answer's status. Exits, with a message, if any step before it fails. */
int load_and_answer(const options *given, log_files logs, answer *give_answer);

/* Exits, with a message, if an option names nothing in the logs. */
void check_names(const selection *input, const options *given);

/* The exit status of `diff`. */
int status_of(const comparison *result);

/* False, after a message, if the logs had several clocks and nothing chose between them. */
bool is_of_one_clock(const logbook *book);

/* For the file that --html names, before any work is done. Exits, with a message, if it cannot be
 * written, is a log, or is standard output. The logs are those to be compared, which may be yet to
 * come. */
void check_page_file(const char *name, char *const *logs, size_t log_count);

/* ---- record.c, import.c and history.c. Each run_ returns the exit status. ---- */

int run_record(options *given);
int run_ab(options *given);
int run_import(options *given);
int run_history(options *given);

/* Whether it is a folder or a trace, and so no log. */
bool holds_traces(const char *path);
/* Imports the operands into a log that lasts until the command exits, and returns its path. */
char *import_for_now(const options *given);

#endif
