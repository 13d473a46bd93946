/* Shortens names that stand together, so that what differs between them stays visible:
 *
 *     std::vector<Shape, …>::_M_realloc_insert<…>(…)
 *     std::vector<Colour, …>::_M_realloc_insert<…>(…)
 *
 * The names must be UTF-8 without control characters. */
#ifndef CLI_PRINT_SHORTEN_H
#define CLI_PRINT_SHORTEN_H

#include "../base/base.h"

/* In columns of a terminal. */
size_t width_of(const char *text, size_t size);

/* Each name is a string from malloc. Those wider than so many columns are replaced. */
void shorten_names(char **names, size_t count, size_t width);

#endif
