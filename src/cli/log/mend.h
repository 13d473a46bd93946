/* Mends what tools write, and strict JSON does not allow:
 *
 *     a byte that is not UTF-8                              is disguised, and restored once parsed
 *     half a surrogate pair, or an escaped zero             becomes U+FFFD
 *     a control character in a string                       is escaped
 *     an integer too long for 64 bits, or with zeros first  is written afresh
 *     NaN, Infinity, or a number too large for a double     becomes false, which is no figure
 *     a comma before a closing bracket                      is dropped
 *
 * All else is copied, for the parser to judge. A newline or a zero ends the text: a crash leaves
 * blocks of zeros. */
#ifndef CLI_LOG_MEND_H
#define CLI_LOG_MEND_H

#include "json.h"

#ifdef __cplusplus
extern "C" {
#endif

struct tks_text;

/* Appends a mended copy of the object or array that opens at `at`. Returns its end, or null if it
 * is torn. */
const char *copy_mended(struct tks_text *copy, const char *at);
/* The same for a whole text, as a new string. */
char *mended_json(const char *text, size_t size);

/* Given the parsed copy, puts back the bytes that are not UTF-8, so that names which differ only in
 * those stay apart. */
void restore_stray_bytes(json_value *value);

#ifdef __cplusplus
}
#endif

#endif
