/* Call trees, and lists of figures for their nodes.
 *
 * A node stands for one call path. It is made once and never moves, so that slots, frames and
 * tallies can point at it. Counters and faults are childless nodes that keep their value in
 * `calls`, and the root's self time is the unaccounted time, so one mechanism moves them all. They
 * hang from the root, but for the fault of an abandoned timer, which hangs from its node. */
#ifndef TKS_TREE_H
#define TKS_TREE_H

#include "../base/memory.h"

#include "../output/table.h"
#include "../profile/marks.h"
#include "../record/faults.h"

enum { TKS_MAX_PATHS = 131072, TKS_SLOWEST = 10 };

typedef enum tks_name_kind { TKS_TIMER, TKS_COUNTER, TKS_FAULT } tks_name_kind;

typedef struct tks_name {
    const char *id, *label, *written; /* `written` is the label as the user gave it */
    tks_name_kind kind;
    int index;                /* the value of its enum */
    tks_text quoted, opening; /* a timer's JSON for the trace and the log, from its first use on */
} tks_name;

typedef struct tks_figures {
    uint64_t calls, self;
    uint64_t total; /* a share of the timer's flat total; only the sum over its nodes has meaning */
    uint32_t recursive, running; /* not zero if so */
} tks_figures;

typedef struct tks_node {
    /* Since the last edge of a kernel. Only a recorder's tree uses these. */
    tks_cell calls, self, recursive;
    struct tks_slot *slot;         /* null unless a timer */
    struct tks_node *next_touched; /* null while not in the recorder's list */

    struct tks_node *parent, *next; /* `next` is in order of making, so parents come first */
    const tks_name *name;           /* null at the root */
    tks_figures sum;                /* of finished kernels; in other trees, all that there is */

    /* Scratch, for whoever holds the tree's lock. */
    size_t place;
    struct tks_node *twin;
} tks_node;

typedef struct tks_tree { /* starts as zeros */
    tks_node root, *last;
    size_t path_count;
    struct tks_edge *edges; /* a hash table: (parent, name) to node */
    size_t edge_count, edge_capacity;
} tks_tree;

tks_node *tks_find_child(const tks_tree *tree, const tks_node *parent, const tks_name *name);
/* Makes a child that tks_find_child does not find. A name that is `maybe_above`, and is on the path
 * from the root, gives that node instead. Past TKS_MAX_PATHS it gives the name's node under the
 * root, and sets `moved`. Null without memory. */
tks_node *tks_add_child(tks_tree *tree, tks_node *parent, const tks_name *name, bool maybe_above,
                        bool *moved);
/* Adds the sums of `from`, or takes them away; and points each of its nodes at its twin in `to`. */
void tks_merge_tree(tks_tree *to, tks_tree *from, bool subtract);
void tks_free_tree(tks_tree *tree);

static inline void tks_add_figures(tks_figures *to, const tks_figures *more) {
    to->calls += more->calls;
    to->self += more->self;
    to->total += more->total;
    to->recursive += more->recursive;
    to->running |= more->running;
}

/* ---- A tally holds figures for just the nodes that ran. A node may be in it more than once. ----
 */

typedef struct tks_item {
    tks_node *node;
    tks_figures figures;
} tks_item;

typedef struct tks_tally { /* starts as zeros */
    tks_item *items;
    size_t count, capacity;
    size_t compact_count;
} tks_tally;

static inline void tks_tally_add(tks_tally *tally, tks_node *node, tks_figures figures) {
    if (TKS_RESERVE(tally->items, tally->capacity, tally->count + 1))
        tally->items[tally->count++] = (tks_item){node, figures};
}

static inline void tks_tally_clear(tks_tally *tally) {
    tally->count = tally->compact_count = 0;
}

/* Needs the tree's lock. Over many calls its cost follows the size of `from` alone. */
void tks_tally_merge(tks_tally *to, const tks_tally *from);
void tks_tally_compact_if_grown(tks_tally *tally);
uint64_t tks_tally_wall(const tks_tally *tally);
/* True if it has a call, a timer's tick, a count or a fault. */
bool tks_tally_has_news(const tks_tally *tally);

/* ---- What a summary knows of kernels, beside their figures ---- */

typedef struct tks_totals { /* starts as zeros */
    tks_tree tree;
    uint64_t threads, kernels;
    uint64_t first, last; /* clock readings; set once `threads` is */
    struct {
        tks_text name;
        uint64_t ticks;
    } slowest[TKS_SLOWEST]; /* the slowest first */
    size_t slowest_count;
} tks_totals;

void tks_totals_cover(tks_totals *totals, uint64_t first, uint64_t last);
void tks_totals_rank(tks_totals *totals, const tks_text *name, uint64_t ticks);
void tks_merge_totals(tks_totals *to, tks_totals *from);
void tks_free_totals(tks_totals *totals);

#endif
