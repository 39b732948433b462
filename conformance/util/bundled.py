"""The suite's version, and where its vectors, adapters and manual are."""

from pathlib import Path

VERSION = "0.2.0"

_PACKAGE = Path(__file__).parents[1]
# These are inside the package in a wheel, and beside it in a checkout.
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
VECTORS = _ROOT / "vectors"
PKI = VECTORS / "pki"
CONTENT = VECTORS / "content"
ADAPTERS = _ROOT / "adapters"
DOCS = _ROOT / "docs"
