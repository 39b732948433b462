"""Write the golden vectors and their manifests from the sources, for the named drafts or for all."""

import shutil
import sys
from pathlib import Path

from vectors.source.build import build
from vectors.source.content import FILES
from vectors.source.folders import PACKAGES

for name, files in {
    "content": FILES,
    **{draft: build(draft) for draft in sys.argv[1:] or PACKAGES},
}.items():
    folder = Path(__file__).parent.parent / name
    shutil.rmtree(folder, ignore_errors=True)
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    print(f"{name}: {len(files)} files")
