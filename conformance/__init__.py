"""A neutral conformance suite for vCon. docs/validate.md describes these calls."""

from importlib import import_module
from typing import TYPE_CHECKING

from conformance.util.errors import LimitError, SetupError

if TYPE_CHECKING:
    from conformance.documents.findings import Finding, Report
    from conformance.validator.api import validate, validate_paths

__all__ = ["Finding", "LimitError", "Report", "SetupError", "validate", "validate_paths"]


def __getattr__(name: str) -> object:
    """Import the validator on first use, so that commands that do not need it start quickly."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "documents.findings" if name in ("Finding", "Report") else "validator.api"
    return globals().setdefault(name, getattr(import_module(f"conformance.{module}"), name))
