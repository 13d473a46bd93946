#include "folded.h"

#include "wording.h"

#include <inttypes.h>

static bool looks_like_a_number(const char *word) {
    return word[strspn(word, "0123456789.")] == '\0';
}

/* A semicolon would part the frame in two, and flamegraph.pl takes a number at its end, as in
 * "CSE 2", for a count. */
static void defuse_frame(char *frame) {
    for (char *at = frame; *at; at++)
        if (*at == ';')
            *at = ':';
    char *last_space = strrchr(frame, ' ');
    if (last_space && looks_like_a_number(last_space + 1))
        *last_space = '_';
}

static void put_frame(tks_text *stack, const char *name) {
    if (stack->length)
        tks_put(stack, ";");
    size_t start = stack->length;
    tks_put_visible(stack, *name ? name : UNNAMED);
    string_of(stack); /* ends the frame with a zero */
    defuse_frame(stack->bytes + start);
}

/* The timers are given innermost first. */
static void print_stack(const selection *input, const section *s, const index_list *timers,
                        uint64_t self_ns) {
    tks_text stack = {0};
    if (s->apart)
        put_frame(&stack, "(spawners)");
    if (input->several_tables)
        put_frame(&stack, s->table);
    for (size_t i = timers->count; i--;)
        put_frame(&stack, timer_label(input, timers->at[i]));
    printf("%s %" PRIu64 "\n", string_of(&stack), self_ns);
    tks_text_free(&stack);
}

static void print_section(const selection *input, const section *s) {
    profile sum = profile_section(input, s);
    index_list timers = {0};
    for (size_t i = 0; i < sum.paths.count; i++) {
        const path_row *row = &sum.paths.at[i];
        if (!row->within_chosen || !row->self_ns)
            continue;
        for (size_t at = i; at != NONE; at = sum.paths.at[at].parent_row)
            PUSH(timers, sum.paths.at[at].timer);
        print_stack(input, s, &timers, row->self_ns);
        timers.count = 0;
    }
    if (!input->filters_timers && sum.unaccounted_ns) {
        PUSH(timers, NONE);
        print_stack(input, s, &timers, sum.unaccounted_ns);
    }
    free(timers.at);
    free_profile(&sum);
}

void print_folded(const selection *input) {
    if (input->sections.count > 1)
        warn("tables and spawners each have a root frame; they may time the same ticks, so ignore "
             "their sum");
    for (size_t i = 0; i < input->sections.count; i++)
        print_section(input, &input->sections.at[i]);
}
