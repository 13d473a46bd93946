#include "markdown.h"

/* In characters. The end gets more, since a path has its file there, and a kernel its tags. */
enum { KEPT_AT_START = 30, KEPT_AT_END = 50, LONGEST_NAME = KEPT_AT_START + 1 + KEPT_AT_END };
#define ELLIPSIS "\xE2\x80\xA6"

/* ---- Names ---- */

static const char *skip_characters(const char *at, size_t count) {
    for (; count && *at; count--)
        at += tks_utf8_length(at);
    return at;
}

static size_t count_characters(const char *at) {
    size_t count = 0;
    for (; *at; at += tks_utf8_length(at))
        count++;
    return count;
}

/* Keeps the start, and returns where the end that is to be kept begins. */
static const char *drop_middle(tks_text *to, const char *name) {
    size_t count = count_characters(name);
    if (count <= LONGEST_NAME)
        return name;
    tks_put_bytes(to, name, (size_t)(skip_characters(name, KEPT_AT_START) - name));
    tks_put(to, ELLIPSIS);
    return skip_characters(name, count - KEPT_AT_END);
}

/* The last slash before any tags, or else the start. */
static const char *find_file(const char *name) {
    const char *tags = strstr(name, " ["), *file = name;
    for (const char *at = name; *at && at != tags; at++)
        if (*at == '/' || *at == '\\')
            file = at;
    return file;
}

/* Where long tags would push out a path's file, its folders go instead. */
static const char *drop_folders(tks_text *to, const char *name) {
    const char *file = find_file(name), *middle = skip_characters(name, KEPT_AT_START);
    if (count_characters(file) <= KEPT_AT_END)
        return name;
    tks_put_bytes(to, name, (size_t)((file < middle ? file : middle) - name));
    if (file > middle)
        tks_put(to, ELLIPSIS);
    return file;
}

static tks_text visible_and_short(const char *name) {
    tks_text whole = {0}, cut = {0};
    tks_put_visible(&whole, name);
    const char *rest = drop_folders(&cut, string_of(&whole));
    rest = drop_middle(&cut, rest);
    tks_put(&cut, rest);
    tks_text_free(&whole);
    return cut;
}

static bool has_backticks(const char *code, size_t just_so_many) {
    for (const char *run = code; (run = strchr(run, '`')); run += strspn(run, "`"))
        if (strspn(run, "`") == just_so_many)
            return true;
    return false;
}

/* The shortest that the code does not hold, since renderers give up on long ones. */
static void put_fence(tks_text *text, const char *code) {
    size_t length = 0;
    do
        tks_put(text, "`");
    while (has_backticks(code, ++length));
}

/* A renderer takes one space off each end, unless there are only spaces. */
static bool needs_padding(const char *code) {
    if (!code[strspn(code, " ")])
        return false;
    return strchr("` ", code[0]) || strchr("` ", code[strlen(code) - 1]);
}

void put_markdown_name(tks_text *text, const char *name) {
    if (!*name)
        return;
    tks_text shown = visible_and_short(name);
    const char *code = string_of(&shown);
    const char *padding = needs_padding(code) ? " " : "";
    put_fence(text, code);
    put_part(text, "%s%s%s", padding, code, padding);
    put_fence(text, code);
    tks_text_free(&shown);
}

/* ---- Blocks ---- */

void print_markdown_lines(const char *prefix, tks_text *lines) {
    for (const char *line = string_of(lines); *line; line = strchr(line, '\n') + 1)
        printf("%s%.*s\n", prefix, (int)strcspn(line, "\n"), line);
    if (lines->length)
        putchar('\n');
    tks_text_free(lines);
}

/* A bar ends a cell even in a code span, unless it follows a backslash. Renderers disagree on one
 * that follows two, so a bar after a name's own backslash is spelt as its code. */
static void print_name_in_cell(const char *name) {
    tks_text span = {0};
    put_markdown_name(&span, name);
    char last = '\0';
    for (const char *at = string_of(&span); *at; last = *at++) {
        if (*at == '|')
            fputs(last == '\\' ? "\\x7C" : "\\|", stdout);
        else
            putchar(*at);
    }
    tks_text_free(&span);
}

static void print_words_in_cell(const grid_cell *cell) {
    bool stands_out = cell->how != PLAIN && *cell->text;
    printf(stands_out ? "**%s**" : "%s", cell->text);
}

static bool is_empty_column(const grid *g, size_t column) {
    size_t columns = g->on_the_left.count;
    for (size_t i = columns + column; i < g->cells.count; i += columns)
        if (*g->cells.at[i].text)
            return false;
    return true;
}

static index_list columns_to_show(const grid *g) {
    size_t last = g->on_the_left.count - 1;
    index_list shown = {0};
    PUSH(shown, last);
    for (size_t column = 0; column < last; column++)
        if (!is_empty_column(g, column))
            PUSH(shown, column);
    return shown;
}

static void print_headings(const grid *g, const index_list *shown) {
    for (size_t i = 0; i < shown->count; i++)
        printf("| %s ", g->cells.at[shown->at[i]].text);
    puts("|");
    for (size_t i = 0; i < shown->count; i++)
        fputs(g->on_the_left.at[shown->at[i]] ? "|:--" : "|--:", stdout);
    puts("|");
}

void print_markdown_grid(grid *g, size_t own_words) {
    size_t columns = g->on_the_left.count;
    index_list shown = columns_to_show(g);
    print_headings(g, &shown);
    for (size_t row = columns; row < g->cells.count; row += columns) {
        for (size_t i = 0; i < shown.count; i++) {
            size_t column = shown.at[i];
            fputs("| ", stdout);
            if (g->on_the_left.at[column] && column != own_words)
                print_name_in_cell(g->cells.at[row + column].text);
            else
                print_words_in_cell(&g->cells.at[row + column]);
            putchar(' ');
        }
        puts("|");
    }
    putchar('\n');
    free(shown.at);
    free_grid(g);
}
