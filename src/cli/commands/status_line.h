/* A line that tells how a run is getting on: the kernels done, and the one that has run longest.
 *
 * The program that is run shares the terminal, and may be in the middle of a line or of a prompt.
 * So the status takes the bottom row, and the rows above it scroll without it. It appears only on a
 * terminal, in the foreground, and once the run has gone on for a moment; so call it freely. */
#ifndef CLI_COMMANDS_STATUS_LINE_H
#define CLI_COMMANDS_STATUS_LINE_H

#include "watch.h"

typedef struct status_line {
    FILE *log; /* as far as it has been counted; null if there is none, or no terminal */
    uint64_t kernels_done;
    uint64_t next_ns; /* when it may next be drawn */
    unsigned row;     /* the one that it has taken, from 1; or 0 */
    bool on_terminal;
} status_line;

/* Counts the kernels that are added to the log from now on. The path may be null. */
status_line begin_status_line(const char *log);
void show_status_line(status_line *line, watch *run);
/* Gives the row back. */
void end_status_line(status_line *line);

#endif
