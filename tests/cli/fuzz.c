/* For libFuzzer: reads any bytes as a log, then runs every command on what was read.
 * The first byte chooses the options. A form feed, if there is one, parts diff's two sides. */
#include "reading.h"

#include "../../src/cli/commands.h"

static options choose_options(unsigned bits) {
    static const char *some[] = {"*A*"}, *all[] = {"*"};
    return (options){.json = bits & 1,
                     .flat = bits & 2,
                     .roll_up = bits & 4,
                     .by = bits & 8 ? "SIZE" : NULL,
                     .timers = {some, (bits & 16) != 0, 1},
                     .kernels = {all, (bits & 32) != 0, 1},
                     .threshold = DEFAULT_THRESHOLD};
}

static void print_everything(const logbook *book) {
    logbook_printer *const printers[] = {print_report, print_outliers, print_diff,
                                         print_csv,    print_folded,   print_page};
    for (size_t i = 0; i < COUNT_OF(printers); i++)
        printers[i](book);
    if (book->chosen->by)
        print_scaling(book);
    if (book->chosen->kernels.count)
        print_kernels(book);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size < 2)
        return 0;
    options chosen = choose_options(bytes[0]);
    logbook book = {.chosen = &chosen};
    const uint8_t *old = bytes + 1, *end = bytes + size, *feed = memchr(old + 1, '\f', size - 2);
    const uint8_t *new = feed ? feed : old;
    if (read_bytes(&book, old, (size_t)((feed ? feed : end) - old), OLD) &&
        read_bytes(&book, new, (size_t)(end - new), NEW)) {
        assemble(&book);
        if (book.sections.count)
            print_everything(&book);
    }
    free_logbook(&book);
    return 0;
}
