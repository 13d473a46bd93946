/* Starts another program, and waits for it.
 *
 * The program finds the log's path, and a name for the run, in its environment, and passes them on
 * to every compiler that it starts. All of those append to the one log.
 *
 * The command outlives a signal that would end it, to tidy up or report. Ctrl-C and Ctrl-\ reach
 * the program from the terminal; SIGTERM and SIGHUP are passed on to it.
 *
 * While it waits, it looks for deaths, shows the status line, and minds the time-out. */
#ifndef CLI_COMMANDS_LAUNCH_H
#define CLI_COMMANDS_LAUNCH_H

#include "watch.h"

enum { NO_INPUT = -1, STATUS_TIMED_OUT = 124 /* as timeout(1) has it */ };

typedef struct launch {
    char *const *argv;
    const char *log;     /* an absolute path; null to have nothing logged */
    int input;           /* a descriptor, or NO_INPUT */
    FILE *transcript;    /* unless null, all output goes there */
    watch *watch;        /* null to have nothing watched; it then has no time-out */
    uint64_t timeout_ns; /* 0 for none */
} launch;

typedef struct ending {
    int status;    /* as a shell gives it */
    int killed_by; /* the signal that ended the program, or 0 */
    bool timed_out;
} ending;

/* Exits if the program cannot be started. */
ending launch_and_wait(const launch *program);

/* Between these two, signals are noted. One that was ignored stays so, for the programs too. */
void outlive_signals(void);
void stop_outliving_signals(void);
/* The last signal that was noted, or 0. */
int interruption(void);
/* The status with which a shell reports death by this signal. */
int status_for_signal(int signal_number);

#endif
