/* The whole costs of an imported build: its files, headers, templates and functions, each with all
 * that is inside it. `overview` ranks them, and a comparison sets them old against new.
 *
 * Costs overlap, since a header holds other headers and templates too. So they are never added up,
 * and they decide no verdict. */
#ifndef CLI_ANALYSIS_COSTS_H
#define CLI_ANALYSIS_COSTS_H

#include "selection.h"

/* ---- What one file is charged ---- */

/* What a cost is of. Names are as --rename left them. */
typedef struct subject {
    cost_kind kind;
    const char *name;
    const char *file; /* of a function, which is another subject in each file; else null */
    size_t set;       /* of a template or a function: another subject. Else NONE */
    size_t open;      /* how many of its spans are around the one in hand */
} subject;

/* A header, as it was reached from a source file. */
typedef struct chain {
    size_t includer; /* another chain, or NONE */
    size_t header;   /* a subject */
} chain;

/* One include, instantiation or compile. */
typedef struct charge {
    size_t subject;
    size_t chain; /* of a header; else NONE */
    uint64_t ns, part_ns;
} charge;

typedef struct subject_book {
    const selection *input;
    LIST(subject) subjects;
    LIST(chain) chains;
    LIST(charge) charges; /* of the kernel in hand */

    /* The rest is costs.c's own. */
    dictionary subject_numbers, chain_numbers, set_names;
    renamer names;
    tks_text set_name;
} subject_book;

subject_book new_subject_book(const selection *input);
/* No more subjects than this will ever be listed. */
size_t most_subjects(const selection *input);
/* Replaces the book's charges. A span inside another of its subject gives none, so that a recursion
 * counts once. */
void list_charges(subject_book *book, const kernel *k);

/* ---- The overview ---- */

typedef struct row_range {
    size_t first, count;
} row_range;

typedef struct cost_row {
    const subject *subject;
    uint64_t ns, part_ns, times;

    /* A header's time is split by who includes it, and each includer's part by chain. */
    row_range includers;     /* of a header: in the overview's, costliest first */
    row_range chains;        /* of an includer: likewise. A header has only the count */
    size_t chain;            /* of a chain, in the book's */
    bool is_part_of_another; /* no source file includes it, and one header has nine tenths of it */
} cost_row;

typedef LIST(cost_row) cost_rows;

typedef struct overview {
    subject_book book;
    cost_rows of_kind[COST_KINDS]; /* costliest first */
    cost_rows includers, chains;   /* their subject is the header that is included */
} overview;

/* A file that several runs repeat counts once, at its fastest. */
overview take_overview(const selection *input);

#endif
