/* The tables that people read. Numbers come first and names last, so that names of any script and
 * length line up. profile/rows.h has chosen the rows, their order and their marks. */
#ifndef TKS_TABLE_WRITER_H
#define TKS_TABLE_WRITER_H

#include "../profile/rows.h"

#include "../base/text.h"

/* " by the cpu clock"; nothing for elapsed time, or where the unit says as much. */
void tks_write_clock(tks_text *text, const char *clock, const char *unit);
/* What follows a kernel's name, as " [simd=16, stage=frag] #7". */
void tks_write_tags_and_key(tks_text *text, const tks_full_profile *full);
/* `word`, and the kernel's name with those. */
void tks_write_title(tks_text *text, const tks_full_profile *full, const char *word);
/* "kernel NAME: TIME", then the figures. */
void tks_write_table(tks_text *text, const tks_full_profile *full, tks_arrangement arrangement);
/* The rows, then the whole footer. */
void tks_write_figures(tks_text *text, const tks_full_profile *full, tks_arrangement arrangement);
/* The call tree, the flat list and the slowest kernels of a process. */
void tks_write_summary(tks_text *text, const tks_full_profile *full, const tks_summary *summary);

/* What follows a row's label, such as " (recursive)". */
void tks_write_marks(tks_text *text, unsigned marks);
/* The footer's parts, for a caller with rows of its own: a line for each counter and fault, and one
 * for the overhead. TKS_TOO_SHORT_NOTE follows where a row has that mark. */
void tks_write_counts(tks_text *text, const tks_profile *profile);
void tks_write_overhead(tks_text *text, const tks_full_profile *full);

#endif
