"""C's tokens and string literals.

Text is UTF-8 with Python's surrogate escapes, so a stray byte survives until someone judges it.
"""
import re

# A comment, a string, a character, a number (1'000 holds no character), a word or one other sign.
TOKEN = re.compile(r"""
    /\*.*?\*/ | //[^\n]*
  | (?:u8)?"(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*'
  | \d(?:'?\w)* | (?:\w|\\U[0-9a-f]{8})+ | \S
""", re.VERBOSE | re.DOTALL)

_ESCAPE = re.compile(rb"\\([0-7]{1,3}|x[0-9a-fA-F]+|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)
_NAMED = dict(zip(b"abefnrtv\\'\"?", b"\a\b\x1b\f\n\r\t\v\\'\"?"))
_SPELT = {"\t": r"\t", "\n": r"\n", '"': r"\"", "\\": r"\\", "?": r"\?"}


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def is_string(token: str) -> bool:
    return len(token) > 1 and token.endswith('"')


def as_written(token: str) -> str:
    """Undoes gcc's habit of spelling the é of a word as \\U000000e9."""
    if "\\" not in token or is_string(token):
        return token
    return re.sub(r"\\U(000[0-9a-f]{5})", lambda match: chr(int(match[1], 16)), token)


def _unescape(match: "re.Match[bytes]") -> bytes:
    escape = match[1]
    try:
        if escape[:1] in b"uU":
            return chr(int(escape[1:], 16)).encode()
        if escape[:1] == b"x":
            return bytes([int(escape[1:], 16)])
        return bytes([int(escape, 8) if escape.isdigit() else _NAMED[escape[0]]])
    except (KeyError, ValueError, OverflowError):
        raise ValueError(f"bad escape \\{decode(escape)}; write \\\\ for a backslash") from None


def unquote(literal: str) -> bytes:
    """The bytes of a string literal. A bad escape raises ValueError."""
    body = literal[literal.index('"') + 1:-1]
    return _ESCAPE.sub(_unescape, body.encode("utf-8", "surrogateescape"))


def quote(text: str, ascii_only: bool) -> str:
    """A string literal for `text`, with no trigraph in it."""
    def escape(match: "re.Match[str]") -> str:
        sign = match[0]
        if sign in _SPELT:
            return _SPELT[sign]
        if sign.isprintable() and not ascii_only:
            return sign
        return "".join(f"\\{byte:03o}" for byte in sign.encode())

    return '"' + re.sub(r'[^ -~]|["\\]|(?<=\?)\?', escape, text) + '"'
