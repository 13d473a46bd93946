/* tickslot record and tickslot ab: run programs with the log on, then print what they logged. */
#include "commands.h"
#include "terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { USUAL_AB_RUNS = 10, SIGNAL_STATUS = 128 };

/* ---- Logs ---- */

/* Returns its absolute path, since a build changes folder. */
static char *prepare_log(const char *path, bool append) {
    struct stat file;
    if (strstr(path, "%p"))
        die("%s: all processes share one log here, so its name cannot hold %%p", path);
    if (!strcmp(path, "-") || (!stat(path, &file) && !S_ISREG(file.st_mode)))
        die("%s: the log is read back afterwards, so it must be an ordinary file", path);
    FILE *log = fopen(path, append ? "a" : "w");
    char *absolute = log && !fclose(log) ? realpath(path, NULL) : NULL;
    if (!absolute)
        die("cannot write %s: %s", path, strerror(errno));
    if (strstr(absolute, "%p"))
        die("%s: the library would take the %%p in this path for a process id", absolute);
    return absolute;
}

static off_t size_of(const char *path) {
    struct stat file;
    return stat(path, &file) ? 0 : file.st_size;
}

static void explain_empty_log(const char *program, int status) {
    const char *off = getenv("TICKSLOT_OFF");
    if (WIFSIGNALED(status)) {
        warn("nothing was logged: '%s' died of a signal (%s) before a kernel ended", program,
             strsignal(WTERMSIG(status)));
    } else if (off && *off && strcmp(off, "0") != 0) {
        warn("nothing was logged: TICKSLOT_OFF is set, so the timers started off");
    } else {
        warn("nothing was logged by '%s'. The usual causes:", program);
        if (WEXITSTATUS(status))
            fprintf(stderr, "  - it failed, with status %d, before any timer ran\n",
                    WEXITSTATUS(status));
        fputs("  - the compiler was built without -DMEASURE_COMPILATION_TIME, or has no timers\n"
              "  - nothing was compiled: the build was up to date, or came from a cache\n"
              "  - TICKSLOT_LOG did not reach the compiler: a sandbox, a container or sudo\n",
              stderr);
    }
}

/* ---- One run ---- */

/* A name that no other run has, so that logs may be joined later. */
static void name_run(const char *log) {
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

/* Returns the wait status. With a `transcript`, all output goes there and there is no input.
 * Ctrl-C reaches the program from the terminal; this one outlives it, to tidy up or report. */
static int run_once(char *const *argv, const char *log, FILE *transcript) {
    name_run(log);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (transcript) {
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(&actions, fileno(transcript), STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, fileno(transcript), STDERR_FILENO);
    }
    struct sigaction before, noting = {.sa_handler = note_interruption, .sa_flags = SA_RESTART};
    sigaction(SIGINT, NULL, &before);
    sigaction(SIGINT, before.sa_handler == SIG_IGN ? &before : &noting, NULL);
    signal(SIGCHLD, SIG_DFL); /* if it came ignored, there would be no status to wait for */

    pid_t child;
    int status, error = posix_spawnp(&child, argv[0], &actions, NULL, argv, environ);
    if (error || waitpid(child, &status, 0) < 0)
        die("cannot run %s: %s", argv[0], strerror(error ? error : errno));
    sigaction(SIGINT, &before, NULL);
    posix_spawn_file_actions_destroy(&actions);
    return status;
}

static int shell_status(int status) {
    return WIFSIGNALED(status) ? SIGNAL_STATUS + WTERMSIG(status) : WEXITSTATUS(status);
}

/* ---- record ---- */

/* Whatever is wrong with the log, the program's status is passed on. */
static void report_on(const options *chosen, const char *log, const char *shown_as) {
    logbook book = {.chosen = chosen};
    FILE *stream = fopen(log, "rb");
    if (!stream)
        warn("cannot read %s: %s", shown_as, strerror(errno));
    if (stream && read_stream(&book, stream, shown_as, OLD)) {
        assemble(&book);
        if (!book.sections.count && book.records.count)
            warn("the filters leave no kernel");
        print_report(&book);
        warn("the log is in %s", shown_as);
    }
    if (stream)
        fclose(stream);
    free_logbook(&book);
}

int run_record(options *chosen) {
    const char *path = chosen->output ? chosen->output : "tickslot.log";
    char *log = prepare_log(path, chosen->append);
    size_t runs = chosen->runs ? chosen->runs : 1, done = 0;
    int status = 0;
    bool logged = true;
    while (done < runs && logged && !status && !interruption) {
        if (runs > 1)
            warn("run %zu of %zu", done + 1, runs);
        off_t before = size_of(log);
        status = run_once(chosen->operands, log, NULL);
        logged = size_of(log) > before;
        done++;
    }
    if (logged || done > 1)
        report_on(chosen, log, path);
    if (done < runs)
        warn("stopped after run %zu of %zu", done, runs);
    if (!logged)
        explain_empty_log(chosen->operands[0], status);
    else if (status)
        warn("'%s' failed with status %d", chosen->operands[0], shell_status(status));
    free(log);
    return shell_status(status);
}

/* ---- ab ---- */

/* Static, so that they are removed however the command exits. */
static char *logs[SIDES], *scratch_folder;

static void remove_logs(void) {
    for (int side = OLD; side < SIDES; side++) {
        if (scratch_folder && logs[side])
            remove(logs[side]);
        free(logs[side]);
    }
    if (scratch_folder)
        remove(scratch_folder);
    free(scratch_folder);
}

static void prepare_logs(const char *folder) {
    atexit(remove_logs);
    if (folder && mkdir(folder, 0777) && errno != EEXIST)
        die("cannot make %s: %s", folder, strerror(errno));
    if (!folder) {
        const char *parent = getenv("TMPDIR");
        char *pattern = formatted("%s/tickslot.XXXXXX", parent && *parent ? parent : "/tmp");
        if (!(folder = scratch_folder = mkdtemp(pattern)))
            die("cannot make %s: %s", pattern, strerror(errno));
    }
    for (int side = OLD; side < SIDES; side++) {
        char *path = formatted("%s/%s.log", folder, side == OLD ? "old" : "new");
        logs[side] = prepare_log(path, false);
        free(path);
    }
}

static void print_last_words(FILE *transcript) {
    char tail[2000];
    if (fseek(transcript, -(long)sizeof tail, SEEK_END))
        rewind(transcript);
    fwrite(tail, 1, fread(tail, 1, sizeof tail, transcript), stderr);
}

static void run_side(char *command_line, int side, progress *bar) {
    FILE *transcript = tmpfile();
    if (!transcript)
        die("cannot make a temporary file: %s", strerror(errno));
    off_t before = size_of(logs[side]);
    int status = run_once((char *[]){"sh", "-c", command_line, NULL}, logs[side], transcript);
    if (!status && !interruption && size_of(logs[side]) > before) {
        fclose(transcript);
        return;
    }
    end_progress(bar);
    if (interruption)
        exit(SIGNAL_STATUS + interruption);
    print_last_words(transcript);
    if (status)
        die("the %s command failed with status %d: %s", side == OLD ? "old" : "new",
            shell_status(status), command_line);
    explain_empty_log(command_line, status);
    exit(EXIT_ERROR);
}

int run_ab(options *chosen) {
    if (chosen->operand_count != SIDES)
        die("ab takes two commands, each in quotes: tickslot ab './old a.c' './new a.c'");
    prepare_logs(chosen->output);
    chosen->output = NULL;
    size_t runs = chosen->runs ? chosen->runs : USUAL_AB_RUNS;
    progress bar = start_progress();
    for (size_t run = 0; run < runs; run++) {
        if (!bar.on_terminal)
            warn("run %zu of %zu", run + 1, runs);
        /* Old, new, new, old: a steady drift, or a gain from going second, falls on both alike. */
        for (size_t turn = 0; turn < SIDES; turn++) {
            int side = (int)((run + turn) % SIDES);
            bar.next_s = 0;
            show_progress(&bar, ((double)run + (double)turn / SIDES) / (double)runs,
                          "run %zu of %zu, %s", run + 1, runs, side == OLD ? "old" : "new");
            run_side(chosen->operands[side], side, &bar);
        }
    }
    end_progress(&bar);
    return load_and_print(chosen, logs, SIDES, 1, print_diff);
}
