#include "launch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* ---- The log ---- */

static bool is_or_can_be_a_file(const char *path) {
    struct stat file;
    if (!strcmp(path, "-"))
        return false;
    return stat(path, &file) != 0 || S_ISREG(file.st_mode);
}

char *prepare_log(const char *path, log_opening opening) {
    if (strstr(path, "%p"))
        die("%s: all processes share one log here, so its name cannot hold %%p", path);
    if (!is_or_can_be_a_file(path))
        die("%s: the log is read back afterwards, so it must be an ordinary file", path);
    FILE *log = fopen(path, opening == APPEND_TO_LOG ? "a" : "w");
    char *absolute = NULL;
    if (log && fclose(log) == 0)
        absolute = realpath(path, NULL);
    if (!absolute)
        die("cannot write %s: %s", path, strerror(errno));
    if (strstr(absolute, "%p"))
        die("%s: the library would take the %%p in this path for a process id", absolute);
    return absolute;
}

static off_t size_of(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 ? file.st_size : 0;
}

static bool timers_start_off(void) {
    const char *off = getenv("TICKSLOT_OFF");
    return off && *off && strcmp(off, "0") != 0;
}

void explain_empty_log(const char *program, const outcome *run) {
    if (run->killed_by) {
        warn("nothing was logged: '%s' died of a signal (%s) before a kernel ended", program,
             strsignal(run->killed_by));
        return;
    }
    if (timers_start_off()) {
        warn("nothing was logged: TICKSLOT_OFF is set, so the timers started off");
        return;
    }
    warn("nothing was logged by '%s'. The usual causes:", program);
    if (run->status)
        fprintf(stderr, "  - it failed, with status %d, before any timer ran\n", run->status);
    fputs("  - the compiler was built without -DMEASURE_COMPILATION_TIME, or has no timers\n"
          "  - nothing was compiled: the build was up to date, or came from a cache\n"
          "  - TICKSLOT_LOG did not reach the compiler: a sandbox, a container or sudo\n",
          stderr);
}

/* ---- One run ---- */

/* The run gets a name that no other has, so that logs may be joined later. */
static void set_environment(const char *log) {
    static unsigned runs;
    char stamp[32];
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", gmtime(&now));
    char *name = formatted("%s-%ld-%u", stamp, (long)getpid(), ++runs);
    if (setenv("TICKSLOT_LOG", log, 1) || setenv("TICKSLOT_RUN", name, 1))
        out_of_memory();
    free(name);
}

static volatile sig_atomic_t interruption;

static void note_interruption(int signal_number) {
    interruption = signal_number;
}

/* Returns what Ctrl-C did before. If it was ignored, it stays so, for the program too. */
static struct sigaction outlive_interruptions(void) {
    struct sigaction before;
    struct sigaction noting = {.sa_handler = note_interruption, .sa_flags = SA_RESTART};
    sigaction(SIGINT, NULL, &before);
    if (before.sa_handler != SIG_IGN)
        sigaction(SIGINT, &noting, NULL);
    return before;
}

static pid_t start(const launch *program) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (program->transcript) {
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(&actions, fileno(program->transcript), STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, fileno(program->transcript), STDERR_FILENO);
    }
    pid_t child;
    int error = posix_spawnp(&child, program->argv[0], &actions, NULL, program->argv, environ);
    if (error)
        die("cannot run %s: %s", program->argv[0], strerror(error));
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

int status_for_signal(int signal_number) {
    return 128 + signal_number;
}

static outcome wait_for(pid_t child, const launch *program) {
    int status;
    if (waitpid(child, &status, 0) < 0)
        die("cannot run %s: %s", program->argv[0], strerror(errno));
    if (!WIFSIGNALED(status))
        return (outcome){.status = WEXITSTATUS(status)};
    return (outcome){.status = status_for_signal(WTERMSIG(status)), .killed_by = WTERMSIG(status)};
}

outcome run_once(const launch *program) {
    off_t size_before = size_of(program->log);
    set_environment(program->log);
    struct sigaction before = outlive_interruptions();
    signal(SIGCHLD, SIG_DFL); /* if it came ignored, there would be no status to wait for */
    outcome run = wait_for(start(program), program);
    sigaction(SIGINT, &before, NULL);
    run.interrupted = interruption;
    run.logged = size_of(program->log) > size_before;
    return run;
}

bool went_well(const outcome *run) {
    return run->logged && !run->status && !run->interrupted;
}
