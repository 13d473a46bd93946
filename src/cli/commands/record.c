#include "record.h"

#include "../log/reader.h"
#include "answers.h"

#include <errno.h>

static bool read_back(logbook *book, const char *log, const char *shown_as) {
    FILE *stream = fopen(log, "rb");
    if (!stream) {
        warn("cannot read %s: %s", shown_as, strerror(errno));
        return false;
    }
    bool is_read = read_stream(book, stream, shown_as, OLD);
    fclose(stream);
    return is_read;
}

/* Unlike load_and_answer, this never exits. */
static void report_on(const options *given, const char *log, const char *shown_as) {
    logbook book = {0};
    if (read_back(&book, log, shown_as)) {
        selection input = select_from(&book, &given->selection);
        if (!input.sections.count && book.records.count)
            warn("the filters leave no kernel");
        answer_report(&input, given);
        warn("the log is in %s", shown_as);
        free_selection(&input);
    }
    free_logbook(&book);
}

int run_record(options *given) {
    const char *path = given->output ? given->output : "tickslot.log";
    char *log = prepare_log(path, given->running.append ? APPEND_TO_LOG : REPLACE_LOG);
    launch program = {.argv = given->operands, .log = log};
    size_t runs = given->running.runs ? given->running.runs : 1;
    size_t done = 0;
    outcome last;
    do {
        done++;
        if (runs > 1)
            warn("run %zu of %zu", done, runs);
        last = run_once(&program);
    } while (done < runs && went_well(&last));

    if (last.logged || done > 1)
        report_on(given, log, path);
    if (done < runs)
        warn("stopped after run %zu of %zu", done, runs);
    if (!last.logged)
        explain_empty_log(program.argv[0], &last);
    else if (last.status)
        warn("'%s' failed with status %d", program.argv[0], last.status);
    free(log);
    return last.status;
}
