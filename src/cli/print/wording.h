/* The words that the commands share when they print for people: how a timer, a kernel or a section
 * is named, and the notes that follow several kinds of table. json_parts.h is its twin for JSON. */
#ifndef CLI_PRINT_WORDING_H
#define CLI_PRINT_WORDING_H

#include "../analysis/profile.h"
#include "../analysis/sizes.h"
#include "units.h"
#include "waiting_notes.h"

#define UNACCOUNTED "(unaccounted)"
#define UNNAMED "(unnamed)"
#define TOO_SHORT_MARK " ~"
#define NO_NAMED_KERNEL "No kernel has a name. TIME_KERNEL or dumpAllTimers gives one."

/* Timer NONE is UNACCOUNTED. */
const char *timer_label(const selection *input, size_t timer_index);
/* "Parse (recursive) ~" */
void add_timer_cell(grid *g, const selection *input, const timer_row *row);
/* Never empty. */
const char *shown_name(const kernel *k);
/* " [simd=16, stage=frag] #7" */
void put_tags_and_key(tks_text *text, const kernel *k);
/* " (unfinished) (4 threads, 1.2 ms elapsed)" */
void put_kernel_state(tks_text *text, const kernel *k);
/* "main [simd=16, stage=frag] #7", for a kernel with a name. */
void put_kernel_title(tks_text *text, const kernel *k);
/* "stage=frag", "(no stage)" or, by name, "main". The group may be null. */
void put_group_title(tks_text *text, const selection *input, const char *group);
/* "main [simd=16] #7 in a.c (unfinished) (4 threads, 1.2 ms elapsed)" */
void add_kernel_cell(grid *g, const kernel *k);
void add_group_cell(grid *g, const selection *input, const char *group);

/* " --timer RA --skip a*": the options that left something out. Each goes through `put_name`. */
void put_filters(tks_text *text, const selection *input, name_writer *put_name);

/* Prints what tells the section from the others, if anything does. */
void introduce_section(const selection *input, const section *s);
/* What a study of sizes made of repeats, and how much time had no size. */
void put_repeats_note(tks_text *lines, const selection *input, const size_coverage *c);
void put_sizeless_notes(tks_text *lines, const selection *input, const size_coverage *c);
/* Says both. */
void explain_coverage(const selection *input, const size_coverage *c);
void explain_too_short(void);

#endif
