/* Shows a document on a terminal, within its width. Figures are never cut, so it is names that give
 * way: they are shortened, and where little room is left, a row's own name gets a line to itself.
 */
#include "pieces.h"
#include "shorten.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum {
    WIDTH_OF_A_FILE = 160, /* or of a pipe */
    BEFORE_A_COLUMN = 2,
    BEFORE_AN_OWN_LINE = 6,
    NARROW_NAME = 16,
    READABLE_NAME = 40
};

/* 0 if standard output is no terminal, or does not say. */
static size_t terminal_width(void) {
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || !size.ws_col)
        return 0;
    return size.ws_col > READABLE_NAME ? size.ws_col : READABLE_NAME;
}

static size_t width_of_words(const char *words) {
    return width_of(words, strlen(words));
}

static bool shows_colour(void) {
    const char *no_colour = getenv("NO_COLOR");
    if (no_colour && *no_colour)
        return false;
    return is_capable_terminal(STDOUT_FILENO);
}

static void print_styled(style how, const char *text) {
    static const char *const codes[] = {[BOLD] = "1", [FAINT] = "2", [BAD] = "1;31", [GOOD] = "32"};
    if (how != PLAIN && shows_colour())
        printf("\033[%sm%s\033[0m", codes[how], text);
    else
        fputs(text, stdout);
}

/* ---- Tables ---- */

typedef struct column {
    size_t width;
    strings cells;
} column;

static size_t full_width(const grid *g, size_t index) {
    uint64_t width = 0;
    for (const piece *cell = &g->titles[index]; cell < g->end; cell += g->columns)
        raise_to(&width, width_of_words(words_of(g->doc, cell)));
    return (size_t)width;
}

static bool is_inner_name(const grid *g, size_t index) {
    return g->titles[index].kind == NAME_COLUMN && index + 1 < g->columns;
}

/* The last column says what a row is of, so the other names share a third of what is left. */
static size_t room_for_inner_names(const grid *g, const column *columns, size_t width) {
    size_t left = width, inner = 0, last = columns[g->columns - 1].width;
    for (size_t i = 0; i < g->columns; i++) {
        bool is_fixed = !is_inner_name(g, i) && i + 1 < g->columns;
        left = minus(left, BEFORE_A_COLUMN + (is_fixed ? columns[i].width : 0));
        inner += is_inner_name(g, i);
    }
    uint64_t room = left / 3;
    raise_to(&room, minus(left, last));
    if (left < NARROW_NAME + at_most(last, READABLE_NAME))
        room = left; /* the last column will go to its own lines */
    return inner && room / inner > NARROW_NAME ? (size_t)room / inner : NARROW_NAME;
}

/* Returns the room that is left on a row's line for its last column. */
static size_t lay_out(const grid *g, column *columns, size_t width) {
    for (size_t i = 0; i < g->columns; i++)
        columns[i].width = full_width(g, i);
    size_t inner_room = room_for_inner_names(g, columns, width), left = width - BEFORE_A_COLUMN;
    size_t last = g->columns - 1;
    for (size_t i = 0; i < last; i++) {
        if (is_inner_name(g, i))
            columns[i].width = at_most(columns[i].width, inner_room);
        columns[i].cells = cells_of(g, i, g->rows, columns[i].width);
        left = minus(left, BEFORE_A_COLUMN + columns[i].width);
    }
    columns[last].cells =
        cells_of(g, last, g->rows, left >= READABLE_NAME ? left : width - BEFORE_AN_OWN_LINE);
    return left;
}

/* Row 0 has the titles. Spaces are held back until text follows them, so that no line ends with
 * one. */
static void print_row(const grid *g, const column *columns, size_t row, size_t last_room) {
    size_t spaces = 0;
    for (size_t i = 0; i < g->columns; i++) {
        const char *words = row ? columns[i].cells.at[row - 1] : words_of(g->doc, &g->titles[i]);
        size_t width = width_of_words(words), padding = minus(columns[i].width, width);
        size_t before = g->titles[i].kind == FIGURE_COLUMN ? padding : 0;
        spaces += BEFORE_A_COLUMN + before;
        if (i + 1 == g->columns && width > last_room) {
            putchar('\n');
            spaces = BEFORE_AN_OWN_LINE;
        }
        if (*words) {
            printf("%*s", (int)spaces, "");
            print_styled(g->titles[row * g->columns + i].how, words);
            spaces = 0;
        }
        spaces += padding - before;
    }
    putchar('\n');
}

static void print_grid(const grid *g, size_t width) {
    column *columns = allocate(g->columns, sizeof *columns);
    size_t last_room = lay_out(g, columns, width);
    for (size_t row = 0; row <= g->rows; row++)
        print_row(g, columns, row, last_room);
    for (size_t i = 0; i < g->columns; i++)
        free_strings(&columns[i].cells);
    free(columns);
}

/* ---- Lines ---- */

/* A line that is laid out already has its name last, after two blanks. */
static void print_verbatim(const document *doc, const piece *line, size_t width) {
    const char *words = words_of(doc, line), *last = words;
    for (const char *gap = words; (gap = strstr(gap, "  ")); gap++)
        last = gap + 2;
    uint64_t room = minus(width, width_of(words, (size_t)(last - words)));
    raise_to(&room, NARROW_NAME);
    char *name = formatted("%s", last);
    shorten_names(&name, 1, (size_t)room);
    char *whole = formatted("%.*s%s", (int)(last - words), words, name);
    print_styled(line->how, whole);
    free(whole);
    free(name);
}

static void break_between_words(char *words, size_t width) {
    char *line = words, *blank = NULL;
    for (char *end = words; *end;) {
        end += strspn(end, " ");
        end += strcspn(end, " ");
        if (blank && width_of(line, (size_t)(end - line)) > width) {
            *blank = '\n';
            line = blank + 1;
        }
        blank = end;
    }
}

/* In a file, a sentence stays on one line, for grep. */
static void print_line(const document *doc, const piece *line, size_t width, bool is_terminal) {
    tks_text text = {0};
    put_line(&text, doc, line, width * 2 / 3, tks_put);
    string_of(&text);
    if (is_terminal && text.length)
        break_between_words(text.bytes, width);
    print_styled(line->how, string_of(&text));
    tks_text_free(&text);
}

void print_document(document *doc) {
    size_t told_width = terminal_width(), width = told_width ? told_width : WIDTH_OF_A_FILE;
    for (size_t i = 0; i < doc->pieces.count; i++) {
        const piece *p = &doc->pieces.at[i];
        if (p->kind == TABLE) {
            grid g = grid_at(doc, p);
            print_grid(&g, width);
        } else if (p->kind < TABLE) {
            if (p->kind == VERBATIM)
                print_verbatim(doc, p, width);
            else
                print_line(doc, p, width, told_width);
            putchar('\n');
        }
    }
    empty_document(doc);
}
