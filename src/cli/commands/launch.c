#include "launch.h"

#include "../base/phrase.h"
#include "descendants.h"
#include "status_line.h"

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

static void name_watch_folder(const watch *run) {
    if (!run || !run->folder)
        unsetenv("TICKSLOT_WATCH_");
    else if (setenv("TICKSLOT_WATCH_", run->folder, 1))
        out_of_memory();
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

/* ---- Waiting ---- */

enum {
    BETWEEN_LOOKS_NS = 20000000,
    TO_FINISH_DYING_NS = 200000000, /* for those that got the same Ctrl-C as the program */
    TO_TIDY_UP_NS = 1000000000,     /* from SIGTERM to SIGKILL */
    TO_BE_KILLED_NS = 2000000000
};

typedef struct running_program {
    pid_t pid;
    watch *watch; /* or null */
    bool has_ended;
    int wait_status;
} running_program;

/* It only has to cut a sleep short. */
static void wake_up(int signal_number) {
    (void)signal_number;
}

/* Orphans that we have adopted are reaped too. */
static void reap(running_program *child) {
    int status;
    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (ended == child->pid) {
            running_child = 0;
            child->has_ended = true;
            child->wait_status = status;
        }
    }
}

/* Where there are many threads to look at, it rests for longer, so as not to slow them. */
static void rest_and_look(running_program *child) {
    enum { REST_FOR_EACH_FILE_NS = 200000, LONGEST_REST_NS = 500000000 };
    uint64_t files = child->watch ? child->watch->living : 0;
    uint64_t rest_ns = lesser(BETWEEN_LOOKS_NS + files * REST_FOR_EACH_FILE_NS, LONGEST_REST_NS);
    nanosleep(&(struct timespec){.tv_nsec = (long)rest_ns}, NULL);
    reap(child);
    if (child->watch)
        look_for_deaths(child->watch);
}

/* False if the time runs out first. */
static bool wait_for(running_program *child, const launch *program) {
    uint64_t deadline = program->timeout_ns ? monotonic_ns() + program->timeout_ns : UINT64_MAX;
    status_line line = begin_status_line(program->log);
    reap(child);
    while (!child->has_ended && monotonic_ns() < deadline) {
        if (child->watch)
            show_status_line(&line, child->watch);
        rest_and_look(child);
    }
    end_status_line(&line);
    return child->has_ended;
}

static void wait_for_the_dying(running_program *child) {
    uint64_t deadline = monotonic_ns() + TO_FINISH_DYING_NS;
    look_for_deaths(child->watch);
    while (child->watch->living && monotonic_ns() < deadline)
        rest_and_look(child);
}

/* Sends the signal again and again, until no process is left or the time is up. Returns how many
 * are left. */
static size_t wait_until_gone(running_program *child, const descendants *family, int signal_number,
                              uint64_t patience_ns) {
    uint64_t deadline = monotonic_ns() + patience_ns;
    size_t left;
    while ((left = signal_descendants(family, signal_number)) && monotonic_ns() < deadline)
        rest_and_look(child);
    return left;
}

/* SIGTERM comes first, so that make can remove a target that is half written. */
static void end_all(running_program *child, const descendants *family) {
    note_time_out(child->watch);
    signal_descendants(family, SIGTERM);
    wait_until_gone(child, family, 0, TO_TIDY_UP_NS);
    if (!child->has_ended)
        kill(child->pid, SIGKILL); /* even where the system does not list its processes */
    size_t left = wait_until_gone(child, family, SIGKILL, TO_BE_KILLED_NS);
    if (left)
        warn("%s could not be ended", counted(left, "process").text);
}

static ending ending_of(int status) {
    if (!WIFSIGNALED(status))
        return (ending){.status = WEXITSTATUS(status)};
    return (ending){.status = status_for_signal(WTERMSIG(status)), .killed_by = WTERMSIG(status)};
}

ending launch_and_wait(const launch *program) {
    set_environment(program->log);
    name_watch_folder(program->watch);
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = wake_up, .sa_flags = SA_RESTART}, NULL);
    descendants family = {0};
    if (program->timeout_ns)
        family = follow_descendants();

    running_program child = {.pid = start(program), .watch = program->watch};
    running_child = child.pid;
    if (noted_signal) /* it came as the program was starting, which may have missed it */
        kill(child.pid, noted_signal);
    bool timed_out = !wait_for(&child, program);
    if (timed_out)
        end_all(&child, &family);
    running_child = 0;
    if (child.watch)
        wait_for_the_dying(&child);

    if (program->timeout_ns)
        stop_following_descendants(&family);
    if (timed_out)
        return (ending){.status = STATUS_TIMED_OUT, .timed_out = true};
    return ending_of(child.wait_status);
}
