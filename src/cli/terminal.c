#include "terminal.h"

#include <time.h>
#include <unistd.h>
#include <wchar.h>

/* ---- Numbers ---- */

static phrase phrase_from(tks_text *text) {
    phrase result;
    snprintf(result.text, sizeof result.text, "%s", string_of(text));
    tks_text_free(text);
    return result;
}

phrase duration(uint64_t ns) {
    tks_text text = {0};
    tks_put_duration(&text, ns);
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
    tks_put(&text, number == 1 ? "" : thing[strlen(thing) - 1] == 's' ? "es" : "s");
    return phrase_from(&text);
}

phrase percent(uint64_t part, uint64_t whole) {
    tks_text text = {0};
    tks_put_fixed(&text, whole ? rounded(1000 * fmin((double)part / (double)whole, 1)) : 0, 1);
    return phrase_from(&text);
}

/* ---- Lines ---- */

static bool is_capable_terminal(int descriptor) {
    const char *kind = getenv("TERM");
    return !(kind && !strcmp(kind, "dumb")) && isatty(descriptor);
}

static void print_styled(style how, const char *text) {
    static const char *const codes[] = {[BOLD] = "1", [FAINT] = "2", [BAD] = "1;31", [GOOD] = "32"};
    const char *no_colour = getenv("NO_COLOR");
    if (how == PLAIN || (no_colour && *no_colour) || !is_capable_terminal(STDOUT_FILENO))
        fputs(text, stdout);
    else
        printf("\033[%sm%s\033[0m", codes[how], text);
}

void say(style how, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line = formatted_visibly(format, arguments);
    va_end(arguments);
    print_styled(how, line);
    putchar('\n');
    free(line);
}

/* ---- Columns ---- */

grid new_grid(const char *headings) {
    grid g = {0};
    for (const char *at = headings; *at; at += *at == '|') {
        if (*at == '<') {
            g.on_the_left |= 1u << g.columns;
            at++;
        }
        int length = (int)strcspn(at, "|");
        add_cell(&g, PLAIN, "%.*s", length, at);
        g.columns++;
        at += length;
    }
    return g;
}

void add_cell(grid *g, style how, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    PUSH(g->cells, (grid_cell){formatted_visibly(format, arguments), how});
    va_end(arguments);
}

void add_duration(grid *g, uint64_t ns) {
    add_cell(g, PLAIN, "%s", duration(ns).text);
}

void add_blanks(grid *g, size_t count) {
    while (count--)
        add_cell(g, PLAIN, "%s", "");
}

/* The text is UTF-8. A character that the C library does not know counts as one column. */
static int width_of(const char *text) {
    int width = 0;
    for (size_t length; *text; text += length) {
        length = tks_utf8_length(text);
        wchar_t wide;
        int columns = mbtowc(&wide, text, length) > 0 ? wcwidth(wide) : 1;
        width += columns < 0 ? 1 : columns;
    }
    return width;
}

void print_grid(grid *g) {
    enum { WIDEST = 44 }; /* a longer name pushes only its own row out of line */
    int *widths = allocate(g->columns, sizeof *widths);
    for (size_t i = 0; i < g->cells.count; i++) {
        int width = width_of(g->cells.at[i].text), *widest = &widths[i % g->columns];
        *widest = width > *widest && width <= WIDEST ? width : *widest;
    }
    int owed = 0; /* spaces are printed only before text, so that no line ends with one */
    for (size_t i = 0; i < g->cells.count; i++) {
        const grid_cell *cell = &g->cells.at[i];
        size_t column = i % g->columns;
        int spare = widths[column] - width_of(cell->text);
        spare = spare < 0 ? 0 : spare;
        bool left = g->on_the_left >> column & 1;
        owed += 2 + (left ? 0 : spare);
        if (*cell->text) {
            printf("%*s", owed, "");
            print_styled(cell->how, cell->text);
            owed = 0;
        }
        owed += left ? spare : 0;
        if (column + 1 == g->columns) {
            putchar('\n');
            owed = 0;
        }
        free(cell->text);
    }
    free(widths);
    free(g->cells.at);
}

/* ---- Progress ---- */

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
