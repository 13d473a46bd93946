"""The options, and the files that the generator writes."""
import errno
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any
from unittest import mock

from harness import CLEAN, ROOT, GeneratorTest, contents, run, write

OUTPUTS = ["timers.c", "timers.h"]
LONGER = CLEAN + 'DEF_TIMER(LINK, "Link")\n'


def age(*paths: Path) -> None:
    for path in paths:
        os.utime(path, (1, 1))


class Writing(GeneratorTest):
    def test_the_output_does_not_depend_on_where_the_list_is(self) -> None:
        self.succeeds("timers.def", "-o", "a/b")
        self.assertEqual(sorted(contents("a/b")), OUTPUTS)
        for name in 'odd dir/é "x" #.def', "-dash.def", "@at.def":
            write(name, CLEAN)
            self.succeeds("-o", os.path.abspath("c"), "--name", "timers", "--", name)
            self.assertEqual(contents("c"), contents("a/b"))

    def test_the_name_is_the_list_s_stem(self) -> None:
        write("my-passes.v2.def", CLEAN)
        self.succeeds("my-passes.v2.def", "-o", "out")
        self.assertIn(b" tks_table_my_passes_v2_", contents("out")["my-passes.v2.h"])

    def test_unchanged_output_is_untouched_but_the_stamp_moves(self) -> None:
        command = "timers.def", "-o", "out", "--depfile", "out/d", "--stamp", "out/stamp"
        self.succeeds(*command)
        age(*Path("out").iterdir())
        write("timers.def", "// new\n" + CLEAN)
        self.succeeds(*command)
        self.assertEqual([path.name for path in Path("out").iterdir() if path.stat().st_mtime > 1],
                         ["stamp"])

    def test_a_reader_of_the_old_file_sees_it_whole(self) -> None:
        self.succeeds("timers.def", "-o", "out")
        before = contents("out")["timers.h"]
        with open("out/timers.h", "rb") as reader:
            write("timers.def", LONGER)
            self.succeeds("timers.def", "-o", "out")
            self.assertEqual(reader.read(), before)
        self.assertIn(b"LINK", contents("out")["timers.h"])

    def test_a_full_disk_leaves_the_old_files_and_no_drafts(self) -> None:
        self.succeeds("timers.def", "-o", "out")
        before = contents("out")
        write("timers.def", LONGER)
        real_open = Path.open

        def open_until_full(path: Path, mode: str = "r", **options: Any) -> object:
            if "w" in mode and "timers.h" in path.name:
                raise OSError(errno.ENOSPC, "No space left")
            return real_open(path, mode, **options)

        with mock.patch.object(Path, "open", open_until_full):
            self.fails("^out/timers.h: error: cannot write: No space", "timers.def", "-o", "out")
        self.assertEqual(contents("out"), before)

    def test_generators_may_share_a_folder(self) -> None:
        command = [sys.executable, str(ROOT / "gen/tickslot-gen"), "timers.def", "-o", "out"]
        processes = [subprocess.Popen(command) for _ in range(4)]
        self.assertEqual([process.wait() for process in processes], [0] * 4)
        self.succeeds("timers.def", "-o", "alone")
        self.assertEqual(contents("out"), contents("alone"))

    def test_the_user_s_files_are_never_replaced(self) -> None:
        write("timers.c", "int mine;\n")
        write("passes.h", CLEAN)
        before = contents(".")
        self.fails("^timers.c: error: .*did not write", "timers.def", "-o", ".")
        self.fails("^passes.h: error: .*replace the list", "passes.h", "-o", ".")
        for option in "--depfile", "--stamp":
            self.fails("replace the list", "timers.def", "-o", "out", option, "timers.def")
        self.assertEqual(contents("."), before)

    def test_check_names_stale_files_and_writes_none(self) -> None:
        check = "timers.def", "-o", "out", "--check"
        self.fails("out/timers.h: missing", *check)
        self.assertFalse(Path("out").exists())
        self.succeeds("timers.def", "-o", "out")
        self.succeeds(*check)
        self.fails("out/timers.h: out of date", *check, "--igc")
        before = contents("out")
        write("timers.def", LONGER)
        self.fails("out/timers.h: out of date", *check)
        self.assertEqual(contents("out"), before)

    def test_make_reads_the_depfile(self) -> None:
        included = "a b/$c#d:e.def"
        write(included, CLEAN)
        write("timers.def", f'#include "{included}"\n')
        self.succeeds("timers.def", "-o", "out", "--depfile", "deps/d")
        write("Makefile", "out/timers.h: ; stale\ninclude deps/d\n")

        def is_stale() -> int:
            return subprocess.call(["make", "-q"], env={"PATH": os.environ["PATH"]})

        self.assertEqual(is_stale(), 0)
        age(Path("timers.def"), Path("out/timers.h"))
        self.assertEqual(is_stale(), 1)
        os.remove(included)
        self.assertEqual(is_stale(), 1)


class Unused(GeneratorTest):
    def test_comments_strings_longer_words_and_lists_are_no_uses(self) -> None:
        write("src/a.cpp", "int n = 1'000; TIME_SCOPE(PARSE); char c = 'x';\n"
              '// EMIT\n/* EMIT\n*/ f("EMIT", EMIT_ALL, REEMIT, TIMER_SPILLS);')
        write("src/notes.txt", "EMIT")
        self.succeeds("timers.def", "-o", "src/generated")
        self.assertEqual(run("timers.def", "--unused", "."), (
            1, "timers.def:2: unused timer EMIT\ntimers.def:3: unused counter SPILLS\n", ""))

    def test_each_spelling_of_an_id_is_a_use(self) -> None:
        write("a.c", b"/* \xff */ startTimer(TIMER_PARSE); tks_add(t, COUNTER_SPILLS, 1);")
        write("b.other", "startTimer(TimerID::EMIT);")
        self.assertEqual(self.succeeds("timers.def", "--unused", "a.c", "b.other"), "")

    def test_a_missing_source_is_an_error(self) -> None:
        self.fails("^gone.c: error: No such file", "timers.def", "--unused", "gone.c")


class CommandLine(GeneratorTest):
    def test_the_man_page_has_every_option_of_the_help(self) -> None:
        options = set(re.findall(r"^  (?:-h, )?(--?\w+)", self.succeeds("--help"), re.MULTILINE))
        page = (ROOT / "docs/man/tickslot-gen.1").read_text().replace("\\-", "-")
        self.assertIn("--depfile", options)
        self.assertEqual(set(re.findall(r"^\.TP\n\.BI? (--?\w+)", page, re.MULTILINE)), options)

    def test_cc_is_honoured_with_its_arguments(self) -> None:
        write("timers.def", "DEF_TIMER(A, LABEL)")
        self.assertEqual(self.succeeds("timers.def", "--list", cc="env clang '-DLABEL=\"a b\"'"),
                         'DEF_TIMER(A, "a b")\n')

    def test_a_cc_that_does_not_work_is_named(self) -> None:
        for cc, cause in [("./no-such-cc", "cannot run .*no-such-cc"), ("gcc '", "cannot run"),
                          ("false", "preprocessor failed"), ("true", "no line markers")]:
            self.fails(f"^tickslot-gen: error: .*{cause}", "timers.def", "--list", cc=cc)

    def test_a_bad_path_is_named(self) -> None:
        self.fails("^gone.def: error: No such file", "gone.def", "-o", "out")
        self.fails(r"^\.: error: .*regular file", ".", "--list")
        self.fails("^timers.def.*: error: ", "timers.def", "-o", "timers.def")

    def test_the_output_folder_cannot_be_a_file(self) -> None:
        write("out.h", "")
        self.fails("^out.h: error: this is a file, and -o takes a", "timers.def", "-o", "out.h")

    def test_a_bad_command_line_exits_2(self) -> None:
        for arguments, cause in [("", "-o DIR is missing"), ("--list --check", "-o DIR is missing"),
                                 ("-o out --name ../x", "cannot name the output"),
                                 ("-o out --name time", "would hide <time.h>"),
                                 ("--list --macro X()", "a macro's name")]:
            self.fails(cause, "timers.def", *arguments.split(), status=2)
