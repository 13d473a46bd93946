#include "tree_change.h"

#include "match.h"
#include "profile.h"

/* A path's figures in every run. */
typedef struct path_runs {
    path_change path;
    by_run self, total, calls;
} path_runs;

typedef struct tree_maker {
    const selection *input;
    const comparison *c;
    run_plan plans[SIDES];
    dictionary rows; /* numbers the comparison's timers, by section and timer */

    /* Of the section in hand. */
    const section *section;
    LIST(path_runs) paths;
    dictionary path_numbers; /* by parent and timer */
} tree_maker;

static size_t count_all_runs(const tree_maker *m) {
    return m->plans[OLD].runs + m->plans[NEW].runs;
}

/* ---- A profile of each run ---- */

static int by_run_then_place(const void *left, const void *right) {
    const repeat *a = left, *b = right;
    if (a->run != b->run)
        return ORDER(a->run, b->run);
    return ORDER(a->kernel->first, b->kernel->first);
}

static repeat_list list_compared_repeats(const tree_maker *m) {
    repeat_list all = list_repeats(m->input, m->section, m->plans), compared = {0};
    for (const repeat *r = all.at; r < all.at + all.count;) {
        match found = match_from(m->input, &all, r, m->plans);
        if (found.is_in_sums)
            for (const repeat *each = found.first; each < found.end; each++)
                PUSH(compared, *each);
        r = found.next;
    }
    free(all.at);
    SORT(compared, by_run_then_place);
    return compared;
}

static profile *profile_each_run(const tree_maker *m) {
    profile *of_run = allocate(count_all_runs(m), sizeof *of_run);
    repeat_list repeats = list_compared_repeats(m);
    tally sum = new_full_tally(m->input);
    for (size_t run = 0, next = 0; run < count_all_runs(m); run++) {
        clear_tally(&sum);
        for (; next < repeats.count && repeats.at[next].run == run; next++)
            add_kernel(&sum, repeats.at[next].kernel);
        of_run[run] = finish_tally(&sum);
    }
    free_tally(&sum);
    free(repeats.at);
    return of_run;
}

/* ---- Paths, run by run ---- */

static size_t row_of(tree_maker *m, size_t timer_index) {
    size_t number = number_of(&m->rows, KEY((uintptr_t)m->section, timer_index));
    return number < m->c->rows.timers.count ? number : NONE;
}

/* Takes a path's own figures in one run, and returns its place. */
static size_t add_path(tree_maker *m, size_t run, size_t parent, timer_row figures) {
    size_t place = number_of(&m->path_numbers, KEY(parent, figures.timer));
    if (place == m->paths.count) {
        path_change path = {
            .timer = figures.timer, .parent = parent, .row = row_of(m, figures.timer)};
        PUSH(m->paths,
             (path_runs){path, new_by_run(m->plans), new_by_run(m->plans), new_by_run(m->plans)});
    }
    path_runs *p = &m->paths.at[place];
    p->path.ran[run < m->plans[OLD].runs ? OLD : NEW] = true;
    p->calls.of[run] = (double)figures.calls;
    if (figures.timer == NONE || m->input->timers[figures.timer].chosen)
        p->self.of[run] = (double)figures.self_ns;
    return place;
}

static void add_nested_paths(tree_maker *m, size_t run, const profile *p) {
    size_t *place_of = allocate(p->paths.count, sizeof *place_of);
    for (size_t i = 0; i < p->paths.count; i++) {
        const path_row *row = &p->paths.at[i];
        size_t parent = row->parent_row == NONE ? NONE : place_of[row->parent_row];
        timer_row figures = {.timer = row->timer, .calls = row->calls, .self_ns = row->self_ns};
        place_of[i] = add_path(m, run, parent, figures);
    }
    free(place_of);
}

static void add_flat_paths(tree_maker *m, size_t run, const profile *p) {
    for (size_t i = 0; i < p->timers.count; i++)
        add_path(m, run, NONE, p->timers.at[i]);
}

/* Children come after their parents, so going backwards meets them first. */
static void add_up_totals(tree_maker *m) {
    for (size_t i = m->paths.count; i--;) {
        path_runs *p = &m->paths.at[i];
        add_by_run(&p->total, &p->self);
        if (p->path.parent != NONE)
            add_by_run(&m->paths.at[p->path.parent].total, &p->total);
    }
}

/* Also frees the runs. */
static path_change measure_path(path_runs *p) {
    p->path.log_ratio = measure_change(&p->self, p->path.self_ns);
    measure_change(&p->total, p->path.total_ns);
    measure_change(&p->calls, p->path.calls);
    free_by_run(&p->self);
    free_by_run(&p->total);
    free_by_run(&p->calls);
    return p->path;
}

/* ---- Which paths get their timer's verdict ---- */

/* The chance that any of a timer's paths gets its verdict without having moved. */
static const double path_risk = 0.05;

static bool has_moved_alike(const path_change *path, const change *row, double threshold,
                            double risk) {
    if (!path->self_ns[OLD] || !path->self_ns[NEW])
        return false;
    double direction = row->verdict == REGRESSION ? 1 : -1;
    return direction * path->log_ratio.value > 0 &&
           fabs(expm1(path->log_ratio.value)) >= threshold && p_value(path->log_ratio) <= risk;
}

static void hand_down_verdicts(tree_change *tree, const comparison *c) {
    size_t *paths_of_row = allocate(c->rows.timers.count, sizeof *paths_of_row);
    for (size_t i = 0; i < tree->paths.count; i++)
        if (tree->paths.at[i].row != NONE)
            paths_of_row[tree->paths.at[i].row]++;
    for (size_t i = 0; i < tree->paths.count; i++) {
        path_change *path = &tree->paths.at[i];
        if (path->row == NONE || !has_moved(&c->rows.timers.at[path->row]))
            continue;
        size_t paths = paths_of_row[path->row];
        path->has_verdict =
            paths == 1 || has_moved_alike(path, &c->rows.timers.at[path->row], c->rules.threshold,
                                          path_risk / (double)paths);
    }
    free(paths_of_row);
}

/* ---- Trees ---- */

static tree_change compare_tree(tree_maker *m, const section *s) {
    m->section = s;
    m->paths.count = 0;
    m->path_numbers = (dictionary){0};
    tree_change tree = {0};
    profile *of_run = profile_each_run(m);
    for (size_t run = 0; run < count_all_runs(m); run++)
        tree.is_flat |= of_run[run].lacks_tree;
    for (size_t run = 0; run < count_all_runs(m); run++) {
        if (tree.is_flat)
            add_flat_paths(m, run, &of_run[run]);
        else
            add_nested_paths(m, run, &of_run[run]);
        if (!m->input->filters_timers)
            add_path(m, run, NONE, row_of_unaccounted(of_run[run].unaccounted_ns));
        free_profile(&of_run[run]);
    }
    free(of_run);
    free_dictionary(&m->path_numbers);

    add_up_totals(m);
    for (size_t i = 0; i < m->paths.count; i++)
        PUSH(tree.paths, measure_path(&m->paths.at[i]));
    hand_down_verdicts(&tree, m->c);
    return tree;
}

tree_changes compare_trees(const selection *input, const comparison *c) {
    tree_maker m = {input, c, .plans = {plan_runs(input, OLD), plan_runs(input, NEW)}};
    for (size_t i = 0; i < c->rows.timers.count; i++) {
        const change *row = &c->rows.timers.at[i];
        number_of(&m.rows, KEY((uintptr_t)row->section, row->timer));
    }
    tree_changes trees = {0};
    for (size_t i = 0; i < c->rows.wholes.count; i++)
        PUSH(trees, compare_tree(&m, c->rows.wholes.at[i].section));
    free(m.plans[OLD].run_of);
    free(m.plans[NEW].run_of);
    free(m.paths.at);
    free_dictionary(&m.rows);
    return trees;
}

void free_tree_changes(tree_changes *trees) {
    for (size_t i = 0; i < trees->count; i++)
        free(trees->at[i].paths.at);
    free(trees->at);
}
