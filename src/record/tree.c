#include "tree.h"

#include "../base/memory.h"
#include "../base/numbers.h"

typedef struct tks_edge {
    const tks_node *parent; /* null on the edge that leads to a name's first node */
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

static bool reserve_edges(tks_tree *tree, size_t more) {
    size_t old_capacity = tree->edge_capacity, capacity = old_capacity ? 2 * old_capacity : 32;
    if (2 * (tree->edge_count + more) <= old_capacity)
        return true;
    tks_edge *old = tree->edges, *edges = tks_alloc(capacity * sizeof *edges);
    if (!edges)
        return false;
    tree->edges = edges;
    tree->edge_capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].node)
            *find_edge(tree, old[i].parent, old[i].name) = old[i];
    tks_free(old);
    return true;
}

static void add_edge(tks_tree *tree, tks_edge edge) {
    *find_edge(tree, edge.parent, edge.name) = edge;
    tree->edge_count++;
}

tks_node *tks_fold_recursion(tks_tree *tree, tks_node *parent, const tks_name *name) {
    tks_node *above = parent;
    while (above && above->name != name)
        above = above->parent;
    /* The edge only saves this walk, so there is a limit to how many are kept. */
    if (above && tree->edge_count < (size_t)4 * TKS_MAX_PATHS && reserve_edges(tree, 1))
        add_edge(tree, (tks_edge){parent, name, above});
    return above;
}

static tks_node *make_node(tks_tree *tree, tks_node *parent, const tks_name *name) {
    tks_node *node = reserve_edges(tree, 2) ? tks_alloc(sizeof *node) : NULL;
    if (!node)
        return NULL;
    node->parent = parent;
    node->name = name;
    add_edge(tree, (tks_edge){parent, name, node});
    node->first = tks_find_child(tree, NULL, name);
    if (node->first) {
        node->next_of_name = node->first->next_of_name;
        node->first->next_of_name = node;
    } else {
        node->first = node;
        add_edge(tree, (tks_edge){NULL, name, node});
    }
    tks_node *last = tree->last ? tree->last : &tree->root;
    last->next = tree->last = node;
    tree->path_count += name->kind == TKS_TIMER;
    return node;
}

tks_node *tks_child(tks_tree *tree, tks_node *parent, const tks_name *name) {
    tks_node *node = tks_find_child(tree, parent, name);
    if (!node && tree->path_count >= TKS_MAX_PATHS) {
        parent = &tree->root;
        node = tks_find_child(tree, parent, name);
    }
    return node ? node : make_node(tree, parent, name);
}

/* Null without memory. The node's parent has been given its twin. */
static tks_node *find_twin(tks_tree *other, tks_node *node) {
    tks_node *parent = node->parent->twin;
    node->twin = parent ? tks_child(other, parent, node->name) : NULL;
    return node->twin;
}

void tks_add_tree(tks_tree *to, tks_tree *more) {
    more->root.twin = &to->root;
    tks_add_to_sum(&to->root, &more->root.sum);
    for (tks_node *node = more->root.next; node; node = node->next)
        if (find_twin(to, node))
            tks_add_to_sum(node->twin, &node->sum);
}

/* A busy thread is not read at one instant, so a later reading may be a little short. */
static void subtract_from_sum(tks_node *node, const tks_figures *part) {
    tks_figures *sum = &node->sum;
    bool is_signed = node->name && node->name->kind == TKS_COUNTER;
    sum->calls = is_signed ? sum->calls - part->calls : tks_minus(sum->calls, part->calls);
    sum->self = tks_minus(sum->self, part->self);
    sum->recursive -= part->recursive;
    if (part->total)
        node->first->sum.total = tks_minus(node->first->sum.total, part->total);
}

void tks_subtract_tree(tks_tree *from, tks_tree *part) {
    part->root.twin = &from->root;
    subtract_from_sum(&from->root, &part->root.sum);
    for (tks_node *node = part->root.next; node; node = node->next)
        if (find_twin(from, node))
            subtract_from_sum(node->twin, &node->sum);
}

void tks_free_tree(tks_tree *tree) {
    for (tks_node *node = tree->root.next, *next; node; node = next) {
        next = node->next;
        tks_free(node);
    }
    tks_free(tree->edges);
    memset(tree, 0, sizeof *tree);
}
