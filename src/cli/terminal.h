/* Text for people: numbers in words, lines, aligned columns, colour and progress.
 * All that takes a format escapes control characters, so any name may be passed. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "base.h"

/* Returned by value, for use as an argument: say("%s", duration(ns).text). */
typedef struct phrase {
    char text[64];
} phrase;

phrase duration(uint64_t ns);
phrase grouped(uint64_t number);
phrase counted(uint64_t number, const char *thing); /* "1 kernel", "1,200 processes" */
phrase percent(uint64_t part, uint64_t whole);      /* without the sign */

/* Shown only on a terminal, and not under NO_COLOR. */
typedef enum style { PLAIN, BOLD, FAINT, BAD, GOOD } style;

PRINTF_LIKE(2) void say(style how, const char *format, ...);

typedef struct grid_cell {
    char *text;
    style how;
} grid_cell;

typedef struct grid {
    size_t columns;
    uint32_t on_the_left; /* a bit for each column */
    LIST(grid_cell) cells;
} grid;

/* Headings are parted by '|'. One that begins with '<' makes a column of names, set to the left. */
grid new_grid(const char *headings);
PRINTF_LIKE(3) void add_cell(grid *g, style how, const char *format, ...);
void add_duration(grid *g, uint64_t ns);
void add_blanks(grid *g, size_t count);
/* Prints it, and frees it. */
void print_grid(grid *g);

/* A bar on stderr, if that is a terminal and the work has gone on for a while. */
typedef struct progress {
    double next_s;
    bool on_terminal, drawn;
} progress;

progress start_progress(void);
/* `done` runs from 0 to 1, or is NAN if the end is not known. */
PRINTF_LIKE(3) void show_progress(progress *bar, double done, const char *format, ...);
void end_progress(progress *bar);

#endif
