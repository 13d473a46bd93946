#include "tally.h"

/* Adds each item where its node last went, if it is still there; else at the end. */
static size_t fold(tks_item *to, size_t count, const tks_item *item, const tks_item *end) {
    for (; item < end; item++) {
        size_t place = item->node->place;
        if (place < count && to[place].node == item->node) {
            tks_add_path_figures(&to[place].figures, &item->figures);
            to[place].figures.total += item->figures.total;
        } else {
            item->node->place = count;
            to[count++] = *item;
        }
    }
    return count;
}

/* Repeats are folded once they outnumber the rest, so memory stays within a few times the number of
 * nodes, and a small kernel never pays for a large one around it. */
void tks_tally_compact_if_grown(tks_tally *tally) {
    if (tally->count >= 4 * tally->compact_count + 64)
        tally->count = tally->compact_count =
            fold(tally->items, 0, tally->items, tally->items + tally->count);
}

void tks_tally_merge(tks_tally *to, const tks_tally *from) {
    if (!from->count || !TKS_RESERVE(to->items, to->capacity, to->count + from->count))
        return;
    to->count = fold(to->items, to->count, from->items, from->items + from->count);
    tks_tally_compact_if_grown(to);
}

uint64_t tks_tally_wall(const tks_tally *tally) {
    uint64_t wall = 0;
    for (size_t i = 0; i < tally->count; i++)
        wall += tally->items[i].figures.self;
    return wall;
}

bool tks_tally_has_news(const tks_tally *tally) {
    for (size_t i = 0; i < tally->count; i++) {
        const tks_item *item = &tally->items[i];
        if (item->node->name && (item->figures.calls || item->figures.self))
            return true;
    }
    return false;
}

void tks_tally_tree(tks_tally *tally, tks_tree *tree) {
    for (tks_node *node = &tree->root; node; node = node->next)
        tks_tally_add(tally, node, node->sum);
}
