"""Runs the generator's command line in an empty folder, in this process for speed."""
import contextlib
import io
import os
import sys
import tempfile
import unittest
from pathlib import Path
from typing import NamedTuple, Union
from unittest import mock

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "gen"))

from tickslot_gen.command import main  # noqa: E402

COMPILERS = ("gcc", "clang")
CLEAN = 'DEF_TIMER(PARSE, "Parse")\nDEF_TIMER(EMIT, "Emit")\nDEF_COUNTER(SPILLS, "Spills")\n'


class Result(NamedTuple):
    status: object
    out: str
    err: str


def write(name: str, text: Union[str, bytes]) -> None:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)


def contents(folder: str) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def run(*arguments: str, cc: str = "gcc") -> Result:
    data, err = io.BytesIO(), io.StringIO()
    out = io.TextIOWrapper(data, encoding="utf-8", write_through=True)
    with mock.patch.object(sys, "argv", ["tickslot-gen", *arguments]), \
            mock.patch.dict(os.environ, CC=cc), \
            contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status: object
        try:
            status = main()
        except SystemExit as stop:
            status = stop.code
    return Result(status, data.getvalue().decode(), err.getvalue())


class GeneratorTest(unittest.TestCase):
    """Starts with the clean list as timers.def."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        write("timers.def", CLEAN)

    def succeeds(self, *arguments: str, cc: str = "gcc") -> str:
        status, out, err = run(*arguments, cc=cc)
        self.assertEqual((status, err), (0, ""))
        return out

    def fails(self, pattern: str, *arguments: str, status: int = 1, cc: str = "gcc") -> None:
        result = run(*arguments, cc=cc)
        self.assertRegex(result.err, pattern)
        self.assertEqual((result.status, result.out), (status, ""))
