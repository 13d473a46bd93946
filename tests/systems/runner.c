/* Runs the tests one after the other in this process, as Windows has no fork. */
#include "support.h"

#include <setjmp.h>
#include <stdarg.h>

static struct {
    const TTest *test;
    int count;
} tests[500];
static int test_count;
static jmp_buf on_failure;

void add_test(const char *file, const TTest *test, int count) {
    (void)file;
    if (test_count == COUNT_OF(tests))
        abort();
    tests[test_count].test = test;
    tests[test_count++].count = count;
}

void fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("%s:%d: ", file, line);
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
    longjmp(on_failure, 1);
}

void compare_strings(const char *got, const char *expected, const char *file, int line) {
    if (!got || strcmp(got, expected) != 0)
        fail_at(file, line, "got \"%s\", expected \"%s\"", got ? got : "(null)", expected);
}

void compare_numbers(long long got, long long expected, const char *file, int line) {
    if (got != expected)
        fail_at(file, line, "got %lld, expected %lld", got, expected);
}

static bool passes(const TTest *test, int each) {
    if (setjmp(on_failure)) {
        tear_down();
        return false;
    }
    set_up();
    test->run(each);
    tear_down();
    return true;
}

int main(void) {
    int passed = 0, ran = 0;
    setvbuf(stdout, NULL, _IONBF, 0); /* in case one crashes */
    for (int i = 0; i < test_count; i++)
        for (int each = 0; each < tests[i].count; each++, ran++)
            passed += passes(tests[i].test, each);
    printf("%d passed, %d failed\n", passed, ran - passed);
    return passed != ran;
}
