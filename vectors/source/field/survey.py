"""Count the shapes in a folder that has one subfolder for each producer.

python -m vectors.source.field.survey FOLDER > vectors/source/field/counts.json

Equal files count once. counts.json was made from these repositories on github.com, each checked out into a subfolder:

    vcon-dev/ietf-meeting-vcons   51c5751e2040
    vcon-dev/fake-vcons           e138d0943f02
    OR13/vcon-trajectories        e561649b51d6
    vcon-dev/vcon-server          b9b038185f6f
    vcon-dev/tadhack-2025         6d0fafafdecd
    quartzjer/vcon-info           907c9a7f9883
    py-vcon/py-vcon               2acb61e7b32c
    vcon-dev/vcon-mcp             ab7ce2c0f1bb
    robjsliwa/go-vcon             e68d9e5ebd15
    vcon-dev/vcon-js              32cceb39859d
    vcon-dev/vcon-zip             dc55b5d60401
    vcon-dev/vscode-vcon-viewer   82c0e1fced4f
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
