/* The log and the trace, as a strict parser sees them. */
#ifndef STRICT_JSON_H
#define STRICT_JSON_H

#include "support.h"

#include <json.h>

/* Fails the test unless all of the text is one value. */
static inline json_object *parse_strictly(const char *text, size_t length) {
    json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    json_object *value = json_tokener_parse_ex(tokener, text, (int)length);
    if (!value || json_tokener_get_parse_end(tokener) != length)
        ck_abort_msg("not JSON: %.1000s", text);
    json_tokener_free(tokener);
    return value;
}

static inline json_object *read_trace(const char *path) {
    const char *text = read_file(path);
    ck_assert_msg(text, "no %s", path);
    return parse_strictly(text, strlen(text));
}

/* An array of the records. */
static inline json_object *read_log(const char *path) {
    json_object *log = json_object_new_array();
    for (const char *line = read_file(path), *end; line && *line; line = end + 1) {
        for (end = line; *end != '\n'; end++)
            if ((unsigned char)*end < ' ')
                ck_abort_msg("a control byte, or no newline: %.1000s", line);
        json_object_array_add(log, parse_strictly(line, (size_t)(end - line)));
    }
    return log;
}

#define LENGTH(array) ((int)json_object_array_length(array))
#define ITEM(array, index) json_object_array_get_idx(array, (size_t)(index))
#define KEY json_object_object_get
#define NUMBER(object, key) json_object_get_int64(KEY(object, key))
#define TEXT(object, key) (KEY(object, key) ? json_object_get_string(KEY(object, key)) : "")

/* The sum of one key of one timer, over a log. */
static inline int64_t sum_of(json_object *log, const char *label, const char *key) {
    int64_t sum = 0;
    for (int i = 0; i < LENGTH(log); i++) {
        json_object *timers = KEY(ITEM(log, i), "timers");
        for (int j = 0; j < LENGTH(timers); j++)
            sum += strcmp(TEXT(ITEM(timers, j), "label"), label) ? 0 : NUMBER(ITEM(timers, j), key);
    }
    return sum;
}

#define ODD_NAME "\"\\\t\n\x1B\xFF%s%n\xE6\x97\xA5\xF0\x9F\x98\x80{\"v\":"
#define ODD_NAME_AS_READ "\"\\\t\n\x1B\xEF\xBF\xBD%s%n\xE6\x97\xA5\xF0\x9F\x98\x80{\"v\":"

#endif
