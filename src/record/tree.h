/* Call trees.
 *
 * A node stands for one call path. It is made once and never moves, so that slots, frames and
 * tallies can point at it. Counters and faults are childless nodes that keep their value in
 * `calls`, and the root's self time is the unaccounted time, so one mechanism moves them all. They
 * hang from the root, but for the fault of an abandoned timer, which hangs from its node. */
#ifndef TKS_TREE_H
#define TKS_TREE_H

#include "names.h"

enum { TKS_MAX_PATHS = 131072 };

typedef struct tks_figures {
    uint64_t calls, self;
    uint64_t total;              /* the timer's and not the path's, since recursion counts once */
    uint32_t recursive, running; /* not zero if so */
} tks_figures;

typedef struct tks_node {
    /* Since the last edge of a kernel. Only a recorder's tree uses these. */
    tks_cell calls, self, recursive;
    struct tks_slot *slot;         /* null unless a timer */
    struct tks_node *next_touched; /* null while not in the recorder's list */

    struct tks_node *parent, *next; /* `next` is in order of making, so parents come first */
    struct tks_node *first;         /* of this name; its `sum` alone holds the timer's total */
    struct tks_node *next_of_name;  /* from `first`, these lead to all the others */
    const tks_name *name;           /* null at the root */
    tks_figures sum;                /* of finished kernels; in other trees, all that there is */

    /* For whoever holds the tree's lock. */
    size_t place;          /* where it last went in a list; right only if that list agrees */
    struct tks_node *twin; /* the same path, in the tree that this one was last added to */
} tks_node;

typedef struct tks_tree { /* starts as zeros */
    tks_node root, *last;
    size_t path_count;
    struct tks_edge *edges; /* a hash table: (parent, name) to node */
    size_t edge_count, edge_capacity;
} tks_tree;

tks_node *tks_find_child(const tks_tree *tree, const tks_node *parent, const tks_name *name);
/* The same, made if need be. Past TKS_MAX_PATHS it hangs from the root. Null without memory. */
tks_node *tks_child(tks_tree *tree, tks_node *parent, const tks_name *name);
/* If the name is on the path from the root to `parent`, that node now serves as its child too. */
tks_node *tks_fold_recursion(tks_tree *tree, tks_node *parent, const tks_name *name);

/* Each gives the second tree's nodes their twins in the first. */
void tks_add_tree(tks_tree *to, tks_tree *more);
void tks_subtract_tree(tks_tree *from, tks_tree *part);
void tks_free_tree(tks_tree *tree);

/* All but the total. */
static inline void tks_add_path_figures(tks_figures *to, const tks_figures *more) {
    to->calls += more->calls;
    to->self += more->self;
    to->recursive += more->recursive;
    to->running |= more->running;
}

static inline void tks_add_to_sum(tks_node *node, const tks_figures *more) {
    tks_add_path_figures(&node->sum, more);
    if (more->total)
        node->first->sum.total += more->total;
}

#endif
