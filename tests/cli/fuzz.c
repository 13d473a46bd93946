/* For libFuzzer: reads any bytes as a log, then runs every command on what was read.
 * The first byte chooses the options. What begins with a bracket is imported as a trace first. A
 * form feed, if there is one, parts diff's two sides. */
#include "reading.h"

#include "../../src/cli/commands/commands.h"

static options choose_options(unsigned bits) {
    static const char *some[] = {"*A*"}, *all[] = {"*"};
    filters wanted = {.kernels = {all, (bits & 32) != 0, 1},
                      .timers = {some, (bits & 16) != 0, 1},
                      .roll_up = bits & 4};
    return (options){.json = bits & 1,
                     .markdown = bits & 2,
                     .html = bits & 64 ? "/dev/null" : NULL,
                     .layout.flat = bits & 2,
                     .selection = {.wanted = wanted, .size_name = bits & 8 ? "SIZE" : NULL},
                     .comparison.threshold = DEFAULT_THRESHOLD};
}

static void answer_everything(const selection *input, const options *given) {
    answer *const answers[] = {answer_report, answer_outliers, answer_diff,
                               answer_csv,    answer_folded,   answer_html};
    for (size_t i = 0; i < COUNT_OF(answers); i++)
        answers[i](input, given);
    if (input->book->hotspots.of_record)
        answer_hotspots(input, given);
    if (input->book->costs.count)
        answer_overview(input, given);
    if (input->by_size)
        answer_scaling(input, given);
    if (given->selection.wanted.kernels.count)
        answer_show(input, given);
}

static tks_text imported(const uint8_t *bytes, size_t size) {
    json_writer out = {.form = JSON_LINES};
    FILE *file = tmpfile();
    trace_reader *reader = new_trace_reader();
    trace found;
    const char *problem;
    if (!file || !reader || fwrite(bytes, 1, size, file) != size || fflush(file))
        abort();
    if (read_trace(reader, phrase_of("/dev/fd/%d", fileno(file)).text, &found, &problem) ==
        TRACE_READ)
        convert_trace(&found, &(conversion_rules){"a", .kernel_events = &(string_list){0}}, &out);
    free_trace_reader(reader);
    fclose(file);
    return out.unwritten;
}

static void answer_on(options given, const uint8_t *old, size_t size) {
    logbook book = {0};
    const uint8_t *end = old + size, *feed = memchr(old + 1, '\f', size - 1);
    const uint8_t *new = feed ? feed : old;
    if (read_bytes(&book, old, (size_t)((feed ? feed : end) - old), OLD) &&
        read_bytes(&book, new, (size_t)(end - new), NEW)) {
        link_hotspots(&book);
        selection input = select_from(&book, &given.selection);
        if (input.sections.count)
            answer_everything(&input, &given);
    }
    free_logbook(&book);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 2)
        return 0;
    if (bytes[1] != '[') {
        answer_on(choose_options(bytes[0]), bytes + 1, size - 1);
        return 0;
    }
    tks_text log = imported(bytes + 1, size - 1);
    if (log.length)
        answer_on(choose_options(bytes[0]), (const uint8_t *)log.bytes, log.length);
    tks_text_free(&log);
    return 0;
}
