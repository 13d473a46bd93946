#include "identity.h"

#include "../base/memory.h"
#include "../base/numbers.h"

bool tks_set_name(tks_kernel_id *id, const char *name) {
    size_t length = (size_t)tks_least(tks_bounded_length(name), TKS_MAX_NAME);
    if (!TKS_RESERVE(id->name.bytes, id->name.capacity, length + 1))
        return false;
    memcpy(id->name.bytes, name, length);
    id->name.bytes[length] = 0;
    id->name.length = length;
    return true;
}

static size_t size_of_tag(tks_tag tag) {
    return strlen(tag.name) + 1 + strlen(tag.value) + 1;
}

/* Puts the tag in place of `old_size` bytes at `at`. Without memory nothing changes. */
static void splice_tag(tks_text *tags, size_t at, size_t old_size, tks_tag tag) {
    size_t size = size_of_tag(tag), after = tags->length - at - old_size;
    if (!TKS_RESERVE(tags->bytes, tags->capacity, at + size + after))
        return;
    char *to = tags->bytes + at;
    memmove(to + size, to + old_size, after);
    tks_carve_string(&to, tag.name);
    tks_carve_string(&to, tag.value);
    tags->length = at + size + after;
}

bool tks_set_tag(tks_kernel_id *id, const char *name, const char *value) {
    if (strnlen(name, TKS_MAX_TAG_BYTES + 1) > TKS_MAX_TAG_BYTES ||
        strnlen(value, TKS_MAX_TAG_BYTES + 1) > TKS_MAX_TAG_BYTES)
        return false;
    tks_tag tags[TKS_MAX_TAGS];
    size_t count = tks_list_tags(id, tags), place = 0, at = 0;
    while (place < count && strcmp(tags[place].name, name) < 0)
        at += size_of_tag(tags[place++]);
    bool replaces = place < count && !strcmp(tags[place].name, name);
    if (!replaces && count == TKS_MAX_TAGS)
        return false;
    splice_tag(&id->tags, at, replaces ? size_of_tag(tags[place]) : 0, (tks_tag){name, value});
    return true;
}

static bool copy_tags(tks_text *to, const tks_text *from) {
    to->length = 0;
    if (!from->length)
        return true;
    if (!TKS_RESERVE(to->bytes, to->capacity, from->length))
        return false;
    memcpy(to->bytes, from->bytes, from->length);
    to->length = from->length;
    return true;
}

void tks_inherit_id(tks_kernel_id *id, const tks_kernel_id *outer) {
    id->has_key = false;
    copy_tags(&id->tags, &outer->tags);
}

bool tks_copy_id(tks_kernel_id *to, const tks_kernel_id *from) {
    to->key = from->key;
    to->has_key = from->has_key;
    tks_text_set(&to->name, from->name.bytes, from->name.length);
    return copy_tags(&to->tags, &from->tags) && !to->name.failed;
}

void tks_free_id(tks_kernel_id *id) {
    tks_text_free(&id->name);
    tks_text_free(&id->tags);
}
