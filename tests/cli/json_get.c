/* json_get PATH <FILE: prints a value of a JSON document, and fails unless that is strict JSON in
 * UTF-8. PATH is keys and indexes parted by dots. `*` stands for each element of an array, and
 * `key=text` for each element with that member. Several values are parted by spaces. */
#include <json.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *text_of(json_object *value) {
    return value ? json_object_get_string(value) : "null";
}

static bool is_selected(json_object *element, size_t index, const char *step) {
    const char *equals = strchr(step, '=');
    if (!equals)
        return !strcmp(step, "*") || strtoul(step, NULL, 10) == index;
    char key[64];
    snprintf(key, sizeof key, "%.*s", (int)(equals - step), step);
    return !strcmp(text_of(json_object_object_get(element, key)), equals + 1);
}

static void print(json_object *value, const char *path, size_t *printed) {
    if (!*path) {
        printf("%s%s", (*printed)++ ? " " : "", text_of(value));
        return;
    }
    char step[256];
    size_t length = strcspn(path, ".");
    snprintf(step, sizeof step, "%.*s", (int)length, path);
    const char *rest = path + length + (path[length] == '.');
    json_object *inner;
    if (json_object_is_type(value, json_type_array)) {
        for (size_t i = 0; i < json_object_array_length(value); i++)
            if (is_selected(inner = json_object_array_get_idx(value, i), i, step))
                print(inner, rest, printed);
    } else if (json_object_object_get_ex(value, step, &inner)) {
        print(inner, rest, printed);
    }
}

int main(int argc, char **argv) {
    static char text[1 << 24];
    size_t length = fread(text, 1, sizeof text - 1, stdin), printed = 0;
    json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    json_object *document = json_tokener_parse_ex(tokener, text, (int)length + 1);
    json_tokener_free(tokener);
    if (argc != 2 || !document) {
        puts("(not JSON)");
        return 1;
    }
    print(document, argv[1], &printed);
    putchar('\n');
    json_object_put(document);
    return 0;
}
