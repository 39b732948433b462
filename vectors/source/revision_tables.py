"""The built-in TOML files as JSON. The package reads that, since parsing TOML would slow its start."""

import json
import tomllib
from pathlib import Path

_PACKAGE = Path(__file__).parents[2] / "conformance"
TABLES = _PACKAGE / "drafts/revisions/tables.json"
EXTENSION_TABLES = _PACKAGE / "extensions/built_in/files/tables.json"


def tables(joined: Path = TABLES) -> bytes:
    """The table of each file that is beside `joined` on a line of its own, by the file's stem."""
    files = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(joined.parent.glob("*.toml"))}
    lines = (f"{json.dumps(stem)}: {json.dumps(table)}" for stem, table in files.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()
