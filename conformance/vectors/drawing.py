"""Drawing values from schemas in a process of their own.

Hypothesis mixes in constants from the source of whichever modules are loaded. Only a new process has the same ones
each time, whatever the command and whoever's tests it runs among.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

from conformance.drafts.model import JsonObject
from conformance.util import limits
from conformance.util.errors import LimitError, SetupError


def drawn(schemas: list[JsonObject], count: int) -> list[list[Any]]:
    """Up to `count` values of each schema. There are none where the library can make none."""
    try:
        done = subprocess.run(
            (sys.executable, "-m", __name__, str(count)),
            input=json.dumps(schemas).encode(),
            capture_output=True,
            cwd=Path(__file__).parents[2],
            env=os.environ | {"PYTHONHASHSEED": "0"},
            timeout=limits.DRAWING_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise LimitError(f"making values from the schemas took more than {limits.DRAWING_SECONDS:g} seconds") from None
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise SetupError(f"no values could be made from the schemas: {cause}")
    values: list[list[Any]] = json.loads(done.stdout)
    return values


def _values_of(schema: JsonObject) -> list[Any]:
    from conformance.vectors.schemas import Schema

    try:
        return Schema(schema, count=int(sys.argv[1])).samples
    except SetupError:
        return []


if __name__ == "__main__":
    json.dump(list(map(_values_of, json.load(sys.stdin))), sys.stdout)
