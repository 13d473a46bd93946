/* Recursive descent, straight to instructions.
 *
 * A variable must be initialised where it is declared, and there is no goto. So a value's first
 * mention in the list comes before all its uses on every path, which liveness relies on. */
#include "kc.h"

#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 1024, MAX_DEPTH = 500, LOGICAL_OR = 1, LOGICAL_AND = 2 };

typedef struct variable {
    token name;
    int value;
    int older; /* the next in its bucket, counted from 1 */
} variable;

typedef struct parser {
    kernel *k;
    source *file;
    variable *variables; /* those in scope, innermost last */
    int count, capacity, block_start, depth;
    int buckets[BUCKETS];
} parser;

/* ---- Tokens ---- */

static bool accept(source *file, const char *symbol) {
    bool found = next_is(file, symbol);
    if (found)
        advance(file);
    return found;
}

static void expect(source *file, const char *symbol) {
    if (!accept(file, symbol)) {
        char problem[32];
        snprintf(problem, sizeof problem, "expected '%s'", symbol);
        syntax_error(file, file->next, problem);
    }
}

static token expect_name(source *file) {
    if (file->next.kind != NAME)
        syntax_error(file, file->next, "expected a name");
    return advance(file);
}

/* Bounds the recursion: after the error there are no more tokens to recurse on. */
static void descend(parser *p) {
    if (++p->depth > MAX_DEPTH)
        syntax_error(p->file, p->file->next, "nested too deep");
}

/* ---- Variables ---- */

static int *bucket_of(parser *p, token name) {
    unsigned hash = 0;
    for (int i = 0; i < name.length; i++)
        hash = hash * 31 + (unsigned char)name.text[i];
    return &p->buckets[hash % BUCKETS];
}

/* The variable's place, counted from 1, or 0. */
static int find(parser *p, token name) {
    int place = p->count ? *bucket_of(p, name) : 0;
    for (; place; place = p->variables[place - 1].older) {
        token other = p->variables[place - 1].name;
        if (other.length == name.length && !memcmp(other.text, name.text, (size_t)name.length))
            break;
    }
    return place;
}

static int value_of(parser *p, token name) {
    int place = find(p, name);
    if (!place)
        syntax_error(p->file, name, "undeclared name");
    return place ? p->variables[place - 1].value : 0;
}

static void declare(parser *p, token name, operand initial) {
    if (find(p, name) > p->block_start)
        syntax_error(p->file, name, "declared twice");
    int *bucket = bucket_of(p, name);
    p->variables = make_room(p->variables, p->count, &p->capacity, sizeof *p->variables);
    p->variables[p->count++] = (variable){name, initial.value, *bucket};
    *bucket = p->count;
}

/* ---- Instructions ---- */

static operand constant(int number) {
    return (operand){0, number};
}

static void add(parser *p, instruction next) {
    next.line = p->file->next.line;
    append(p->k, next);
}

static operand compute(parser *p, opcode op, operand a, operand b) {
    add(p, (instruction){.op = op, .result = ++p->k->values, .a = a, .b = b});
    return (operand){p->k->values, 0};
}

static void place_label(parser *p, int label) {
    add(p, (instruction){.op = OP_LABEL, .label = label});
}

/* These two return a new label, for the caller to place. */
static int jump_if_zero(parser *p, operand test) {
    add(p, (instruction){.op = OP_JUMP_IF_ZERO, .a = test, .label = ++p->k->labels});
    return p->k->labels;
}

static int jump(parser *p) {
    add(p, (instruction){.op = OP_JUMP, .label = ++p->k->labels});
    return p->k->labels;
}

/* ---- Expressions ---- */

static operand expression(parser *p, int precedence);

static operand parenthesised(parser *p) {
    expect(p->file, "(");
    operand inner = expression(p, 0);
    expect(p->file, ")");
    return inner;
}

static operand unary(parser *p) {
    operand x = constant(0);
    descend(p);
    if (p->file->next.kind == NUMBER)
        x = constant(advance(p->file).number);
    else if (p->file->next.kind == NAME)
        x.value = value_of(p, advance(p->file));
    else if (next_is(p->file, "("))
        x = parenthesised(p);
    else if (accept(p->file, "-"))
        x = compute(p, OP_SUB, constant(0), unary(p));
    else if (accept(p->file, "~"))
        x = compute(p, OP_XOR, unary(p), constant(-1));
    else if (accept(p->file, "!"))
        x = compute(p, OP_EQ, unary(p), constant(0));
    else
        syntax_error(p->file, p->file->next, "expected an expression");
    p->depth--;
    return x;
}

/* The right side of && and || runs only if the left does not decide. */
static operand logical(parser *p, operand left, int precedence) {
    operand truth = compute(p, OP_NE, left, constant(0));
    int decided =
        jump_if_zero(p, precedence == LOGICAL_AND ? truth : compute(p, OP_EQ, left, constant(0)));
    add(p, (instruction){.op = OP_NE, .result = truth.value, .a = expression(p, precedence)});
    place_label(p, decided);
    return truth;
}

/* Takes the operators that bind tighter than `precedence`. */
static operand expression(parser *p, int precedence) {
    operand left = unary(p);
    for (;;) {
        opcode op = OP_MUL;
        while (op <= OP_OR && !next_is(p->file, operators[op].text))
            op++;
        if (op <= OP_OR && operators[op].precedence > precedence) {
            advance(p->file);
            left = compute(p, op, left, expression(p, operators[op].precedence));
        } else if (LOGICAL_AND > precedence && accept(p->file, "&&")) {
            left = logical(p, left, LOGICAL_AND);
        } else if (LOGICAL_OR > precedence && accept(p->file, "||")) {
            left = logical(p, left, LOGICAL_OR);
        } else {
            return left;
        }
    }
}

/* ---- Statements ---- */

static void statement(parser *p);

static void declaration(parser *p) {
    token name = expect_name(p->file);
    expect(p->file, "=");
    declare(p, name, compute(p, OP_COPY, expression(p, 0), constant(0)));
    expect(p->file, ";");
}

/* The variables from `start` on belong to the block, and end with it. */
static void block(parser *p, int start) {
    int outer_start = p->block_start;
    p->block_start = start;
    expect(p->file, "{");
    while (p->file->next.kind != END && !next_is(p->file, "}")) {
        if (accept(p->file, "int"))
            declaration(p);
        else
            statement(p);
    }
    expect(p->file, "}");
    for (; p->count > start; p->count--)
        *bucket_of(p, p->variables[p->count - 1].name) = p->variables[p->count - 1].older;
    p->block_start = outer_start;
}

static void if_statement(parser *p) {
    int skip = jump_if_zero(p, parenthesised(p));
    statement(p);
    if (accept(p->file, "else")) {
        int end = jump(p);
        place_label(p, skip);
        statement(p);
        skip = end;
    }
    place_label(p, skip);
}

static void while_statement(parser *p) {
    int head = ++p->k->labels;
    place_label(p, head);
    int end = jump_if_zero(p, parenthesised(p));
    statement(p);
    add(p, (instruction){.op = OP_JUMP, .label = head});
    place_label(p, end);
}

static void statement(parser *p) {
    descend(p);
    if (next_is(p->file, "{")) {
        block(p, p->count);
    } else if (accept(p->file, "if")) {
        if_statement(p);
    } else if (accept(p->file, "while")) {
        while_statement(p);
    } else if (accept(p->file, "return")) {
        add(p, (instruction){.op = OP_RETURN, .a = expression(p, 0)});
        expect(p->file, ";");
    } else if (p->file->next.kind == NAME) {
        int target = value_of(p, advance(p->file));
        expect(p->file, "=");
        add(p, (instruction){.op = OP_COPY, .result = target, .a = expression(p, 0)});
        expect(p->file, ";");
    } else {
        syntax_error(p->file, p->file->next, "expected a statement");
    }
    p->depth--;
}

/* ---- Kernels ---- */

bool next_kernel(source *file, kernel *k) {
    if (file->next.kind == END)
        return false;
    expect(file, "int");
    token name = expect_name(file);
    if (file->failed)
        return false;
    *k = (kernel){.file = file, .name = new_zeroed((size_t)name.length + 1, 1), .line = name.line};
    memcpy(k->name, name.text, (size_t)name.length);
    return true;
}

bool parse(kernel *k) {
    parser p = {.k = k, .file = k->file};
    expect(p.file, "(");
    if (!accept(p.file, "void") && !next_is(p.file, ")")) {
        do {
            expect(p.file, "int");
            token name = expect_name(p.file);
            declare(&p, name, compute(&p, OP_PARAMETER, constant(k->parameters++), constant(0)));
        } while (accept(p.file, ","));
    }
    expect(p.file, ")");
    block(&p, 0);
    free(p.variables);
    k->failed = p.file->failed;
    return !k->failed;
}
