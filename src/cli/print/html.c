#include "html.h"

#include "json_parts.h"
#include "omission_notes.h"
#include "wording.h"

extern const unsigned char page_before_data[], page_after_data[];

static void write_index(json_writer *out, const char *key, size_t index) {
    write_int(out, key, index == NONE ? -1 : (int64_t)index);
}

/* Frees the text. */
static void write_text(json_writer *out, const char *key, tks_text *text) {
    write_string(out, key, string_of(text));
    tks_text_free(text);
}

/* A key has more digits than JavaScript's numbers, so the page is given the title ready made. */
static void write_title(json_writer *out, const char *key, const kernel *k) {
    tks_text title = {0};
    put_kernel_title(&title, k);
    write_text(out, key, &title);
}

/* ---- What the figures refer to by index ---- */

static void write_timer_names(json_writer *out, const selection *input) {
    begin_array(out, "timers");
    for (size_t i = 0; i < input->book->timers.count; i++) {
        begin_object(out, NULL);
        write_timer_name(out, input, i);
        write_bool(out, "chosen", input->timers[i].chosen);
        end_object(out);
    }
    end_array(out);
}

static void write_counter_names(json_writer *out, const logbook *book) {
    begin_array(out, "counters");
    for (size_t i = 0; i < book->counters.count; i++) {
        begin_object(out, NULL);
        write_string(out, "label", book->counters.at[i].label);
        write_bool(out, "fault", book->counters.at[i].is_fault);
        end_object(out);
    }
    end_array(out);
}

static void write_call_paths(json_writer *out, const logbook *book) {
    begin_array(out, "paths");
    for (size_t i = 0; i < book->paths.count; i++) {
        write_index(out, NULL, book->paths.at[i].parent);
        write_index(out, NULL, book->paths.at[i].timer);
    }
    end_array(out);
}

/* ---- Figures ---- */

static void write_counts_and_nodes(json_writer *out, const profile *p) {
    begin_array(out, "counts");
    for (size_t i = 0; i < p->counts.count; i++) {
        write_index(out, NULL, p->counts.at[i].counter);
        write_int(out, NULL, p->counts.at[i].value);
    }
    end_array(out);
    begin_array(out, "nodes");
    for (size_t i = 0; i < p->paths.count; i++) {
        write_index(out, NULL, p->paths.at[i].path);
        write_uint(out, NULL, p->paths.at[i].calls);
        write_uint(out, NULL, p->paths.at[i].self_ns);
    }
    end_array(out);
}

static void write_totals(json_writer *out, const profile *p) {
    begin_array(out, "totals");
    for (size_t i = 0; i < p->paths.count; i++)
        write_uint(out, NULL, p->paths.at[i].timer_total_ns);
    end_array(out);
}

static void write_too_short(json_writer *out, const profile *p, const summary *s) {
    index_list paths = find_too_short_paths(p, s->sum.scope_ps);
    if (!paths.count)
        return;
    begin_array(out, "too_short");
    for (size_t i = 0; i < paths.count; i++)
        write_index(out, NULL, paths.at[i]);
    end_array(out);
    free(paths.at);
}

static void write_kernel(json_writer *out, const selection *input, const summary *s,
                         const kernel *k, const profile *p) {
    begin_object(out, NULL);
    write_string(out, "name", k->name);
    if (k->tags || k->has_key) {
        write_tags_and_key(out, k);
        write_title(out, "title", k);
    }
    if (k->threads > 1 && k->elapsed_ns) {
        write_uint(out, "threads", k->threads);
        write_uint(out, "elapsed", k->elapsed_ns);
    }
    if (k->outer)
        write_string(out, "outer", k->outer);
    if (k->unfinished)
        write_bool(out, "unfinished", k->unfinished);
    write_uint(out, "pid", process_of(input, k)->pid);
    write_uint(out, "place", k->place);
    write_uint(out, "wall", p->wall_ns);
    write_counts_and_nodes(out, p);
    if (p->lacks_tree)
        write_totals(out, p);
    write_too_short(out, p, s);
    end_object(out);
}

static void write_named_kernels(json_writer *out, const selection *input, const summary *s) {
    profiler maker = new_profiler(input);
    begin_array(out, "named");
    for (size_t i = 0; !s->apart && i < s->of->kernels.count; i++) {
        const kernel *k = s->of->kernels.at[i];
        if (k->name)
            write_kernel(out, input, s, k, profile_kernel(&maker, k));
    }
    end_array(out);
    free_profiler(&maker);
}

static void write_words(json_writer *out, const selection *input, const summary *s) {
    tks_text words = {0};
    put_clock(&words, input);
    write_text(out, "by_clock", &words);
    put_omission_notes(&words, input);
    put_waiting_notes(&words, s->waiting);
    write_text(out, "notes", &words);
    if (input->split_by_group) {
        tks_text title = {0};
        put_group_title(&title, input, s->of->group);
        write_text(out, "group", &title);
    }
    begin_array(out, "worst_titles");
    for (size_t i = 0; i < s->timers.count; i++) {
        if (s->timers.at[i].worst)
            write_title(out, NULL, s->timers.at[i].worst);
        else
            write_string(out, NULL, "");
    }
    end_array(out);
}

static void write_section(json_writer *out, const selection *input, const summary *s) {
    begin_object(out, NULL);
    write_summary(out, input, s);
    write_bool(out, "apart", s->apart);
    write_words(out, input, s);
    write_counts_and_nodes(out, &s->sum);
    write_timer_summaries(out, "timers", input, &s->timers);
    begin_array(out, "timer_indexes");
    for (size_t i = 0; i < s->timers.count; i++)
        write_index(out, NULL, s->timers.at[i].sum.timer);
    end_array(out);
    write_named_kernels(out, input, s);
    end_object(out);
}

void print_page(const selection *input, const report *result) {
    json_writer out = {.to = stdout, .in_html = true};
    fputs((const char *)page_before_data, stdout);
    begin_object(&out, NULL);
    write_log_facts(&out, input);
    write_timer_names(&out, input);
    write_counter_names(&out, input->book);
    write_call_paths(&out, input->book);
    write_index(&out, "by", named_size_counter(input));
    begin_array(&out, "sections");
    for (size_t i = 0; i < result->sections.count; i++)
        write_section(&out, input, &result->sections.at[i]);
    for (size_t i = 0; i < result->apart.count; i++)
        write_section(&out, input, &result->apart.at[i]);
    end_array(&out);
    end_object(&out);
    fputs((const char *)page_after_data, stdout);
}
