#include "lookup.h"

static int by_time(const void *left, const void *right) {
    const kernel *a = *(const kernel *const *)left, *b = *(const kernel *const *)right;
    if (net_ns(a) != net_ns(b))
        return ORDER(net_ns(b), net_ns(a));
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
    SORT(found, by_time);
    return found;
}
