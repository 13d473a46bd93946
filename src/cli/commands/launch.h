/* Runs another program with the log on: what `record` and `ab` share.
 *
 * The program finds the log's path, and a name for the run, in its environment, and passes them on
 * to every compiler that it starts. All of those append to the one log.
 *
 * Ctrl-C reaches the program from the terminal. The command outlives it, to tidy up or report. */
#ifndef CLI_COMMANDS_LAUNCH_H
#define CLI_COMMANDS_LAUNCH_H

#include "../base/base.h"

/* What the user asked of the runs. */
typedef struct run_rules {
    size_t runs;         /* 0 if not given */
    bool append;         /* for `record`: add to the log */
    const char *keep_in; /* for `ab`: a folder for the logs, or null */
} run_rules;

typedef enum log_opening { REPLACE_LOG, APPEND_TO_LOG } log_opening;

/* Makes sure that the log can be written, or exits. Returns its absolute path, since a build
 * changes folder; the caller frees that. */
char *prepare_log(const char *path, log_opening opening);

typedef struct launch {
    char *const *argv;
    const char *log;  /* from prepare_log */
    FILE *transcript; /* unless null, all output goes there, and there is no input */
} launch;

typedef struct outcome {
    int status;      /* as a shell gives it */
    int killed_by;   /* the signal that ended the program, or 0 */
    int interrupted; /* the signal that this command got meanwhile, or 0 */
    bool logged;     /* the log grew */
} outcome;

/* Waits for the program to end. Exits if it cannot be started. */
outcome run_once(const launch *program);
bool went_well(const outcome *run);
/* The status with which a shell reports death by this signal. */
int status_for_signal(int signal_number);
/* Says on stderr why a run may have logged nothing. */
void explain_empty_log(const char *program, const outcome *run);

#endif
