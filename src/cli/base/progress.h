/* A bar on stderr for work that takes a while. It appears only on a terminal, only once the work
 * has gone on for a moment, and is redrawn ten times a second at most, so call it freely. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "base.h"

typedef struct progress {
    double next_s; /* when it may next be drawn; 0 has it drawn at the next call */
    bool on_terminal, drawn;
} progress;

progress start_progress(void);
/* `done` runs from 0 to 1, or is NAN if the end is not known. */
PRINTF_LIKE(3) void show_progress(progress *bar, double done, const char *format, ...);
/* Wipes the bar. It may be shown again. */
void end_progress(progress *bar);

/* Whether escape codes may be written to this descriptor. */
bool is_capable_terminal(int descriptor);

#endif
