/* The errors that show only once constants are folded and unreachable code is gone. */
#include "kc.h"

static const char *problem_with(const instruction *in) {
    if (in->b.value)
        return NULL;
    if ((in->op == OP_DIV || in->op == OP_REM) && in->b.constant == 0)
        return "division by zero";
    if ((in->op == OP_SHL || in->op == OP_SHR) && (in->b.constant < 0 || in->b.constant > 31))
        return "a shift must be by 0 to 31";
    return NULL;
}

static void reject(kernel *k, int line, const char *problem) {
    report_error(k->file, line, problem);
    k->failed = true;
}

bool check(kernel *k) {
    for (int i = 0; i < k->length; i++) {
        const char *problem = problem_with(&k->code[i]);
        if (problem)
            reject(k, k->code[i].line, problem);
    }
    opcode last = k->length ? k->code[k->length - 1].op : OP_DELETED;
    if (last != OP_RETURN && last != OP_JUMP)
        reject(k, k->line, "this kernel can end without a return");
    return !k->failed;
}
