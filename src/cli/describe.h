/* The ways in which every command names a kernel, a timer or a section, and prints a tally. */
#ifndef CLI_DESCRIBE_H
#define CLI_DESCRIBE_H

#include "json_writer.h"
#include "tally.h"
#include "terminal.h"

#define UNACCOUNTED "(unaccounted)" /* the label of timer NONE */

const char *timer_label(const logbook *book, size_t timer_index);
/* "main in a.c (unfinished)" */
void add_kernel_cell(grid *g, const kernel *k);
/* Prints what sets the section apart from the others, if anything does. */
void introduce_section(const logbook *book, const section *s);
/* For commands that rank kernels: says what was left out as the spawners'. */
void mention_spawners(const logbook *book);
void explain_too_short(void);

/* These write members of an object that is open. */
void write_table_name(json_writer *out, const char *table);
void write_timer_name(json_writer *out, const logbook *book, size_t timer_index);
void write_kernel_name(json_writer *out, const logbook *book, const kernel *k);
void write_figures(json_writer *out, const figures *f);
void write_counters(json_writer *out, const tally *sum);

/* A tally in the form that the library's table writer takes. */
tks_full_profile take_snapshot(const tally *sum);
void free_snapshot(tks_full_profile *snapshot);
/* Whether the tree has all that there is to show, and --flat or --timer did not ask otherwise. */
bool shows_as_tree(const tally *sum);

#endif
