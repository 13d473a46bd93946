/* The way from file names to an answer: read the logs, make the selection, check that the options
 * name things that the logs hold, and open --output in place of stdout. Then an analysis finds the
 * result, and a printer shows it. */
#include "commands.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_OFFERED = 12 };

#define NO_COSTS                                                                                   \
    "the log has no files, headers or templates; 'tickslot import' takes them from the traces of " \
    "clang's -ftime-trace, if it is given no --event"

/* ---- Options that name nothing in the logs ---- */

/* Ends with the first few of the names that would have done. */
static _Noreturn void die_offering(const char *thing, const char *wanted, const dictionary *names) {
    tks_text list = {0};
    for (size_t i = 0; i < names->keys.count && i < MOST_OFFERED; i++) {
        if (i > 0)
            tks_put(&list, ", ");
        tks_put(&list, names->keys.at[i].bytes);
    }
    if (names->keys.count > MOST_OFFERED)
        tks_put(&list, ", ...");
    if (!names->keys.count)
        tks_put(&list, "none");
    die("no %s matches '%s'; the log has %s", thing, wanted, string_of(&list));
}

static _Noreturn void die_offering_counters(const logbook *book, const char *wanted) {
    dictionary names = {0};
    for (size_t i = 0; i < book->counters.count; i++)
        if (!book->counters.at[i].is_fault)
            intern(&names, book->counters.at[i].id);
    die_offering("counter", wanted, &names);
}

static void check_judged(const logbook *book, const char *pattern) {
    for (size_t i = 0; i < book->counters.count; i++)
        if (names_counter(&(pattern_list){.at = &pattern, .count = 1}, &book->counters.at[i]))
            return;
    if (strcmp(pattern, MEMORY_NAME) != 0)
        die_offering_counters(book, pattern);
}

static void check_later_size(const logbook *book, const char *name) {
    for (size_t i = 0; i < book->counters.count; i++)
        if (names_size(name, &book->counters.at[i]))
            return;
    die_offering_counters(book, name);
}

static void check_timers(const selection *input, const filters *wanted) {
    size_t count = input->book->timers.count;
    for (size_t i = 0; i < count; i++)
        if (input->timers[i].chosen)
            return;
    dictionary names = {0};
    for (size_t i = 0; i < count; i++)
        intern(&names, input->timers[i].id);
    die_offering("timer", wanted->timers.at[0], &names);
}

/* Offers the tags that there are. */
static void check_tag(const selection *input, const char *tag_name) {
    const kernel_set *all = &input->all;
    for (size_t i = 0; i < all->kernels.count; i++)
        if (value_of_tag(all->kernels.at[i].tags, tag_name))
            return;
    dictionary names = {0};
    for (size_t i = 0; i < all->kernels.count; i++)
        for (const tag *each = all->kernels.at[i].tags; each && each->name; each++)
            intern(&names, each->name);
    die_offering("tag", tag_name, &names);
}

/* For when no kernel is left. Offers the values that the tag has. */
static void check_tag_value(const selection *input, const tag_pattern *wanted) {
    const char *pattern = wanted->value;
    dictionary values = {0};
    bool any_matches = false;
    for (size_t i = 0; i < input->all.kernels.count; i++) {
        const char *value = value_of_tag(input->all.kernels.at[i].tags, wanted->name);
        if (!value)
            continue;
        any_matches |= matches(&(pattern_list){.at = &pattern, .count = 1}, value);
        intern(&values, value);
    }
    if (!any_matches)
        die_offering(wanted->name, pattern, &values);
}

static _Noreturn void explain_no_kernels(const selection *input, const filters *wanted) {
    for (size_t i = 0; i < wanted->tags.count; i++)
        check_tag_value(input, &wanted->tags.at[i]);
    dictionary tables = {0}, kernels = {0};
    bool any_table = false;
    for (size_t i = 0; i < input->all.kernels.count; i++) {
        const kernel *k = &input->all.kernels.at[i];
        any_table |= wants_table(wanted, k->table);
        intern(&tables, k->table);
        if (k->name)
            intern(&kernels, k->name);
    }
    if (wanted->tables.count && !any_table)
        die_offering("table", wanted->tables.at[0], &tables);
    if (wanted->kernels.count && !wanted->skipped_kernels.count && !wanted->tags.count)
        die_offering("kernel", wanted->kernels.at[0], &kernels);
    die("the filters leave no kernel");
}

static void check_selection(const selection *input, const selection_rules *rules) {
    if (rules->size_name && named_size_counter(input) == NONE)
        die_offering_counters(input->book, rules->size_name);
    for (size_t i = 0; i < rules->later_sizes.count; i++)
        check_later_size(input->book, rules->later_sizes.at[i]);
    if (rules->wanted.timers.count)
        check_timers(input, &rules->wanted);
    for (size_t i = 0; i < rules->wanted.tags.count; i++)
        check_tag(input, rules->wanted.tags.at[i].name);
    if (rules->group_by && strcmp(rules->group_by, BY_NAME) != 0)
        check_tag(input, rules->group_by);
    if (!input->sections.count)
        explain_no_kernels(input, &rules->wanted);
}

void check_names(const selection *input, const options *given) {
    check_selection(input, &given->selection);
    for (size_t i = 0; i < given->comparison.judged.count; i++)
        check_judged(input->book, given->comparison.judged.at[i]);
}

/* ---- Clocks ---- */

/* "monotonic (ns), arena (bytes)" */
static tks_text list_clocks(const logbook *book) {
    tks_text list = {0};
    for (size_t i = 0; i < at_most(book->clocks_met.count, MOST_OFFERED); i++) {
        log_clock clock = book->clocks_met.at[i];
        append(&list, "%s%s (%s)", i ? ", " : "", clock.name, clock.unit);
    }
    if (book->clocks_met.count > MOST_OFFERED)
        tks_put(&list, ", ...");
    return list;
}

bool is_of_one_clock(const logbook *book) {
    size_t wanted = 0;
    for (size_t i = 0; i < book->clocks_met.count; i++)
        wanted += wants_clock(book, book->clocks_met.at[i]);
    if (wanted < 2)
        return true;
    tks_text clocks = list_clocks(book);
    warn("the records are of different clocks, which cannot be added up or compared: %s; %s",
         string_of(&clocks),
         book->wanted_clock ? "give each unit a clock of its own" : "pick one with --clock NAME");
    return false;
}

static _Noreturn void explain_no_records(const logbook *book, const char *path, int side) {
    if (book->gaps[side].limit_bytes)
        die("%s stopped at TICKSLOT_LOG_LIMIT before any record that can be used", path);
    if (book->wants_only_costs && !book->clocks_met.count)
        die(NO_COSTS);
    if (!book->wanted_clock || !book->clocks_met.count)
        exit(EXIT_ERROR); /* the reader has said why */
    tks_text clocks = list_clocks(book);
    die("%s has no record of the clock '%s'; the logs have %s", path, book->wanted_clock,
        string_of(&clocks));
}

/* ---- Files ---- */

static void read_side(logbook *book, char *const *paths, size_t count, int side) {
    size_t before = book->records.count;
    for (size_t i = 0; i < count; i++)
        if (!read_log(book, paths[i], side))
            exit(EXIT_ERROR); /* the reader has said why */
    if (!is_of_one_clock(book))
        exit(EXIT_ERROR);
    if (count && book->records.count == before)
        explain_no_records(book, paths[0], side);
}

/* The printers write to stdout, so that goes into the draft. */
static int answer_into(draft *file, const selection *input, const options *given,
                       answer *give_answer) {
    if (dup2(fileno(file->stream), STDOUT_FILENO) < 0)
        die("cannot write %s: %s", file->name, strerror(errno));
    int status = give_answer(input, given);
    if (fflush(stdout) != 0 || ferror(stdout))
        die("cannot write %s: %s", file->name, strerror(errno));
    return finish_draft(file) ? status : EXIT_ERROR;
}

int load_and_answer(const options *given, log_files logs, answer *give_answer) {
    bool to_file = given->output && strcmp(given->output, "-") != 0;
    draft *file = to_file ? open_output(given->output, NOT_A_LOG, logs.paths, logs.count) : NULL;
    logbook book = {.wanted_clock = given->clock, .wants_only_costs = given->wants_only_costs};
    read_side(&book, logs.paths, logs.old_count, OLD);
    read_side(&book, logs.paths + logs.old_count, logs.count - logs.old_count, NEW);
    link_hotspots(&book);
    selection input = select_from(&book, &given->selection);
    warn_of_omissions(&input);
    check_names(&input, given);
    return file ? answer_into(file, &input, given, give_answer) : give_answer(&input, given);
}

/* ---- The page of a comparison ---- */

/* A device such as /dev/null may take both. */
static bool is_standard_output(const char *name) {
    struct stat file;
    if (!strcmp(name, "-"))
        return true;
    return stat(name, &file) == 0 && !S_ISCHR(file.st_mode) && is_open_as(name, STDOUT_FILENO);
}

void check_page_file(const char *name, char *const *logs, size_t log_count) {
    if (is_standard_output(name))
        die("--html needs a file of its own, as standard output has the comparison");
    refuse_to_lose(name, NOT_A_LOG, logs, log_count);
    if (is_special(name)) { /* to open a pipe would end it for its reader */
        if (access(name, W_OK) != 0)
            die("cannot write %s: %s", name, strerror(errno));
        return;
    }
    draft *trial = open_draft(name);
    if (!trial)
        exit(EXIT_ERROR);
    for (size_t i = 0; i < log_count; i++)
        if (!strcmp(trial->final_path, logs[i]))
            die("%s is where a log goes, so the page needs another name", name);
    discard_draft(trial);
}

/* False, after a message, if it fails. */
static bool write_page_file(const options *given, const comparison *c) {
    breakdown where = break_down(c);
    draft *page = open_draft(given->html);
    if (!page)
        return false;
    write_comparison_page(page->stream, c, &where, given->sources);
    return finish_draft(page);
}

/* ---- Each command's answer ---- */

int answer_report(const selection *input, const options *given) {
    size_t slowest_count = given->json ? 0 : row_limit(&given->layout, USUAL_SLOWEST_KERNELS);
    report result = summarise(input, slowest_count);
    if (given->json)
        write_report(input, &result);
    else
        print_report(input, &result, &given->layout);
    return 0;
}

int answer_show(const selection *input, const options *given) {
    const pattern_list *patterns = &given->selection.wanted.kernels;
    kernel_list found = look_up_kernels(input, patterns->count == 1 ? patterns->at[0] : NULL);
    if (given->json)
        write_kernels(input, &found, &given->layout);
    else
        print_kernels(input, &found, &given->layout);
    return 0;
}

int answer_outliers(const selection *input, const options *given) {
    outliers result = find_outliers(input);
    if (given->json)
        write_outliers(input, &result, &given->layout);
    else
        print_outliers(input, &result, &given->layout);
    return 0;
}

int answer_overview(const selection *input, const options *given) {
    if (!input->book->costs.count)
        die(NO_COSTS);
    overview result = take_overview(input);
    if (given->json)
        write_overview(&result, &given->layout);
    else
        print_overview(&result, &given->layout, given->markdown);
    return 0;
}

int answer_scaling(const selection *input, const options *given) {
    scaling result = measure_scaling(input);
    if (given->json)
        write_scaling(input, &result, &given->layout);
    else
        print_scaling(input, &result, &given->layout);
    return 0;
}

#define HOW_TO_RECORD "make it with 'tickslot record --hotspots'"

int answer_hotspots(const selection *input, const options *given) {
    if (!input->book->hotspots.of_record)
        die("the log has no hotspots; " HOW_TO_RECORD);
    hotspots result = find_hotspots(input);
    if (given->json)
        write_functions(input, &result, &given->layout);
    else
        print_functions(input, &result, &given->layout);
    return 0;
}

int status_of(const comparison *result) {
    if (result->verdict == REGRESSION)
        return EXIT_REGRESSION;
    if (result->verdict == UNKNOWN)
        return EXIT_CANNOT_JUDGE;
    return 0;
}

int answer_diff(const selection *input, const options *given) {
    for (int side = OLD; side < SIDES && given->running.hotspots; side++)
        if (!input->book->hotspots.on_side[side])
            die("the %s log has no hotspots; " HOW_TO_RECORD, side == OLD ? "old" : "new");
    comparison result = compare_sides(input, &given->comparison);
    result.hotspots = compare_hotspots(&result);
    int status = status_of(&result);
    /* The page comes first, since a reader of stdout that leaves early ends the command. */
    if (given->html && !write_page_file(given, &result))
        status = EXIT_ERROR;
    if (given->json)
        write_comparison(&result, &given->layout);
    else
        print_comparison(&result, &given->layout, given->markdown);
    return status;
}

int answer_html(const selection *input, const options *given) {
    (void)given;
    survey result = take_survey(input);
    hotspots functions = find_hotspots(input);
    overview costs = take_overview(input);
    print_page(input, &result, &functions, &costs);
    return 0;
}

int answer_csv(const selection *input, const options *given) {
    (void)given;
    print_csv(input);
    return 0;
}

int answer_folded(const selection *input, const options *given) {
    (void)given;
    print_folded(input);
    return 0;
}
