"""Write what follows from the rulings and the files of changes, and then the vectors of the named drafts or of all."""

import shutil
import sys
from pathlib import Path

from conformance.drafts.rulings import all_rulings
from vectors.source.ambiguities import files_from
from vectors.source.content import FILES
from vectors.source.folders import PACKAGES
from vectors.source.revision_tables import EXTENSION_TABLES, TABLES, tables

for file, text in {**files_from(all_rulings()), TABLES: tables(), EXTENSION_TABLES: tables(EXTENSION_TABLES)}.items():
    file.write_bytes(text)

# This import loads the descriptions of the revisions, which need the files that were just written.
from vectors.source.build import build  # noqa: E402

for name, files in {"content": FILES, **{draft: build(draft) for draft in sys.argv[1:] or PACKAGES}}.items():
    folder = Path(__file__).parent.parent / name
    shutil.rmtree(folder, ignore_errors=True)
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
    print(f"{name}: {len(files)} files")
