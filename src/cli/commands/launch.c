#include "launch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifndef __linux__ /* where <unistd.h> declares it */
extern char **environ;
#endif

/* ---- Signals ---- */

static const int outlived[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE};
static struct sigaction actions_before[COUNT_OF(outlived)];
static volatile sig_atomic_t noted_signal;
static volatile sig_atomic_t running_child; /* 0 if there is none */

static void note_signal(int signal_number) {
    int error = errno;
    noted_signal = signal_number;
    if (running_child && (signal_number == SIGTERM || signal_number == SIGHUP))
        kill(running_child, signal_number);
    errno = error;
}

void outlive_signals(void) {
    struct sigaction noting = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(outlived); i++) {
        sigaction(outlived[i], NULL, &actions_before[i]);
        if (actions_before[i].sa_handler != SIG_IGN)
            sigaction(outlived[i], &noting, NULL);
    }
}

void stop_outliving_signals(void) {
    for (size_t i = 0; i < COUNT_OF(outlived); i++)
        sigaction(outlived[i], &actions_before[i], NULL);
}

int interruption(void) {
    return noted_signal;
}

int status_for_signal(int signal_number) {
    return 128 + signal_number;
}

/* ---- The program ---- */

/* A run gets a name that no other has, so that logs may be joined later. */
static void set_environment(const char *log) {
    static unsigned runs;
    if (!log) {
        unsetenv("TICKSLOT_LOG");
        unsetenv("TICKSLOT_RUN");
        return;
    }
    char stamp[32];
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", gmtime(&now));
    char *name = formatted("%s-%ld-%u", stamp, (long)getpid(), ++runs);
    if (setenv("TICKSLOT_LOG", log, 1) || setenv("TICKSLOT_RUN", name, 1))
        out_of_memory();
    free(name);
}

static pid_t start(const launch *program) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (program->transcript) {
        posix_spawn_file_actions_adddup2(&actions, fileno(program->transcript), STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, fileno(program->transcript), STDERR_FILENO);
    }
    if (program->input == NO_INPUT)
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    else if (program->input != STDIN_FILENO)
        posix_spawn_file_actions_adddup2(&actions, program->input, STDIN_FILENO);
    pid_t child;
    int error = posix_spawnp(&child, program->argv[0], &actions, NULL, program->argv, environ);
    if (error)
        die("cannot run %s: %s", program->argv[0], strerror(error));
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

static ending wait_for(pid_t child, const launch *program) {
    int status;
    running_child = child;
    if (noted_signal) /* it came as the program was starting, which may have missed it */
        kill(child, noted_signal);
    pid_t ended = waitpid(child, &status, 0);
    running_child = 0;
    if (ended < 0)
        die("cannot run %s: %s", program->argv[0], strerror(errno));
    if (!WIFSIGNALED(status))
        return (ending){.status = WEXITSTATUS(status)};
    return (ending){.status = status_for_signal(WTERMSIG(status)), .killed_by = WTERMSIG(status)};
}

ending launch_and_wait(const launch *program) {
    set_environment(program->log);
    signal(SIGCHLD, SIG_DFL); /* if it came ignored, there would be no status to wait for */
    return wait_for(start(program), program);
}
