#include "run.h"

#include "clock_choice.h"
#include "scratch.h"

session begin_session(const run_rules *rules) {
    session runs = {rules, open_input(rules->input), {.kernel_events = &rules->kernel_events}};
    outlive_signals();
    return runs;
}

void end_session(session *runs) {
    settle_logs();
    tell_what_traces_lack(&runs->traces);
    stop_outliving_signals();
    close_input(&runs->input);
}

/* ---- Making a run ---- */

static void keep_end_of(FILE *transcript, run_result *result) {
    if (fseek(transcript, -(long)sizeof result->last_output, SEEK_END) != 0)
        rewind(transcript);
    result->last_output_size =
        fread(result->last_output, 1, sizeof result->last_output, transcript);
}

static void run_program(const job *work, launch program, run_result *result) {
    if (work->is_quiet)
        program.transcript = new_scratch_file();
    result->ending = launch_and_wait(&program);
    if (program.transcript) {
        keep_end_of(program.transcript, result);
        fclose(program.transcript);
    }
}

static bool log_was_lost(const job *work) {
    return size_of_log(work->log) < work->log_size;
}

/* The log has the kernels of the dead after this. */
static void run_watched(session *runs, job *work, const log_file *log, run_result *result) {
    launch program = {.argv = work->argv,
                      .log = log ? log->path : NULL,
                      .input = input_for_run(&runs->input),
                      .watch = begin_watch(),
                      .timeout_ns = runs->rules->timeout_ns};
    ended_run run = {.log = program.log, .log_start = log ? size_of_log(log) : 0};
    run_program(work, program, result);
    run.failed = result->ending.status || interruption();
    sighting_list dead = end_watch(program.watch);
    if (log_was_lost(work))
        run.log = NULL; /* adding to it would hide that it was lost */
    result->deaths_in_kernels = take_last_words(&work->last_words, &dead, run);
    free_sightings(&dead);
}

static run_verdict prepare(const job *work, run_result *result) {
    if (work->prepare && !interruption()) {
        char *argv[] = {"sh", "-c", (char *)work->prepare, NULL};
        run_program(work, (launch){.argv = argv, .input = NO_INPUT}, result);
    }
    if (interruption())
        return RUN_INTERRUPTED;
    if (result->ending.status)
        return PREPARE_FAILED;
    return log_was_lost(work) ? LOG_LOST : RUN_COUNTS;
}

static run_verdict judge_ending(const session *runs, ending end) {
    if (interruption())
        return RUN_INTERRUPTED;
    return end.status && !runs->rules->ignore_failure ? RUN_FAILED : RUN_COUNTS;
}

static run_verdict warm_up(session *runs, job *work, run_result *result) {
    run_watched(runs, work, NULL, result);
    return judge_ending(runs, result->ending);
}

static run_verdict run_and_import(session *runs, job *work, run_result *result) {
    const trace_places *places = &runs->rules->imports;
    size_t traces_before = runs->traces.traces;
    dictionary old_traces = note_old_traces(places);
    run_watched(runs, work, work->log, result);

    run_verdict verdict = RUN_COUNTS;
    if (log_was_lost(work))
        verdict = LOG_LOST;
    else if (!import_new_traces(&runs->traces, places, &old_traces, work->log))
        verdict = TRACE_UNREAD;
    else if (places->count && runs->traces.traces == traces_before && !result->ending.status)
        verdict = NO_TRACE;
    free_dictionary(&old_traces);
    return verdict;
}

static run_verdict measure(session *runs, job *work, run_result *result) {
    clear_stale_logs();
    uint64_t size_before = size_of_log(work->log);
    run_verdict so_far = run_and_import(runs, work, result);
    if (so_far != RUN_COUNTS)
        return so_far != LOG_LOST && interruption() ? RUN_INTERRUPTED : so_far;

    work->log_size = size_of_log(work->log);
    if (work->log_size <= size_before)
        return interruption() ? RUN_INTERRUPTED : NOTHING_LOGGED;
    work->runs_logged++;
    run_verdict verdict = judge_ending(runs, result->ending);
    if (verdict == RUN_COUNTS && has_other_clock(work->log, size_before))
        return OTHER_CLOCK;
    if (verdict == RUN_COUNTS && result->ending.status) {
        work->runs_failed++;
        work->runs_timed_out += result->ending.timed_out;
        work->last_failure = result->ending.status;
    }
    return verdict;
}

run_result make_run(session *runs, job *work, run_kind kind) {
    run_result result = {0};
    result.verdict = is_spent(&runs->input) ? INPUT_SPENT : prepare(work, &result);
    if (result.verdict != RUN_COUNTS)
        return result;
    if (kind == WARM_UP_RUN)
        result.verdict = warm_up(runs, work, &result);
    else
        result.verdict = measure(runs, work, &result);
    return result;
}

/* ---- Saying what went wrong ---- */

static bool timers_start_off(void) {
    const char *off = getenv("TICKSLOT_OFF");
    return off && *off && strcmp(off, "0") != 0;
}

static void explain_empty_run(const job *work, ending end) {
    if (end.timed_out) {
        warn("nothing was logged: '%s' timed out before a kernel ended", work->shown_as);
    } else if (end.killed_by) {
        warn("nothing was logged: '%s' died of a signal (%s) before a kernel ended", work->shown_as,
             strsignal(end.killed_by));
    } else if (timers_start_off()) {
        warn("nothing was logged: TICKSLOT_OFF is set, so the timers started off");
    } else if (end.status) {
        warn("nothing was logged by '%s': %s failed with status %d before a kernel ended",
             work->shown_as, work->role, end.status);
    } else if (work->runs_logged) {
        warn("nothing was logged by '%s' this time. If an earlier run left it nothing to do, use "
             "--prepare, as in: --prepare 'make clean'",
             work->shown_as);
    } else {
        warn("nothing was logged by '%s'. The usual causes:", work->shown_as);
        fputs("  - the compiler was built without -DMEASURE_COMPILATION_TIME, or has no timers\n"
              "  - the build was up to date, or came from a cache: use --prepare 'make clean'\n"
              "  - TICKSLOT_LOG did not reach the compiler: a sandbox, a container or sudo\n",
              stderr);
    }
}

/* A program that dies may stop in the middle of a line. */
static void show_last_output(const run_result *result) {
    size_t size = result->last_output_size;
    fwrite(result->last_output, 1, size, stderr);
    if (size && result->last_output[size - 1] != '\n')
        fputc('\n', stderr);
}

void explain_run(const job *work, const run_result *result) {
    if (result->verdict == RUN_COUNTS || result->verdict == RUN_INTERRUPTED)
        return;
    show_last_output(result);
    int status = result->ending.status;
    switch (result->verdict) {
    case RUN_FAILED:
        if (result->ending.timed_out)
            warn("%s timed out: %s", work->role, work->shown_as);
        else
            warn("%s failed with status %d: %s", work->role, status, work->shown_as);
        warn("if that is expected, use --ignore-failure");
        break;
    case PREPARE_FAILED:
        warn("the prepare command failed with status %d: %s", status, work->prepare);
        break;
    case INPUT_SPENT:
        warn("standard input is a pipe, and the runs would not all read the same from it; use "
             "--input - to replay it, or --input null");
        break;
    case OTHER_CLOCK:
        explain_other_clock(work->shown_as);
        break;
    case TRACE_UNREAD:
        warn("the traces that '%s' left could not be imported", work->shown_as);
        break;
    case NO_TRACE:
        warn("'%s' wrote no trace where --import looks. Compile with -ftime-trace; if the build "
             "was up to date, use --prepare 'make clean'",
             work->shown_as);
        break;
    case LOG_LOST:
        warn("%s was removed or cut short, with the runs so far; keep it where nothing cleans up",
             work->log->name);
        break;
    default:
        explain_empty_run(work, result->ending);
    }
}

void tell_ignored_failures(const job *work) {
    if (work->runs_failed)
        warn("%s failed in %zu of %zu runs, last with status %d", work->role, work->runs_failed,
             work->runs_logged, work->last_failure);
    if (work->runs_timed_out)
        warn("it timed out in %zu of them", work->runs_timed_out);
}
