#include "spawners.h"

/* A parent's records need not cover the moment of the fork, but they lie this near to it. */
static const uint64_t slack_ns = 1000000000;

static int by_pid(const process *a, const process *b) {
    if (a->pid != b->pid)
        return ORDER(a->pid, b->pid);
    if (a->side != b->side)
        return ORDER(a->side, b->side);
    if (a->host != b->host)
        return ORDER((uintptr_t)a->host, (uintptr_t)b->host);
    return ORDER((uintptr_t)a->run, (uintptr_t)b->run);
}

static int by_pid_then_start(const void *left, const void *right) {
    const process *a = *(process *const *)left, *b = *(process *const *)right;
    int order = by_pid(a, b);
    return order ? order : ORDER(a->first_ns, b->first_ns);
}

static bool lived_together(const process *a, const process *b) {
    return !a->dated || !b->dated ||
           (a->first_ns <= b->last_ns + slack_ns && b->first_ns <= a->last_ns + slack_ns);
}

/* Pids are reused, so the candidates are the two holders that began nearest to the child. */
static process *parent_of(const process *child, process **sorted, size_t count) {
    process wanted = *child, *key = &wanted;
    wanted.pid = child->ppid;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (by_pid_then_start(&sorted[middle], &key) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (size_t i = low ? low - 1 : 0; i <= low && i < count; i++)
        if (sorted[i] != child && !by_pid(sorted[i], key) && lived_together(sorted[i], child))
            return sorted[i];
    return NULL;
}

/* Marks the parents. For each process, gives the time from which a kernel may hold a child's: the
 * life of its briefest forked worker, or zero if it ran another program. */
static uint64_t *find_parents(const logbook *book, bool *is_spawner) {
    size_t count = book->processes.count;
    process **sorted = allocate(count, sizeof *sorted);
    uint64_t *suspect_ns = allocate(count, sizeof *suspect_ns);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &book->processes.at[i];
        suspect_ns[i] = UINT64_MAX;
    }
    tks_sort(sorted, count, sizeof *sorted, by_pid_then_start);
    for (size_t i = 0; i < count; i++) {
        const process *child = &book->processes.at[i];
        process *parent = child->ppid ? parent_of(child, sorted, count) : NULL;
        if (!parent)
            continue;
        is_spawner[parent - book->processes.at] = true;
        bool is_worker = child->program && child->program == parent->program;
        uint64_t life = is_worker ? child->last_ns - child->first_ns : 0;
        uint64_t *least = &suspect_ns[parent - book->processes.at];
        *least = life < *least ? life : *least;
    }
    free(sorted);
    return suspect_ns;
}

void set_spawners_apart(const logbook *book, kernel_set *set) {
    bool *is_spawner = allocate(book->processes.count, sizeof *is_spawner);
    for (size_t i = 0; i < book->records.count; i++)
        is_spawner[book->records.at[i].process] |= book->records.at[i].after_a_child;
    uint64_t *suspect_ns = find_parents(book, is_spawner);
    for (size_t i = 0; i < set->kernels.count; i++) {
        kernel *k = &set->kernels.at[i];
        if (!is_spawner[k->process])
            continue;
        for (size_t at = k->first; at != NONE; at = set->next_record[at]) {
            const record *r = &book->records.at[at];
            k->apart |= !r->name || r->after_a_child || r->wall_ns >= suspect_ns[k->process];
        }
    }
    free(suspect_ns);
    free(is_spawner);
}
