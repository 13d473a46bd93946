#include "diff.h"

#include "diff_grids.h"
#include "diff_notes.h"
#include "units.h"

static void print_timers(const selection *input, const comparison *c) {
    picked_rows rows = {0};
    for (size_t i = 0; i < c->rows.tables.count; i++)
        if (is_partial(&c->rows.tables.at[i]))
            PUSH(rows, &c->rows.tables.at[i].total);
    pick_first(&rows, &c->rows.wholes, ALL_ROWS);
    pick_first(&rows, &c->rows.timers, ALL_ROWS);
    grid g = grid_of_timers(input, c, &rows);
    print_grid(&g);
    tks_text legend = {0};
    put_timer_legend(&legend, &rows);
    say_lines(FAINT, &legend);
    free(rows.at);
}

static void print_kernel_changes(const telling *t, grid_maker *make_grid, const change_list *all,
                                 size_t limit) {
    picked_rows rows = {0};
    pick_first(&rows, all, limit);
    if (!rows.count)
        return;
    grid g = make_grid(t->input, t->c, &rows);
    putchar('\n');
    print_grid(&g);
    if (rows.count < all->count)
        say(FAINT, "And %s; see --top.", counted(all->count - rows.count, "other kernel").text);
    free(rows.at);
}

/* Among many kernels, the largest changes are mostly noise. So where kernels could be judged, only
 * those that moved are listed. */
static size_t kernels_worth_listing(const comparison *c) {
    if (c->doubt == ONE_RUN)
        return USUAL_KERNELS;
    size_t moved = 0;
    for (size_t i = 0; i < c->rows.kernels.count; i++)
        moved += has_moved(&c->rows.kernels.at[i]);
    return at_most(moved, USUAL_KERNELS);
}

static void say_part(style how, const telling *t, void (*put)(tks_text *, const telling *)) {
    tks_text lines = {0};
    put(&lines, t);
    say_lines(how, &lines);
}

void print_comparison(const selection *input, const comparison *c, const layout *how) {
    const telling t = {input, c, tks_put_visible};
    say_part(BOLD, &t, put_extent);
    introduce_clock(input);
    if (c->rows.tables.count)
        print_timers(input, c);
    print_kernel_changes(&t, grid_of_kernels, &c->rows.kernels,
                         row_limit(how, kernels_worth_listing(c)));
    print_kernel_changes(&t, grid_of_unmatched, &c->rows.unmatched, row_limit(how, USUAL_KERNELS));
    putchar('\n');
    tks_text notes = {0};
    put_comparison_notes(&notes, &t, ALL_ROWS);
    say_lines(PLAIN, &notes);
    style of_verdict = style_of(c->verdict);
    say_part(of_verdict == PLAIN ? BOLD : of_verdict, &t, put_conclusion);
    say_part(PLAIN, &t, put_remedy);
}
