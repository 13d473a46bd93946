/* Reads a file whole and hands out its tokens, one ahead of the parser. */
#include "kc.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

void report_error(const source *file, int line, const char *problem) {
    fprintf(stderr, "%s:%d: error: %s\n", file->path, line, problem);
}

static void stop(source *file, int line, const char *problem) {
    if (!file->failed)
        report_error(file, line, problem);
    file->failed = true;
    file->at = file->end;
    file->next = (token){END, "", 0, 0, line};
}

void syntax_error(source *file, token at, const char *problem) {
    char text[200];
    if (at.kind == END)
        snprintf(text, sizeof text, "%s at the end of the file", problem);
    else
        snprintf(text, sizeof text, "%s at '%.*s'", problem, at.length < 64 ? at.length : 64,
                 at.text);
    stop(file, at.line, text);
}

static bool starts_with(const source *file, const char *pair) {
    return file->at[0] == pair[0] && file->at[1] == pair[1];
}

/* A line ends with LF, CRLF or CR. */
static void skip_byte(source *file) {
    file->line += *file->at == '\n' || (*file->at == '\r' && file->at[1] != '\n');
    file->at++;
}

static void skip_space_and_comments(source *file) {
    while (file->at < file->end) {
        if (isspace((unsigned char)*file->at)) {
            skip_byte(file);
        } else if (starts_with(file, "//")) {
            file->at += strcspn(file->at, "\r\n");
        } else if (starts_with(file, "/*")) {
            const char *close = strstr(file->at + 2, "*/");
            if (!close)
                stop(file, file->line, "this comment never ends");
            while (close && file->at < close + 2)
                skip_byte(file);
        } else {
            return;
        }
    }
}

static bool spells(token t, const char *text) {
    return *t.text == *text && !strncmp(t.text, text, (size_t)t.length) && !text[t.length];
}

static bool spells_one_of(token t, const char *const *texts) {
    while (*texts && !spells(t, *texts))
        texts++;
    return *texts != NULL;
}

static void read_number(source *file, token *t) {
    char *end;
    long long number = strtoll(t->text, &end, 0);
    if (end != t->text + t->length || number > INT_MAX)
        syntax_error(file, *t, "expected a number that fits an int");
    t->kind = NUMBER;
    t->number = (int)number;
}

static token read_token(source *file) {
    static const char *const keywords[] = {"int", "void", "if", "else", "while", "return", NULL};
    /* ++ and -- are here so that they are errors, not two signs. */
    static const char *const pairs[] = {
        "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", NULL};
    skip_space_and_comments(file);
    token t = {END, file->at, 0, 0, file->line};
    while (isalnum((unsigned char)t.text[t.length]) || t.text[t.length] == '_')
        t.length++;

    if (isdigit((unsigned char)*t.text)) {
        read_number(file, &t);
    } else if (t.length) {
        t.kind = spells_one_of(t, keywords) ? SYMBOL : NAME;
    } else if (ispunct((unsigned char)*t.text)) {
        t.kind = SYMBOL;
        t.length = 2;
        t.length = spells_one_of(t, pairs) ? 2 : 1;
    } else if (file->at < file->end) {
        char problem[80];
        snprintf(problem, sizeof problem, "stray byte 0x%02X; only comments may go beyond ASCII",
                 (unsigned char)*t.text);
        stop(file, t.line, problem);
    }
    if (file->failed)
        return file->next;
    file->at += t.length;
    return t;
}

token advance(source *file) {
    token current = file->next;
    file->next = read_token(file);
    return current;
}

bool next_is(const source *file, const char *symbol) {
    return file->next.kind == SYMBOL && spells(file->next, symbol);
}

bool open_source(source *file, const char *path) {
    *file = (source){.path = path, .line = 1};
    FILE *stream = fopen(path, "rb");
    int length = 0, capacity = 0;
    while (stream && length == capacity) {
        file->text = make_room(file->text, length, &capacity, 1);
        length += (int)fread(file->text + length, 1, (size_t)(capacity - length), stream);
    }
    bool ok = stream && !ferror(stream);
    if (!ok)
        fprintf(stderr, "kc: cannot read %s: %s\n", path, strerror(errno));
    if (stream)
        fclose(stream);
    if (!ok)
        return false;

    file->text[length] = 0;
    file->at = file->text + (strncmp(file->text, "\xEF\xBB\xBF", 3) ? 0 : 3);
    file->end = file->text + length;
    if (strlen(file->text) < (size_t)length)
        stop(file, 1, "the file is UTF-16 or not text; save it as UTF-8");
    advance(file);
    if (file->next.kind == END)
        stop(file, 1, "the file holds no kernel");
    return true;
}

bool close_source(source *file) {
    free(file->text);
    return !file->failed;
}
