"""A new adapter from a template."""

import re
from pathlib import Path

from conformance.util import bundled
from conformance.util.errors import SetupError
from conformance.vectors.sets import write_new_files

# Each template's files. The second is where the user's own calls go.
TEMPLATES = {
    "python": ("adapter.toml", "shim.py"),
    "node": ("adapter.toml", "shim.cjs", "worker.cjs"),
    "go": ("adapter.toml", "shim.go", "worker.go", "go.mod"),
    "rust": ("adapter.toml", "src/main.rs", "src/worker.rs", "Cargo.toml"),
    "cli": ("tool.py", "adapter.toml"),
    "http": ("server.py", "adapter.toml"),
}


def scaffold(language: str, folder: Path) -> Path:
    """Write the template, named after its folder, and return the file to edit."""
    if folder.exists() and not folder.is_dir():
        raise SetupError(f"{folder} exists and is not a folder")
    files = {name: (bundled.ADAPTERS / "templates" / language / name).read_bytes() for name in TEMPLATES[language]}
    name = re.sub(r"[^\w.-]+", "-", folder.resolve().name)[:100] or "mine"
    files["adapter.toml"] = files["adapter.toml"].replace(b'name = "mine"', f'name = "{name}"'.encode(), 1)
    write_new_files(folder, files)
    return folder / TEMPLATES[language][1]
