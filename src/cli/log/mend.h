/* The slow way into a line that the parser has refused as a whole. It cuts out the first object,
 * and mends what an editor or a script may have left in it that strict JSON does not allow:
 *
 *     a byte that is not UTF-8                              is disguised, and restored once parsed
 *     half a surrogate pair, or an escaped zero             becomes U+FFFD
 *     a control character in a string                       is escaped
 *     an integer too long for 64 bits, or with zeros first  is written afresh
 *     NaN, Infinity, or a number too large for a double     becomes false, which is no figure
 *     a comma before a closing bracket                      is dropped
 *
 * It follows only strings and brackets. Whether the result is JSON is for the parser to say. */
#ifndef CLI_LOG_MEND_H
#define CLI_LOG_MEND_H

#include "../base/base.h"
#include "json.h"

/* Appends a mended copy of the object that opens at `at`. Returns where the object ends, or null if
 * it is torn. The byte at `end` must be a newline or a zero. */
const char *copy_mended_object(tks_text *copy, const char *at, const char *end);
/* Given the parsed copy, puts back the bytes that are not UTF-8, so that names which differ only in
 * those stay apart. It rewrites the strings where they lie, in the parser's memory. */
void restore_stray_bytes(json_value *value);

#endif
