"""The built-in files of changes as one JSON file. The package reads that, since parsing TOML would slow its start."""

import json
import tomllib
from pathlib import Path

_FOLDER = Path(__file__).parents[2] / "conformance/drafts/revisions"
TABLES = _FOLDER / "tables.json"


def tables() -> bytes:
    """Each file's table on a line of its own, by the file's stem."""
    files = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in sorted(_FOLDER.glob("*.toml"))}
    lines = (f"{json.dumps(stem)}: {json.dumps(table)}" for stem, table in files.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()
