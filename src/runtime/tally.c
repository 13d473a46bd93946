/* Tallies and totals: how figures add up. */
#include "tree.h"

/* Adds each item where its node last went, if it is still there; else at the end. */
static size_t fold(tks_item *to, size_t count, const tks_item *item, const tks_item *end) {
    for (; item < end; item++) {
        size_t place = item->node->place;
        if (place < count && to[place].node == item->node) {
            tks_add_figures(&to[place].figures, &item->figures);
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

void tks_totals_cover(tks_totals *totals, uint64_t first, uint64_t last) {
    if (!totals->threads || first < totals->first)
        totals->first = first;
    if (!totals->threads || last > totals->last)
        totals->last = last;
    totals->threads += !totals->threads;
}

void tks_totals_rank(tks_totals *totals, const tks_text *name, uint64_t ticks) {
    size_t at = totals->slowest_count;
    if (at == TKS_SLOWEST && ticks <= totals->slowest[at - 1].ticks)
        return;
    at = at == TKS_SLOWEST ? at - 1 : totals->slowest_count++;
    tks_text spare = totals->slowest[at].name;
    for (; at && totals->slowest[at - 1].ticks < ticks; at--)
        totals->slowest[at] = totals->slowest[at - 1];
    tks_text_clear(&spare);
    tks_put_bytes(&spare, name->bytes, name->length);
    totals->slowest[at].name = spare;
    totals->slowest[at].ticks = ticks;
}

void tks_merge_totals(tks_totals *to, tks_totals *from) {
    uint64_t threads = to->threads + from->threads;
    if (from->threads)
        tks_totals_cover(to, from->first, from->last);
    to->threads = threads;
    to->kernels += from->kernels;
    for (size_t i = 0; i < from->slowest_count; i++)
        tks_totals_rank(to, &from->slowest[i].name, from->slowest[i].ticks);
    tks_merge_tree(&to->tree, &from->tree, false);
}

void tks_free_totals(tks_totals *totals) {
    tks_free_tree(&totals->tree);
    for (size_t i = 0; i < TKS_SLOWEST; i++)
        tks_text_free(&totals->slowest[i].name);
    memset(totals, 0, sizeof *totals);
}
