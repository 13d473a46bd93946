/* How a clock's figures are shown to people. A time carries its unit wherever it stands. A count,
 * as of bytes or blocks, has its unit in a sentence and is bare in a column, under a line that
 * names the unit. Words such as "time" and "slowest" are only for times: a count is a "cost". */
#ifndef CLI_PRINT_UNITS_H
#define CLI_PRINT_UNITS_H

#include "../analysis/selection.h"
#include "terminal.h"

phrase amount(const selection *input, uint64_t figure);      /* "1.284 ms", "1,200 bytes" */
phrase cell_amount(const selection *input, uint64_t figure); /* "1.284 ms", "1,200" */

/* Picks the words that suit the unit. They may be formats. */
__attribute__((format_arg(2), format_arg(3))) const char *
by_unit(const selection *input, const char *for_time, const char *for_count);
const char *time_or_cost(const selection *input);

/* " by the arena clock"; nothing for elapsed time, or where the unit has said it. */
void put_clock(tks_text *text, const selection *input);
/* "Costs are in bytes by the arena clock."; nothing for elapsed time. */
void put_clock_note(tks_text *text, const selection *input);
void put_clock_note_with(tks_text *text, const selection *input, name_writer *put_name);
void introduce_clock(const selection *input);

#endif
