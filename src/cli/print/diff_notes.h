/* The sentences of a comparison, which the terminal, Markdown and the page share. Each function
 * puts whole lines, and none if it has nothing to tell. */
#ifndef CLI_PRINT_DIFF_NOTES_H
#define CLI_PRINT_DIFF_NOTES_H

#include "diff_wording.h"

/* A comparison, and how to write the names in it. */
typedef struct telling {
    const selection *input;
    const comparison *c;
    name_writer *put_name;
} telling;

/* "Regression in: Parse; 2 kernels" */
void put_conclusion(tks_text *lines, const telling *t);
/* What to do about a doubt. */
void put_remedy(tks_text *lines, const telling *t);
/* "10 old runs against 10 new runs; 12 named kernels compared" */
void put_extent(tks_text *lines, const telling *t);
/* That, and the unit and clock unless they are the usual. */
void put_introduction(tks_text *lines, const telling *t);
/* Memory, coverage, what was not compared, repetition, waiting and trifles. Coverage and waiting
 * have lines for each table, and each stops at `most_lines`. */
void put_comparison_notes(tks_text *lines, const telling *t, size_t most_lines);
/* What a terminal gets on stderr, and a result that is passed on must carry itself. */
void put_warnings(tks_text *lines, const telling *t);

#endif
