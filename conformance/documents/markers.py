"""The markers that stand for redacted parts of strings."""

import re

from msgspec.json import encode

from conformance.drafts.model import JsonObject

MARKER = re.compile(r"__REDACTED_REF_([0-9]{1,5})(?![0-9])")


def markers_in(text: str) -> set[int]:
    return set(map(int, MARKER.findall(text)))


def markers_in_document(document: JsonObject) -> set[int]:
    return markers_in(encode(document).decode())


def listed_references(document: JsonObject) -> set[int]:
    entries = document.get("redacted_strings")
    listed = (entry.get("ref") for entry in (entries if type(entries) is list else ()) if type(entry) is dict)
    return {reference for reference in listed if type(reference) is int}
