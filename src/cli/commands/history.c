/* `history`: diff in a loop.
 *
 * One logbook slides over the logs, and holds two at a time, so each is parsed once. A comparison
 * frees nothing, so each is made in a forked child. That leaves its words in temporary files, and
 * its outcome in its build, which is in shared memory. */
#include "../log/log.h"
#include "commands.h"
#include "draft.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* ---- Builds ---- */

/* The file, without folder or extension. */
static const char *name_of(const char *log) {
    const char *file = without_folder(log);
    const char *dot = strrchr(file, '.');
    return dot && dot != file ? formatted("%.*s", (int)(dot - file), file) : file;
}

/* Two builds with one name are known by their paths. */
static build *list_builds(char *const *logs, size_t count) {
    build *builds =
        mmap(NULL, count * sizeof *builds, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    if (builds == MAP_FAILED)
        out_of_memory();
    for (size_t i = 0; i < count; i++) {
        if (!strcmp(logs[i], "-") || is_special(logs[i]))
            die("history reads some logs twice, so %s must be a plain file", logs[i]);
        builds[i] = (build){.log = logs[i], .name = name_of(logs[i])};
    }
    if (!tks_tell_labels_apart(builds, count, sizeof *builds))
        out_of_memory();
    return builds;
}

/* ---- Reading ---- */

static bool lacks_kernels(const logbook *book, int side) {
    nesting *nested = find_nesting(book);
    size_t missing = find_omissions(book, nested, side).missing_kernels;
    free(nested);
    return missing;
}

static gap_kind read_build(logbook *book, const build *b, int side) {
    size_t before = book->records.count;
    if (!read_log(book, b->log, side))
        return UNREADABLE;
    const log_gaps *gaps = &book->gaps[side];
    if (gaps->damaged_lines)
        return DAMAGED;
    if (!is_of_one_clock(book))
        die("the second clock is in %s", b->log);
    if (gaps->limit_bytes || gaps->lost_threads || gaps->late_records || gaps->faulty_records ||
        lacks_kernels(book, side))
        return INCOMPLETE;
    return book->records.count == before ? EMPTY : NO_GAP;
}

static void read_again(logbook *book, const build *b, int side) {
    if (read_build(book, b, side) != NO_GAP)
        die("%s changed while it was being read", b->log);
}

/* The logbook then holds only this build, if there is one. */
static void begin_with(logbook *book, const build *b, const options *given) {
    free_logbook(book);
    book->wanted_clock = given->clock;
    if (b)
        read_again(book, b, OLD);
}

/* ---- Each build against the one before ---- */

static void judge_build(logbook *book, const history *h, build *b, const options *given) {
    link_hotspots(book);
    build_comparison pair = compare_builds(book, &given->selection, &given->comparison);
    b->doubt = pair.result.doubt;
    b->steps = pair.steps.count;
    b->corpus_changed = pair.corpus_changed;
    save_comparison(h, b, &pair);
    for (size_t i = 0; i < HISTORY_FILES; i++)
        if (fflush(h->files[i]) != 0 || ferror(h->files[i]))
            die("cannot write a temporary file: %s", strerror(errno));
}

static void judge_in_a_child(logbook *book, const history *h, build *b, const options *given) {
    pid_t child = fork();
    if (child == 0) {
        judge_build(book, h, b, given);
        exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        die("cannot start a process: %s", strerror(errno));
    if (status)
        die("the comparison of %s with %s failed", b->against->log, b->log);
}

static size_t count_names(const logbook *book) {
    return book->names.keys.count + book->tag_lists.keys.count + book->paths.count +
           book->hotspots.places.keys.count;
}

/* A logbook keeps every name that it has met. So it is begun again when they have piled up; and
 * when a timer is new, since that may have the label of one that is gone. */
static void slide_over_builds(history *h, const options *given) {
    enum { MOST_GROWTH = 8 };
    logbook book = {0};
    progress bar = start_progress();
    bool is_stale = true;
    size_t names_at_first = 0;
    for (build *b = h->builds; b < h->builds + h->count; b++) {
        if (is_stale) {
            begin_with(&book, h->last, given);
            names_at_first = count_names(&book);
        }
        size_t timers = book.timers.count;
        end_progress(&bar);
        b->gap = read_build(&book, b, NEW);
        show_progress(&bar, (double)(b - h->builds) / (double)h->count, "comparing builds");
        is_stale = b->gap || book.timers.count > timers ||
                   count_names(&book) > MOST_GROWTH * names_at_first;
        if (b->gap)
            continue;
        b->against = h->last;
        if (b->against)
            judge_in_a_child(&book, h, b, given);
        else
            h->first = b;
        h->last = b;
        drop_old_side(&book);
    }
    end_progress(&bar);
    free_logbook(&book);
}

/* ---- The first against the last ---- */

/* A timer or kernel that only the builds between have is no mistake. */
static void check_names_over_builds(const history *h, const options *given) {
    const selection *input = h->drift.result.input;
    options checked = *given;
    if (h->charts.charts.count)
        checked.selection.wanted.timers.count = 0;
    if (input->sections.count || !h->charts.charts.count)
        check_names(input, &checked);
}

static void measure_drift(history *h, logbook *book, const options *given) {
    begin_with(book, h->first, given);
    read_again(book, h->last, NEW);
    link_hotspots(book);
    h->drift = compare_builds(book, &given->selection, &given->comparison);
    comparison *c = &h->drift.result;
    if (h->builds[h->count - 1].gap && c->verdict != REGRESSION && c->verdict != UNKNOWN) {
        c->verdict = UNKNOWN;
        c->doubt = ENDS_IN_A_GAP;
    }
}

/* False, after a message, if it fails. */
static bool write_page_of_history(const char *name, const history *h) {
    draft *page = open_draft(name);
    if (!page)
        return false;
    write_history_page(page->stream, h);
    return finish_draft(page);
}

int run_history(options *given) {
    history h = {.builds = list_builds(given->operands, given->operand_count),
                 .count = given->operand_count,
                 .how = &given->layout,
                 .has_page = given->html};
    if (given->html)
        check_page_file(given->html, given->operands, h.count);
    for (size_t i = 0; i < HISTORY_FILES; i++)
        if (!(h.files[i] = tmpfile()))
            die("cannot make a temporary file: %s", strerror(errno));
    given->selection.section_per_group = true;
    signal(SIGCHLD, SIG_DFL); /* if it were ignored, no child could be waited for */
    slide_over_builds(&h, given);
    if (h.first == h.last)
        die("history needs two whole logs%s, and %s of these is",
            given->clock ? " of that clock" : "", h.first ? "only one" : "none");
    h.charts = load_charts(&h);
    logbook book = {0};
    measure_drift(&h, &book, given);
    check_names_over_builds(&h, given);

    int status = status_of(&h.drift.result);
    if (given->html && !write_page_of_history(given->html, &h))
        status = EXIT_ERROR;
    if (given->json)
        write_history(&h);
    else
        print_history(&h, given->markdown);
    return status;
}
