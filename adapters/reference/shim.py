"""The suite's own implementation, driven like any other."""

from appending import append
from building import build
from content import fetch, hash
from extending import extend, permit
from protecting import decrypt, encrypt, sign, verify
from questions import read
from reading import roundtrip, validate
from upgrading import migrate
from versions import amend, redact

from conformance.extensions.discovery import add_folders

__all__ = [
    "amend",
    "append",
    "build",
    "decrypt",
    "encrypt",
    "extend",
    "fetch",
    "hash",
    "migrate",
    "permit",
    "read",
    "redact",
    "roundtrip",
    "sign",
    "validate",
    "verify",
]


def configure(options: dict[str, str], extension_folders: list[str]) -> None:
    add_folders(extension_folders)
