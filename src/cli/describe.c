#include "describe.h"

/* ---- For people ---- */

const char *timer_label(const logbook *book, size_t timer_index) {
    return timer_index == NONE ? UNACCOUNTED : book->timers.at[timer_index].label;
}

void add_kernel_cell(grid *g, const kernel *k) {
    add_cell(g, PLAIN, "%s%s%s%s",
             !k->name   ? "(unnamed)"
             : *k->name ? k->name
                        : "\"\"",
             k->outer ? " in " : "", k->outer ? k->outer : "",
             k->unfinished ? " (unfinished)" : "");
}

void introduce_section(const logbook *book, const section *s) {
    if (s != book->sections.at)
        putchar('\n');
    if (s->apart)
        say(BOLD, "Apart: processes that spawned others, whose time may hold their children's");
    if (book->several_tables)
        say(BOLD, "Table %s", *s->table ? s->table : "(unnamed)");
}

void mention_spawners(const logbook *book) {
    size_t named = 0;
    for (size_t i = 0; i < book->sections.count; i++) {
        const section *s = &book->sections.at[i];
        for (size_t j = 0; s->apart && j < s->kernels.count; j++)
            named += s->kernels.at[j]->name != NULL;
    }
    if (named)
        say(FAINT, "Left out: %s that may have waited for a child process; see --with-spawners.",
            counted(named, "kernel").text);
}

void explain_too_short(void) {
    say(FAINT, "~ too short to trust: the overhead of timing is over 5%% of this row");
}

/* ---- For programs ---- */

void write_table_name(json_writer *out, const char *table) {
    write_string(out, "table", *table ? table : NULL);
}

void write_timer_name(json_writer *out, const logbook *book, size_t timer_index) {
    write_string(out, "timer", timer_index == NONE ? NULL : book->timers.at[timer_index].id);
    write_string(out, "label", timer_label(book, timer_index));
}

void write_kernel_name(json_writer *out, const logbook *book, const kernel *k) {
    write_string(out, "kernel", k->name);
    write_string(out, "outer", k->outer);
    write_table_name(out, k->table);
    write_uint(out, "pid", book->processes.at[k->process].pid);
    write_uint(out, "place", k->place);
    write_bool(out, "unfinished", k->unfinished);
}

void write_figures(json_writer *out, const figures *f) {
    write_uint(out, "calls", f->calls);
    write_uint(out, "total_ns", f->total_ns);
    write_uint(out, "self_ns", f->self_ns);
}

void write_counters(json_writer *out, const tally *sum) {
    for (int faults = 0; faults <= 1; faults++) {
        begin_object(out, faults ? "faults" : "counters");
        for (size_t i = 0; i < sum->counters.present.count; i++) {
            size_t index = sum->counters.present.at[i];
            const counter *c = &sum->book->counters.at[index];
            if (c->is_fault == faults)
                write_int(out, c->id, sum->counters.of[index].value);
        }
        end_object(out);
    }
}

/* ---- For the library's table writer ---- */

bool shows_as_tree(const tally *sum) {
    const options *chosen = sum->book->chosen;
    return sum->has_tree && !sum->lacks_tree && !chosen->flat && !chosen->timers.count;
}

static const tks_count *copy_counts(const tally *sum, bool faults, size_t *count) {
    tks_count *counts = allocate(sum->counters.present.count, sizeof *counts);
    for (size_t i = 0; i < sum->counters.present.count; i++) {
        size_t index = sum->counters.present.at[i];
        const counter *c = &sum->book->counters.at[index];
        if (c->is_fault == faults)
            counts[(*count)++] = (tks_count){c->id, c->label, sum->counters.of[index].value};
    }
    return counts;
}

/* A tally meets each path after its parent, which is the order that a profile needs.
 * A timer is marked as running only at the edge of one record: in a sum that would say nothing. */
static void copy_paths(const tally *sum, tks_profile *profile, tks_entry *entries,
                       const int *entry_of) {
    size_t count = sum->paths.present.count;
    tks_path *paths = allocate(count, sizeof *paths);
    int *place_of = allocate(sum->book->paths.count, sizeof *place_of);
    for (size_t i = 0; i < count; i++) {
        size_t index = sum->paths.present.at[i];
        const call_path *path = &sum->book->paths.at[index];
        const figures *f = &sum->paths.of[index];
        unsigned marks = sum->records == 1 ? f->marks : f->marks & ~(unsigned)TKS_RUNNING;
        place_of[index] = (int)i;
        paths[i] = (tks_path){path->parent == NONE ? -1 : place_of[path->parent],
                              entry_of[path->timer],
                              f->calls,
                              f->self_ns,
                              f->self_ns,
                              marks};
        if (paths[i].entry >= 0)
            entries[paths[i].entry].marks |= marks;
    }
    for (size_t i = count; i--;)
        if (paths[i].parent >= 0)
            paths[paths[i].parent].total_ns =
                plus(paths[paths[i].parent].total_ns, paths[i].total_ns);
    free(place_of);
    profile->paths = paths;
    profile->path_count = sum->book->chosen->timers.count ? 0 : count;
}

tks_full_profile take_snapshot(const tally *sum) {
    tks_profile profile = {.size = sizeof profile, .wall_ns = chosen_ns(sum)};
    tks_entry *entries = allocate(sum->timers.present.count, sizeof *entries);
    int *entry_of = allocate(sum->book->timers.count, sizeof *entry_of);
    for (size_t i = 0; i < sum->timers.present.count; i++) {
        size_t index = sum->timers.present.at[i];
        const timer *t = &sum->book->timers.at[index];
        const figures *f = &sum->timers.of[index];
        entry_of[index] = t->chosen ? (int)profile.entry_count : -1;
        if (t->chosen)
            entries[profile.entry_count++] =
                (tks_entry){t->id, t->label, f->calls, f->total_ns, f->self_ns, 0};
    }
    profile.entries = entries;
    copy_paths(sum, &profile, entries, entry_of);
    free(entry_of);
    profile.counters = copy_counts(sum, false, &profile.counter_count);
    profile.faults = copy_counts(sum, true, &profile.fault_count);
    return (tks_full_profile){.profile = profile, .scope_ps = scope_ps(sum)};
}

void free_snapshot(tks_full_profile *snapshot) {
    tks_free(snapshot->profile.entries);
    tks_free(snapshot->profile.paths);
    tks_free(snapshot->profile.counters);
    tks_free(snapshot->profile.faults);
}
