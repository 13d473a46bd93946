/* A tally holds figures in ticks, for just the nodes that ran. So work on one follows the timers
 * that ran, and never the size of the table. A node may be in it more than once: its figures add.
 */
#ifndef TKS_TALLY_H
#define TKS_TALLY_H

#include "../base/memory.h"
#include "tree.h"

typedef struct tks_item {
    tks_node *node;
    tks_figures figures;
} tks_item;

typedef struct tks_tally { /* starts as zeros */
    tks_item *items;
    size_t count, capacity;
    size_t compact_count; /* the count after repeats were last folded */
} tks_tally;

static inline void tks_tally_add(tks_tally *tally, tks_node *node, tks_figures figures) {
    if (TKS_RESERVE(tally->items, tally->capacity, tally->count + 1))
        tally->items[tally->count++] = (tks_item){node, figures};
}

static inline void tks_tally_clear(tks_tally *tally) {
    tally->count = tally->compact_count = 0;
}

/* These two need the tree's lock. Over many calls a merge costs what the size of `from` does. */
void tks_tally_merge(tks_tally *to, const tks_tally *from);
void tks_tally_compact_if_grown(tks_tally *tally);

/* Adds the sum of each node. */
void tks_tally_tree(tks_tally *tally, tks_tree *tree);
uint64_t tks_tally_wall(const tks_tally *tally);
/* True if it has a call, a timer's tick, a count or a fault. */
bool tks_tally_has_news(const tks_tally *tally);

#endif
