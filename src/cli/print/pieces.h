/* How terminal.c and markdown.c read a document. */
#ifndef CLI_PRINT_PIECES_H
#define CLI_PRINT_PIECES_H

#include "document.h"

#define NAME_EDGE "\1"

char *words_of(const document *doc, const piece *p);
void empty_document(document *doc);

/* Appends a line's words. Each name in it is shortened, and goes through `put_name`. */
void put_line(tks_text *to, const document *doc, const piece *line, size_t name_width,
              void (*put_name)(tks_text *, const char *));

/* The pieces of one table: its titles, and then its cells. */
typedef struct grid {
    const document *doc;
    const piece *titles, *end;
    size_t columns, rows;
} grid;

grid grid_at(const document *doc, const piece *table);

typedef LIST(char *) strings;

/* The first so many cells of a column. If they are names, they are shortened to the width. */
strings cells_of(const grid *g, size_t column, size_t rows, size_t width);
void free_strings(strings *list);

#endif
