#include "ab.h"

#include "../base/progress.h"
#include "clock_choice.h"
#include "load.h"
#include "page_file.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h> /* where macOS declares mkdtemp */

enum { USUAL_RUNS = 10, USUAL_EXACT_RUNS = 2 };

static const char *const side_names[] = {[OLD] = "old", [NEW] = "new"};

/* ---- The two logs ---- */

/* Static, so that they are removed however the command exits. */
static log_file *logs[SIDES];
static char *scratch_folder; /* null if the user keeps the logs */

static void remove_logs(void) {
    for (int side = OLD; side < SIDES; side++)
        if (logs[side])
            remove(logs[side]->path);
    remove(scratch_folder);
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

static void open_logs(const char *folder) {
    if (!folder) {
        scratch_folder = make_scratch_folder();
        folder = scratch_folder;
        atexit(remove_logs);
    } else if (mkdir(folder, 0777) != 0 && errno != EEXIST) {
        die("cannot make %s: %s", folder, strerror(errno));
    }
    for (int side = OLD; side < SIDES; side++) {
        char *path = formatted("%s/%s.log", folder, side_names[side]);
        logs[side] = open_log(path, REPLACE_LOG);
        free(path);
    }
}

/* ---- The runs ---- */

static const char *prepare_command(const run_rules *rules, int side) {
    if (!rules->prepare.count)
        return NULL;
    return rules->prepare.at[rules->prepare.count == SIDES ? side : 0];
}

static void tell_deaths(job sides[SIDES]) {
    tell_last_words(&sides[OLD].last_words, "old: ");
    tell_last_words(&sides[NEW].last_words, "new: ");
}

static _Noreturn void give_up(session *runs, job sides[SIDES], size_t side,
                              const run_result *result) {
    explain_run(&sides[side], result);
    tell_deaths(sides);
    end_session(runs);
    exit(interruption() ? status_for_signal(interruption()) : EXIT_ERROR);
}

/* The sides take turns to go first, so that a drift favours neither. Returns the last run. If that
 * does not count, the new side died in a kernel, which the logs may show to be a regression. */
static run_result run_by_turns(session *runs, job sides[SIDES], run_kind kind, size_t count) {
    const char *word = kind == WARM_UP_RUN ? "warm-up" : "run";
    progress bar = start_progress();
    run_result result = {.verdict = RUN_COUNTS};
    size_t side = OLD;
    for (size_t run = 0; run < count && result.verdict == RUN_COUNTS; run++) {
        if (!bar.on_terminal)
            warn("%s %zu of %zu", word, run + 1, count);
        for (size_t turn = 0; turn < SIDES && result.verdict == RUN_COUNTS; turn++) {
            side = (run + turn) % SIDES;
            double done = ((double)run + (double)turn / SIDES) / (double)count;
            bar.next_s = 0; /* draw now, as the next chance is a whole run away */
            show_progress(&bar, done, "%s %zu of %zu, %s", word, run + 1, count, side_names[side]);
            result = make_run(runs, &sides[side], kind);
        }
    }
    end_progress(&bar);
    bool new_side_died = side == NEW && result.verdict == RUN_FAILED && result.deaths_in_kernels;
    if (result.verdict != RUN_COUNTS && !new_side_died)
        give_up(runs, sides, side, &result);
    return result;
}

static void tell_failures(const job sides[SIDES]) {
    fflush(stdout);
    tell_ignored_failures(&sides[OLD]);
    tell_ignored_failures(&sides[NEW]);
    if (sides[OLD].runs_failed != sides[NEW].runs_failed)
        warn("the sides did not fail alike, so they may not have done the same work");
}

int run_ab(options *given) {
    static const char *const roles[] = {[OLD] = "the old command", [NEW] = "the new command"};
    run_rules *rules = &given->running;
    if (given->operand_count != SIDES)
        die("ab takes two commands, each in quotes: tickslot ab './old a.c' './new a.c'");
    if (rules->prepare.count > SIDES)
        die("ab takes --prepare once for both commands, or once for each");
    if (!rules->input)
        rules->input = "null";
    given->clock = ask_for_clock(given->clock);
    if (!rules->runs)
        rules->runs = is_exact_clock(given->clock) ? USUAL_EXACT_RUNS : USUAL_RUNS;
    open_logs(rules->keep_in);
    char *paths[SIDES] = {logs[OLD]->path, logs[NEW]->path};
    if (given->html)
        check_page_file(given->html, paths, SIDES);

    char *argv[SIDES][4] = {{"sh", "-c", given->operands[OLD]}, {"sh", "-c", given->operands[NEW]}};
    job sides[SIDES];
    for (int side = OLD; side < SIDES; side++)
        sides[side] = (job){.argv = argv[side],
                            .shown_as = given->operands[side],
                            .role = roles[side],
                            .prepare = prepare_command(rules, side),
                            .log = logs[side],
                            .is_quiet = true};

    session runs = begin_session(rules);
    run_by_turns(&runs, sides, WARM_UP_RUN, rules->warmups);
    run_result last = run_by_turns(&runs, sides, MEASURED_RUN, rules->runs);
    end_session(&runs);

    bool was_stopped = last.verdict != RUN_COUNTS;
    given->comparison.new_side_failed =
        was_stopped || sides[NEW].runs_failed > sides[OLD].runs_failed;
    int status = load_and_answer(given, (log_files){paths, SIDES, .old_count = 1}, answer_diff);
    tell_failures(sides);
    explain_run(&sides[NEW], &last);
    tell_deaths(sides);
    if (was_stopped && status != EXIT_REGRESSION)
        return EXIT_ERROR;
    return status;
}
