"""Places in a list, and the one exception that the user sees, in a compiler's format."""
from typing import NamedTuple, Union


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Error(Exception):
    def __init__(self, where: Union[Place, str], cause: str) -> None:
        super().__init__(f"{where}: error: {cause}")


def excerpt(text: str) -> str:
    """Quotes the user's text for a message: short, and with invisible characters spelt out."""
    return repr(text if len(text) <= 60 else text[:60] + "...")
