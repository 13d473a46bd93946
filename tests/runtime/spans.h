#ifndef SPANS_H
#define SPANS_H

#include "strict_json.h"

/* Fails the test unless the file is strict JSON in which each track's spans nest, end, and never go
 * back in time. Gives them as "name{ +ns ... }", with @ before a kernel and " | " between tracks.
 */
const char *spans_of(const char *path);
/* A name's self time in such a string, with kernels' spans taken to be see-through. */
int64_t self_time_in(const char *spans, const char *name);

#endif
