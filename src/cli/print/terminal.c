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
    READABLE_NAME = 39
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

/* What the columns before the last take, if no name among them is wider than this. */
static size_t width_before_last(const grid *g, const column *columns, size_t widest_name) {
    size_t width = BEFORE_A_COLUMN;
    for (size_t i = 0; i + 1 < g->columns; i++)
        width += BEFORE_A_COLUMN +
                 at_most(columns[i].width, is_inner_name(g, i) ? widest_name : SIZE_MAX);
    return width;
}

/* The last column says what a row is of, so it gets half as much again as another name. If the
 * others would then be hard to read, it goes to lines of its own. */
static size_t room_for_inner_names(const grid *g, const column *columns, size_t width) {
    size_t last = columns[g->columns - 1].width, room = width;
    while (room >= READABLE_NAME * 2 / 3 &&
           width_before_last(g, columns, room) + at_most(last, room * 3 / 2) > width)
        room--;
    if (room >= READABLE_NAME * 2 / 3)
        return room;
    for (room = width;
         room > NARROW_NAME && width_before_last(g, columns, room) - BEFORE_A_COLUMN > width;)
        room--;
    return room;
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
