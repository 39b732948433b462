"""Output that is pinned by a file. Run the tests with UPDATE_SNAPSHOTS=1 to write those files anew."""

import os
from pathlib import Path

SNAPSHOTS = Path(__file__).with_name("reports") / "snapshots"


def assert_snapshot(name, text):
    path = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(text, "utf-8")
    assert text == path.read_text("utf-8")
