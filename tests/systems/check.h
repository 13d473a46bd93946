/* The part of Check's interface that the portable tests use, for systems that Check is not packaged
 * for. runner.c has the rest. */
#ifndef SMALL_CHECK_H
#define SMALL_CHECK_H

typedef struct TTest {
    void (*run)(int each);
} TTest;
#define START_TEST(name)                                                                           \
    static void name##_run(int _i);                                                                \
    static const TTest name[] = {{name##_run}};                                                    \
    static void name##_run(int _i)
#define END_TEST

_Noreturn void fail_at(const char *file, int line, const char *format, ...);
void compare_strings(const char *got, const char *expected, const char *file, int line);
void compare_numbers(long long got, long long expected, const char *file, int line);

#define ck_abort_msg(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define ck_assert_msg(condition, ...) ((condition) ? (void)0 : ck_abort_msg(__VA_ARGS__))
#define ck_assert(condition) ck_assert_msg(condition, "%s", #condition)
#define ck_assert_str_eq(got, expected) compare_strings(got, expected, __FILE__, __LINE__)
#define ck_assert_int_eq(got, expected) compare_numbers(got, expected, __FILE__, __LINE__)

#endif
