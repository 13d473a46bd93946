/* Runs every test that is linked in, each in a process of its own. CK_RUN_CASE=log.c picks a file.
 */
#include "support.h"

#include "../run_suite.h"

static Suite *suite;

void add_test(const char *file, const TTest *test, int count) {
    static TCase *group;
    static const char *group_file = "";
    suite = suite ? suite : suite_create("runtime");
    if (strcmp(file, group_file) != 0) {
        group_file = file;
        group = tcase_create(strrchr(file, '/') + 1);
        tcase_add_checked_fixture(group, set_up, tear_down);
        tcase_set_timeout(group, 300); /* only to end a hang */
        suite_add_tcase(suite, group);
    }
    tcase_add_loop_test(group, test, 0, count);
}

int main(void) {
    return run_suite(suite);
}
