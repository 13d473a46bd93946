/* All that the command says to people goes into a document first: headings, sentences, tables and
 * notes. One document can then be shown on a terminal, in Markdown or in a page.
 *
 *     document doc = {0};
 *     add_heading(&doc, "The slowest of %s", counted(count, "kernel").text);
 *     add_table(&doc, "Time|<Verdict|`Kernel");
 *     for (each row) {
 *         add_figure(&doc, cell_amount(input, row->ns));
 *         add_cell(&doc, "slow");
 *         set_style(&doc, BAD);
 *         add_cell(&doc, "%s", row->name);
 *     }
 *     add_note(&doc, "Most of it is in `%s`.", label);
 *     print_document(&doc);
 *
 * Control characters are escaped, so any name may be passed. In the format of a line, backticks
 * stand around a name of the user's. Markdown sets that as code, and the other forms drop them. */
#ifndef CLI_PRINT_DOCUMENT_H
#define CLI_PRINT_DOCUMENT_H

#include "../base/base.h"

typedef enum style { PLAIN, BOLD, FAINT, BAD, GOOD } style;

typedef enum piece_kind {
    HEADING,
    SENTENCE,
    NOTE,
    VERBATIM,
    GAP,
    TABLE, /* its columns follow it, and then its cells */
    FIGURE_COLUMN,
    WORD_COLUMN,
    NAME_COLUMN,
    CHART_COLUMN,
    CELL
} piece_kind;

typedef struct piece {
    piece_kind kind;
    style how;
    size_t start; /* of its words in the document's text. They end with a zero */
} piece;

typedef struct document { /* starts as zeros */
    LIST(piece) pieces;
    tks_text text;
    const char *footnote; /* that a cell has asked for, until it is added */
} document;

/* ---- Lines ---- */

PRINTF_LIKE(2) void add_heading(document *doc, const char *format, ...);
/* A sentence leads, and a note follows the figures. A hint is a note that is faint. */
PRINTF_LIKE(2) void add_sentence(document *doc, const char *format, ...);
PRINTF_LIKE(2) void add_note(document *doc, const char *format, ...);
PRINTF_LIKE(2) void add_hint(document *doc, const char *format, ...);
/* A hint, if a cell has asked for one since the last. */
void add_footnote(document *doc);
/* Lines that are laid out and escaped already. It frees them. */
void add_verbatim(document *doc, style how, tks_text *lines);
/* An empty line on a terminal. Markdown parts its blocks by itself. */
void add_gap(document *doc);

/* ---- Tables ---- */

/* The columns' titles are parted by '|'. A column holds figures, set to the right, unless its title
 * begins with '<' for our own words, '`' for the user's names or '=' for a chart in signs. The last
 * column says what the row is of. */
void add_table(document *doc, const char *titles);
/* Cells fill the table row after row. */
PRINTF_LIKE(2) void add_cell(document *doc, const char *format, ...);
void add_figure(document *doc, phrase figure);
void add_blanks(document *doc, size_t count);

/* ---- The line or cell that was added last ---- */

/* Goes on with it. In an empty document, it begins a sentence. */
PRINTF_LIKE(2) void add_words(document *doc, const char *format, ...);
void set_style(document *doc, style how);

/* ---- From one process to another ---- */

/* It leaves the document empty. The caller checks the stream for errors. */
void save_document(document *doc, FILE *to);
/* Adds all that were saved there, from the stream's start. */
void add_saved_documents(document *doc, FILE *from);

/* ---- Showing it. Each of these leaves the document empty. ---- */

/* On stdout, with long names shortened. Colour shows only on a terminal, and not under NO_COLOR. */
void print_document(document *doc);
void print_markdown(document *doc);
/* An array of its lines, as {kind, style, text}, and its tables, as {titles, kinds, rows}. A row is
 * its cells and then the style of the last that has one. */
void write_document(json_writer *out, const char *key, document *doc);
/* The rest are for a document with no table. This makes each line a message on stderr. */
void print_as_warnings(document *doc);
/* One string of JSON, or nothing if the document is empty. The first ends each line with a newline,
 * and the second leaves out the last of those. */
void write_lines(json_writer *out, const char *key, document *doc);
void write_sentence(json_writer *out, const char *key, document *doc);

#endif
