/* tickslot export: CSV for spreadsheets, and folded stacks for flame graph tools. */
#include "commands.h"
#include "describe.h"

#include <inttypes.h>

/* ---- CSV ---- */

/* A spreadsheet runs a cell that begins like a formula, quoted or not; an apostrophe keeps it text.
 */
static void put_text_field(tks_text *line, const char *name) {
    tks_text visible = {0};
    tks_put_visible(&visible, name ? name : "");
    const char *at = string_of(&visible), *first = at + strspn(at, " ");
    const char *quote = strpbrk(at, "\",;") ? "\"" : "";
    tks_put(line, quote);
    tks_put(line, *first && strchr("=+-@", *first) ? "'" : "");
    for (; *at; at++)
        tks_put_bytes(line, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    tks_put(line, quote);
    tks_text_free(&visible);
}

static void put_text_fields(tks_text *line, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put_text_field(line, names[i]);
        tks_put(line, ",");
    }
}

static void print_csv_heading(const logbook *book) {
    tks_text line = {0};
    tks_put(&line, "kernel,timer,label,calls,total_ns,self_ns,"
                   "table,outer,program,run,pid,place,unfinished,spawner");
    for (size_t i = 0; i < book->counters.count; i++) {
        const counter *c = &book->counters.at[i];
        char *name = formatted(
            "%s%s%s%s", c->is_fault ? "fault:" : "counter:", book->several_tables ? c->table : "",
            book->several_tables ? ":" : "", c->id);
        tks_put(&line, ",");
        put_text_field(&line, name);
        free(name);
    }
    tks_put(&line, "\n");
    print_text(&line);
}

/* The columns that are the same in all of a kernel's rows. */
static void put_kernel_columns(tks_text *line, const kernel *k, const tally *one) {
    const process *p = &one->book->processes.at[k->process];
    const char *names[] = {k->table, k->outer, p->program, p->run};
    put_text_fields(line, names, COUNT_OF(names));
    tks_put_uint(line, p->pid);
    tks_put(line, ",");
    if (k->name)
        tks_put_uint(line, k->place);
    tks_put(line, k->unfinished ? ",1" : ",0");
    tks_put(line, k->apart ? ",1" : ",0");
    for (size_t i = 0; i < one->book->counters.count; i++) {
        tks_put(line, ",");
        if (one->counters.of[i].present)
            tks_put_int(line, one->counters.of[i].value);
    }
}

static void print_csv_row(const logbook *book, const kernel *k, size_t timer_index,
                          const figures *f, const char *kernel_columns) {
    tks_text line = {0};
    const char *names[] = {k->name, timer_index == NONE ? NULL : book->timers.at[timer_index].id,
                           timer_label(book, timer_index)};
    put_text_fields(&line, names, COUNT_OF(names));
    printf("%s%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%s\n", string_of(&line), f->calls, f->total_ns,
           f->self_ns, kernel_columns);
    tks_text_free(&line);
}

static void print_csv_rows(const logbook *book, const kernel *k, const tally *one) {
    tks_text columns = {0};
    put_kernel_columns(&columns, k, one);
    for (size_t i = 0; i < one->timers.present.count; i++) {
        size_t index = one->timers.present.at[i];
        if (book->timers.at[index].chosen)
            print_csv_row(book, k, index, &one->timers.of[index], string_of(&columns));
    }
    figures rest = {.total_ns = unaccounted_ns(one), .self_ns = unaccounted_ns(one)};
    if (!book->chosen->timers.count && (rest.self_ns || !one->timers.present.count))
        print_csv_row(book, k, NONE, &rest, string_of(&columns));
    tks_text_free(&columns);
}

int print_csv(const logbook *book) {
    print_csv_heading(book);
    tally one = new_tally(book, FLAT_ONLY);
    for (size_t i = 0; i < book->sections.count; i++) {
        for (size_t j = 0; j < book->sections.at[i].kernels.count; j++) {
            const kernel *k = book->sections.at[i].kernels.at[j];
            tally_kernel(&one, k);
            print_csv_rows(book, k, &one);
        }
    }
    free_tally(&one);
    return 0;
}

/* ---- Folded stacks ---- */

/* A semicolon would part the frame in two, and flamegraph.pl takes a number at its end, as in
 * "CSE 2", for a count. */
static void put_frame(tks_text *stack, const char *name) {
    tks_put(stack, stack->length ? ";" : "");
    size_t start = stack->length;
    tks_put_visible(stack, *name ? name : "(unnamed)");
    string_of(stack);
    char *frame = stack->bytes + start, *last_space = strrchr(frame, ' ');
    for (char *at = frame; (at = strchr(at, ';'));)
        *at = ':';
    if (last_space && !last_space[1 + strspn(last_space + 1, "0123456789.")])
        *last_space = '_';
}

static void put_roots(tks_text *stack, const logbook *book, const section *s) {
    tks_text_clear(stack);
    if (s->apart)
        put_frame(stack, "(spawners)");
    if (book->several_tables)
        put_frame(stack, s->table);
}

static void print_stacks(const logbook *book, const section *s, const tally *sum) {
    tks_text stack = {0};
    index_list frames = {0};
    for (size_t i = 0; i < sum->paths.present.count; i++) {
        size_t index = sum->paths.present.at[i];
        bool chosen = false;
        for (size_t at = index; at != NONE; at = book->paths.at[at].parent) {
            PUSH(frames, book->paths.at[at].timer);
            chosen |= book->timers.at[book->paths.at[at].timer].chosen;
        }
        put_roots(&stack, book, s);
        while (frames.count)
            put_frame(&stack, timer_label(book, frames.at[--frames.count]));
        if (chosen && sum->paths.of[index].self_ns)
            printf("%s %" PRIu64 "\n", string_of(&stack), sum->paths.of[index].self_ns);
    }
    put_roots(&stack, book, s);
    put_frame(&stack, UNACCOUNTED);
    if (!book->chosen->timers.count && unaccounted_ns(sum))
        printf("%s %" PRIu64 "\n", string_of(&stack), unaccounted_ns(sum));
    free(frames.at);
    tks_text_free(&stack);
}

int print_folded(const logbook *book) {
    if (book->sections.count > 1)
        warn("tables and spawners each have a root frame; they may time the same ticks, so ignore "
             "their sum");
    tally sum = new_tally(book, WITH_PATHS);
    for (size_t i = 0; i < book->sections.count; i++) {
        clear_tally(&sum);
        add_section(&sum, &book->sections.at[i]);
        print_stacks(book, &book->sections.at[i], &sum);
    }
    free_tally(&sum);
    return 0;
}
