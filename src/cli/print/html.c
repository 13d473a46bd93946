/* Prints the page in page/report/, with a survey inside it as JSON. The build turns the page's
 * files into two strings, which go before and after that JSON. figures.js opens by saying how to
 * read it.
 *
 * Names go only into the JSON, never into markup. Verdicts and sentences are the other printers'
 * own, so the scripts only lay them out.
 *
 * There may be 100,000 kernels. So their figures are flat arrays of numbers, timers and paths are
 * indexes, and a member that would be empty is left out. */
#include "wording.h"

extern const unsigned char report_page_before_data[], report_page_after_data[];

typedef struct page_writer {
    json_writer *out;
    const selection *input;
    const survey *result;
    profile *figures;   /* of the kernel in hand */
    least_times *least; /* likewise */
} page_writer;

enum { TOO_SHORT_BIT = 8 };

/* The row's marks as the log has them, and one more bit for "too short". */
static unsigned mark_bits(const timer_row *row) {
    return row->marks | (row->too_short ? TOO_SHORT_BIT : 0);
}

static void write_link(const page_writer *w, const char *key, const kernel *k) {
    write_index(w->out, key, place_to_open(w->result, w->input, k));
}

static void write_pass(const page_writer *w, const timer_row *pass) {
    write_index(w->out, "pass", pass->timer);
    write_uint(w->out, "pass_marks", mark_bits(pass));
}

/* ---- What the indexes refer to ---- */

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
        const counter *c = &book->counters.at[i];
        begin_object(out, NULL);
        write_string(out, "id", c->id);
        write_string(out, "label", c->label);
        write_bool(out, "fault", c->is_fault);
        write_string(out, "meaning", c->is_fault ? tks_fault_meaning(c->id) : NULL);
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

static void write_processes(json_writer *out, const logbook *book) {
    begin_array(out, "processes");
    for (size_t i = 0; i < book->processes.count; i++) {
        document doc = {0};
        add_process_words(&doc, &book->processes.at[i]);
        write_sentence(out, NULL, &doc);
    }
    end_array(out);
}

/* ---- A profile ---- */

static void write_counts_by_index(json_writer *out, const profile *p) {
    if (!p->counts.count)
        return;
    begin_array(out, "counts");
    for (size_t i = 0; i < p->counts.count; i++) {
        write_index(out, NULL, p->counts.at[i].counter);
        write_int(out, NULL, p->counts.at[i].value);
    }
    end_array(out);
}

static void write_nodes(json_writer *out, const profile *p) {
    begin_array(out, "nodes");
    for (size_t i = 0; i < p->paths.count; i++) {
        if (!p->paths.at[i].is_shown)
            continue;
        write_index(out, NULL, p->paths.at[i].path);
        write_uint(out, NULL, p->paths.at[i].calls);
        write_uint(out, NULL, p->paths.at[i].self_ns);
    }
    end_array(out);
}

static void write_marks(json_writer *out, const profile *p) {
    bool any = false;
    for (size_t i = 0; i < p->paths.count; i++) {
        const path_row *row = &p->paths.at[i];
        unsigned bits = row->marks | (row->too_short ? TOO_SHORT_BIT : 0);
        if (!bits)
            continue;
        if (!any)
            begin_array(out, "marks");
        any = true;
        write_index(out, NULL, row->path);
        write_uint(out, NULL, bits);
    }
    if (any)
        end_array(out);
}

/* A profile's time, counts and tree, into an object that is open. */
static void write_tree(json_writer *out, const profile *p) {
    write_uint(out, "wall", p->wall_ns);
    write_counts_by_index(out, p);
    write_nodes(out, p);
    write_marks(out, p);
}

static void write_flat_list(json_writer *out, const profile *p) {
    timer_rows ranked = rank_timers(p);
    begin_array(out, "flat");
    for (size_t i = 0; i < ranked.count; i++) {
        const timer_row *row = &ranked.at[i];
        write_index(out, NULL, row->timer);
        write_uint(out, NULL, row->self_ns);
        write_uint(out, NULL, row->total_ns);
        write_uint(out, NULL, row->calls);
        write_uint(out, NULL, mark_bits(row));
    }
    end_array(out);
    free(ranked.at);
}

/* ---- Kernels ---- */

static void write_name(const page_writer *w, const kernel *k) {
    write_name_and_tags(w->out, k);
    if (k->outer)
        write_string(w->out, "outer", k->outer);
    if (k->parent != NONE)
        write_link(w, "around", &w->input->all.kernels.at[k->parent]);
    write_words(w->out, "state", kernel_state(k));
    document doc = {0};
    add_kernel_notes(&doc, w->input, k);
    write_lines(w->out, "notes", &doc);
    if (k->group)
        write_string(w->out, "group", k->group);
    write_index(w->out, "process", k->process);
    write_uint(w->out, "place", k->place);
}

static void write_repeats(const page_writer *w, const sample_set *samples, const kernel *k) {
    const sample *s = entry_of(w->result, w->input, k)->sample;
    if (!s || !s->slower_count)
        return;
    write_uint(w->out, "runs", s->slower_count + 1);
    if (s->kernel != k) {
        write_link(w, "fastest", s->kernel);
        return;
    }
    find_least_times(w->least, w->input, samples, s);
    begin_array(w->out, "least");
    for (size_t i = 0; i < w->least->count; i++) {
        const least_time *least = &w->least->at[i];
        write_index(w->out, NULL, least->timer);
        write_uint(w->out, NULL, least->self_ns);
        write_uint(w->out, NULL, least->total_ns);
        write_uint(w->out, NULL, least->wall_ns);
    }
    end_array(w->out);
}

static void write_rank(const page_writer *w, const outlier *rank) {
    if (w->input->filters_timers)
        write_uint(w->out, "chosen", rank->ns);
    write_index(w->out, "pass", rank->pass.timer);
    if (mark_bits(&rank->pass))
        write_uint(w->out, "pass_marks", mark_bits(&rank->pass));
}

static void write_listed_kernels(const page_writer *w, const survey_table *table) {
    const index_list *ranked = &table->slowest->rows;
    write_uint(w->out, "ranked", ranked->count);
    begin_array(w->out, "listed");
    for (size_t i = 0; i < table->listed.count; i++) {
        const kernel *k = table->listed.at[i];
        profile_kernel(w->figures, w->input, k);
        begin_object(w->out, NULL);
        write_name(w, k);
        write_tree(w->out, w->figures);
        if (!shows_as_tree(w->input, w->figures, &(layout){0}))
            write_flat_list(w->out, w->figures);
        write_repeats(w, &table->samples, k);
        if (i < ranked->count)
            write_rank(w, &w->result->slowest.rows.at[ranked->at[i]]);
        end_object(w->out);
    }
    end_array(w->out);
}

/* ---- What `report` says ---- */

static void write_timers(const page_writer *w, const summary *s) {
    begin_array(w->out, "timers");
    for (size_t i = 0; i < s->timers.count; i++) {
        const timer_summary *t = &s->timers.at[i];
        begin_object(w->out, NULL);
        write_pass(w, &t->sum);
        write_timer_figures(w->out, &t->sum);
        if (t->worst) {
            write_uint(w->out, "median_ns", t->median_ns);
            write_uint(w->out, "p95_ns", t->p95_ns);
            write_uint(w->out, "worst_ns", t->worst_ns);
            write_link(w, "worst", t->worst);
        }
        end_object(w->out);
    }
    end_array(w->out);
}

static void write_report_part(const page_writer *w, const summary *s) {
    document doc = {0};
    write_table_name(w->out, s->of->table);
    add_report_heading(&doc, w->input, s);
    write_sentence(w->out, "heading", &doc);
    add_waiting_notes(&doc, s->waiting);
    write_lines(w->out, "warnings", &doc);
    add_footer(&doc, w->input, &s->sum);
    add_report_notes(&doc, w->input, s);
    write_lines(w->out, "notes", &doc);
    write_tree(w->out, &s->sum);
    write_uint(w->out, "unaccounted_ns", s->sum.unaccounted_ns);
    write_timers(w, s);
}

/* ---- What `outliers` says ---- */

static void write_groups(const page_writer *w, const outliers *found, const outlier_table *table) {
    begin_array(w->out, "groups");
    for (size_t i = 0; i < table->groups.count; i++) {
        const kernel_group *group = &found->groups.at[table->groups.at[i]];
        begin_object(w->out, NULL);
        write_string(w->out, "group", group->name);
        write_string(w->out, "group_title", group_title(w->input, group->name));
        write_uint(w->out, "kernels", group->kernels);
        write_uint(w->out, "total_ns", group->ns);
        write_uint(w->out, "score", group->score);
        write_pass(w, &group->pass);
        write_link(w, "worst", group->worst);
        end_object(w->out);
    }
    end_array(w->out);
}

static void write_slowest(const page_writer *w, const outlier_table *table) {
    write_uint(w->out, "median_ns", table->median_ns);
    write_groups(w, &w->result->slowest, table);
    begin_array(w->out, "unfinished");
    for (size_t i = 0; i < table->unfinished.count; i++)
        write_link(w, NULL, table->unfinished.at[i]);
    end_array(w->out);
}

static void write_outlier(const page_writer *w, const outlier *o) {
    begin_object(w->out, NULL);
    write_link(w, "kernel", o->kernel);
    write_uint(w->out, "excess_ns", o->score);
    write_uint(w->out, "total_ns", o->ns);
    write_int(w->out, "size", o->kernel->size);
    write_pass(w, &o->pass);
    write_uint(w->out, "self_ns", o->pass.self_ns);
    write_uint(w->out, "usual_self_ns", o->pass_usual_ns);
    end_object(w->out);
}

static void write_slow_for_size(const page_writer *w, const outlier_table *table) {
    document doc = {0};
    begin_object(w->out, "for_size");
    add_size_heading(&doc, w->input, table);
    write_sentence(w->out, "heading", &doc);
    add_size_notes(&doc, w->input, &table->coverage);
    write_lines(w->out, "notes", &doc);
    begin_array(w->out, "rows");
    for (size_t i = 0; i < table->rows.count; i++)
        write_outlier(w, &w->result->for_size.rows.at[table->rows.at[i]]);
    end_array(w->out);
    write_groups(w, &w->result->for_size, table);
    end_object(w->out);
}

/* ---- What `scaling` says ---- */

static void write_growth_row(const page_writer *w, const scaling_row *row) {
    fit_words words = describe_fit(&row->growth);
    begin_object(w->out, NULL);
    write_growth(w->out, &w->result->by_group, row);
    write_pass(w, &row->sum);
    write_uint(w->out, "wall_ns", row->wall_ns);
    write_string(w->out, "shown_exponent", words.exponent.text);
    write_string(w->out, "interval", words.interval.text);
    write_string(w->out, "fitted_to", words.fitted_to.text);
    end_object(w->out);
}

static void write_growth_table(const page_writer *w, const scaling_table *table) {
    begin_object(w->out, NULL);
    if (w->input->group_by) {
        write_string(w->out, "group", table->of->group);
        write_string(w->out, "group_title", group_title(w->input, table->of->group));
    }
    document doc = {0};
    add_growth_heading(&doc, table);
    write_sentence(w->out, "heading", &doc);
    add_obstacle(&doc, table->obstacle);
    write_lines(w->out, "obstacle", &doc);
    add_sizeless_notes(&doc, w->input, &table->coverage);
    write_lines(w->out, "sizeless", &doc);
    begin_array(w->out, "rows");
    for (size_t i = 0; table->obstacle == NO_OBSTACLE && i < table->rows.count; i++)
        write_growth_row(w, &table->rows.at[i]);
    end_array(w->out);
    end_object(w->out);
}

/* ---- The whole page ---- */

static void write_table(const page_writer *w, const survey_table *table,
                        const hot_profile *functions) {
    begin_object(w->out, NULL);
    write_report_part(w, table->summary);
    write_page_hotspots(w->out, w->input, functions);
    write_slowest(w, table->slowest);
    if (table->for_size)
        write_slow_for_size(w, table->for_size);
    begin_array(w->out, "growth");
    for (size_t i = 0; i < table->growth_count; i++)
        write_growth_table(w, &table->growth[i]);
    end_array(w->out);
    write_listed_kernels(w, table);
    end_object(w->out);
}

void print_page(const selection *input, const survey *result, const hotspots *functions,
                const overview *costs) {
    enum { ROWS_OF_A_RANKING = 30 };
    fputs((const char *)report_page_before_data, stdout);
    json_writer out = begin_answer(stdout, JSON_IN_HTML, input);
    write_filters(&out, input);
    write_bool(&out, "filters_timers", input->filters_timers);
    write_bool(&out, "rolled_up", input->wanted.roll_up);
    document doc = {0};
    add_omissions(&doc, input);
    write_lines(&out, "warnings", &doc);
    add_overview(&doc, costs, ROWS_OF_A_RANKING);
    write_document(&out, "overview", &doc);
    write_string(&out, "too_short_note", TKS_TOO_SHORT_NOTE);
    write_string(&out, "no_kernels_note", NO_NAMED_KERNEL);
    write_timer_names(&out, input);
    write_counter_names(&out, input->book);
    write_call_paths(&out, input->book);
    write_processes(&out, input->book);
    size_t by = named_size_counter(input);
    write_string(&out, "by", by == NONE ? NULL : input->book->counters.at[by].id);

    page_writer w = {&out, input, result, &(profile){0}, &(least_times){0}};
    begin_array(&out, "sections");
    for (size_t i = 0; i < result->tables.count; i++)
        write_table(&w, &result->tables.at[i], &functions->tables.at[i]);
    end_array(&out);
    end_answer(&out);
    fputs((const char *)report_page_after_data, stdout);
}
