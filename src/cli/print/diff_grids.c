#include "diff_grids.h"

#include "../../profile/marks.h"
#include "wording.h"

void pick_first(picked_rows *picked, const change_list *rows, size_t count) {
    for (size_t i = 0; i < at_most(rows->count, count); i++)
        PUSH(*picked, &rows->at[i]);
}

/* The first five columns: old, new, change, interval and verdict. */
static void add_change(grid *g, const selection *input, const comparison *c, const change *row) {
    for (int side = OLD; side < SIDES; side++) {
        if (row->ran[side])
            add_phrase(g, cell_amount(input, row->ns[side]));
        else
            add_blanks(g, 1);
    }
    style how = row->is_trifle ? PLAIN : style_of(row->verdict);
    change_range range = own_range(row);
    add_cell(g, how, "%s", percent_of_change(c, range.change).text);
    add_phrase(g, interval_of(range));
    add_cell(g, how, "%s", verdict_for_people(c, row).text);
}

static void add_label(grid *g, const selection *input, const change *row, const char *label) {
    tks_text text = {0};
    put_row_title(&text, input, row, label);
    add_cell(g, PLAIN, "%s%s", string_of(&text), row->too_short ? TOO_SHORT_MARK : "");
    tks_text_free(&text);
}

/* ---- Timers ---- */

static bool any_against_rest(const picked_rows *rows) {
    for (size_t i = 0; i < rows->count; i++)
        if (rows->at[i]->against_rest.freedom > 0)
            return true;
    return false;
}

static bool any_too_short(const picked_rows *rows) {
    for (size_t i = 0; i < rows->count; i++)
        if (rows->at[i]->too_short)
            return true;
    return false;
}

grid grid_of_timers(const selection *input, const comparison *c, const picked_rows *rows) {
    bool shows_rest = any_against_rest(rows);
    char *headings = formatted("Old|New|Change|95%% interval|<Verdict|%s<Timer (self %s a run)",
                               shows_rest ? "Vs rest|" : "", time_or_cost(input));
    grid g = new_grid(headings);
    free(headings);
    for (size_t i = 0; i < rows->count; i++) {
        const change *row = rows->at[i];
        add_change(&g, input, c, row);
        if (shows_rest)
            add_cell(&g, row->by_the_rest ? style_of(row->verdict) : PLAIN, "%s",
                     signed_percent(range_against_rest(row).change).text);
        add_label(&g, input, row, row_label(input, c, row));
    }
    return g;
}

void put_timer_legend(tks_text *lines, const picked_rows *rows) {
    if (any_against_rest(rows))
        tks_put(lines, AGAINST_REST_NOTE "\n");
    if (any_too_short(rows))
        tks_put(lines, TKS_TOO_SHORT_NOTE "\n");
}

/* ---- Kernels ---- */

static grid kernel_grid(const char *headings, const selection *input, const comparison *c,
                        const picked_rows *rows) {
    grid g = new_grid(headings);
    for (size_t i = 0; i < rows->count; i++) {
        const change *row = rows->at[i];
        add_change(&g, input, c, row);
        if (has_pass_to_blame(row))
            add_label(&g, input, row, timer_label(input, row->timer));
        else
            add_blanks(&g, 1);
        add_kernel_cell(&g, row->kernel);
    }
    return g;
}

grid grid_of_kernels(const selection *input, const comparison *c, const picked_rows *rows) {
    return kernel_grid("Old|New|Change|95% interval|<Verdict|<Mostly in|<Kernel", input, c, rows);
}

grid grid_of_unmatched(const selection *input, const comparison *c, const picked_rows *rows) {
    return kernel_grid("Old|New|||<Verdict|<|<Kernel", input, c, rows);
}
