/* The reader, at every place where a log can be cut, and the model at sizes that break recursion.
 */
#include "reading.h"

#include "../../src/cli/describe.h"
#include "../run_suite.h"

#include <unistd.h>

static const options no_options;

/* The counter called v, from another tool, looks like the start of a record of version 7. */
static const char whole[] =
    "{\"v\":1,\"kernel\":\"a\\\"\\u65e5\",\"pid\":1,\"wall_ns\":100,\"unfinished\":true,"
    "\"timers\":[{\"id\":\"A\",\"calls\":1,\"total_ns\":90,\"self_ns\":90}],"
    "\"tree\":[[-1,0,1,90,0]],\"counters\":{\"v\":7},\"faults\":{}}";
static const char next[] = "{\"v\":1,\"kernel\":\"next\",\"pid\":2,\"wall_ns\":5}\n";

static void hide_warnings(void) {
    FILE *sink = tmpfile();
    ck_assert(sink && dup2(fileno(sink), STDERR_FILENO) >= 0);
    fclose(sink);
}

static logbook assembled(tks_text *log, const options *chosen) {
    logbook book = {.chosen = chosen};
    ck_assert(read_bytes(&book, log->bytes, log->length, OLD));
    tks_text_free(log);
    assemble(&book);
    return book;
}

START_TEST(only_the_torn_record_is_lost) {
    hide_warnings();
    for (size_t cut = 0; cut <= strlen(whole); cut++) {
        tks_text log = {0};
        tks_put_bytes(&log, whole, cut);
        tks_put(&log, next);
        tks_put_bytes(&log, whole, cut);
        logbook book = assembled(&log, &no_options);
        size_t survivors = cut == strlen(whole);
        ck_assert_msg(book.records.count == 1 + 2 * survivors, "cut at %zu", cut);
        ck_assert_str_eq(book.records.at[survivors].name, "next");
        free_logbook(&book);
    }
}

START_TEST(records_may_straddle_any_read) {
    enum { RECORDS = 20000 };
    tks_text log = {0};
    for (size_t i = 0; i < RECORDS; i++) {
        tks_put_spaces(&log, i % 7);
        tks_put(&log, whole);
        tks_put(&log, "\r\n");
    }
    logbook book = assembled(&log, &no_options);
    tally sum = new_tally(&book, WITH_PATHS);
    add_section(&sum, book.sections.at);
    ck_assert_uint_eq(sum.records, RECORDS);
    ck_assert_uint_eq(sum.paths.of[0].self_ns, UINT64_C(90) * RECORDS);
    free_tally(&sum);
    free_logbook(&book);
}

START_TEST(kernels_may_nest_very_deep) {
    enum { DEPTH = 50000 };
    tks_text log = {0};
    for (int seq = DEPTH; seq; seq--) {
        char *line = formatted("{\"v\":1,\"kernel\":\"k\",\"pid\":1,\"wall_ns\":1,\"seq\":%d,"
                               "\"outer\":\"k\",\"outer_seq\":%d}\n",
                               seq, seq - 1);
        tks_put(&log, line);
        free(line);
    }
    static const options rolled_up = {.roll_up = true};
    logbook book = assembled(&log, &rolled_up);
    ck_assert_uint_eq(book.sections.at->kernels.count, 1);
    ck_assert_uint_eq(book.sections.at->kernels.at[0]->wall_ns, DEPTH);
    free_logbook(&book);
}

START_TEST(a_record_may_be_as_large_as_the_runtime_writes) {
    enum { TIMERS = 65000 };
    tks_text log = {0};
    tks_put(&log, "{\"v\":1,\"kernel\":\"k\",\"pid\":1,\"wall_ns\":65000,\"timers\":[");
    for (int i = 0; i < TIMERS; i++) {
        tks_put(&log, i ? ",{\"id\":\"T" : "{\"id\":\"T");
        tks_put_int(&log, i);
        tks_put(&log, "\",\"self_ns\":1}");
    }
    tks_put(&log, "],\"tree\":[");
    for (int i = 0; i < TIMERS; i++) {
        char *node = formatted("%s[%d,%d,1,1,0]", i ? "," : "", i - 1, i);
        tks_put(&log, node);
        free(node);
    }
    tks_put(&log, "]}");
    logbook book = assembled(&log, &no_options);
    tally sum = new_tally(&book, WITH_PATHS);
    add_section(&sum, book.sections.at);
    tks_full_profile snapshot = take_snapshot(&sum);
    ck_assert_uint_eq(snapshot.profile.paths[0].total_ns, TIMERS);
    free_snapshot(&snapshot);
    free_tally(&sum);
    free_logbook(&book);
}

int main(void) {
    Suite *suite = suite_create("reader");
    TCase *cases = tcase_create("reader");
    tcase_set_timeout(cases, 300);
    tcase_add_test(cases, only_the_torn_record_is_lost);
    tcase_add_test(cases, records_may_straddle_any_read);
    tcase_add_test(cases, kernels_may_nest_very_deep);
    tcase_add_test(cases, a_record_may_be_as_large_as_the_runtime_writes);
    suite_add_tcase(suite, cases);
    return run_suite(suite);
}
