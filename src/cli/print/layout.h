/* How the user wants a result laid out. It changes what is printed, and never what is found. */
#ifndef CLI_PRINT_LAYOUT_H
#define CLI_PRINT_LAYOUT_H

#include "../base/base.h"

#define ALL_ROWS SIZE_MAX

typedef struct layout {
    size_t top; /* how many kernels to list; 0 if the user did not say */
    bool flat;  /* a list of timers in place of the call tree */
} layout;

/* The most kernels to list. For people `usual` is a few, and in JSON it is ALL_ROWS. */
static inline size_t row_limit(const layout *how, size_t usual) {
    return how->top ? how->top : usual;
}

#endif
