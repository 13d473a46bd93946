"""The command line: reads the list once, then does each thing that was asked for."""
import argparse
import os
import re
import signal
import sys
from pathlib import Path

from . import files, render
from .entries import KNOWN_MACROS, Entry, check_for_igc, read_entries
from .errors import Error, Place, excerpt
from .preprocess import preprocess
from .unused import unused
from .version import version

# DIR is on the include path, so a header of one of these names would hide the system's.
_SYSTEM_HEADERS = set("assert ctype errno features limits locale math memory pthread sched setjmp "
                      "signal stdarg stdbool stddef stdint stdio stdlib string strings threads "
                      "time unistd".split())


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="tickslot-gen", allow_abbrev=False,
        usage="%(prog)s LIST -o DIR [options]\n       %(prog)s LIST --list\n"
              "       %(prog)s LIST --unused SOURCE...",
        description="Checks a list of timers and writes DIR/NAME.h and DIR/NAME.c. "
                    "Compile NAME.c with your program, with DIR on the include path.",
        epilog="The list is read through the C preprocessor of $CC, or of cc.")
    add = parser.add_argument
    add("path", metavar="LIST", help='a file of DEF_TIMER(ID, "label") and DEF_COUNTER entries')
    add("-o", dest="folder", metavar="DIR", type=Path, help="where to write; made if missing")
    add("--name", help="of the files and the table (default: LIST without its suffix)")
    add("-D", dest="defines", metavar="MACRO[=VALUE]", action="append", default=[],
        help="define a macro for the list's #if lines")
    add("-I", dest="includes", metavar="DIR", action="append", default=[],
        help="look here for files that the list includes")
    add("--macro", dest="macros", metavar="NAME", action="append", default=[],
        help='also read NAME(ID) and NAME(ID, "label", ...) as timers')
    add("--igc", action="store_true", help="give the C++ names of IGC's Timer.h")
    add("--depfile", metavar="FILE", type=Path, help="write a make rule naming the files read")
    add("--one-rule", action="store_true",
        help="give the depfile no empty rule for each file read")
    add("--stamp", metavar="FILE", type=Path,
        help="touch FILE on success, and make it the depfile's target")
    add("--check", action="store_true", help="write nothing; exit 1 if the output is stale")
    add("--list", action="store_true", help="print the entries that were read")
    add("--unused", metavar="SOURCE", nargs="+", type=Path,
        help="print the entries that these files or folders never use; exit 1 if there are any")
    add("--version", action="version", version=f"%(prog)s {version()}")
    return parser


def _parse_arguments() -> argparse.Namespace:
    parser = _parser()
    options = parser.parse_args()
    needs_folder = options.check or options.depfile or options.stamp
    if not options.folder and (needs_folder or not (options.list or options.unused)):
        parser.error("-o DIR is missing")
    if options.name is None:
        options.name = Path(options.path).stem
    if options.folder and not re.fullmatch(r"\w[\w .+-]*", options.name):
        parser.error(f"{excerpt(options.name)} cannot name the output; give --name a plain word")
    if options.folder and options.name in _SYSTEM_HEADERS:
        parser.error(f"{options.name}.h would hide <{options.name}.h>; give --name another word")
    for macro in options.macros:
        if not (macro.isascii() and macro.isidentifier()):
            parser.error(f"--macro takes a macro's name, not {excerpt(macro)}")
    if "" in options.defines + options.includes:
        parser.error("-D and -I need a value")
    return options


def _read_list(options: argparse.Namespace) -> tuple[list[Entry], list[str]]:
    flags = [f"-D{text}" for text in options.defines] + [f"-I{text}" for text in options.includes]
    source = preprocess(options.path, dict.fromkeys([*KNOWN_MACROS, *options.macros]), flags)
    entries = read_entries(source.tokens, options.macros)
    for warning in source.warnings:
        print(warning, file=sys.stderr)
    if options.macros and not entries:
        raise Error(Place(options.path, 1), "no entries; if they stand inside a #define, write a "
                    "list that includes this file and then uses that macro")
    if not entries:
        print(f"{options.path}:1: warning: the list has no entries", file=sys.stderr)
    if options.igc:
        check_for_igc(entries)
    return entries, source.files


def _outputs(options: argparse.Namespace, entries: list[Entry]) -> dict[Path, str]:
    generated = render.generated_files(entries, options.name, options.igc)
    return {options.folder / name: text for name, text in generated.items()}


def _write(options: argparse.Namespace, outputs: dict[Path, str], inputs: list[str]) -> None:
    if options.folder.exists() and not options.folder.is_dir():
        raise Error(str(options.folder), "this is a file, and -o takes a folder")
    files.protect_inputs(filter(None, [*outputs, options.depfile, options.stamp]), inputs)
    files.protect_hand_written(outputs)
    if options.depfile:
        targets = [options.stamp] if options.stamp else reversed(outputs)
        rules = render.depfile(list(map(str, targets)), inputs)
        if not options.one_rule:
            rules += render.empty_rules(inputs)
        outputs = {options.depfile: rules, **outputs}
    files.update(outputs)
    if options.stamp:
        options.stamp.parent.mkdir(parents=True, exist_ok=True)
        options.stamp.touch()


def _print(text: str) -> None:
    sys.stdout.buffer.write(text.encode("utf-8", "surrogateescape"))
    sys.stdout.buffer.flush()


def _run(options: argparse.Namespace) -> int:
    entries, inputs = _read_list(options)
    status = 0
    if options.list:
        _print(render.normal_list(entries, ascii_only=False))
    if options.unused:
        for entry in unused(entries, options.unused, inputs):
            _print(f"{entry.place}: unused {entry.kind} {entry.id}\n")
            status = 1
    if options.check:
        for path in files.stale(_outputs(options, entries)):
            print(f"{path}: {'out of date' if path.exists() else 'missing'}", file=sys.stderr)
            status = 1
    elif options.folder:
        _write(options, _outputs(options, entries), inputs)
    return status


def main() -> int:
    try:
        return _run(_parse_arguments())
    except Error as error:
        print(error, file=sys.stderr)
    except BrokenPipeError:  # as in `--list | head`; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        print(Error(error.filename or "tickslot-gen", error.strerror), file=sys.stderr)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 1
