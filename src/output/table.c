/* The tables that people read. Numbers come first and names last, so that names of any script and
 * length line up. Rows are ordered by time, and none is hidden. */
#include "../platform/memory.h"

#include "snapshot.h"

enum { MAX_INDENT = 32, SHARE_WIDTH = 8 };

typedef struct table_row {
    int index, parent; /* in the profile */
    uint64_t order;    /* larger comes first among siblings */
    uint64_t scopes;   /* calls at and under this row: the ones that its total pays for */
    size_t depth;
    const tks_entry *entry;
    uint64_t calls, total, self;
    unsigned marks;
} table_row;

typedef struct table_layout {
    const tks_snapshot *snapshot;
    size_t time_width, calls_width;
    bool any_too_short;
} table_layout;

static void put_time(tks_text *text, const tks_snapshot *snapshot, uint64_t time) {
    if (snapshot->in_ticks)
        tks_put_uint(text, time);
    else
        tks_put_duration(text, time);
}

static void put_time_and_unit(tks_text *text, const tks_snapshot *snapshot, uint64_t time) {
    put_time(text, snapshot, time);
    tks_put(text, snapshot->in_ticks ? " ticks" : "");
}

static void put_share(tks_text *text, uint64_t part, uint64_t whole) {
    double tenths = whole ? 1000 * (double)(part < whole ? part : whole) / (double)whole : 0;
    tks_put_fixed(text, (uint64_t)(2 * tenths + 1) / 2, 1);
}

static void put_number_of(tks_text *text, uint64_t count, const char *thing) {
    tks_put_uint(text, count);
    tks_put(text, thing);
    tks_put(text, count == 1 ? "" : "s");
}

static void put_heading_cell(tks_text *text, const char *heading, size_t width) {
    tks_put_spaces(text, width - strlen(heading));
    tks_put(text, heading);
}

/* ---- Rows ---- */

static void put_row(tks_text *text, table_layout *layout, const table_row *row) {
    const tks_snapshot *snapshot = layout->snapshot;
    size_t start = text->length, width = layout->time_width;
    put_time(text, snapshot, row->total);
    tks_align_right(text, start, width);
    start = text->length;
    put_time(text, snapshot, row->self);
    tks_align_right(text, start, width);
    start = text->length;
    put_share(text, row->self, snapshot->profile.wall_ns);
    tks_align_right(text, start, SHARE_WIDTH);
    start = text->length;
    if (row->entry)
        tks_put_uint(text, row->calls);
    tks_align_right(text, start, layout->calls_width);

    tks_put_spaces(text, 2 + 2 * (row->depth < MAX_INDENT ? row->depth : MAX_INDENT));
    if (row->depth > MAX_INDENT) {
        tks_put(text, "[depth ");
        tks_put_uint(text, row->depth + 1);
        tks_put(text, "] ");
    }
    tks_put_visible(text, row->entry ? row->entry->label : "(unaccounted)");
    tks_put(text, row->marks & TKS_RECURSIVE ? " (recursive)" : "");
    tks_put(text, row->marks & TKS_ABANDONED ? " (abandoned)" : "");
    tks_put(text, row->marks & TKS_RUNNING ? " (running)" : "");
    bool too_short = tks_too_short(row->total, row->scopes, snapshot->scope_ps);
    layout->any_too_short |= too_short;
    tks_put(text, too_short ? " ~\n" : "\n");
}

static int by_parent_then_time(const void *left, const void *right) {
    const table_row *a = left, *b = right;
    if (a->parent != b->parent)
        return a->parent < b->parent ? -1 : 1;
    if (a->order != b->order)
        return a->order > b->order ? -1 : 1;
    return a->index - b->index;
}

static void fill_rows(table_row *rows, const tks_profile *profile, const tks_entry *entries,
                      bool flat) {
    for (size_t i = 0; flat && i < profile->entry_count; i++) {
        const tks_entry *e = &entries[i];
        rows[i] = (table_row){(int)i, -1,       e->self_ns,  e->calls,   0,
                              e,      e->calls, e->total_ns, e->self_ns, e->marks};
    }
    for (size_t i = flat ? 0 : profile->path_count; i--;) {
        const tks_path *p = &profile->paths[i];
        uint64_t scopes = rows[i].scopes + p->calls;
        rows[i] = (table_row){(int)i,   p->parent,   p->total_ns, scopes,  0, &entries[p->entry],
                              p->calls, p->total_ns, p->self_ns,  p->marks};
        if (p->parent >= 0)
            rows[p->parent].scopes += scopes;
    }
}

/* Sorted rows lie in runs of siblings. The walk keeps no stack, as a tree may be very deep. */
static void put_sorted_rows(tks_text *text, table_layout *layout, table_row *rows, size_t count) {
    struct {
        size_t position, first_child; /* a first child is never at 0 */
    } *links = tks_alloc(count * sizeof *links);
    if (!links) {
        text->failed = true;
        return;
    }
    for (size_t at = count; at--;) {
        links[rows[at].index].position = at;
        if (rows[at].parent >= 0)
            links[rows[at].parent].first_child = at;
    }
    for (size_t at = 0, depth = 0, done = 0; done < count; done++) {
        rows[at].depth = depth;
        put_row(text, layout, &rows[at]);
        if (links[rows[at].index].first_child) {
            at = links[rows[at].index].first_child;
            depth++;
            continue;
        }
        for (; depth && (at + 1 == count || rows[at + 1].parent != rows[at].parent); depth--)
            at = links[rows[at].parent].position;
        at++;
    }
    tks_free(links);
}

static int by_label(const void *left, const void *right) {
    return strcmp((*(tks_entry *const *)left)->label, (*(tks_entry *const *)right)->label);
}

/* A copy of the entries in which the id stands in for each holder of a repeated label. A list has
 * none, but a timer named at run time may repeat one of the list's. */
static tks_entry *tell_labels_apart(const tks_profile *profile) {
    size_t count = profile->entry_count;
    tks_entry *entries = tks_alloc(count * (sizeof *entries + sizeof(tks_entry *)));
    if (!entries)
        return NULL;
    tks_entry **sorted = (tks_entry **)(entries + count);
    for (size_t i = 0; i < count; i++) {
        entries[i] = profile->entries[i];
        sorted[i] = &entries[i];
    }
    tks_sort(sorted, count, sizeof *sorted, by_label);
    for (size_t i = 1; i < count; i++) {
        if (strcmp(profile->entries[sorted[i - 1] - entries].label, sorted[i]->label) != 0)
            continue;
        sorted[i - 1]->label = sorted[i - 1]->id;
        sorted[i]->label = sorted[i]->id;
    }
    return entries;
}

static void put_rows(tks_text *text, table_layout *layout, bool flat) {
    const tks_profile *profile = &layout->snapshot->profile;
    flat |= !profile->path_count;
    size_t count = flat ? profile->entry_count : profile->path_count;
    table_row *rows = tks_alloc(count * sizeof *rows);
    tks_entry *entries = tell_labels_apart(profile);
    if (!rows || !entries) {
        text->failed = true;
        count = 0;
    } else {
        fill_rows(rows, profile, entries, flat);
    }
    tks_sort(rows, count, sizeof *rows, by_parent_then_time);

    put_heading_cell(text, "Total", layout->time_width);
    put_heading_cell(text, "Self", layout->time_width);
    put_heading_cell(text, "Self %", SHARE_WIDTH);
    put_heading_cell(text, "Calls", layout->calls_width);
    tks_put(text, "  Timer\n");
    put_sorted_rows(text, layout, rows, count);

    uint64_t rest = profile->wall_ns;
    for (size_t i = 0; i < count; i++)
        rest -= rows[i].self < rest ? rows[i].self : rest;
    put_row(text, layout, &(table_row){.total = rest, .self = rest});
    tks_free(rows);
    tks_free(entries);
}

/* ---- Around the rows ---- */

static uint64_t count_scopes(const tks_profile *profile) {
    uint64_t scopes = 0;
    for (size_t i = 0; i < profile->entry_count; i++)
        scopes += profile->entries[i].calls;
    return scopes;
}

static size_t column_for(uint64_t largest, size_t other_bytes, size_t at_least) {
    char digits[TKS_MAX_DIGITS];
    size_t width = (size_t)(tks_digits(digits, largest) - digits) + other_bytes + 2;
    return width > at_least ? width : at_least;
}

static table_layout lay_out(const tks_snapshot *snapshot) {
    uint64_t wall = snapshot->profile.wall_ns;
    size_t time_width = snapshot->in_ticks ? column_for(wall, 0, 12)
                                           : column_for(wall / 1000000000, strlen(".000 s"), 12);
    return (table_layout){snapshot, time_width, column_for(count_scopes(&snapshot->profile), 0, 8),
                          false};
}

static void put_overhead(tks_text *text, const table_layout *layout) {
    const tks_snapshot *snapshot = layout->snapshot;
    uint64_t scopes = count_scopes(&snapshot->profile);
    if (!scopes || !snapshot->scope_ps)
        return;
    double cost = (double)scopes * (double)snapshot->scope_ps / 1000;
    uint64_t overhead = cost < (double)INT64_MAX ? (uint64_t)cost : INT64_MAX;
    tks_put(text, "Timing overhead, included above: about ");
    put_time_and_unit(text, snapshot, overhead);
    tks_put(text, " (");
    put_share(text, overhead, snapshot->profile.wall_ns);
    tks_put(text, "%) for ");
    put_number_of(text, scopes, " scope");
    tks_put(text, "\n");
    if (layout->any_too_short)
        tks_put(text, "~ too short to trust: the overhead is over 5% of this row\n");
}

static void put_footer(tks_text *text, const table_layout *layout) {
    const tks_profile *profile = &layout->snapshot->profile;
    for (size_t i = 0; i < profile->counter_count; i++) {
        tks_put_visible(text, profile->counters[i].label);
        tks_put(text, ": ");
        tks_put_int(text, profile->counters[i].value);
        tks_put(text, "\n");
    }
    for (size_t i = 0; i < profile->fault_count; i++) {
        const tks_count *fault = &profile->faults[i];
        tks_put(text, "Fault: ");
        tks_put_int(text, fault->value);
        tks_put(text, " ");
        tks_put_visible(text, fault->id);
        const char *meaning = tks_fault_meaning(fault->id);
        if (meaning) {
            tks_put(text, " (");
            tks_put(text, meaning);
            tks_put(text, ")");
        }
        tks_put(text, "\n");
    }
    put_overhead(text, layout);
}

const tks_def tks_faults[TKS_FAULT_KINDS] = {
    [TKS_FAULT_UNMATCHED] = {"unmatched", "a stop or a next with nothing to end"},
    [TKS_FAULT_ABANDONED] = {"abandoned", "left running, and closed late"},
    [TKS_FAULT_CLOCK] = {"clock", "it stepped back; that interval counts as zero"},
    [TKS_FAULT_ID] = {"id", "no such timer; the call was dropped"},
    [TKS_FAULT_DEPTH] = {"depth", "nested too deep; the time went to the timer outside"},
    [TKS_FAULT_PATHS] = {"paths", "too many call paths; new ones are shown at the top level"},
    [TKS_FAULT_TIMERS] = {"timers", "too many timers; new ones were dropped"},
    [TKS_FAULT_NAME] = {"name", "too long; its end was dropped"},
    [TKS_FAULT_MEMORY] = {"memory", "an allocation failed; figures were dropped"},
};

const char *tks_fault_meaning(const char *id) {
    for (size_t kind = 0; kind < TKS_FAULT_KINDS; kind++)
        if (!strcmp(tks_faults[kind].id, id))
            return tks_faults[kind].label;
    return NULL;
}

void tks_write_figures(tks_text *text, const tks_snapshot *snapshot, bool flat) {
    table_layout layout = lay_out(snapshot);
    put_rows(text, &layout, flat);
    put_footer(text, &layout);
}

void tks_write_title(tks_text *text, const tks_profile *profile, const char *word) {
    tks_put(text, word);
    tks_put(text, " ");
    tks_put_visible(text, profile->kernel ? profile->kernel : "(unnamed)");
    tks_put(text, profile->unfinished ? " (unfinished)" : "");
}

static void put_table_name(tks_text *text, const tks_snapshot *snapshot) {
    if (snapshot->one_of_several) {
        tks_put(text, " in table ");
        tks_put_visible(text, snapshot->profile.table);
    }
    tks_put(text, "\n");
}

void tks_write_table(tks_text *text, const tks_snapshot *snapshot, bool flat) {
    if (snapshot->heading)
        tks_put(text, snapshot->heading);
    else
        tks_write_title(text, &snapshot->profile, "kernel");
    tks_put(text, ": ");
    put_time_and_unit(text, snapshot, snapshot->profile.wall_ns);
    put_table_name(text, snapshot);
    tks_write_figures(text, snapshot, flat);
}

void tks_write_summary(tks_text *text, const tks_snapshot *snapshot, const tks_summary *summary) {
    tks_put(text, "process: ");
    tks_put_duration(text, snapshot->profile.wall_ns);
    tks_put(text, " summed over ");
    put_number_of(text, summary->threads, " thread");
    tks_put(text, ", ");
    tks_put_duration(text, summary->elapsed_ns);
    tks_put(text, " elapsed, ");
    put_number_of(text, summary->kernels, " named kernel");
    put_table_name(text, snapshot);
    if (summary->unread_threads) {
        tks_put(text, "Left out: ");
        put_number_of(text, summary->unread_threads, " thread");
        tks_put(text, " that could not be read in time\n");
    }

    table_layout layout = lay_out(snapshot);
    tks_put(text, "Call tree:\n");
    put_rows(text, &layout, false);
    tks_put(text, "Flat list:\n");
    put_rows(text, &layout, true);
    tks_put(text, summary->slowest_count ? "Slowest kernels:\n" : "");
    for (size_t i = 0; i < summary->slowest_count; i++) {
        size_t start = text->length;
        tks_put_duration(text, summary->slowest[i].wall_ns);
        tks_align_right(text, start, layout.time_width);
        tks_put(text, "  ");
        tks_put_visible(text, summary->slowest[i].name);
        tks_put(text, "\n");
    }
    put_footer(text, &layout);
}
