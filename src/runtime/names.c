#include "process.h"

#include "../output/log.h"

typedef enum word_role { TIMER_LABEL, COUNTER_LABEL, TIMER_ID, MADE_NAME } word_role;

typedef struct tks_word {
    const char *text; /* null in an empty place */
    word_role role;
    tks_name *name;
} tks_word;

/* ---- The hash table ---- */

static tks_word *find_word(const tks_names *names, const char *text, word_role role) {
    for (size_t at = (size_t)tks_hash(text) + role;; at++) {
        tks_word *word = &names->words[at & (names->word_capacity - 1)];
        if (!word->text || (word->role == role && !strcmp(word->text, text)))
            return word;
    }
}

static bool reserve_words(tks_names *names, size_t more) {
    size_t old_capacity = names->word_capacity, capacity = old_capacity ? old_capacity : 16;
    while (capacity * 2 < (names->word_count + more) * 3)
        capacity *= 2;
    if (capacity == old_capacity)
        return true;
    tks_word *old = names->words, *words = tks_alloc(capacity * sizeof *words);
    if (!words)
        return false;
    names->words = words;
    names->word_capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].text)
            *find_word(names, old[i].text, old[i].role) = old[i];
    tks_free(old);
    return true;
}

/* Gives the first name that was added under this text. There must be room. */
static tks_name *add_word(tks_names *names, const char *text, word_role role, tks_name *name) {
    tks_word *word = find_word(names, text, role);
    if (!word->text) {
        *word = (tks_word){text, role, name};
        names->word_count++;
    }
    return word->name;
}

/* ---- Listed names ---- */

static size_t measure_list(const tks_def *defs, size_t *bytes) {
    size_t count = 0;
    for (; defs && defs[count].id; count++)
        *bytes += sizeof(tks_name) + strlen(defs[count].id) + 1 +
                  (defs[count].label ? strlen(defs[count].label) : 0) + 1;
    return count;
}

/* The id stands in for an empty label, and for each holder of a repeated one. */
static void copy_list(tks_names *names, tks_name *to, const tks_def *defs, size_t count,
                      tks_name_kind kind, char **pool) {
    for (size_t i = 0; i < count; i++) {
        tks_name *name = &to[i];
        name->kind = kind;
        name->index = (int)i;
        name->id = tks_carve_string(pool, defs[i].id);
        name->label = name->written = tks_carve_string(pool, defs[i].label ? defs[i].label : "");
        while (*name->label == ' ' || *name->label == '\t')
            name->label++;
        tks_name *first =
            add_word(names, name->label, kind == TKS_TIMER ? TIMER_LABEL : COUNTER_LABEL, name);
        if (first != name || !*name->label) {
            first->label = first->id;
            name->label = name->id;
        }
    }
}

static tks_names *copy_table(const tks_table *table) {
    size_t bytes = sizeof(tks_names) + strlen(table->name) + 1;
    size_t timers = measure_list(table->timers, &bytes);
    size_t counters = measure_list(table->counters, &bytes);
    tks_names *names = tks_alloc(bytes);
    if (!names || !reserve_words(names, timers + counters)) {
        tks_free(names);
        return NULL;
    }
    names->listed = timers;
    names->counter_count = counters;
    names->timers = (tks_name *)(names + 1);
    names->counters = names->timers + timers;
    char *pool = (char *)(names->counters + counters);
    names->name = tks_carve_string(&pool, table->name);
    copy_list(names, names->timers, table->timers, timers, TKS_TIMER, &pool);
    copy_list(names, names->counters, table->counters, counters, TKS_COUNTER, &pool);
    for (int kind = 0; kind < TKS_FAULT_KINDS; kind++)
        names->faults[kind] = (tks_name){tks_faults[kind].id, tks_faults[kind].label,
                                         .kind = TKS_FAULT, .index = kind};
    return names;
}

static void free_quoted(tks_name *name) {
    tks_text_free(&name->quoted);
    tks_text_free(&name->opening);
}

void tks_free_names(tks_names *names) {
    for (size_t i = 0; i < names->listed; i++)
        free_quoted(&names->timers[i]);
    for (size_t i = 0; i < names->made_count; i++) {
        free_quoted(names->made[i]);
        tks_free(names->made[i]);
    }
    tks_free_totals(&names->ended_threads);
    tks_free_tree(&names->cleared);
    tks_free(names->made);
    tks_free(names->words);
    tks_free(names);
}

/* ---- The process's tables ---- */

static bool is_same_list(const tks_name *copy, size_t count, const tks_def *defs) {
    size_t i = 0;
    while (i < count && defs && defs[i].id && !strcmp(copy[i].id, defs[i].id) &&
           !strcmp(copy[i].written, defs[i].label ? defs[i].label : ""))
        i++;
    return i == count && !(defs && defs[i].id);
}

/* A plugin that is loaded again, in the same place, goes on with its table but not its hooks. */
static tks_names *take_up_again(tks_table *table) {
    for (tks_names *names = tks_process.tables; names; names = names->next) {
        if (names->origin != (uintptr_t)table || strcmp(names->name, table->name) != 0 ||
            !is_same_list(names->timers, names->listed, table->timers) ||
            !is_same_list(names->counters, names->counter_count, table->counters))
            continue;
        names->has_hooks = false;
        atomic_store(tks_shared(&table->key), names->key);
        return names;
    }
    return NULL;
}

/* Needs the settings lock. The list only grows, so it is read without one. */
static tks_names *register_table(tks_table *table) {
    tks_names *names = copy_table(table), *_Atomic *link = &tks_process.tables;
    if (!names)
        return NULL;
    names->key = tks_process.last_key += TKS_GATE_STATES;
    names->origin = (uintptr_t)table;
    while (*link)
        link = &(*link)->next;
    if (!table->timers) /* made at run time */
        names->handle = (tks_table){names->key, tks_abi_1, names->name, NULL, NULL};
    *link = names;
    atomic_store(tks_shared(&table->key), names->key);
    return names;
}

static tks_names *find_table(tks_table *table) {
    unsigned key = atomic_load(tks_shared(&table->key));
    tks_names *names = tks_process.tables;
    while (names && names->key != key)
        names = names->next;
    return names;
}

tks_names *tks_names_of(tks_table *table) {
    tks_names *names = table ? find_table(table) : NULL;
    if (names || !table)
        return names;
    tks_start_up();
    tks_lock(&tks_settings.lock);
    names = find_table(table);
    names = names ? names : take_up_again(table);
    names = names ? names : register_table(table);
    tks_unlock(&tks_settings.lock);
    tks_report_memory(NULL);
    return names;
}

tks_table *tks_new_table(const char *name) {
    if (!name || tks_bounded_length(name) > TKS_MAX_NAME)
        return NULL;
    tks_start_up();
    tks_lock(&tks_settings.lock);
    tks_names *names = tks_process.tables;
    while (names && !(names->handle.key && !strcmp(names->name, name)))
        names = names->next;
    if (!names)
        names = register_table(&(tks_table){.name = name});
    tks_unlock(&tks_settings.lock);
    tks_report_memory(NULL);
    return names ? &names->handle : NULL;
}

/* ---- Timers made at run time ---- */

size_t tks_bounded_length(const char *name) {
    return strnlen(name, TKS_MAX_NAME + 1);
}

static tks_name *make_timer(tks_names *names, const char *text) {
    const char *stem = *text ? text : "(empty)";
    size_t length = strlen(stem), first = names->made_count ? 0 : names->listed;
    if (!reserve_words(names, first + 2) ||
        !TKS_RESERVE(names->made, names->made_capacity, names->made_count + 1))
        return NULL;
    for (size_t i = 0; i < first; i++)
        add_word(names, names->timers[i].id, TIMER_ID, &names->timers[i]);
    tks_name *name = tks_alloc(sizeof *name + 2 * length + TKS_MAX_DIGITS + sizeof " ()" + 1);
    if (!name)
        return NULL;

    char *id = (char *)(name + 1);
    name->written = tks_carve_string(&id, text);
    memcpy(id, stem, length + 1);
    /* Rows are keyed by id, so one that is taken becomes "ID (2)". */
    for (uint64_t n = 2; add_word(names, id, TIMER_ID, name) != name; n++)
        memcpy(tks_digits(TKS_LITERAL(id + length, " ("), n), ")", 2);
    name->id = id;
    name->label = *text ? name->written : id;
    name->kind = TKS_TIMER;
    name->index = (int)(names->listed + 1 + names->made_count);
    add_word(names, name->written, MADE_NAME, name);
    return names->made[names->made_count++] = name;
}

int tks_intern_timer(tks_names *names, const char *text, tks_fault *fault) {
    *fault = !text ? TKS_FAULT_ID : TKS_FAULT_NAME;
    if (!text || tks_bounded_length(text) > TKS_MAX_NAME)
        return (int)names->listed;
    tks_lock(&names->lock);
    tks_name *name = find_word(names, text, MADE_NAME)->name;
    bool full = names->listed + names->made_count >= TKS_MAX_TIMERS;
    if (!name && !full)
        name = make_timer(names, text);
    tks_unlock(&names->lock);
    *fault = name || !full ? TKS_NO_FAULT : TKS_FAULT_TIMERS; /* memory is reported apart */
    return name ? name->index : (int)names->listed;
}

static tks_name *look_up_timer(const tks_names *names, size_t id) {
    if (id < names->listed)
        return &names->timers[id];
    return id - names->listed - 1 < names->made_count ? names->made[id - names->listed - 1] : NULL;
}

tks_name *tks_timer_name(tks_names *names, int id) {
    tks_lock(&names->lock);
    tks_name *name = look_up_timer(names, (size_t)id);
    if (name && !name->quoted.bytes && !name->quoted.failed) {
        tks_put_json(&name->quoted, name->label);
        tks_write_timer_opening(&name->opening, name->id, name->label);
    }
    if (name && (name->quoted.failed || name->opening.failed)) {
        free_quoted(name);
        name = NULL;
    }
    tks_unlock(&names->lock);
    return name;
}

const char *tks_label(tks_table *table, int id) {
    tks_names *names = tks_names_of(table);
    if (!names)
        return "";
    tks_lock(&names->lock);
    const tks_name *name = look_up_timer(names, (size_t)id);
    tks_unlock(&names->lock);
    return name ? name->label : "";
}

void tks_abi_1(void) {}
