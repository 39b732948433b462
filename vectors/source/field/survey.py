"""Count the shapes in a folder that has one subfolder for each producer.

python -m vectors.source.field.survey FOLDER > vectors/source/field/counts.json
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from vectors.source.field.shapes import SHAPES, Members

# A subfolder of this name holds files that were broken on purpose.
_BROKEN = "invalid_fixtures"


def _vcons(folder: Path) -> Iterator[tuple[str, Members]]:
    """Each unsigned vCon with its producer. Of equal files only the first in the order of their paths counts."""
    seen: set[bytes] = set()
    for path in sorted(folder.glob("*/**/*")):
        if path.suffix not in (".json", ".vcon") or _BROKEN in path.parts or not path.is_file():
            continue
        try:
            vcon = json.loads(data := path.read_bytes())
        except ValueError:
            continue
        names = vcon.keys() if isinstance(vcon, dict) else set()
        if names & {"vcon", "uuid"} and names & {"parties", "dialog"} and data not in seen:
            seen.add(data)
            yield path.relative_to(folder).parts[0], vcon


def survey(folder: Path) -> dict[str, Any]:
    """How many files each producer has: in all, and with each shape."""
    files: Counter[str] = Counter()
    shapes: dict[str, Counter[str]] = {name: Counter() for name in SHAPES}
    for producer, vcon in _vcons(folder):
        files[producer] += 1
        for name in (name for name, shape in SHAPES.items() if shape.is_in(vcon)):
            shapes[name][producer] += 1
    return {"files": files, "shapes": shapes}


if __name__ == "__main__":
    if len(sys.argv) != 2 or not (counts := survey(Path(sys.argv[1])))["files"]:
        raise SystemExit("give one folder that has a subfolder of vCons for each producer")
    print(json.dumps(counts, indent=1))
