/* Three optimisations, each one or two sweeps over the list.
 *
 * The first two learn facts as they go. A value may be assigned many times, so a fact carries the
 * place where it was learnt, and holds until a label or an assignment to a value that it names. */
#include "kc.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Places count from 1, so that 0 is "never". */
typedef struct sweep {
    int *assigned; /* by value: the place of its last assignment */
    int label;     /* the place of the last label */
} sweep;

static sweep begin_sweep(const kernel *k) {
    return (sweep){new_zeroed((size_t)k->values + 1, sizeof(int)), 0};
}

static void pass_over(sweep *s, const instruction *in, int place) {
    if (in->result)
        s->assigned[in->result] = place;
    if (in->op == OP_LABEL)
        s->label = place;
}

/* Whether the instruction at `place` has run, and would give the same result now. */
static bool still_holds(const kernel *k, const sweep *s, int place) {
    if (place <= s->label)
        return false;
    const instruction *in = &k->code[place - 1];
    return s->assigned[in->result] == place && s->assigned[in->a.value] < place &&
           s->assigned[in->b.value] < place;
}

static void become_copy(instruction *in, operand from) {
    *in = (instruction){.op = OP_COPY, .result = in->result, .a = from, .line = in->line};
}

/* ---- Constant folding, with propagation of constants and copies ---- */

static bool is_defined(opcode op, int a, int b) {
    if (op == OP_DIV || op == OP_REM)
        return b != 0 && (a != INT_MIN || b != -1);
    return (op != OP_SHL && op != OP_SHR) || (b >= 0 && b < 32);
}

/* Overflow wraps. */
static int evaluate(opcode op, int a, int b) {
    /* clang-format off */
    switch (op) {
    case OP_MUL: return (int)((unsigned)a * (unsigned)b);
    case OP_DIV: return a / b;
    case OP_REM: return a % b;
    case OP_ADD: return (int)((unsigned)a + (unsigned)b);
    case OP_SUB: return (int)((unsigned)a - (unsigned)b);
    case OP_SHL: return (int)((unsigned)a << b);
    case OP_SHR: return a >> b;
    case OP_LT:  return a < b;
    case OP_LE:  return a <= b;
    case OP_GT:  return a > b;
    case OP_GE:  return a >= b;
    case OP_EQ:  return a == b;
    case OP_NE:  return a != b;
    case OP_AND: return a & b;
    case OP_XOR: return a ^ b;
    default:     return a | b;
    }
    /* clang-format on */
}

static bool leaves_unchanged(opcode op, int b) {
    if (op == OP_MUL || op == OP_DIV)
        return b == 1;
    return b == 0 && ((op >= OP_ADD && op <= OP_SHR) || op == OP_XOR || op == OP_OR);
}

static operand propagate(const kernel *k, const sweep *s, operand x) {
    int place = s->assigned[x.value];
    return still_holds(k, s, place) && k->code[place - 1].op == OP_COPY ? k->code[place - 1].a : x;
}

static void fold(instruction *in) {
    if (in->op == OP_JUMP_IF_ZERO && !in->a.value)
        in->op = in->a.constant ? OP_DELETED : OP_JUMP;
    if (in->op > OP_OR || in->b.value)
        return;
    if (!in->a.value && is_defined(in->op, in->a.constant, in->b.constant))
        become_copy(in, (operand){0, evaluate(in->op, in->a.constant, in->b.constant)});
    else if (leaves_unchanged(in->op, in->b.constant))
        become_copy(in, in->a);
}

static void fold_each(kernel *k) {
    sweep s = begin_sweep(k);
    for (int i = 0; i < k->length; i++) {
        instruction *in = &k->code[i];
        in->a = propagate(k, &s, in->a);
        in->b = propagate(k, &s, in->b);
        fold(in);
        pass_over(&s, in, i + 1);
    }
    free(s.assigned);
    drop_deleted(k);
}

#ifndef KC_EXTRA_WORK
#define KC_EXTRA_WORK 0
#endif

/* A regression for a gate to find: folds a copy of the first KC_EXTRA_WORK percent of the list, and
 * throws it away. */
static void fold_in_vain(const kernel *k) {
    _Static_assert((int)(KC_EXTRA_WORK) >= 0 && (int)(KC_EXTRA_WORK) < 100, "not a percentage");
    kernel copy = *k;
    copy.length = (int)(k->length / 100.0 * (KC_EXTRA_WORK));
    if (!copy.length)
        return;
    copy.code = new_zeroed((size_t)copy.length, sizeof *copy.code);
    memcpy(copy.code, k->code, (size_t)copy.length * sizeof *copy.code);
    fold_each(&copy);
    free(copy.code);
}

void fold_constants(kernel *k) {
    if (KC_EXTRA_WORK > 0)
        fold_in_vain(k);
    fold_each(k);
}

/* ---- Common subexpressions ---- */

static unsigned hash_of(const instruction *in) {
    const int parts[] = {in->a.value, in->a.constant, in->b.value, in->b.constant};
    unsigned hash = in->op;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        hash = (hash ^ hash >> 15 ^ (unsigned)parts[i]) * 0x9E3779B1u;
    return hash ^ hash >> 15;
}

static bool same_computation(const instruction *x, const instruction *y) {
    return x->op == y->op && same_operand(x->a, y->a) && same_operand(x->b, y->b);
}

void reuse_subexpressions(kernel *k) {
    sweep s = begin_sweep(k);
    size_t size = 2 * (size_t)k->length + 1;
    int *places = new_zeroed(size, sizeof *places); /* a hash table, never over half full */
    for (int i = 0; i < k->length; i++) {
        instruction *in = &k->code[i];
        if (in->op <= OP_OR) {
            size_t at = hash_of(in) % size;
            while (places[at] && !same_computation(&k->code[places[at] - 1], in))
                at = (at + 1) % size;
            if (still_holds(k, &s, places[at]))
                become_copy(in, (operand){k->code[places[at] - 1].result, 0});
            else
                places[at] = i + 1;
        }
        pass_over(&s, in, i + 1);
    }
    free(places);
    free(s.assigned);
}

/* ---- Dead code ---- */

/* One forward sweep is enough, as a loop is entered only at its head. */
static void remove_unreachable(kernel *k) {
    bool *targets = new_zeroed((size_t)k->labels + 1, sizeof *targets);
    bool reached = true;
    for (int i = 0; i < k->length; i++) {
        instruction *in = &k->code[i];
        reached |= in->op == OP_LABEL && targets[in->label];
        if (!reached)
            *in = (instruction){.op = OP_DELETED};
        else if (in->op == OP_JUMP || in->op == OP_JUMP_IF_ZERO)
            targets[in->label] = true;
        reached &= in->op != OP_JUMP && in->op != OP_RETURN;
    }
    for (int i = 0; i < k->length; i++)
        if (k->code[i].op == OP_LABEL && !targets[k->code[i].label])
            k->code[i].op = OP_DELETED;
    free(targets);
}

/* Backwards, so that a whole chain of unused values goes at once. */
static void remove_unused(kernel *k) {
    int *uses = new_zeroed((size_t)k->values + 1, sizeof *uses);
    for (int i = 0; i < k->length; i++) {
        uses[k->code[i].a.value]++;
        uses[k->code[i].b.value]++;
    }
    for (int i = k->length; i--;) {
        instruction *in = &k->code[i];
        if (in->result && !uses[in->result]) {
            uses[in->a.value]--;
            uses[in->b.value]--;
            in->op = OP_DELETED;
        }
    }
    free(uses);
}

void remove_dead_code(kernel *k) {
    remove_unreachable(k);
    remove_unused(k);
    drop_deleted(k);
}
