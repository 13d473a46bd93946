/* Writes code for a load-store machine: eight registers, of which r0 and r1 carry spilled values.
 *
 * Its assembly language is spelt as C, one instruction a statement, so that `cc -fwrapv` serves as
 * the assembler and the result runs anywhere. */
#include "kc.h"

#include <limits.h>

typedef struct spelling {
    char text[24];
} spelling;

/* A spilled operand is first loaded into `scratch`. */
static spelling load(const kernel *k, operand x, int scratch, FILE *to) {
    spelling name = {"(-2147483647 - 1)"}; /* C has no literal for INT_MIN */
    if (x.value) {
        int home = k->homes[x.value];
        if (home < 0)
            fprintf(to, "    r%d = stack[%d];\n", scratch, ~home);
        name = (spelling){{'r', (char)('0' + (home < 0 ? scratch : home))}};
    } else if (x.constant != INT_MIN) {
        snprintf(name.text, sizeof name.text, "%d", x.constant);
    }
    return name;
}

static void emit_instruction(const kernel *k, const instruction *in, FILE *to) {
    spelling a = load(k, in->a, 0, to), b = load(k, in->b, 1, to);
    int home = k->homes[in->result], result = home < 0 ? 0 : home;
    if (in->op <= OP_OR)
        fprintf(to, "    r%d = %s %s %s;\n", result, a.text, operators[in->op].text, b.text);
    else if (in->op == OP_COPY)
        fprintf(to, "    r%d = %s;\n", result, a.text);
    else if (in->op == OP_PARAMETER)
        fprintf(to, "    r%d = p%s;\n", result, a.text);
    else if (in->op == OP_LABEL)
        fprintf(to, "L%d:\n", in->label);
    else if (in->op == OP_JUMP)
        fprintf(to, "    goto L%d;\n", in->label);
    else if (in->op == OP_JUMP_IF_ZERO)
        fprintf(to, "    if (!%s) goto L%d;\n", a.text, in->label);
    else
        fprintf(to, "    return %s;\n", a.text);
    if (home < 0)
        fprintf(to, "    stack[%d] = r0;\n", ~home);
}

void emit(const kernel *k, FILE *to) {
    fprintf(to, "int %s(%s", k->name, k->parameters ? "" : "void");
    for (int i = 0; i < k->parameters; i++)
        fprintf(to, "%sint p%d", i ? ", " : "", i);
    fputs(") {\n    int r0, r1, r2, r3, r4, r5, r6, r7;\n", to);
    if (k->slots)
        fprintf(to, "    int stack[%d];\n", k->slots);
    for (int i = 0; i < k->length; i++)
        emit_instruction(k, &k->code[i], to);
    fputs("}\n\n", to);
}
