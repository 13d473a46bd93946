"""Finds the entries that no source names, as ID or TIMER_ID, outside comments and strings."""
import os
from pathlib import Path
from typing import Iterator

from . import c_text
from .entries import Entry
from .files import is_generated

_SUFFIXES = set(".c .cc .cpp .cxx .c++ .cppm .cu .m .mm .h .hh .hpp .hxx .h++ .inc .inl .ipp .tcc "
                ".def .l .ll .y .yy".split())


def _source_files(source: Path) -> Iterator[Path]:
    if source.is_dir():
        yield from (path for path in source.rglob("*")
                    if path.suffix.lower() in _SUFFIXES and path.is_file())
    else:
        yield source


def unused(entries: list[Entry], sources: list[Path], lists: list[str]) -> list[Entry]:
    words = set()
    for source in sources:
        for path in _source_files(source):
            if not is_generated(path) and not any(os.path.samefile(path, own) for own in lists):
                words.update(c_text.TOKEN.findall(c_text.decode(path.read_bytes())))
    return [entry for entry in entries
            if words.isdisjoint([entry.id, f"{entry.kind.upper()}_{entry.id}"])]
