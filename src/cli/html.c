/* tickslot html: the page in page/, with the figures inside it as JSON. Names go only into that
 * JSON, never into markup. A kernel's figures are flat arrays of numbers, to keep the page small.
 */
#include "commands.h"
#include "summary.h"

extern const unsigned char page_before_data[], page_after_data[];

static int64_t index_or_none(size_t index) {
    return index == NONE ? -1 : (int64_t)index;
}

static void write_names(json_writer *out, const logbook *book) {
    begin_array(out, "timers");
    for (size_t i = 0; i < book->timers.count; i++) {
        begin_object(out, NULL);
        write_timer_name(out, book, i);
        write_bool(out, "chosen", book->timers.at[i].chosen);
        end_object(out);
    }
    end_array(out);
    begin_array(out, "counters");
    for (size_t i = 0; i < book->counters.count; i++) {
        begin_object(out, NULL);
        write_string(out, "label", book->counters.at[i].label);
        write_bool(out, "fault", book->counters.at[i].is_fault);
        end_object(out);
    }
    end_array(out);
    begin_array(out, "paths"); /* parent, timer */
    for (size_t i = 0; i < book->paths.count; i++) {
        write_int(out, NULL, index_or_none(book->paths.at[i].parent));
        write_uint(out, NULL, book->paths.at[i].timer);
    }
    end_array(out);
}

/* Each entry's index, then its value if it is a counter, else its calls and self time. */
static void write_ledger(json_writer *out, const char *key, const ledger *l, bool of_counters) {
    begin_array(out, key);
    for (size_t i = 0; i < l->present.count; i++) {
        const figures *f = &l->of[l->present.at[i]];
        write_uint(out, NULL, l->present.at[i]);
        if (of_counters) {
            write_int(out, NULL, f->value);
        } else {
            write_uint(out, NULL, f->calls);
            write_uint(out, NULL, f->self_ns);
        }
    }
    end_array(out);
}

static void write_kernel(json_writer *out, const kernel *k, const tally *one) {
    begin_object(out, NULL);
    write_string(out, "name", k->name);
    if (k->outer)
        write_string(out, "outer", k->outer);
    if (k->unfinished)
        write_bool(out, "unfinished", true);
    write_uint(out, "pid", one->book->processes.at[k->process].pid);
    write_uint(out, "place", k->place);
    write_uint(out, "wall", one->wall_ns);
    write_ledger(out, "counts", &one->counters, true);
    write_ledger(out, "nodes", &one->paths, false);
    if (one->lacks_tree) { /* then the nodes do not give the totals */
        begin_array(out, "totals");
        for (size_t i = 0; i < one->paths.present.count; i++)
            write_uint(
                out, NULL,
                one->timers.of[one->book->paths.at[one->paths.present.at[i]].timer].total_ns);
        end_array(out);
    }
    end_object(out);
}

static void write_section(json_writer *out, const logbook *book, const section *of) {
    summary s = summarise(book, of);
    begin_object(out, NULL);
    write_summary(out, &s);
    write_bool(out, "apart", of->apart);
    write_uint(out, "scope_ps", scope_ps(&s.sum));
    write_ledger(out, "counts", &s.sum.counters, true);
    write_ledger(out, "nodes", &s.sum.paths, false);
    begin_array(out, "timers");
    for (size_t i = 0; i < s.timers.count; i++)
        write_timer_summary(out, book, &s.timers.at[i]);
    end_array(out);
    begin_array(out, "timer_indexes");
    for (size_t i = 0; i < s.timers.count; i++)
        write_uint(out, NULL, s.timers.at[i].timer);
    end_array(out);
    begin_array(out, "named");
    for (size_t i = 0; i < of->kernels.count; i++) {
        tally_kernel(&s.sum, of->kernels.at[i]);
        if (of->kernels.at[i]->name)
            write_kernel(out, of->kernels.at[i], &s.sum);
    }
    end_array(out);
    end_object(out);
    free_summary(&s);
}

/* The counter that --by names, for the plot to begin with. */
static size_t size_counter(const logbook *book) {
    for (size_t i = 0; book->chosen->by && i < book->kernels.count; i++)
        if (book->kernels.at[i].size_counter != NONE)
            return book->kernels.at[i].size_counter;
    return NONE;
}

int print_page(const logbook *book) {
    json_writer out = {.to = stdout, .in_html = true};
    fputs((const char *)page_before_data, stdout);
    begin_object(&out, NULL);
    write_names(&out, book);
    write_int(&out, "by", index_or_none(size_counter(book)));
    write_uint(&out, "trust_factor", 20);
    begin_array(&out, "sections");
    for (size_t i = 0; i < book->sections.count; i++)
        write_section(&out, book, &book->sections.at[i]);
    end_array(&out);
    end_object(&out);
    fputs((const char *)page_after_data, stdout);
    return 0;
}
