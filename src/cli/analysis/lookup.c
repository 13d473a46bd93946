#include "lookup.h"

static int by_wall_time(const void *left, const void *right) {
    const kernel *a = *(const kernel *const *)left, *b = *(const kernel *const *)right;
    if (a->wall_ns != b->wall_ns)
        return ORDER(b->wall_ns, a->wall_ns);
    return ORDER(a->first, b->first);
}

/* All the named kernels, if `name` is null. */
static kernel_list kernels_named(const selection *input, const char *name) {
    kernel_list found = {0};
    for (size_t i = 0; i < input->sections.count; i++) {
        const kernel_list *kernels = &input->sections.at[i].kernels;
        for (size_t j = 0; j < kernels->count; j++) {
            const kernel *k = kernels->at[j];
            if (k->name && (!name || !strcmp(k->name, name)))
                PUSH(found, k);
        }
    }
    return found;
}

kernel_list look_up_kernels(const selection *input, const char *name) {
    kernel_list found = kernels_named(input, name);
    if (!found.count)
        found = kernels_named(input, NULL);
    SORT(found, by_wall_time);
    return found;
}
