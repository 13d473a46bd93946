/* Linear scan. A value lives from its first mention to its last, or to the end of a loop that may
 * need it again. When the registers run out, the value that lives longest goes to the stack. */
#include "kc.h"

#include <stdlib.h>

typedef struct interval {
    int first, last; /* places in the list, from 1; 0 for a value that is gone */
} interval;

/* `loops` are those around `place`, outermost first. */
static void mention(interval *life, int place, const interval *loops, int depth) {
    if (!life->first)
        life->first = place;
    int loop = 0;
    while (loop < depth && loops[loop].first < life->first)
        loop++;
    int needed_until = loop < depth ? loops[loop].last : place;
    if (life->last < needed_until)
        life->last = needed_until;
}

static interval *find_lifetimes(const kernel *k) {
    TIME_SCOPE(LIVENESS);
    interval *lives = new_zeroed((size_t)k->values + 1, sizeof *lives);
    interval *loops = new_zeroed((size_t)k->labels, sizeof *loops);
    int *last_jump = new_zeroed((size_t)k->labels + 1, sizeof *last_jump);
    for (int place = 1; place <= k->length; place++)
        if (k->code[place - 1].op == OP_JUMP)
            last_jump[k->code[place - 1].label] = place;

    for (int place = 1, depth = 0; place <= k->length; place++) {
        const instruction *in = &k->code[place - 1];
        if (in->op == OP_LABEL && last_jump[in->label] > place)
            loops[depth++] = (interval){place, last_jump[in->label]};
        mention(&lives[in->a.value], place, loops, depth);
        mention(&lives[in->b.value], place, loops, depth);
        mention(&lives[in->result], place, loops, depth);
        if (depth && loops[depth - 1].last == place)
            depth--;
    }
    free(last_jump);
    free(loops);
    return lives;
}

/* `holders` has the value in each register, or 0. */
static void find_home(kernel *k, int value, const interval *lives, int *holders) {
    int longest = SCRATCH_REGISTERS;
    for (int r = SCRATCH_REGISTERS; r < REGISTERS; r++) {
        if (!holders[r] || lives[holders[r]].last <= lives[value].first) {
            holders[r] = value;
            k->homes[value] = r;
            return;
        }
        if (lives[holders[r]].last > lives[holders[longest]].last)
            longest = r;
    }
    int spilled = value;
    if (lives[holders[longest]].last > lives[value].last) {
        spilled = holders[longest];
        holders[longest] = value;
        k->homes[value] = longest;
    }
    k->homes[spilled] = ~k->slots++;
}

void allocate_registers(kernel *k) {
    interval *lives = find_lifetimes(k);
    int holders[REGISTERS] = {0};
    k->homes = new_zeroed((size_t)k->values + 1, sizeof *k->homes);
    for (int place = 1; place <= k->length; place++) {
        int value = k->code[place - 1].result;
        if (value && lives[value].first == place)
            find_home(k, value, lives, holders);
    }
    ADD_COUNTER(SPILLS, k->slots);
    free(lives);
}
