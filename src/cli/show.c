/* tickslot show: one kernel, through the library's own table writer. */
#include "commands.h"
#include "describe.h"

#include <inttypes.h>

static int by_wall_time(const void *left, const void *right) {
    const kernel *a = *(const kernel *const *)left, *b = *(const kernel *const *)right;
    int order = ORDER(b->wall_ns, a->wall_ns);
    return order ? order : ORDER(a->first, b->first);
}

/* A name such as f<T*> or a[1] is also a glob. It is one only if no kernel has that very name. */
static kernel_list find_kernels(const logbook *book) {
    kernel_list exact = {0}, all = {0};
    const pattern_list *wanted = &book->chosen->kernels;
    for (size_t i = 0; i < book->sections.count; i++) {
        for (size_t j = 0; j < book->sections.at[i].kernels.count; j++) {
            const kernel *k = book->sections.at[i].kernels.at[j];
            PUSH(all, k);
            if (wanted->count == 1 && !strcmp(k->name, wanted->at[0]))
                PUSH(exact, k);
        }
    }
    free(exact.count ? all.at : exact.at);
    return exact.count ? exact : all;
}

static void print_origin(const logbook *book, const kernel *k) {
    const process *p = &book->processes.at[k->process];
    say(FAINT, "Kernel %" PRIu64 " of process %" PRIu64 "%s%s%s%s%s%s%s%s", k->place, p->pid,
        p->program ? ", program " : "", p->program ? p->program : "", p->host ? ", host " : "",
        p->host ? p->host : "", p->run ? ", run " : "", p->run ? p->run : "",
        k->outer ? ", inside " : "", k->outer ? k->outer : "");
    if (k->stretches > 1)
        say(FAINT, "Joined from %s.", counted(k->stretches, "record").text);
    if (k->inner)
        say(FAINT,
            book->chosen->roll_up ? "With the %s inside it."
                                  : "Without the %s inside it; see --roll-up.",
            counted(k->inner, "kernel").text);
    if (k->apart)
        say(FAINT, "Its process spawned others, so it may hold a child's time.");
}

static void print_kernel(const logbook *book, const kernel *k, const tally *one) {
    tks_full_profile snapshot = take_snapshot(one);
    snapshot.profile.table = k->table;
    snapshot.profile.kernel = k->name;
    snapshot.profile.unfinished = k->unfinished;
    snapshot.one_of_several = book->several_tables;
    tks_text text = {0};
    tks_write_table(&text, &snapshot, !shows_as_tree(one));
    print_text(&text);
    free_snapshot(&snapshot);
    if (book->chosen->timers.count)
        say(FAINT, "Only the chosen timers; the whole kernel took %s.", duration(k->wall_ns).text);
    print_origin(book, k);
}

static void write_rows(json_writer *out, const kernel *k, const tally *one) {
    index_list ranked = ranked_timers(one);
    for (size_t i = 0; i < ranked.count; i++) {
        begin_object(out, NULL);
        write_timer_name(out, one->book, ranked.at[i]);
        write_kernel_name(out, one->book, k);
        write_figures(out, &one->timers.of[ranked.at[i]]);
        write_bool(out, "too_short", is_too_short(one, ranked.at[i]));
        end_object(out);
    }
    free(ranked.at);
}

static void write_kernels(const kernel *const *kernels, size_t count, tally *one) {
    json_writer out = {.to = stdout};
    begin_object(&out, NULL);
    begin_array(&out, "kernels");
    for (size_t i = 0; i < count; i++) {
        tally_kernel(one, kernels[i]);
        begin_object(&out, NULL);
        write_kernel_name(&out, one->book, kernels[i]);
        write_uint(&out, "records", one->records);
        write_uint(&out, "wall_ns", one->wall_ns);
        write_uint(&out, "unaccounted_ns", unaccounted_ns(one));
        write_counters(&out, one);
        end_object(&out);
    }
    end_array(&out);
    begin_array(&out, "rows");
    for (size_t i = 0; i < count; i++) {
        tally_kernel(one, kernels[i]);
        write_rows(&out, kernels[i], one);
    }
    end_array(&out);
    end_object(&out);
}

int print_kernels(const logbook *book) {
    kernel_list found = find_kernels(book);
    SORT(found, by_wall_time);
    size_t count = rows_to_print(book->chosen, found.count, 5);
    tally one = new_tally(book, WITH_PATHS);
    if (book->chosen->json)
        write_kernels(found.at, count, &one);
    for (size_t i = 0; i < count && !book->chosen->json; i++) {
        fputs(i ? "\n" : "", stdout);
        tally_kernel(&one, found.at[i]);
        print_kernel(book, found.at[i], &one);
    }
    if (count < found.count && !book->chosen->json) {
        putchar('\n');
        say(PLAIN, "These are the slowest %zu of %s; --top shows more.", count,
            counted(found.count, "matching kernel").text);
    }
    free_tally(&one);
    free(found.at);
    return 0;
}
