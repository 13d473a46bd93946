/* The call tree of a comparison, old against new: one tree for each of its wholes.
 *
 * A path is measured as a timer is, over the same kernels and run by run. It can only share its
 * timer's verdict, so the tree raises no alarm of its own. A timer's only path always shares it.
 * Of several, those do whose own figures show a move that way. */
#ifndef CLI_ANALYSIS_TREE_CHANGE_H
#define CLI_ANALYSIS_TREE_CHANGE_H

#include "compare.h"

typedef struct path_change {
    size_t timer;  /* NONE for unaccounted time */
    size_t parent; /* an earlier path of the tree, or NONE */
    size_t row;    /* among the comparison's timers; NONE if its timer is not chosen */
    /* In a typical run. Only chosen timers have self time, and a total adds up only that. */
    uint64_t self_ns[SIDES], total_ns[SIDES], calls[SIDES];
    bool ran[SIDES];    /* in a compared kernel */
    estimate log_ratio; /* of its self time */
    bool has_verdict;   /* its row has moved, and did so here */
} path_change;

typedef struct tree_change {
    LIST(path_change) paths;
    bool is_flat; /* some record did not say how its timers nest, so each is one path at the top */
} tree_change;

typedef LIST(tree_change) tree_changes;

/* In the order of c->rows.wholes. */
tree_changes compare_trees(const selection *input, const comparison *c);
void free_tree_changes(tree_changes *trees);

#endif
