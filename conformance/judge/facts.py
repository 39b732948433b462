"""Whether a value says what a fact says, however it is spelt. vectors/README.md lists what counts as the same."""

import base64
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from conformance.documents.hashes import content_hash
from conformance.documents.opaque import identical
from conformance.drafts.draft import Draft
from conformance.drafts.model import Anything, Choice, JsonObject, Text, leaves
from conformance.drafts.syntaxes import uuid_groups
from conformance.util import pointers
from conformance.util.dates import instant
from conformance.util.errors import LimitError
from conformance.util.parsing import parse
from conformance.vectors.manifest import Fact

# Wide enough for the clock of another machine.
CLOCK_TOLERANCE_SECONDS = 24 * 3600


def holds(draft: Draft, document: JsonObject, fact: Fact) -> bool:
    found = pointers.resolve(document, fact.pointer)
    if found is None or found == []:
        return None in fact.one_of
    parameter = draft.locate(fact.pointer).parameter
    wanted = [expected for expected in fact.one_of if expected is not None]
    if parameter and isinstance(parameter.kind, Anything):
        encoding = pointers.resolve(document, pointers.holder(fact.pointer) + "/encoding")
        return any(_is_payload(expected, found, encoding) for expected in wanted)
    return any(_same(draft, fact.pointer, expected, found) for expected in wanted)


def _same(draft: Draft, pointer: str, expected: Any, found: Any) -> bool:
    expected, found = _unwrapped(expected), _unwrapped(found)
    if isinstance(expected, dict):
        return isinstance(found, dict) and all(
            _same(draft, f"{pointer}/{name}", member, found.get(name)) for name, member in expected.items()
        )
    if isinstance(expected, list):
        return (
            isinstance(found, list)
            and len(found) == len(expected)
            and all(_same(draft, pointer, *pair) for pair in zip(expected, found, strict=True))
        )
    parameter = draft.locate(pointer).parameter
    kinds = leaves(parameter.kind) if parameter else ()
    syntax = next((kind.syntax for kind in kinds if isinstance(kind, Text | Choice)), None)
    if syntax == "hash" and isinstance(found, list):
        return expected in found
    if syntax in _COMPARISONS and isinstance(found, str):
        return _COMPARISONS[syntax](expected, found)
    return identical(expected, found)


def _unwrapped(value: Any) -> Any:
    # [[0, 1]] is one channel and [0, 1] can be two, so only a lone value loses its brackets.
    while isinstance(value, list) and len(value) == 1 and not (isinstance(value[0], list) and len(value[0]) > 1):
        value = value[0]
    return value


def _same_date(expected: str, found: str) -> bool:
    moment = instant(found)
    if expected == "now":
        return moment is not None and abs(float(moment) - time.time()) < CLOCK_TOLERANCE_SECONDS
    return moment == instant(expected)


def _same_mediatype(expected: str, found: str) -> bool:
    """A writer may add parameters, such as a charset."""
    wanted, written = (re.sub(r'[\s"]', "", each).lower().split(";") for each in (expected, found))
    return wanted[0] == written[0] and set(wanted) <= set(written)


_COMPARISONS: dict[str | None, Callable[[str, str], bool]] = {
    "date": _same_date,
    "mediatype": _same_mediatype,
    "tel": lambda expected, found: expected == re.sub(r"^tel:|[-.() ]", "", found),
    "mailto": lambda expected, found: expected == found.removeprefix("mailto:"),
    "uuid": lambda ending, found: "-".join(uuid_groups(found) or ()).endswith(ending),
    "session-uuid": lambda expected, found: uuid_groups(expected) == uuid_groups(found),
}


def _is_payload(expected: JsonObject, body: Any, encoding: object) -> bool:
    if "json" in expected and identical(expected["json"], body):
        return True
    for data in _payloads(body, encoding) if isinstance(body, str) else ():
        if "json" not in expected:
            if content_hash(data) == (expected.get("hash") or content_hash(expected["text"].encode())):
                return True
            continue
        with suppress(ValueError, LimitError):
            if identical(expected["json"], parse(data)[0]):
                return True
    return False


def _payloads(body: str, encoding: object) -> Iterator[bytes]:
    """Bad spelling and a missing or unknown encoding have findings of their own, so they are read kindly here."""
    if encoding != "base64url":
        yield body.encode(errors="surrogatepass")
    if encoding not in ("none", "json"):
        with suppress(ValueError):
            yield base64.urlsafe_b64decode(body + "==")
