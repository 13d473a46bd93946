/* Writes JSON as it goes, so that a long list is never held in memory. It is valid UTF-8 whatever
 * the names hold. In each call `key` is null for an element of an array. */
#ifndef CLI_PRINT_JSON_WRITER_H
#define CLI_PRINT_JSON_WRITER_H

#include "../base/base.h"

typedef struct json_writer { /* starts as zeros, but for the first two */
    FILE *to;
    bool in_html; /* then no '<' is written, so no name can end the element around it */
    bool needs_comma;
    size_t depth;
} json_writer;

void begin_object(json_writer *out, const char *key);
void end_object(json_writer *out);
void begin_array(json_writer *out, const char *key);
void end_array(json_writer *out);

void write_string(json_writer *out, const char *key, const char *value); /* null for null */
void write_uint(json_writer *out, const char *key, uint64_t value);
void write_int(json_writer *out, const char *key, int64_t value);
void write_real(json_writer *out, const char *key, double value); /* null unless finite */
void write_bool(json_writer *out, const char *key, bool value);

#endif
