/* What the runtime's tests share. Each test starts in an empty folder with a fresh library, a clock
 * that moves only by tick(), and callbacks that collect records, text and faults as strings.
 *
 * A record or profile reads "KERNEL WALL: ID calls/total/self ... COUNTER=n ... fault=n ...", with
 * "-" for no name. A tree reads "A=calls/self A/B=calls/self ...". */
#ifndef SUPPORT_H
#define SUPPORT_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#define MEASURE_COMPILATION_TIME
#define TKS_LIST "list.def"
#include <tickslot/table.h>

#include <check.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* TEST(name) { ... } needs no other mention. TEST_EACH runs with `each` from 0 up to `count`. */
#define TEST(name) TEST_EACH(name, 1)
#define TEST_EACH(name, count)                                                                     \
    static void name##_body(int each);                                                             \
    START_TEST(name) {                                                                             \
        name##_body(_i);                                                                           \
    }                                                                                              \
    END_TEST                                                                                       \
    __attribute__((constructor)) static void name##_add(void) {                                    \
        add_test(__FILE__, name, count);                                                           \
    }                                                                                              \
    static void name##_body(int each __attribute__((unused)))
void add_test(const char *file, const TTest *test, int count);
void set_up(void);
void tear_down(void);
void collect_on_test_clock(void); /* as set_up does, for a test that has called tks_release */

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))
#define SAME ck_assert_str_eq
#define EQUAL ck_assert_int_eq
#define HAS(text, part) check_part(text, part, true, __FILE__, __LINE__)
#define LACKS(text, part) check_part(text, part, false, __FILE__, __LINE__)
void check_part(const char *text, const char *part, bool wanted, const char *file, int line);
int count_of(const char *text, const char *part);

/* ---- Strings, which last until the test ends ---- */

#ifdef __MINGW32__
#define LIKE_PRINTF(at) __attribute__((format(gnu_printf, at, at + 1)))
#else
#define LIKE_PRINTF(at) __attribute__((format(printf, at, at + 1)))
#endif

typedef struct string {
    char *text;
    size_t length, capacity;
} string;
void append(string *to, const char *format, ...) LIKE_PRINTF(2);
const char *format(const char *format, ...) LIKE_PRINTF(1);
void append_sorted(string *to, const char **words, size_t count); /* with spaces between */
const char *take(string *from);                                   /* and empty it */
const char *repeat(char letter, size_t count);
const char *read_file(const char *path); /* null if there is none */
void write_file(const char *path, const char *text);

/* ---- The clock ---- */

extern _Atomic(uint64_t) now;
uint64_t read_now(void);
void use_test_clock(void);
static inline void tick(int64_t ticks) {
    now += (uint64_t)ticks;
}
#define SPEND(ID, ticks)                                                                           \
    do {                                                                                           \
        TIME_SCOPE(ID);                                                                            \
        tick(ticks);                                                                               \
    } while (0)
void run_kernel(const char *name, int scopes); /* each is A, for one tick */

/* ---- Results. Those that callbacks collect are emptied by the asking. ---- */

const char *describe(const tks_profile *profile);
const char *describe_tree(const tks_profile *profile);
const char *profile_of(tks_table *table, unsigned flags);
const char *flat(void); /* this thread so far */
const char *tree(void);

const char *records(void);  /* joined by "; " */
const char *finished(void); /* the same, after the end of the process */
const char *trees(void);    /* of those records */
const char *printed(void);
const char *faults(void); /* "kind:subject ..." */
void drop_callbacks(void);
tks_text_callback slow_text; /* takes 1000 ticks */

/* What goes to stderr from now on. */
void catch_errors(void);
const char *errors(void);

void on_a_thread(void *(*function)(void *), void *argument);

#endif
