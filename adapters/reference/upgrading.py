"""Migrating."""

from conformance.migration import api
from conformance.util.errors import SetupError


def migrate(document: bytes, to: str) -> bytes:
    if to not in api.targets():
        raise NotImplementedError(f"the reference does not upgrade to {to}")
    try:
        return api.migrate(document, to).document
    except SetupError as error:
        raise ValueError(str(error)) from None
