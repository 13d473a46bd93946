"""Writes files so that a reader sees the old one or the new one, and only when they differ."""
import os
from pathlib import Path
from typing import Iterable

from .errors import Error
from .render import BANNER


def is_generated(path: Path) -> bool:
    with path.open("rb") as file:
        return file.readline(len(BANNER) + 1).rstrip() == BANNER.rstrip().encode()


def protect_inputs(outputs: Iterable[Path], inputs: list[str]) -> None:
    for path in outputs:
        if path.exists() and any(map(path.samefile, inputs)):
            raise Error(str(path), "the output would replace the list; choose another -o or --name")


def protect_hand_written(outputs: Iterable[Path]) -> None:
    for path in outputs:
        if path.exists() and path.stat().st_size and not is_generated(path):
            raise Error(str(path), "tickslot-gen did not write this file and will not replace it; "
                        "remove it, or choose another -o or --name")


def stale(outputs: dict[Path, str]) -> list[Path]:
    return [path for path, text in outputs.items()
            if not path.exists() or path.read_bytes() != os.fsencode(text)]


def update(outputs: dict[Path, str]) -> None:
    """Writes all drafts before it renames any, so that a full disk leaves the old set whole."""
    drafts = {}
    try:
        for path in stale(outputs):
            path.parent.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
            try:
                with draft.open("wb") as file:
                    drafts[path] = draft
                    file.write(os.fsencode(outputs[path]))
            except OSError as error:
                raise Error(str(path), f"cannot write: {error.strerror}") from None
        for path, draft in drafts.items():
            draft.replace(path)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
