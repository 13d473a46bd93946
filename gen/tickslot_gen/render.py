"""The text of the generated files, which depends on nothing but the entries and the name."""
import hashlib
import re

from . import c_text
from .entries import Entry

# Opens every generated file, and is how the generator knows that it may replace one.
BANNER = "/* Written by tickslot-gen. Edit the list, not this file. */\n"

_HEADER = """\
#ifndef TKS_GENERATED_{symbol}_{fingerprint}
#define TKS_GENERATED_{symbol}_{fingerprint}

#ifdef TKS_TABLE_H
#error "{name}.h: this source file already has a table of timers, and can have only one"
#endif

#define TKS_ENTRIES_{entries}

#define TKS_TITLE_ {title}
#define TKS_SYMBOL_ tks_table_{symbol}_{fingerprint}
{mode}
#ifdef __has_include
#if __has_include("tickslot.h")
#include "tickslot.h" /* the amalgamation */
#endif
#endif
#ifndef TKS_TABLE_H
#include <tickslot/{expander}.h>
#endif

#endif
"""

_SOURCE = """\
#define TKS_DEFINE_TABLE
#include "{name}.h"
"""


def normal_list(entries: list[Entry], ascii_only: bool) -> str:
    return "".join(f"DEF_{kind.upper()}({name}, {c_text.quote(label, ascii_only)})\n"
                   for kind, name, label, _ in entries)


def generated_files(entries: list[Entry], name: str, igc: bool) -> dict[str, str]:
    """File names and their text. The header is last, as that is the file that a build watches."""
    listed = normal_list(entries, ascii_only=True)
    header = _HEADER.format(name=name, symbol=re.sub(r"\W", "_", name, flags=re.ASCII),
                            fingerprint=hashlib.sha256(listed.encode()).hexdigest()[:16],
                            entries="".join(f" \\\n    {line}" for line in listed.splitlines()),
                            title=c_text.quote(name, ascii_only=True),
                            mode="#define TKS_IGC\n" if igc else "",
                            expander="igc" if igc else "table")
    return {f"{name}.c": BANNER + _SOURCE.format(name=name), f"{name}.h": BANNER + header}


def _for_make(path: str) -> str:
    return re.sub(r"[ #:]", r"\\\g<0>", path).replace("$", "$$")


def depfile(targets: list[str], sources: list[str]) -> str:
    """A rule for make or ninja."""
    return f"{' '.join(map(_for_make, targets))}: {' '.join(map(_for_make, sources))}\n"


def empty_rules(sources: list[str]) -> str:
    """These let make go on when a file is gone."""
    return "".join(f"{_for_make(source)}:\n" for source in sources)
