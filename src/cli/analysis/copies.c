#include "copies.h"

/* One copy's use of one table. */
typedef struct use {
    const char *table, *runtime;
    size_t place;   /* the same for the uses of one table in one real process */
    size_t library; /* the same for all uses of one table and runtime */
    bool dated;     /* if not, it may have overlapped any other */
    uint64_t start_ns, end_ns;
    size_t turn; /* tells apart those that overlap and have the same runtime; from 0 */
} use;

typedef LIST(use *) use_list;

typedef struct census {
    LIST(use) uses;
    size_t *use_of;       /* by kernel */
    bool *needs_own_name; /* by library */
} census;

static bool has_shared_libraries(const logbook *book) {
    for (size_t i = 0; i < book->processes.count; i++)
        if (book->processes.at[i].runtime)
            return true;
    return false;
}

static census take_census(const logbook *book, const kernel_set *set) {
    census c = {.use_of = allocate(set->kernels.count, sizeof *c.use_of)};
    dictionary uses = {0}, places = {0}, libraries = {0};
    for (size_t i = 0; i < set->kernels.count; i++) {
        const kernel *k = &set->kernels.at[i];
        const process *p = &book->processes.at[k->process];
        uintptr_t table = (uintptr_t)k->table;
        c.use_of[i] = number_of(&uses, KEY(k->process, table));
        if (c.use_of[i] >= c.uses.count) {
            size_t place =
                number_of(&places, KEY(table, (uint64_t)p->side, (uintptr_t)p->host,
                                       (uintptr_t)p->run, (uintptr_t)p->program, p->pid));
            size_t library = number_of(&libraries, KEY(table, (uintptr_t)p->runtime));
            PUSH(c.uses,
                 (use){k->table, p->runtime, place, library, p->dated, .start_ns = UINT64_MAX});
        }
        use *u = &c.uses.at[c.use_of[i]];
        u->start_ns = lesser(u->start_ns, u->dated ? k->start_ns : 0);
        raise_to(&u->end_ns, u->dated ? plus(k->start_ns, k->elapsed_ns) : UINT64_MAX);
    }
    c.needs_own_name = allocate(libraries.keys.count, sizeof *c.needs_own_name);
    free_dictionary(&uses);
    free_dictionary(&places);
    free_dictionary(&libraries);
    return c;
}

/* ---- Overlaps ---- */

static int by_place_then_start(const void *left, const void *right) {
    const use *a = *(use *const *)left, *b = *(use *const *)right;
    return a->place != b->place ? ORDER(a->place, b->place) : ORDER(a->start_ns, b->start_ns);
}

static void drop_ended(use_list *running, const use *next) {
    size_t kept = 0;
    for (size_t i = 0; i < running->count; i++)
        if (running->at[i]->place == next->place && running->at[i]->end_ns > next->start_ns)
            running->at[kept++] = running->at[i];
    running->count = kept;
}

static use *find_turn(const use_list *running, const use *wanted) {
    for (size_t i = 0; i < running->count; i++)
        if (running->at[i]->runtime == wanted->runtime && running->at[i]->turn == wanted->turn)
            return running->at[i];
    return NULL;
}

/* Without dates, a library of the same name is taken to be the same one, loaded again. */
static void begin_use(use_list *running, use *next) {
    use *twin = find_turn(running, next);
    while (twin && next->runtime && twin->dated && next->dated) {
        next->turn++;
        twin = find_turn(running, next);
    }
    if (twin)
        raise_to(&twin->end_ns, next->end_ns);
    else
        PUSH(*running, next);
}

static void find_overlaps(census *c) {
    use_list in_order = {0}, running = {0};
    for (size_t i = 0; i < c->uses.count; i++)
        PUSH(in_order, &c->uses.at[i]);
    SORT(in_order, by_place_then_start);
    for (size_t i = 0; i < in_order.count; i++) {
        drop_ended(&running, in_order.at[i]);
        begin_use(&running, in_order.at[i]);
        for (size_t j = 0; running.count > 1 && j < running.count; j++)
            c->needs_own_name[running.at[j]->library] = true;
    }
    free(running.at);
    free(in_order.at);
}

/* ---- Names ---- */

static const char *own_name(const use *u, dictionary *names) {
    char *text = u->turn ? formatted("%s (%s #%zu)", u->table, u->runtime, u->turn + 1)
                         : formatted("%s (%s)", u->table, u->runtime);
    const char *name = intern(names, text);
    free(text);
    return name;
}

void name_tables_of_copies(const logbook *book, kernel_set *set, dictionary *names) {
    if (!has_shared_libraries(book))
        return;
    census c = take_census(book, set);
    find_overlaps(&c);
    for (size_t i = 0; i < c.uses.count; i++) {
        use *u = &c.uses.at[i];
        if (u->runtime && c.needs_own_name[u->library])
            u->table = own_name(u, names);
    }
    for (size_t i = 0; i < set->kernels.count; i++) {
        kernel *k = &set->kernels.at[i];
        const char *table = c.uses.at[c.use_of[i]].table;
        if (table != k->table)
            k->lineage = mix(k->lineage, tks_hash(table));
        k->table = table;
    }
    free(c.uses.at);
    free(c.use_of);
    free(c.needs_own_name);
}
