"""Write the golden vectors and their manifests from the sources."""

import shutil
from pathlib import Path

from conformance.requirements import DRAFT_NAMES
from vectors.source.build import build

for draft in DRAFT_NAMES:
    folder = Path(__file__).parent.parent / draft
    files = build(draft)
    shutil.rmtree(folder, ignore_errors=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    print(f"{draft}: {len(files) - 1} vectors")
