#include "base.h"

void out_of_memory(void) {
    fputs("tickslot: out of memory\n", stderr);
    exit(EXIT_ERROR);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        out_of_memory();
    return memory;
}

void grow_list(void *array_pointer, size_t *capacity, size_t needed, size_t item_size) {
    if (!tks_grow(array_pointer, capacity, needed, item_size))
        out_of_memory();
}

void tks_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    const char *bytes = items;
    for (size_t i = 1; i < count; i++) {
        if (compare(bytes + (i - 1) * size, bytes + i * size) > 0) {
            qsort(items, count, size, compare);
            return;
        }
    }
}

const char *string_of(tks_text *text) {
    const char *string = tks_text_string(text);
    if (text->failed)
        out_of_memory();
    return string;
}

void print_text(tks_text *text) {
    fputs(string_of(text), stdout);
    tks_text_free(text);
}

static char *formatted_plainly(const char *format, va_list arguments) {
    char *string;
    if (vasprintf(&string, format, arguments) < 0)
        out_of_memory();
    return string;
}

char *formatted(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *string = formatted_plainly(format, arguments);
    va_end(arguments);
    return string;
}

char *formatted_visibly(const char *format, va_list arguments) {
    char *plain = formatted_plainly(format, arguments);
    tks_text visible = {0};
    tks_put_visible(&visible, plain);
    free(plain);
    string_of(&visible);
    return visible.bytes;
}

static void complain(const char *format, va_list arguments) {
    char *message = formatted_visibly(format, arguments);
    fflush(stdout);
    fprintf(stderr, "tickslot: %s\n", message);
    free(message);
}

void warn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
}

void die(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    exit(EXIT_ERROR);
}
