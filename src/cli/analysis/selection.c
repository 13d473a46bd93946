/* Makes a selection from the joined kernels: it keeps apart the tables of two copies of the
 * library, picks the kernels that the filters want, and sorts those into sections.
 *
 * With `roll_up`, a kernel goes into the outermost wanted kernel around it, and is skipped if any
 * kernel around it is. Without it, each kernel is wanted or skipped by itself. */
#include "profile.h"

#include <fnmatch.h>

/* LeakSanitizer asks this at exit. It would take every result for a leak. */
int __lsan_is_turned_off(void) {
    return 1;
}

/* ---- Two copies of the library in one process ---- */

/* A program and its plugin may each link the library, and time the same ticks under the same name.
 * The logbook has a process for each copy. Where two overlap in one real process, the table of one
 * in a shared library is named "timers (libplugin.so)", and that of a second from a library of that
 * name "timers (libplugin.so #2)". The program's own keeps its name: it has only one copy.
 *
 * Whether two overlap may be chance. So a library's table that needs its own name once has it in
 * all processes, and the runs of a comparison agree. */

/* One copy's use of one table. Without dates, it is taken to last for ever. */
typedef struct table_use {
    const char *table;
    const process *by;
    uint64_t start_ns, end_ns;
    size_t turn; /* tells apart those that overlap and have the same runtime; from 0 */
} table_use;

typedef LIST(table_use *) table_uses;

static int by_first_use(const void *left, const void *right) {
    return ORDER((*(table_use *const *)left)->start_ns, (*(table_use *const *)right)->start_ns);
}

/* Without dates, a library of the same name is taken to be the same one, loaded again. */
static bool can_follow(const table_use *last, const table_use *next) {
    return last->end_ns <= next->start_ns || !next->by->runtime || !last->by->dated ||
           !next->by->dated;
}

/* `latest` has, for one table in one real process, the last use under each runtime and turn. */
static void take_turn(table_uses *latest, table_use *next) {
    for (size_t i = 0; i < latest->count; i++) {
        table_use *last = latest->at[i];
        if (last->by->runtime != next->by->runtime)
            continue;
        if (can_follow(last, next)) {
            latest->at[i] = next->end_ns > last->end_ns ? next : last;
            return;
        }
        next->turn++;
    }
    PUSH(*latest, next);
}

static size_t number_of_library(dictionary *libraries, const table_use *use) {
    return number_of(libraries, KEY((uintptr_t)use->table, (uintptr_t)use->by->runtime));
}

/* Gives each use its turn. Returns the pairs of table and runtime that overlap another. */
static dictionary find_overlaps(table_uses *uses) {
    dictionary overlapping = {0}, places = {0};
    table_uses *latest_in = allocate(uses->count, sizeof *latest_in);
    SORT(*uses, by_first_use);
    for (size_t i = 0; i < uses->count; i++) {
        table_use *next = uses->at[i];
        const process *p = next->by;
        table_uses *latest = &latest_in[number_of(
            &places, KEY((uintptr_t)next->table, (uint64_t)p->side, (uintptr_t)p->host,
                         (uintptr_t)p->run, (uintptr_t)p->program, p->pid))];
        take_turn(latest, next);
        for (size_t j = 0; j < latest->count; j++) {
            const table_use *other = latest->at[j];
            bool is_another = other->by->runtime != p->runtime || other->turn != next->turn;
            if (is_another && other->end_ns > next->start_ns) {
                number_of_library(&overlapping, other);
                number_of_library(&overlapping, next);
            }
        }
    }
    for (size_t i = 0; i < places.keys.count; i++)
        free(latest_in[i].at);
    free(latest_in);
    free_dictionary(&places);
    return overlapping;
}

static bool has_shared_libraries(const logbook *book) {
    for (size_t i = 0; i < book->processes.count; i++)
        if (book->processes.at[i].runtime)
            return true;
    return false;
}

static void name_tables_of_copies(const logbook *book, kernel_set *set) {
    static dictionary names;
    dictionary numbers = {0};
    table_use *of_number = allocate(set->kernels.count, sizeof *of_number);
    table_uses uses = {0};
    for (const kernel *k = set->kernels.at; k < set->kernels.at + set->kernels.count; k++) {
        const process *p = &book->processes.at[k->process];
        table_use *use = &of_number[number_of(&numbers, KEY(k->process, (uintptr_t)k->table))];
        if (!use->table) {
            *use = (table_use){k->table, p, .start_ns = UINT64_MAX};
            PUSH(uses, use);
        }
        use->start_ns = lesser(use->start_ns, p->dated ? k->start_ns : 0);
        raise_to(&use->end_ns, p->dated ? plus(k->start_ns, k->elapsed_ns) : UINT64_MAX);
    }
    dictionary libraries = find_overlaps(&uses);
    size_t overlapping = libraries.keys.count;
    for (table_use *use = of_number; use < of_number + uses.count; use++) {
        if (!use->by->runtime || number_of_library(&libraries, use) >= overlapping)
            continue;
        phrase turn = use->turn ? phrase_of(" #%zu", use->turn + 1) : (phrase){""};
        char *name = formatted("%s (%s%s)", use->table, use->by->runtime, turn.text);
        use->table = intern(&names, name);
        free(name);
    }
    for (kernel *k = set->kernels.at; k < set->kernels.at + set->kernels.count; k++) {
        size_t number = number_of(&numbers, KEY(k->process, (uintptr_t)k->table));
        if (of_number[number].table != k->table)
            k->lineage = mix(k->lineage, tks_hash(of_number[number].table));
        k->table = of_number[number].table;
    }
    free(uses.at);
    free(of_number);
    free_dictionary(&numbers);
    free_dictionary(&libraries);
}

/* ---- Filters ---- */

static bool fits(const char *pattern, const char *name) {
    return !strcmp(pattern, name) || !fnmatch(pattern, name, 0);
}

bool matches(const pattern_list *patterns, const char *name) {
    for (size_t i = 0; i < patterns->count; i++)
        if (fits(patterns->at[i], name))
            return true;
    return false;
}

bool wants_table(const filters *wanted, const char *table) {
    return !wanted->tables.count || matches(&wanted->tables, table);
}

static bool wants_timer(const filters *wanted, const timer *t) {
    const pattern_list *patterns = &wanted->timers;
    return !patterns->count || matches(patterns, t->id) || matches(patterns, t->label);
}

static bool skips_kernel(const filters *wanted, const kernel *k) {
    if (!wants_table(wanted, k->table))
        return true;
    return k->name && matches(&wanted->skipped_kernels, k->name);
}

static bool has_wanted_value(const tag_patterns *patterns, const kernel *k, const char *tag_name) {
    const char *value = value_of_tag(k->tags, tag_name);
    for (size_t i = 0; value && i < patterns->count; i++)
        if (!strcmp(patterns->at[i].name, tag_name) && fits(patterns->at[i].value, value))
            return true;
    return false;
}

static bool wants_kernel(const filters *wanted, const kernel *k) {
    for (size_t i = 0; i < wanted->tags.count; i++)
        if (!has_wanted_value(&wanted->tags, k, wanted->tags.at[i].name))
            return false;
    return !wanted->kernels.count || (k->name && matches(&wanted->kernels, k->name));
}

/* A record leaves out the kernels inside it, so adding theirs counts nothing twice. */
static void roll_into(kernel_set *set, kernel *outer, const kernel *inner) {
    set->next_record[outer->last] = inner->first;
    outer->last = inner->last;
    add_inner_kernel(outer, inner);
}

/* The wanted kernels, in a list that the caller frees. Rolling up changes them in the set. */
static kernel_list pick_kernels(kernel_set *set, const filters *wanted) {
    kernel_list picked = {0};
    /* By kernel: the picked kernel that holds its records, if any does. */
    kernel **holder = allocate(set->kernels.count, sizeof *holder);
    bool *skipped = allocate(set->kernels.count, sizeof *skipped);
    for (size_t i = 0; i < set->kernels.count; i++) {
        kernel *k = &set->kernels.at[i];
        bool rolls_up = wanted->roll_up && k->parent != NONE;
        skipped[i] = skips_kernel(wanted, k) || (rolls_up && skipped[k->parent]);
        if (skipped[i])
            continue;
        if (rolls_up && holder[k->parent]) {
            holder[i] = holder[k->parent];
            roll_into(set, holder[i], k);
        } else if (wants_kernel(wanted, k)) {
            holder[i] = k;
            PUSH(picked, k);
        }
    }
    free(skipped);
    free(holder);
    return picked;
}

/* ---- Timers ---- */

typedef struct timer_name {
    const char *id, *label;
    const char *table;
    size_t index;
} timer_name;

static int by_table(const void *left, const void *right) {
    const timer_name *a = left, *b = right;
    return ORDER((uintptr_t)a->table, (uintptr_t)b->table);
}

/* Labels need differ only within a table. */
static void tell_labels_apart(timer_name *names, size_t count) {
    sort_items(names, count, sizeof *names, by_table);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && names[end].table == names[start].table)
            end++;
        if (!tks_tell_labels_apart(names + start, end - start, sizeof *names))
            out_of_memory();
    }
}

static shown_timer *show_timers(const logbook *book, const filters *wanted) {
    size_t count = book->timers.count;
    timer_name *names = allocate(count, sizeof *names);
    for (size_t i = 0; i < count; i++) {
        const timer *t = &book->timers.at[i];
        names[i] = (timer_name){t->id, t->label, t->table, i};
    }
    tell_labels_apart(names, count);

    shown_timer *shown = allocate(count, sizeof *shown);
    for (const timer_name *name = names; name < names + count; name++) {
        bool chosen = wants_timer(wanted, &book->timers.at[name->index]);
        shown[name->index] = (shown_timer){name->id, name->label, .chosen = chosen};
    }
    free(names);
    return shown;
}

/* ---- Sections ---- */

static const char *group_of(const kernel *k, const char *group_by) {
    return strcmp(group_by, BY_NAME) ? value_of_tag(k->tags, group_by) : k->name;
}

/* Shorter numbers come first, so that 8 stands before 16. */
static int compare_groups(const char *a, const char *b) {
    if (!a || !b)
        return ORDER(!a, !b);
    size_t a_digits = strspn(a, "0123456789"), b_digits = strspn(b, "0123456789");
    return a_digits != b_digits ? ORDER(a_digits, b_digits) : strcmp(a, b);
}

static int by_section_then_log(const void *left, const void *right) {
    const kernel *a = *(const kernel *const *)left, *b = *(const kernel *const *)right;
    if (a->table != b->table)
        return strcmp(a->table, b->table);
    return ORDER(a->first, b->first);
}

static int by_group_then_log(const void *left, const void *right) {
    const kernel *a = *(const kernel *const *)left, *b = *(const kernel *const *)right;
    if (a->table == b->table && a->group != b->group)
        return compare_groups(a->group, b->group);
    return by_section_then_log(left, right);
}

static bool share_a_section(const selection *input, const kernel *a, const kernel *b) {
    if (input->split_by_group && a->group != b->group)
        return false;
    return a->table == b->table;
}

static void make_sections(selection *input, kernel_list picked) {
    SORT(picked, input->split_by_group ? by_group_then_log : by_section_then_log);
    for (size_t i = 0; i < picked.count; i++) {
        const kernel *k = picked.at[i];
        if (i == 0 || !share_a_section(input, k, picked.at[i - 1])) {
            const char *group = input->split_by_group ? k->group : NULL;
            PUSH(input->sections, (section){.table = k->table, .group = group});
        }
        PUSH(input->sections.at[input->sections.count - 1].kernels, k);
        input->several_tables |= k->table != picked.at[0]->table;
    }
}

static bool has_several_runs(const logbook *book) {
    const char *first = NULL;
    for (size_t i = 0; i < book->processes.count; i++) {
        const char *run = book->processes.at[i].run;
        if (!first)
            first = run;
        else if (run && run != first)
            return true;
    }
    return false;
}

/* Sections go by the table that their records name, which the copies of one have in common. */
static void give_slots(selection *input) {
    const logbook *book = input->book;
    dictionary tables = {0};
    size_t *timers_in = allocate(book->timers.count + input->sections.count, sizeof *timers_in);
    for (size_t i = 0; i < book->timers.count; i++)
        input->timers[i].slot =
            ++timers_in[number_of(&tables, KEY((uintptr_t)book->timers.at[i].table))];
    for (size_t i = 0; i < input->sections.count; i++) {
        section *s = &input->sections.at[i];
        const char *table = book->records.at[s->kernels.at[0]->first].table;
        s->slots = timers_in[number_of(&tables, KEY((uintptr_t)table))] + 1;
    }
    free(timers_in);
    free_dictionary(&tables);
}

static bool has_sides(const logbook *book) {
    for (size_t i = 0; i < book->processes.count; i++)
        if (book->processes.at[i].side == NEW)
            return true;
    return false;
}

selection select_from(const logbook *book, const selection_rules *rules) {
    selection input = {.book = book,
                       .wanted = rules->wanted,
                       .group_by = rules->group_by,
                       .renames = rules->renames,
                       .split_by_group = rules->group_by && rules->section_per_group,
                       .timers = show_timers(book, &rules->wanted),
                       .ledgers = new_ledger_store(book),
                       .several_runs = has_several_runs(book),
                       .has_sides = has_sides(book),
                       .filters_timers = rules->wanted.timers.count > 0,
                       .later_sizes = rules->later_sizes,
                       .by_size = rules->size_name != NULL};
    nesting *nested = find_nesting(book);
    input.all = join_records(book, nested, rules->size_name, &(renamer){.rules = rules->renames});
    if (has_shared_libraries(book))
        name_tables_of_copies(book, &input.all);
    for (size_t i = 0; rules->group_by && i < input.all.kernels.count; i++)
        input.all.kernels.at[i].group = group_of(&input.all.kernels.at[i], rules->group_by);
    input.waits = measure_waits(book, nested, &input.all, !rules->with_spawners);
    for (int side = OLD; side < SIDES; side++)
        input.omitted[side] = find_omissions(book, nested, side);
    free(nested);
    kernel_list picked = pick_kernels(&input.all, &rules->wanted);
    make_sections(&input, picked);
    give_slots(&input);
    if (rules->inclusive)
        include_inner_kernels(&input);
    free(picked.at);
    return input;
}

size_t named_size_counter(const selection *input) {
    if (!input->by_size)
        return NONE;
    for (size_t i = 0; i < input->all.kernels.count; i++)
        if (input->all.kernels.at[i].size_counter != NONE)
            return input->all.kernels.at[i].size_counter;
    return NONE;
}

bool is_later_size(const selection *input, const counter *c) {
    for (size_t i = 0; i < input->later_sizes.count; i++)
        if (names_size(input->later_sizes.at[i], c))
            return true;
    return false;
}

selection split_into_groups(const selection *whole) {
    selection split = *whole;
    memset(&split.sections, 0, sizeof split.sections);
    split.split_by_group = whole->group_by != NULL;
    for (size_t i = 0; i < whole->sections.count; i++) {
        const section *s = &whole->sections.at[i];
        kernel_list kernels = {0};
        for (size_t j = 0; j < s->kernels.count; j++)
            PUSH(kernels, s->kernels.at[j]);
        size_t first = split.sections.count;
        make_sections(&split, kernels);
        for (size_t j = first; j < split.sections.count; j++)
            split.sections.at[j].slots = s->slots;
        free(kernels.at);
    }
    return split;
}
