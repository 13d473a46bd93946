"""Turns the tokens of a preprocessed list into checked entries, and stops at the first error."""
import difflib
import re
from typing import Iterator, NamedTuple

from . import c_text
from .errors import Error, Place, excerpt
from .preprocess import MARK, Token

COUNTER_MACRO = "DEF_COUNTER"
# tickslot's own, then those of IGC, GCC and RyuJIT.
KNOWN_MACROS = ("DEF_TIMER", COUNTER_MACRO, "DEFINE_TIME_STAT", "DEFTIMEVAR", "CompPhaseNameMacro")

# The runtime's limits.
MOST_ENTRIES = 100_000
LONGEST_NAME = 65_536


class Entry(NamedTuple):
    kind: str  # "timer" or "counter"
    id: str
    label: str
    place: Place


def _arguments(tokens: Iterator[Token]) -> list[list[str]]:
    """Reads a bracketed group, which the preprocessor has balanced, and splits it at its commas."""
    arguments: list[list[str]] = [[]]
    depth = 0
    for text, _ in tokens:
        depth += (text == "(") - (text == ")")
        if depth == 0:
            break
        if depth == 1 and text == ",":
            arguments.append([])
        elif depth > 1 or text != "(":
            arguments[-1].append(text)
    return arguments


def _id(literal: str, place: Place) -> str:
    text = literal[1:-1].replace('\\"', '"')
    if not text:
        raise Error(place, "the id is missing")
    if not re.fullmatch(r"\w+", text, re.ASCII):
        hint = "; is a comma missing after it?" if re.match(r'\w+ ?"', text) else ""
        raise Error(place, f"an id holds only A-Z, a-z, 0-9 and _; found {excerpt(text)}{hint}")
    if len(text) > LONGEST_NAME:
        raise Error(place, f"the id is longer than {LONGEST_NAME} bytes")
    return text


def _label(tokens: list[str], place: Place) -> str:
    if not all(map(c_text.is_string, tokens)):
        found = excerpt(" ".join(tokens))
        raise Error(place, f'a label must be a string in plain double quotes ("); found {found}')
    try:
        data = b"".join(map(c_text.unquote, tokens))
        label = data.decode("utf-8")
    except UnicodeDecodeError:
        raise Error(place, "the label is not UTF-8; save the list as UTF-8") from None
    except ValueError as error:
        raise Error(place, str(error)) from None
    if "\0" in label:
        raise Error(place, "a label cannot hold a zero byte")
    if len(data) > LONGEST_NAME:
        raise Error(place, f"the label is longer than {LONGEST_NAME} bytes")
    return label


def _entry(arguments: list[list[str]], place: Place, user_macros: list[str]) -> Entry:
    macro, name = arguments[0][0][1:-1], _id(arguments[1][0], place)
    if any(MARK in argument for argument in arguments):
        raise Error(place, f"{macro}({name} has no closing ')' before the next entry")
    if not arguments[2] and macro not in user_macros:
        raise Error(place, f'{name} has no label: write {macro}({name}, "label")')
    label = _label(arguments[2], place) if arguments[2] else name
    return Entry("counter" if macro == COUNTER_MACRO else "timer", name, label, place)


def _stray(token: Token, following: str, macros: list[str]) -> Error:
    text, place = token
    if text in macros:
        return Error(place, f'{text} lacks a bracket: write {text}(ID, "label")')
    if following != "(" or not text.isidentifier():
        return Error(place, f'expected an entry such as DEF_TIMER(ID, "label"); '
                     f"found {excerpt(text)}")
    by_upper = {name.upper(): name for name in macros}
    close = difflib.get_close_matches(text.upper(), by_upper, 1, 0.75)
    guess = f"did you mean {by_upper[close[0]]}?" if close else \
        f"if it lists timers, pass --macro {text}"
    return Error(place, f"unknown macro {excerpt(text)}; {guess}")


def read_entries(tokens: Iterator[Token], user_macros: list[str]) -> list[Entry]:
    entries = []
    seen: dict[str, dict[str, Place]] = {"timer": {}, "counter": {}}
    for token in tokens:
        if token.text in (";", ","):
            continue
        if token.text != MARK:
            macros = [*KNOWN_MACROS, *user_macros]
            following = "" if token.text in macros else next(tokens, token).text
            raise _stray(token, following, macros)
        entry = _entry(_arguments(tokens), token.place, user_macros)
        places = seen[entry.kind]
        if entry.id in places:
            raise Error(entry.place, f"repeated id: the {entry.kind} {entry.id} is already "
                        f"listed at {places[entry.id]}")
        if len(places) == MOST_ENTRIES:
            raise Error(entry.place, f"a list holds at most {MOST_ENTRIES} {entry.kind}s")
        places[entry.id] = entry.place
        entries.append(entry)
    return entries


def check_for_igc(entries: list[Entry]) -> None:
    """IGC's ids are members of an enum class, with no prefix."""
    for entry in entries:
        if entry.kind == "timer" and (entry.id[0].isdigit() or entry.id == "NUM_TIMERS"):
            raise Error(entry.place, f"with --igc, {entry.id} cannot be a member of TimerID")
