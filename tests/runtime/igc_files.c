/* The two files that scripts written for IGC read. */
#include "support.h"

#include <dirent.h>
#include <sys/stat.h>

static void compile(const char *name, bool seconds) {
    {
        TIME_SCOPE(A);
        tick(2000000);
        SPEND(T, 1000000);
    }
    dumpAllTimers(name, seconds);
}

TEST(both_files_list_every_timer_as_it_was_written) {
    tks_set("TICKSLOT_IGC_DIR", ".");
    compile("k", false);
    SAME(read_file("timers.k"), "Alpha:3000000\nBeta:0\nGamma:0\nDelta:0\n\tWhole:1000000\n");
    compile("k", true);
    SAME(read_file("timers.k"), "Alpha:0.003\nBeta:0\nGamma:0\nDelta:0\n\tWhole:0.001\n");
    SAME(read_file("jit_time.txt"), "Alpha                   \t3000000\t100%\n"
                                    "Beta                    \t0\t0%\n"
                                    "Gamma                   \t0\t0%\n"
                                    "Delta                   \t0\t0%\n"
                                    "\tWhole                  \t1000000\t33.33%\n"
                                    "Alpha                   \t0.003       \t100%\n"
                                    "Beta                    \t0           \t0%\n"
                                    "Gamma                   \t0           \t0%\n"
                                    "Delta                   \t0           \t0%\n"
                                    "\tWhole                  \t0.001       \t33.33%\n");
    EQUAL(count_of(printed(), "kernel k"), 2);
}

TEST(a_share_of_a_zero_total_is_zero) {
    tks_set("TICKSLOT_IGC_DIR", ".");
    SPEND(B, 5);
    dumpAllTimers(NULL, false);
    HAS(read_file("jit_time.txt"), "\t5\t0%\n");
    HAS(read_file("timers.unnamed"), "Beta:5\n");
}

TEST(any_name_gives_a_file_of_its_own_inside_the_folder) {
    const char *names[] = {format("%sa", repeat('n', 4999)),
                           format("%sb", repeat('n', 4999)),
                           "../x",
                           "..%2Fx",
                           "",
                           ".",
                           "..",
                           "a\nb\x7F",
                           "a/b",
                           "a_b",
                           "\xFF",
                           "x ",
                           "\xE6\x97\xA5",
                           "\xC2\x9B",
                           "\xC2\xA9"};
    tks_set("TICKSLOT_IGC_DIR", ".");
    for (int i = 0; i < COUNT_OF(names); i++)
        compile(names[i], false);
    int files = 0;
    DIR *folder = opendir(".");
    for (struct dirent *file; (file = readdir(folder));)
        files += !strncmp(file->d_name, "timers.", 7) && !strpbrk(file->d_name, "\n\x7F\xFF\x9B");
    closedir(folder);
    EQUAL(files, COUNT_OF(names));
    ck_assert(read_file("timers.\xE6\x97\xA5"));
}

TEST_EACH(builder_rows_are_left_out_of_jit_time_unless_asked_for, 2) {
    static const tks_def timers[] = {{"TOTAL", "Total"}, {"VISA_BUILDER_X", "VB"}, {NULL, NULL}};
    tks_table table = {0, tks_abi_1, "igc", timers, NULL};
    tks_dump(&table, "k", TKS_IGC_FILES | (each ? TKS_IGC_BUILDER : 0));
    EQUAL(count_of(read_file("jit_time.txt"), "VB"), each);
    HAS(read_file("timers.k"), "VB:0\n");
    SAME(printed(), "");
}

TEST(a_missing_folder_is_reported_once) {
    catch_errors();
    tks_set("TICKSLOT_IGC_DIR", "missing");
    compile("k", false);
    compile("k", false);
    SAME(errors(), "tickslot: cannot write missing/jit_time.txt: No such file or directory\n");
}
