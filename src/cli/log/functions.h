/* Finds which function each span of an LLVM trace works on. Three parts of clang name one:
 *
 *     the back end    by its symbol: `OptFunction`, what a function adaptor runs, and a pass on a
 *                     part of the call graph that is one function, written "(symbol)"
 *     the front end   by its qualified name: `InstantiateFunction` and `CodeGen Function`
 *     the parser      by its bare name: `ParseFunctionDefinition`
 *
 * A symbol is a function, under its demangled name. A qualified name joins the one symbol that is
 * spelled like it; if there is none, or there are overloads, it is a function of its own. A bare
 * name joins the one function that has it, if it was parsed once; otherwise it belongs to no
 * function. */
#ifndef CLI_LOG_FUNCTIONS_H
#define CLI_LOG_FUNCTIONS_H

#include "../base/dictionary.h"
#include "trace.h"

/* For each span of the track, its function's number in `names`, or NONE if it belongs with the span
 * around it. `names` must start empty. The caller frees the result. */
size_t *find_functions(const trace *from, const span_track *track, dictionary *names);

#endif
