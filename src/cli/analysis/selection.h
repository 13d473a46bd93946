/* A selection is what every analysis takes as its input: the kernels and timers of a logbook that
 * the user asked about. It is made in four steps:
 *
 *     join.h       joins records into kernels
 *     spawners.h   sets apart those that may hold a child process's time
 *     filters.h    picks the wanted ones, and rolls inner ones up
 *     selection.c  sorts those into sections, and decides how each timer is shown
 *
 * A section holds kernels whose times may be added up. Two tables may time the same ticks, and so
 * may a spawner and its child, so no analysis adds one section to another. */
#ifndef CLI_ANALYSIS_SELECTION_H
#define CLI_ANALYSIS_SELECTION_H

#include "filters.h"

typedef struct selection_rules { /* zeros select everything */
    filters wanted;
    const char *size_name; /* the counter that is a kernel's size, or null */
    bool with_spawners;    /* set nothing apart */
} selection_rules;

typedef struct section {
    const char *table;
    bool apart;          /* it holds the table's spawners */
    kernel_list kernels; /* in the order of the log */
} section;

typedef struct shown_timer {
    const char *id, *label; /* the id stands in for a label that its table repeats */
    const char *table;
    bool chosen;
} shown_timer;

typedef struct selection {
    const logbook *book;
    kernel_set all;         /* those that the filters left out too */
    shown_timer *timers;    /* by index in the logbook */
    LIST(section) sections; /* by table, with those that are apart last */
    size_t main_sections;   /* how many are not apart. Only these are ranked or fitted */
    size_t named_apart;     /* how many named kernels the others hold */
    bool several_tables;
    bool only_spawners; /* every kernel is a spawner's, so no section is apart */
    bool rolled_up;
    bool filters_timers; /* then a kernel's time is the self time of the chosen timers */
    bool by_size;        /* the rules named the size */
} selection;

/* The logbook must outlive the selection, and take no more records. */
selection select_from(const logbook *book, const selection_rules *rules);
void free_selection(selection *input);

/* The counter that the rules named as the size. NONE if they named none, or no kernel has it. */
size_t named_size_counter(const selection *input);
/* Whether the kernel lies in a section that is apart. */
bool is_apart(const selection *input, const kernel *k);

static inline const process *process_of(const selection *input, const kernel *k) {
    return &input->book->processes.at[k->process];
}

#endif
