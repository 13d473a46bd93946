#include "tree.h"

typedef struct tks_edge {
    const tks_node *parent;
    const tks_name *name;
    tks_node *node; /* null in an empty place; above `parent` where recursion folds */
} tks_edge;

static tks_edge *find_edge(const tks_tree *tree, const tks_node *parent, const tks_name *name) {
    uint64_t hash = ((uintptr_t)parent + 61 * (uint64_t)(uintptr_t)name) * 0x9E3779B97F4A7C15;
    for (size_t at = (size_t)(hash >> 32);; at++) {
        tks_edge *edge = &tree->edges[at & (tree->edge_capacity - 1)];
        if (!edge->node || (edge->parent == parent && edge->name == name))
            return edge;
    }
}

tks_node *tks_find_child(const tks_tree *tree, const tks_node *parent, const tks_name *name) {
    return tree->edges ? find_edge(tree, parent, name)->node : NULL;
}

static bool add_edge(tks_tree *tree, tks_edge edge) {
    if (2 * (tree->edge_count + 1) > tree->edge_capacity) {
        size_t old_capacity = tree->edge_capacity, capacity = old_capacity ? 2 * old_capacity : 32;
        tks_edge *old = tree->edges, *edges = tks_alloc(capacity * sizeof *edges);
        if (!edges)
            return false;
        tree->edges = edges;
        tree->edge_capacity = capacity;
        for (size_t i = 0; i < old_capacity; i++)
            if (old[i].node)
                *find_edge(tree, old[i].parent, old[i].name) = old[i];
        tks_free(old);
    }
    *find_edge(tree, edge.parent, edge.name) = edge;
    tree->edge_count++;
    return true;
}

tks_node *tks_add_child(tks_tree *tree, tks_node *parent, const tks_name *name, bool maybe_above,
                        bool *moved) {
    for (tks_node *above = parent; maybe_above && above; above = above->parent) {
        if (above->name != name)
            continue;
        if (tree->edge_count < (size_t)4 * TKS_MAX_PATHS) /* this edge only saves the walk */
            add_edge(tree, (tks_edge){parent, name, above});
        return above;
    }
    if (tree->path_count >= TKS_MAX_PATHS && parent != &tree->root) {
        *moved = true;
        parent = &tree->root;
        tks_node *node = tks_find_child(tree, parent, name);
        if (node)
            return node;
    }

    tks_node *node = tks_alloc(sizeof *node);
    if (!node || !add_edge(tree, (tks_edge){parent, name, node})) {
        tks_free(node);
        return NULL;
    }
    node->parent = parent;
    node->name = name;
    (tree->last ? tree->last : &tree->root)->next = node;
    tree->last = node;
    tree->path_count += name->kind == TKS_TIMER;
    return node;
}

static uint64_t less(uint64_t from, uint64_t amount) {
    return from > amount ? from - amount : 0;
}

/* A busy thread is not read at one instant, so a later reading may be a little short. */
static void subtract_figures(tks_node *node, const tks_figures *part) {
    tks_figures *sum = &node->sum;
    bool is_signed = node->name && node->name->kind == TKS_COUNTER;
    sum->calls = is_signed ? sum->calls - part->calls : less(sum->calls, part->calls);
    sum->self = less(sum->self, part->self);
    sum->total -= part->total; /* shares move between a timer's nodes, so this one may wrap */
    sum->recursive -= part->recursive;
}

/* Null without memory. */
static tks_node *twin_in(tks_tree *to, const tks_node *node) {
    tks_node *parent = node->parent->twin;
    tks_node *twin = parent ? tks_find_child(to, parent, node->name) : NULL;
    bool moved;
    return twin || !parent ? twin : tks_add_child(to, parent, node->name, false, &moved);
}

void tks_merge_tree(tks_tree *to, tks_tree *from, bool subtract) {
    for (tks_node *node = &from->root; node; node = node->next) {
        tks_node *twin = node->parent ? twin_in(to, node) : &to->root;
        node->twin = twin;
        if (node->parent && !twin)
            continue;
        if (subtract)
            subtract_figures(twin, &node->sum);
        else
            tks_add_figures(&twin->sum, &node->sum);
    }
}

void tks_free_tree(tks_tree *tree) {
    for (tks_node *node = tree->root.next, *next; node; node = next) {
        next = node->next;
        tks_free(node);
    }
    tks_free(tree->edges);
    memset(tree, 0, sizeof *tree);
}
