"""A neutral conformance suite for vCon. docs/validate.md describes these calls."""

from conformance.errors import LimitError, SetupError
from conformance.validator.api import validate, validate_paths
from conformance.validator.findings import Finding, Report

__all__ = ["Finding", "LimitError", "Report", "SetupError", "validate", "validate_paths"]
