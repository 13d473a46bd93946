"""The version, from the one place where it stands. bundle.py replaces this with a constant."""
from pathlib import Path


def version() -> str:
    header = Path(__file__).resolve().parents[2] / "include" / "tickslot" / "runtime.h"
    return header.read_text(encoding="utf-8").split('#define TKS_VERSION "')[1].split('"')[0]
