/* What the parts of kc share.
 *
 * The source language is the part of C that has `int` functions, initialised variables, `if`,
 * `while`, `return` and the integer operators. Each function is a kernel. The parser turns it into
 * a list of three-address instructions on any number of values, each pass rewrites that list in
 * about linear time, and emit.c writes code for a machine with eight registers. */
#ifndef KC_H
#define KC_H

#include "timers.h" /* generated from timers.def; here, so that a scope works in any file */

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* ---- memory.c: the allocator ---- */

void set_up_memory_clock(void);

/* These two exit when memory runs out. */
void *new_zeroed(size_t count, size_t size);
void *make_room(void *array, int length, int *capacity, size_t size);

/* ---- ir.c: the instructions ---- */

typedef enum opcode {
    OP_MUL, /* result = a OP b, up to OP_OR */
    OP_DIV,
    OP_REM,
    OP_ADD,
    OP_SUB,
    OP_SHL,
    OP_SHR,
    OP_LT,
    OP_LE,
    OP_GT,
    OP_GE,
    OP_EQ,
    OP_NE,
    OP_AND,
    OP_XOR,
    OP_OR,
    OP_COPY,      /* result = a */
    OP_PARAMETER, /* result = parameter number a */
    OP_LABEL,
    OP_JUMP,
    OP_JUMP_IF_ZERO, /* tests a */
    OP_RETURN,       /* returns a */
    OP_DELETED
} opcode;

typedef struct binary_operator {
    const char *text;
    int precedence; /* higher binds tighter */
} binary_operator;

extern const binary_operator operators[OP_OR + 1];

/* A value, or where `value` is 0 a constant. */
typedef struct operand {
    int value, constant;
} operand;

/* Values and labels are numbered from 1, so that a field that is not used is 0. */
typedef struct instruction {
    opcode op;
    int result;
    operand a, b;
    int label, line;
} instruction;

typedef struct source source;

typedef struct kernel {
    source *file;
    char *name;
    int line;
    int parameters, values, labels; /* how many of each */
    instruction *code;
    int length, capacity;
    int *homes; /* by value: a register from 0, or the complement of a stack slot */
    int slots;
    bool failed;
} kernel;

enum { REGISTERS = 8, SCRATCH_REGISTERS = 2 };

bool same_operand(operand a, operand b);
void append(kernel *k, instruction next);
void drop_deleted(kernel *k);
void print_kernel(const kernel *k, FILE *to);
void free_kernel(kernel *k);

/* ---- source.c: files and tokens ---- */

typedef enum token_kind { END, NAME, NUMBER, SYMBOL } token_kind; /* a keyword is a SYMBOL */

typedef struct token {
    token_kind kind;
    const char *text;
    int length, number, line;
} token;

struct source {
    const char *path;
    char *text;
    const char *at, *end;
    int line;
    token next;
    bool failed; /* after a syntax error, every token is END */
};

bool open_source(source *file, const char *path);
bool close_source(source *file); /* false after a syntax error */
token advance(source *file);
bool next_is(const source *file, const char *symbol);
void syntax_error(source *file, token at, const char *problem);
void report_error(const source *file, int line, const char *problem);

/* ---- The passes, in order ---- */

bool next_kernel(source *file, kernel *k); /* reads up to the kernel's name */
bool parse(kernel *k);
void fold_constants(kernel *k);
void reuse_subexpressions(kernel *k);
void remove_dead_code(kernel *k);
bool check(kernel *k);
void allocate_registers(kernel *k);
void emit(const kernel *k, FILE *to);

/* ---- options.c, dumps.c and reports.c: the command line ---- */

typedef struct options {
    char **paths; /* ends with a null */
    const char *output;
    bool tables; /* a table for each kernel, unless another report or none is asked for */
    bool dump_before_each, dump_at_end, dump_on_failure;
    const char *dump_after;
    bool timing, timing_funcs;
    const char *timing_focus;
} options;

options read_options(int argc, char **argv); /* exits on --help or a mistake */
void set_up_dumps(options *chosen);
void set_up_reports(const options *chosen);
void begin_report(const char *kernel_name);
void end_report(const char *kernel_name);
void print_reports(const options *chosen);

#endif
