/* The rows of a comparison as grids, which the terminal and Markdown share. Each of those picks its
 * own rows. In every grid the last column names the row. */
#ifndef CLI_PRINT_DIFF_GRIDS_H
#define CLI_PRINT_DIFF_GRIDS_H

#include "diff_wording.h"

enum { VERDICT_COLUMN = 4, USUAL_KERNELS = 5 };

typedef LIST(const change *) picked_rows;

/* Adds the first `count` rows of the list, or all that it has. */
void pick_first(picked_rows *picked, const change_list *rows, size_t count);

/* For true totals, wholes and timers. */
grid grid_of_timers(const selection *input, const comparison *c, const picked_rows *rows);
/* The lines that explain that grid's marks. */
void put_timer_legend(tks_text *lines, const picked_rows *rows);

typedef grid grid_maker(const selection *input, const comparison *c, const picked_rows *rows);
grid_maker grid_of_kernels, grid_of_unmatched;

#endif
