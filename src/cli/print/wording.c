#include "wording.h"

#include "../../profile/marks.h"

const char *timer_label(const selection *input, size_t timer_index) {
    return timer_index == NONE ? UNACCOUNTED : input->timers[timer_index].label;
}

void add_timer_cell(grid *g, const selection *input, const timer_row *row) {
    const char *mark = row->too_short ? TOO_SHORT_MARK : "";
    add_cell(g, PLAIN, "%s%s", timer_label(input, row->timer), mark);
}

static const char *shown_name(const kernel *k) {
    if (!k->name)
        return UNNAMED;
    return *k->name ? k->name : "\"\"";
}

void add_kernel_cell(grid *g, const kernel *k) {
    const char *mark = k->unfinished ? " (unfinished)" : "";
    if (k->outer)
        add_cell(g, PLAIN, "%s in %s%s", shown_name(k), k->outer, mark);
    else
        add_cell(g, PLAIN, "%s%s", shown_name(k), mark);
}

void introduce_section(const selection *input, const section *s) {
    bool is_first = s == input->sections.at;
    if (!is_first)
        putchar('\n');
    if (s->apart)
        say(BOLD, "Apart: processes that spawned others, whose time may hold their children's");
    if (input->several_tables)
        say(BOLD, "Table %s", *s->table ? s->table : UNNAMED);
}

void mention_spawners(const selection *input) {
    if (input->named_apart)
        say(FAINT, "Left out: %s that may have waited for a child process; see --with-spawners.",
            counted(input->named_apart, "kernel").text);
}

void explain_coverage(const size_coverage *c) {
    if (c->repeated)
        say(FAINT, "Of the runs of a kernel, each pass's fastest counts.");
    else if (c->kernels)
        say(FAINT, "One run only: on a busy machine, 'tickslot record -n 3' filters out stalls.");
    if (c->sizeless_ns)
        say(PLAIN, "Left out: %s (%s%% of the time) had no size.", duration(c->sizeless_ns).text,
            percent(c->sizeless_ns, c->wall_ns).text);
    if (c->sized_without_name && !c->kernels)
        say(PLAIN, "The size was counted outside named kernels. Count it inside a TIME_KERNEL.");
    if (c->sized_around)
        say(PLAIN, "Kernels with no size lie inside ones with a size; --roll-up counts them in.");
}

void explain_too_short(void) {
    say(FAINT, "%s", TKS_TOO_SHORT_NOTE);
}
