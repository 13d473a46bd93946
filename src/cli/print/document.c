/* A document is a flat list of pieces, whose words lie end to end in one text. So a table of
 * 100,000 rows costs little more than its bytes.
 *
 * Words are escaped as they come in. The text then holds no control character, which leaves one
 * free to mark where a name begins and ends. */
#include "pieces.h"
#include "shorten.h"

/* ---- Building ---- */

static void begin_piece(document *doc, piece_kind kind, style how) {
    PUSH(doc->pieces, (piece){kind, how, doc->text.length});
    tks_put_bytes(&doc->text, "", 1);
}

static piece *last_piece(const document *doc) {
    return &doc->pieces.at[doc->pieces.count - 1];
}

/* Adds to the last piece, before its final zero. */
static void extend(document *doc, const char *words, bool ends_at_a_name) {
    doc->text.length--;
    append_visibly(&doc->text, words);
    if (ends_at_a_name)
        tks_put(&doc->text, NAME_EDGE);
    tks_put_bytes(&doc->text, "", 1);
}

/* How many bytes the format gives, up to a place in it. */
static size_t size_up_to(const char *format, const char *place, va_list arguments) {
    char *start = formatted("%.*s", (int)(place - format), format);
    va_list copy;
    va_copy(copy, arguments);
    int size = vsnprintf(NULL, 0, start, copy);
    va_end(copy);
    free(start);
    return (size_t)size;
}

/* An argument may hold backticks too, so those that count are found by their place in the format.
 */
static void extend_by_format(document *doc, const char *format, va_list arguments) {
    static tks_text words;
    tks_text_clear(&words);
    va_list copy;
    va_copy(copy, arguments);
    append_arguments(&words, format, copy);
    va_end(copy);

    const char *rest = string_of(&words);
    const char *tick = last_piece(doc)->kind == CELL ? NULL : strchr(format, '`');
    for (; tick; tick = strchr(tick + 1, '`')) {
        char *edge = words.bytes + size_up_to(format, tick, arguments);
        *edge = '\0';
        extend(doc, rest, true);
        rest = edge + 1;
    }
    extend(doc, rest, false);
}

/* The body of a function whose last parameters are `format` and "...". */
#define EXTEND_BY_FORMAT(doc)                                                                      \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        extend_by_format(doc, format, arguments);                                                  \
        va_end(arguments);                                                                         \
    } while (0)

void add_heading(document *doc, const char *format, ...) {
    begin_piece(doc, HEADING, BOLD);
    EXTEND_BY_FORMAT(doc);
}

void add_sentence(document *doc, const char *format, ...) {
    begin_piece(doc, SENTENCE, PLAIN);
    EXTEND_BY_FORMAT(doc);
}

void add_note(document *doc, const char *format, ...) {
    begin_piece(doc, NOTE, PLAIN);
    EXTEND_BY_FORMAT(doc);
}

void add_hint(document *doc, const char *format, ...) {
    begin_piece(doc, NOTE, FAINT);
    EXTEND_BY_FORMAT(doc);
}

void add_cell(document *doc, const char *format, ...) {
    begin_piece(doc, CELL, PLAIN);
    EXTEND_BY_FORMAT(doc);
}

void add_words(document *doc, const char *format, ...) {
    if (!doc->pieces.count)
        begin_piece(doc, SENTENCE, PLAIN);
    EXTEND_BY_FORMAT(doc);
}

void set_style(document *doc, style how) {
    last_piece(doc)->how = how;
}

void add_footnote(document *doc) {
    if (doc->footnote)
        add_hint(doc, "%s", doc->footnote);
    doc->footnote = NULL;
}

void add_verbatim(document *doc, style how, tks_text *lines) {
    const char *rest = string_of(lines);
    for (size_t size; *rest; rest += size + (rest[size] == '\n')) {
        size = strcspn(rest, "\n");
        PUSH(doc->pieces, (piece){VERBATIM, how, doc->text.length});
        tks_put_bytes(&doc->text, rest, size);
        tks_put_bytes(&doc->text, "", 1);
    }
    tks_text_free(lines);
}

void add_gap(document *doc) {
    begin_piece(doc, GAP, PLAIN);
}

static piece_kind kind_of_column(char mark) {
    if (mark == '`')
        return NAME_COLUMN;
    return mark == '<' ? WORD_COLUMN : mark == '=' ? CHART_COLUMN : FIGURE_COLUMN;
}

void add_table(document *doc, const char *titles) {
    begin_piece(doc, TABLE, PLAIN);
    for (const char *at = titles; *at; at += *at == '|') {
        piece_kind kind = kind_of_column(*at);
        at += kind != FIGURE_COLUMN;
        int length = (int)strcspn(at, "|");
        begin_piece(doc, kind, PLAIN);
        add_words(doc, "%.*s", length, at);
        at += length;
    }
}

void add_figure(document *doc, phrase figure) {
    begin_piece(doc, CELL, PLAIN);
    extend(doc, figure.text, false);
}

void add_blanks(document *doc, size_t count) {
    for (size_t i = 0; i < count; i++)
        begin_piece(doc, CELL, PLAIN);
}

/* ---- Reading ---- */

char *words_of(const document *doc, const piece *p) {
    if (doc->text.failed)
        out_of_memory();
    return doc->text.bytes + p->start;
}

/* It takes the marks out where they lie, since a document is shown only once. */
static const char *plain_words_of(const document *doc, const piece *p) {
    char *words = words_of(doc, p), *kept = strchr(words, *NAME_EDGE);
    for (const char *at = kept; kept && (*kept = *at); at++)
        kept += *at != *NAME_EDGE;
    return words;
}

void empty_document(document *doc) {
    free(doc->pieces.at);
    tks_text_free(&doc->text);
    *doc = (document){0};
}

void save_document(document *doc, FILE *to) {
    for (size_t i = 0; i < doc->pieces.count; i++) {
        const piece *p = &doc->pieces.at[i];
        fprintf(to, "%c%c%s\n", 'a' + p->kind, 'a' + p->how, words_of(doc, p));
    }
    empty_document(doc);
}

void add_saved_documents(document *doc, FILE *from) {
    char *line = NULL;
    size_t capacity = 0;
    rewind(from);
    for (ssize_t size; (size = getline(&line, &capacity, from)) > 2;) {
        PUSH(doc->pieces, (piece){line[0] - 'a', line[1] - 'a', doc->text.length});
        line[size - 1] = '\0';
        tks_put_bytes(&doc->text, line + 2, (size_t)size - 2);
    }
    free(line);
}

grid grid_at(const document *doc, const piece *table) {
    const piece *end_of_document = doc->pieces.at + doc->pieces.count;
    grid g = {doc, .titles = table + 1, .end = table + 2, .columns = 1};
    for (; g.end < end_of_document && g.end->kind > TABLE; g.end++)
        g.columns += g.end->kind != CELL;
    g.rows = (size_t)(g.end - g.titles) / g.columns - 1;
    return g;
}

void free_strings(strings *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->at[i]);
    free((void *)list->at);
}

strings cells_of(const grid *g, size_t column, size_t rows, size_t width) {
    strings cells = {0};
    for (size_t row = 1; row <= rows; row++)
        PUSH(cells, formatted("%s", words_of(g->doc, &g->titles[row * g->columns + column])));
    if (g->titles[column].kind == NAME_COLUMN)
        shorten_names(cells.at, cells.count, width);
    return cells;
}

void put_line(tks_text *to, const document *doc, const piece *line, size_t name_width,
              void (*put_name)(tks_text *, const char *)) {
    char *copy = formatted("%s", words_of(doc, line));
    string_list between = {0};
    strings names = {0};
    for (char *rest = copy; rest;) {
        PUSH(between, strsep(&rest, NAME_EDGE));
        PUSH(names, formatted("%s", rest ? strsep(&rest, NAME_EDGE) : ""));
    }
    shorten_names(names.at, names.count, name_width);
    for (size_t i = 0; i < names.count; i++) {
        tks_put(to, between.at[i]);
        put_name(to, names.at[i]);
    }
    free_strings(&names);
    free((void *)between.at);
    free(copy);
}

void print_as_warnings(document *doc) {
    for (size_t i = 0; i < doc->pieces.count; i++)
        warn("%s", plain_words_of(doc, &doc->pieces.at[i]));
    empty_document(doc);
}

/* ---- JSON, and so the pages ---- */

static void write_joined(json_writer *out, const char *key, document *doc, const char *ending) {
    tks_text lines = {0};
    for (size_t i = 0; i < doc->pieces.count; i++) {
        tks_put(&lines, plain_words_of(doc, &doc->pieces.at[i]));
        tks_put(&lines, i + 1 < doc->pieces.count ? "\n" : ending);
    }
    if (lines.length)
        write_string(out, key, string_of(&lines));
    tks_text_free(&lines);
    empty_document(doc);
}

void write_lines(json_writer *out, const char *key, document *doc) {
    write_joined(out, key, doc, "\n");
}

void write_sentence(json_writer *out, const char *key, document *doc) {
    write_joined(out, key, doc, "");
}

static const char *const style_names[] = {
    [PLAIN] = "", [BOLD] = "bold", [FAINT] = "faint", [BAD] = "bad", [GOOD] = "good"};
static const char *const kind_names[] = {
    [HEADING] = "heading",  [SENTENCE] = "sentence",    [NOTE] = "note",
    [VERBATIM] = "note",    [FIGURE_COLUMN] = "figure", [WORD_COLUMN] = "word",
    [NAME_COLUMN] = "name", [CHART_COLUMN] = "word"};

static void write_grid_row(json_writer *out, const grid *g, const piece *cells) {
    style how = PLAIN;
    begin_array(out, NULL);
    for (const piece *cell = cells; cell < cells + g->columns; cell++) {
        write_string(out, NULL, words_of(g->doc, cell));
        how = cell->how == PLAIN ? how : cell->how;
    }
    write_string(out, NULL, style_names[how]);
    end_array(out);
}

static void write_grid(json_writer *out, const grid *g) {
    begin_array(out, "titles");
    for (size_t column = 0; column < g->columns; column++)
        write_string(out, NULL, words_of(g->doc, &g->titles[column]));
    end_array(out);
    begin_array(out, "kinds");
    for (size_t column = 0; column < g->columns; column++)
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): a title is no cell */
        write_string(out, NULL, kind_names[g->titles[column].kind]);
    end_array(out);
    begin_array(out, "rows");
    for (const piece *row = g->titles + g->columns; row < g->end; row += g->columns)
        write_grid_row(out, g, row);
    end_array(out);
}

void write_document(json_writer *out, const char *key, document *doc) {
    begin_array(out, key);
    for (size_t i = 0; i < doc->pieces.count; i++) {
        const piece *p = &doc->pieces.at[i];
        if (p->kind == GAP || p->kind > TABLE)
            continue;
        begin_object(out, NULL);
        if (p->kind == TABLE) {
            grid g = grid_at(doc, p);
            write_grid(out, &g);
        } else {
            write_string(out, "kind", kind_names[p->kind]);
            write_string(out, "style", style_names[p->how]);
            write_string(out, "text", plain_words_of(doc, p));
        }
        end_object(out);
    }
    end_array(out);
    empty_document(doc);
}
