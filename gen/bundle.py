"""bundle.py OUTPUT: packs the generator into one executable file, the same bytes each time."""
import sys
import zipfile
from pathlib import Path

from tickslot_gen.version import version


def bundle(output: Path) -> None:
    here = Path(__file__).parent
    members = {f"tickslot_gen/{path.name}": path.read_bytes()
               for path in (here / "tickslot_gen").glob("*.py")}
    members["tickslot_gen/version.py"] = f"def version():\n    return {version()!r}\n".encode()
    members["__main__.py"] = (here / "tickslot-gen").read_bytes()
    with output.open("wb") as file:
        file.write(b"#!/usr/bin/env python3\n")
        with zipfile.ZipFile(file, "w") as archive:
            for name, data in sorted(members.items()):
                archive.writestr(zipfile.ZipInfo(name), data)
    output.chmod(0o755)


if __name__ == "__main__":
    bundle(Path(sys.argv[1]))
