/* What the program says a kernel is: its name, its tags and its key. All are copies. */
#ifndef TKS_IDENTITY_H
#define TKS_IDENTITY_H

#include "names.h"

enum { TKS_MAX_TAGS = 32, TKS_MAX_TAG_BYTES = 1024 };

typedef struct tks_tag {
    const char *name, *value;
} tks_tag;

typedef struct tks_kernel_id { /* starts as zeros */
    tks_text name;
    tks_text tags; /* in order of their names: a name, a zero, its value, a zero, and so on */
    uint64_t key;
    bool has_key;
} tks_kernel_id;

/* Cuts a name that is past its limit. False, with the old name kept, without memory. */
bool tks_set_name(tks_kernel_id *id, const char *name);
/* Adds a tag, or gives it a new value. False if that would pass a limit; the tag is then dropped,
 * since one that was cut short might pass for another. */
bool tks_set_tag(tks_kernel_id *id, const char *name, const char *value);
/* Fills `tags` with pointers into `id`, and gives their number. */
static inline size_t tks_list_tags(const tks_kernel_id *id, tks_tag tags[TKS_MAX_TAGS]) {
    size_t count = 0;
    for (size_t at = 0; at < id->tags.length; count++) {
        tags[count].name = id->tags.bytes + at;
        at += strlen(tags[count].name) + 1;
        tags[count].value = id->tags.bytes + at;
        at += strlen(tags[count].value) + 1;
    }
    return count;
}

/* For a kernel that begins: it has the tags of the one around it, and no key. */
void tks_inherit_id(tks_kernel_id *id, const tks_kernel_id *outer);
/* False without memory. */
bool tks_copy_id(tks_kernel_id *to, const tks_kernel_id *from);
void tks_free_id(tks_kernel_id *id);

#endif
