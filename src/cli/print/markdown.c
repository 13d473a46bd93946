/* Shows a document in GitHub's Markdown, within the size of a comment. */
#include "pieces.h"

enum {
    MOST_BYTES = 65000, /* a comment may have 65,536 characters */
    MOST_ROWS = MOST_BYTES / 20,
    LONGEST_NAME = 80
};

/* ---- Names ---- */

/* Every name goes into a code span. A backslash would not do: a forge looks for mentions, issues
 * and emoji in the text that is left after the escapes are read, and skips only code. */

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

static void put_code_span(tks_text *text, const char *code) {
    if (!*code)
        return;
    const char *padding = needs_padding(code) ? " " : "";
    put_fence(text, code);
    append(text, "%s%s%s", padding, code, padding);
    put_fence(text, code);
}

/* A bar ends a cell even in a code span, unless it follows a backslash. Renderers disagree on one
 * that follows two, so a bar after a name's own backslash is spelt as its code. */
static void put_name_in_cell(tks_text *text, const char *name) {
    tks_text span = {0};
    put_code_span(&span, name);
    char last = '\0';
    for (const char *at = string_of(&span); *at; last = *at++) {
        if (*at == '|')
            tks_put(text, last == '\\' ? "\\x7C" : "\\|");
        else
            tks_put_bytes(text, at, 1);
    }
    tks_text_free(&span);
}

/* ---- Tables ---- */

static void put_left_out(tks_text *text, size_t count, const char *thing) {
    append(text, "*%s left out, to stay within what GitHub takes; `--json` has all.*\n\n",
           counted(count, thing).text);
}

static void put_cell(tks_text *text, piece_kind column, style how, const char *words) {
    tks_put(text, "| ");
    if (column == NAME_COLUMN || column == CHART_COLUMN)
        put_name_in_cell(text, words);
    else
        append(text, how != PLAIN && *words ? "**%s**" : "%s", words);
    tks_put(text, " ");
}

static bool is_empty_column(const grid *g, size_t column) {
    for (const piece *row = g->titles + g->columns; row < g->end; row += g->columns)
        if (*words_of(g->doc, &row[column]))
            return false;
    return true;
}

static void put_titles(tks_text *text, const grid *g, const index_list *shown) {
    for (size_t i = 0; i < shown->count; i++)
        put_cell(text, WORD_COLUMN, PLAIN, words_of(g->doc, &g->titles[shown->at[i]]));
    tks_put(text, "|\n");
    for (size_t i = 0; i < shown->count; i++)
        tks_put(text, g->titles[shown->at[i]].kind == FIGURE_COLUMN ? "|--:" : "|:--");
    tks_put(text, "|\n");
}

/* A page is narrow, so the column that says what a row is of comes first, and empty ones go. */
static void put_grid(tks_text *text, const grid *g, size_t most_rows) {
    size_t rows = at_most(g->rows, most_rows);
    index_list shown = {0};
    PUSH(shown, g->columns - 1);
    for (size_t column = 0; column + 1 < g->columns; column++)
        if (!is_empty_column(g, column))
            PUSH(shown, column);
    strings *cells = allocate(shown.count, sizeof *cells);
    for (size_t i = 0; i < shown.count; i++)
        cells[i] = cells_of(g, shown.at[i], rows, LONGEST_NAME);
    put_titles(text, g, &shown);
    for (size_t row = 0; row < rows; row++) {
        const piece *pieces = &g->titles[(row + 1) * g->columns];
        for (size_t i = 0; i < shown.count; i++)
            put_cell(text, g->titles[shown.at[i]].kind, pieces[shown.at[i]].how, cells[i].at[row]);
        tks_put(text, "|\n");
    }
    tks_put(text, "\n");
    if (rows < g->rows)
        put_left_out(text, g->rows - rows, "more row");
    for (size_t i = 0; i < shown.count; i++)
        free_strings(&cells[i]);
    free(cells);
    free(shown.at);
}

/* ---- The document ---- */

/* Lines of one kind that follow each other are one block. Returns the piece after it. */
static const piece *put_block(tks_text *text, const document *doc, const piece *first,
                              size_t most_lines) {
    static const char *const prefixes[] = {
        [HEADING] = "### ", [SENTENCE] = "> ", [NOTE] = "- ", [VERBATIM] = "    "};
    size_t count = 0;
    while (first + count < doc->pieces.at + doc->pieces.count && first[count].kind == first->kind)
        count++;
    for (size_t i = 0; i < at_most(count, most_lines); i++) {
        tks_put(text, prefixes[first->kind]);
        put_line(text, doc, &first[i], LONGEST_NAME, put_code_span);
        tks_put(text, "\n");
    }
    tks_put(text, "\n");
    if (count > most_lines)
        put_left_out(text, count - most_lines, "more line");
    return first + count;
}

static void put_document(tks_text *text, const document *doc, size_t most_rows) {
    for (size_t i = 0; i < doc->pieces.count;) {
        const piece *p = &doc->pieces.at[i], *next = p + 1;
        if (p->kind == TABLE) {
            grid g = grid_at(doc, p);
            put_grid(text, &g, most_rows);
        } else if (p->kind < GAP) {
            next = put_block(text, doc, p, most_rows);
        }
        i += (size_t)(next - p);
    }
}

/* Every table gets the same limit, so only the longest lose rows. */
void print_markdown(document *doc) {
    tks_text text = {0};
    size_t most_rows = MOST_ROWS;
    do {
        tks_text_clear(&text);
        put_document(&text, doc, most_rows);
        most_rows = most_rows * 3 / 4;
    } while (text.length > MOST_BYTES && most_rows);
    fputs(string_of(&text), stdout);
    tks_text_free(&text);
    empty_document(doc);
}
