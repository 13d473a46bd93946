/* Text for people: formatting, messages, phrases and the progress bar.
 *
 * A name from a log may hold any byte. It stays as it is while text is put together, and is escaped
 * once, on its way to the reader. */
#include "base.h"

#include <time.h>
#include <unistd.h>

const char *string_of(tks_text *text) {
    const char *string = tks_text_string(text);
    if (text->failed)
        out_of_memory();
    return string;
}

void append_arguments(tks_text *text, const char *format, va_list arguments) {
    enum { USUAL_SIZE = 128 };
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(room_in(text, USUAL_SIZE), USUAL_SIZE, format, arguments);
    if (size < 0)
        out_of_memory();
    if (size >= USUAL_SIZE)
        vsnprintf(room_in(text, (size_t)size + 1), (size_t)size + 1, format, again);
    va_end(again);
    text->length += (size_t)size;
}

void append(tks_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_arguments(text, format, arguments);
    va_end(arguments);
}

/* Whether all is printable ASCII, with no quote or backslash. Most text is, and then needs no
 * escape anywhere. It tests eight bytes at once: a byte's top bit ends up set if the byte is below
 * a space, above a tilde, or equal to one of those two. */
static inline uint64_t bytes_to_escape(const char *eight) {
    const uint64_t ones = 0x0101010101010101;
    uint64_t word;
    memcpy(&word, eight, sizeof word);
    uint64_t found = (word - ' ' * ones) | word | (word + ones);
    found |= ((word ^ '"' * ones) - ones) | ((word ^ '\\' * ones) - ones);
    return found & 0x80 * ones;
}

static inline bool is_plain(const char *bytes, size_t size) {
    enum { WORD = sizeof(uint64_t) };
    if (size < WORD) {
        for (; size; size--, bytes++)
            if (*bytes < ' ' || *bytes > '~' || *bytes == '"' || *bytes == '\\')
                return false;
        return true;
    }
    uint64_t found = bytes_to_escape(bytes + size - WORD);
    for (size_t at = 0; at + WORD < size; at += WORD)
        found |= bytes_to_escape(bytes + at);
    return !found;
}

void append_quoted(tks_text *text, const char *words) {
    size_t size = strlen(words);
    if (!is_plain(words, size)) {
        tks_put_json(text, words);
        if (text->failed)
            out_of_memory();
        return;
    }
    char *room = room_in(text, size + 2);
    room[0] = '"';
    memcpy(room + 1, words, size + 1);
    room[size + 1] = '"'; /* in place of the final zero */
    text->length += size + 2;
}

void append_visibly(tks_text *text, const char *words) {
    size_t size = strlen(words);
    if (is_plain(words, size))
        tks_put_bytes(text, words, size);
    else
        tks_put_visible(text, words);
}

static char *formatted_plainly(const char *format, va_list arguments) {
    char *string;
    if (vasprintf(&string, format, arguments) < 0)
        out_of_memory();
    return string;
}

char *formatted(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = formatted_plainly(format, arguments);
    va_end(arguments);
    return string;
}

/* ---- Messages ---- */

/* A new string, with control characters escaped. */
static char *formatted_visibly(const char *format, va_list arguments) {
    char *plain = formatted_plainly(format, arguments);
    tks_text visible = {0};
    append_visibly(&visible, plain);
    free(plain);
    string_of(&visible);
    return visible.bytes;
}

static void complain(const char *format, va_list arguments) {
    char *message = formatted_visibly(format, arguments);
    fflush(stdout);
    fprintf(stderr, "tickslot: %s\n", message);
    free(message);
}

void warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
}

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    exit(EXIT_ERROR);
}

/* ---- Phrases ---- */

static phrase phrase_from(tks_text *text) {
    phrase result;
    snprintf(result.text, sizeof result.text, "%s", string_of(text));
    tks_text_free(text);
    return result;
}

phrase phrase_of(const char *format, ...) {
    phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

phrase in_unit(uint64_t number, const char *unit) {
    tks_text text = {0};
    tks_put_amount(&text, number, unit);
    return phrase_from(&text);
}

phrase grouped(uint64_t number) {
    tks_text text = {0};
    tks_put_grouped(&text, number);
    return phrase_from(&text);
}

phrase counted(uint64_t number, const char *thing) {
    tks_text text = {0};
    tks_put_grouped(&text, number);
    tks_put(&text, " ");
    tks_put(&text, thing);
    if (number != 1)
        tks_put(&text, thing[strlen(thing) - 1] == 's' ? "es" : "s");
    return phrase_from(&text);
}

phrase percent(uint64_t part, uint64_t whole) {
    tks_text text = {0};
    tks_put_fixed(&text, whole ? rounded(1000 * fmin((double)part / (double)whole, 1)) : 0, 1);
    return phrase_from(&text);
}

phrase memory_size(uint64_t kib) {
    tks_text text = {0};
    tks_put_fixed(&text, rounded((double)kib * 10 / 1024), 1);
    tks_put(&text, " MiB");
    return phrase_from(&text);
}

phrase tenths_of_seconds(uint64_t ns) {
    enum { TENTH_NS = 100000000 };
    if (ns < TENTH_NS)
        return (phrase){"under 0.1 s"};
    tks_text text = {0};
    tks_put_fixed(&text, (ns + TENTH_NS / 2) / TENTH_NS, 1);
    tks_put(&text, " s");
    return phrase_from(&text);
}

/* ---- The progress bar ---- */

bool is_capable_terminal(int descriptor) {
    const char *kind = getenv("TERM");
    return !(kind && !strcmp(kind, "dumb")) && isatty(descriptor);
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

progress start_progress(void) {
    return (progress){seconds() + 0.3, is_capable_terminal(STDERR_FILENO), false};
}

void show_progress(progress *bar, double done, const char *format, ...) {
    static const char full[] = "##############################";
    enum { WIDTH = sizeof full - 1 };
    if (!bar->on_terminal || seconds() < bar->next_s)
        return;
    bar->next_s = seconds() + 0.1;
    bar->drawn = true;
    va_list arguments;
    va_start(arguments, format);
    char *label = formatted_visibly(format, arguments);
    va_end(arguments);
    if (isnan(done))
        fprintf(stderr, "\r%s\033[K", label);
    else
        fprintf(stderr, "\r[%-*.*s] %3.0f%% %s\033[K", WIDTH, (int)(fmin(done, 1) * WIDTH), full,
                100 * fmin(done, 1), label);
    free(label);
}

void end_progress(progress *bar) {
    if (bar->drawn)
        fputs("\r\033[K", stderr);
    bar->drawn = false;
}
