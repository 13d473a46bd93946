#include "ab.h"

#include "../base/progress.h"
#include "load.h"

#include <errno.h>
#include <sys/stat.h>

enum { USUAL_RUNS = 10 };

static const char *const side_names[] = {[OLD] = "old", [NEW] = "new"};

/* ---- The two logs ---- */

/* Static, so that they are removed however the command exits. */
static char *logs[SIDES];
static char *scratch_folder; /* null if the user keeps the logs */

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

static char *make_scratch_folder(void) {
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    char *folder = formatted("%s/tickslot.XXXXXX", parent);
    if (!mkdtemp(folder))
        die("cannot make %s: %s", folder, strerror(errno));
    return folder;
}

static void prepare_logs(const char *folder) {
    atexit(remove_logs);
    if (!folder) {
        scratch_folder = make_scratch_folder();
        folder = scratch_folder;
    } else if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        die("cannot make %s: %s", folder, strerror(errno));
    }
    for (int side = OLD; side < SIDES; side++) {
        char *path = formatted("%s/%s.log", folder, side_names[side]);
        logs[side] = prepare_log(path, REPLACE_LOG);
        free(path);
    }
}

/* ---- The runs ---- */

static void print_end_of(FILE *transcript) {
    char tail[2000];
    if (fseek(transcript, -(long)sizeof tail, SEEK_END) != 0)
        rewind(transcript);
    size_t length = fread(tail, 1, sizeof tail, transcript);
    fwrite(tail, 1, length, stderr);
}

static _Noreturn void give_up(const char *command_line, int side, const outcome *run,
                              FILE *transcript) {
    if (run->interrupted)
        exit(status_for_signal(run->interrupted));
    print_end_of(transcript);
    if (run->status)
        die("the %s command failed with status %d: %s", side_names[side], run->status,
            command_line);
    explain_empty_log(command_line, run);
    exit(EXIT_ERROR);
}

static void run_side(char *command_line, int side, progress *bar) {
    FILE *transcript = tmpfile();
    if (!transcript)
        die("cannot make a temporary file: %s", strerror(errno));
    char *argv[] = {"sh", "-c", command_line, NULL};
    outcome run = run_once(&(launch){.argv = argv, .log = logs[side], .transcript = transcript});
    if (!went_well(&run)) {
        end_progress(bar);
        give_up(command_line, side, &run, transcript);
    }
    fclose(transcript);
}

static void run_by_turns(char *const command_lines[SIDES], size_t runs) {
    progress bar = start_progress();
    for (size_t run = 0; run < runs; run++) {
        if (!bar.on_terminal)
            warn("run %zu of %zu", run + 1, runs);
        for (size_t turn = 0; turn < SIDES; turn++) {
            int side = (int)((run + turn) % SIDES);
            double done = ((double)run + (double)turn / SIDES) / (double)runs;
            bar.next_s = 0; /* draw now, as the next chance is a whole run away */
            show_progress(&bar, done, "run %zu of %zu, %s", run + 1, runs, side_names[side]);
            run_side(command_lines[side], side, &bar);
        }
    }
    end_progress(&bar);
}

int run_ab(options *given) {
    if (given->operand_count != SIDES)
        die("ab takes two commands, each in quotes: tickslot ab './old a.c' './new a.c'");
    prepare_logs(given->running.keep_in);
    run_by_turns(given->operands, given->running.runs ? given->running.runs : USUAL_RUNS);
    return load_and_answer(given, (log_files){logs, SIDES, .old_count = 1}, answer_diff);
}
