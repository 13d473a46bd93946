/* The list of instructions: building it, printing it and freeing it. */
#include "kc.h"

#include <stdlib.h>

const binary_operator operators[OP_OR + 1] = {
    [OP_MUL] = {"*", 10}, [OP_DIV] = {"/", 10}, [OP_REM] = {"%", 10}, [OP_ADD] = {"+", 9},
    [OP_SUB] = {"-", 9},  [OP_SHL] = {"<<", 8}, [OP_SHR] = {">>", 8}, [OP_LT] = {"<", 7},
    [OP_LE] = {"<=", 7},  [OP_GT] = {">", 7},   [OP_GE] = {">=", 7},  [OP_EQ] = {"==", 6},
    [OP_NE] = {"!=", 6},  [OP_AND] = {"&", 5},  [OP_XOR] = {"^", 4},  [OP_OR] = {"|", 3},
};

bool same_operand(operand a, operand b) {
    return a.value == b.value && a.constant == b.constant;
}

void append(kernel *k, instruction next) {
    k->code = make_room(k->code, k->length, &k->capacity, sizeof next);
    k->code[k->length++] = next;
}

void drop_deleted(kernel *k) {
    int kept = 0;
    for (int i = 0; i < k->length; i++)
        if (k->code[i].op != OP_DELETED)
            k->code[kept++] = k->code[i];
    k->length = kept;
}

/* After register allocation a value goes by the name of its home. */
static void print_operand(const kernel *k, operand x, const char *after, FILE *to) {
    if (!x.value)
        fprintf(to, "%d%s", x.constant, after);
    else if (!k->homes)
        fprintf(to, "v%d%s", x.value, after);
    else if (k->homes[x.value] >= 0)
        fprintf(to, "r%d%s", k->homes[x.value], after);
    else
        fprintf(to, "stack[%d]%s", ~k->homes[x.value], after);
}

void print_kernel(const kernel *k, FILE *to) {
    for (int i = 0; i < k->length; i++) {
        const instruction *in = &k->code[i];
        if (in->op == OP_LABEL) {
            fprintf(to, "L%d:\n", in->label);
            continue;
        }
        fputs("    ", to);
        if (in->result)
            print_operand(k, (operand){in->result, 0}, " = ", to);
        if (in->op <= OP_OR) {
            print_operand(k, in->a, " ", to);
            fprintf(to, "%s ", operators[in->op].text);
            print_operand(k, in->b, "\n", to);
        } else if (in->label) {
            if (in->op == OP_JUMP_IF_ZERO) {
                fputs("unless ", to);
                print_operand(k, in->a, " ", to);
            }
            fprintf(to, "goto L%d\n", in->label);
        } else {
            fputs(in->op == OP_RETURN ? "return " : in->op == OP_PARAMETER ? "parameter " : "", to);
            print_operand(k, in->a, "\n", to);
        }
    }
}

void free_kernel(kernel *k) {
    free(k->name);
    free(k->code);
    free(k->homes);
}
