/* Turns a tally into a snapshot. The flat list and the call tree are two sums of the same items,
 * and the work follows the number of items, never the size of the table. */
#include "process.h"

/* ---- The flat list ---- */

const tks_entry *tks_find_entry(const tks_view *view, const tks_name *timer) {
    size_t index = (size_t)timer->index;
    size_t at = index < view->entry_of_capacity ? (size_t)view->entry_of[index] : SIZE_MAX;
    bool found = at < view->snapshot.profile.entry_count && view->entries[at].id == timer->id;
    return found ? &view->entries[at] : NULL;
}

static bool add_to_entry(tks_view *view, const tks_name *timer, const tks_figures *figures) {
    tks_entry *entry = (tks_entry *)tks_find_entry(view, timer);
    if (!entry) {
        size_t old = view->entry_of_capacity, at = view->snapshot.profile.entry_count;
        if ((size_t)timer->index >= old) {
            if (!TKS_RESERVE(view->entry_of, view->entry_of_capacity, (size_t)timer->index + 1))
                return false;
            memset(view->entry_of + old, 0, (view->entry_of_capacity - old) * sizeof(int));
        }
        view->entry_of[timer->index] = (int)at;
        view->openings[at] = &timer->opening;
        view->snapshot.profile.entry_count++;
        entry = &view->entries[at];
        *entry = (tks_entry){.id = timer->id, .label = timer->label};
    }
    entry->calls += figures->calls;
    entry->total_ns += figures->total;
    return true;
}

/* ---- The call tree ---- */

static bool has_path(const tks_view *view, const tks_node *node) {
    return node->place < view->snapshot.profile.path_count && view->nodes[node->place] == node;
}

/* Adds the node's path after those above it. A timer with no figures at all has no row to hang
 * from. */
static bool add_path(tks_view *view, tks_node *node) {
    size_t first = view->snapshot.profile.path_count, end = first;
    const tks_node *above = node;
    for (; above->name && !has_path(view, above); above = above->parent)
        end += tks_find_entry(view, above->name) != NULL;
    if (!TKS_RESERVE(view->paths, view->capacities[2], end) ||
        !TKS_RESERVE(view->nodes, view->capacities[3], end))
        return false;
    int top = above->name ? (int)above->place : -1;
    for (size_t at = end; at > first; node = node->parent) {
        const tks_entry *entry = tks_find_entry(view, node->name);
        if (!entry)
            continue;
        node->place = --at;
        view->nodes[at] = node;
        view->paths[at] = (tks_path){.parent = at > first ? (int)at - 1 : top,
                                     .entry = (int)(entry - view->entries)};
    }
    view->snapshot.profile.path_count = end;
    return true;
}

static bool add_to_path(tks_view *view, tks_node *node, const tks_figures *figures) {
    if (!has_path(view, node) && !add_path(view, node))
        return false;
    view->paths[node->place].calls += figures->calls;
    view->paths[node->place].self_ns += figures->self;
    return true;
}

static void add_marks(tks_view *view, const tks_item *item) {
    const tks_node *node = item->node;
    const tks_figures *figures = &item->figures;
    unsigned marks =
        (figures->running ? TKS_RUNNING : 0) | (figures->recursive ? TKS_RECURSIVE : 0);
    if (node->name && node->name->kind != TKS_TIMER) {
        marks = figures->calls ? TKS_ABANDONED : 0;
        node = node->parent;
    }
    tks_entry *entry = marks && node->name ? (tks_entry *)tks_find_entry(view, node->name) : NULL;
    if (entry)
        entry->marks |= marks;
    if (entry && has_path(view, node))
        view->paths[node->place].marks |= marks;
}

/* Only self times and flat totals are converted. The rest are their sums, so the rows add up. */
static void convert_times(tks_view *view, tks_scale scale, uint64_t wall) {
    tks_profile *profile = &view->snapshot.profile;
    uint64_t accounted = 0;
    for (size_t i = profile->path_count; i--;) {
        tks_path *path = &view->paths[i];
        path->self_ns = tks_ns(scale, path->self_ns);
        path->total_ns += path->self_ns;
        if (path->parent >= 0)
            view->paths[path->parent].total_ns += path->total_ns;
        view->entries[path->entry].self_ns += path->self_ns;
        accounted += path->self_ns;
    }
    wall = tks_ns(scale, wall);
    profile->wall_ns = wall > accounted ? wall : accounted;
    /* A busy thread is not read at one instant, so its totals are held to what is possible. */
    for (size_t i = 0; i < profile->entry_count; i++) {
        tks_entry *entry = &view->entries[i];
        uint64_t total = (int64_t)entry->total_ns > 0 ? tks_ns(scale, entry->total_ns) : 0;
        total = total < profile->wall_ns ? total : profile->wall_ns;
        entry->total_ns = total > entry->self_ns ? total : entry->self_ns;
    }
}

/* ---- Counters and faults ---- */

static bool add_count(struct tks_count_list *list, tks_node *node, uint64_t amount) {
    for (size_t i = 0; node->name->kind == TKS_FAULT && i < list->count; i++)
        if (list->nodes[i]->name == node->name) /* a kind of fault may have several nodes */
            node = list->nodes[i];
    if (node->place >= list->count || list->nodes[node->place] != node) {
        if (!TKS_RESERVE(list->items, list->capacities[0], list->count + 1) ||
            !TKS_RESERVE(list->nodes, list->capacities[1], list->count + 1))
            return false;
        node->place = list->count++;
        list->nodes[node->place] = node;
        list->items[node->place] = (tks_count){node->name->id, node->name->label, 0};
    }
    int64_t *value = &list->items[node->place].value;
    *value = (int64_t)((uint64_t)*value + amount);
    return true;
}

/* A table's strings lie in the order of its list. */
static int in_list_order(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)((const tks_count *)left)->id;
    uintptr_t b = (uintptr_t)((const tks_count *)right)->id;
    return (a > b) - (a < b);
}

static size_t settle_counts(struct tks_count_list *list) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].value)
            list->items[kept++] = list->items[i];
    tks_sort(list->items, kept, sizeof *list->items, in_list_order);
    return kept;
}

/* ---- The whole ---- */

static bool add_items(tks_view *view, const tks_tally *tally) {
    bool whole = TKS_RESERVE(view->entries, view->capacities[0], tally->count) &&
                 TKS_RESERVE(view->openings, view->capacities[1], tally->count);
    unsigned marks = 0;
    for (size_t i = 0; whole && i < tally->count; i++) {
        const tks_item *item = &tally->items[i];
        const tks_name *name = item->node->name;
        marks |= item->figures.running | item->figures.recursive;
        if (!name || !(item->figures.calls | item->figures.self | item->figures.total))
            continue;
        whole = name->kind == TKS_TIMER
                    ? add_to_entry(view, name, &item->figures)
                    : add_count(name->kind == TKS_COUNTER ? &view->counters : &view->faults,
                                item->node, item->figures.calls);
    }
    for (size_t i = 0; whole && i < tally->count; i++) {
        const tks_item *item = &tally->items[i];
        const tks_name *name = item->node->name;
        if (name && name->kind == TKS_TIMER && (item->figures.calls | item->figures.self))
            whole = add_to_path(view, item->node, &item->figures);
    }
    for (size_t i = 0; whole && (marks || view->faults.count) && i < tally->count; i++)
        add_marks(view, &tally->items[i]);
    return whole;
}

bool tks_take_view(tks_view *view, const tks_tally *tally, const tks_names *names, uint64_t reading,
                   bool in_ticks) {
    tks_scale scale = in_ticks ? (tks_scale){1000000000, 0} : tks_scale_at(reading);
    view->snapshot =
        (tks_full_profile){.profile = {.size = sizeof(tks_profile), .table = names->name},
                           .scope_ps = tks_ns(scale, tks_scope_cost()),
                           .in_ticks = in_ticks,
                           .one_of_several = tks_process.tables->next != NULL};
    view->counters.count = view->faults.count = 0;
    if (!add_items(view, tally))
        return false;
    convert_times(view, scale, tks_tally_wall(tally));

    tks_profile *profile = &view->snapshot.profile;
    profile->entries = view->entries;
    profile->paths = view->paths;
    profile->counters = view->counters.items;
    profile->counter_count = settle_counts(&view->counters);
    profile->faults = view->faults.items;
    profile->fault_count = settle_counts(&view->faults);
    return true;
}

/* After a clear, the shares of a timer's total may cancel out between its nodes. */
static bool drop_empty_timers(const tks_view *view, tks_tally *tally) {
    bool any = false;
    for (tks_item *item = tally->items; item < tally->items + tally->count; item++) {
        const tks_entry *entry =
            item->figures.total ? tks_find_entry(view, item->node->name) : NULL;
        if (entry && !entry->calls && !entry->total_ns) {
            item->figures = (tks_figures){0};
            any = true;
        }
    }
    return any;
}

bool tks_view_tree(tks_view *view, tks_tree *tree, const tks_names *names) {
    tks_tally tally = {0};
    for (tks_node *node = &tree->root; node; node = node->next)
        tks_tally_add(&tally, node, node->sum);
    bool taken = tks_take_view(view, &tally, names, tks_read_clock(), false);
    if (taken && tally.count && drop_empty_timers(view, &tally))
        taken = tks_take_view(view, &tally, names, tks_read_clock(), false);
    tks_free(tally.items);
    return taken;
}

void tks_free_view(tks_view *view) {
    void *arrays[] = {view->entries,        view->openings,     view->paths,
                      view->nodes,          view->entry_of,     view->counters.items,
                      view->counters.nodes, view->faults.items, view->faults.nodes};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        tks_free(arrays[i]);
}
