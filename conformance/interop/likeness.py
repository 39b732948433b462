"""Telling an answer that has really changed from one that only has a new uuid, time or signature.

A team is asked everything in each round, since its code can change under the same version. If its documents were
replaced each time, the others' answers to them would always be stale.
"""

import json
import re
import time
from contextlib import suppress
from typing import Any

from conformance.documents.forms.model import Keyring
from conformance.judge.output import open_output
from conformance.transports.interface import Answer, Request
from conformance.util import base64url
from conformance.util.dates import instant
from conformance.util.parsing import parse_plain
from conformance.validator.document import Validator

_UUID = re.compile(rb"[0-9a-f]{8}-[0-9a-f]{4}-([0-9a-f])[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}", re.IGNORECASE)
_DATE = re.compile(rb"(\d{4}-\d\d-\d\d)([T ])\d\d:\d\d:\d\d(?:\.\d+)?")
# A date this near to the present is taken to come from the implementation's clock.
_RECENT_SECONDS = 30 * 24 * 3600
# The members of a signed or encrypted form that differ each time. What they protect is compared by itself.
_RANDOM = ("payload", "signature", "ciphertext", "iv", "tag", "encrypted_key", "epk", "iat")
_TEMPORARY = re.compile(r"\[path\]/\S*|0x[0-9a-f]+")


def is_alike(request: Request, old: Answer, new: Answer, keyring: Keyring | None = None) -> bool:
    if old == new or old.outcome != new.outcome:
        return old == new
    given = request.document + repr(request.arguments).encode()
    if old.document is None or new.document is None:
        first, second = (_steady(_TEMPORARY.sub("", each.message).encode(), given) for each in (old, new))
        return old.document == new.document and first == second
    if _steady(old.document, given) == _steady(new.document, given):
        return True
    if request.operation not in ("sign", "encrypt"):
        return False
    validator = Validator(request.arguments["draft"], keyring=keyring)
    return _gist(validator, old.document, given) == _gist(validator, new.document, given)


def _steady(text: bytes, given: bytes) -> bytes:
    """The text without the uuids and the present times that the implementation has made itself."""

    def without_time(found: re.Match[bytes]) -> bytes:
        moment = instant(f"{found[1].decode()}T00:00:00Z")
        is_now = moment is not None and abs(float(moment) - time.time()) < _RECENT_SECONDS
        return b"now" + found[2] if is_now and found[0] not in given else found[0]

    text = _UUID.sub(lambda found: found[0] if found[0] in given else b"uuid" + found[1], text)
    return _DATE.sub(without_time, text)


def _gist(validator: Validator, form: bytes, given: bytes) -> object:
    opened = open_output(validator, form)
    if opened.document is None or (outer := parse_plain(form)) is None:
        return form
    findings = sorted((each.rule, each.pointer) for each in validator.judge(opened).findings)
    texts = json.dumps(_without_random(outer)).encode(), *opened.texts[1:]
    return findings, [_steady(each, given) for each in texts]


def _without_random(value: Any, name: str = "") -> Any:
    if name == "protected" and isinstance(value, str):
        with suppress(ValueError):
            return _without_random(parse_plain(base64url.decode(value))) or value
    if isinstance(value, dict):
        return {key: key in _RANDOM or _without_random(each, key) for key, each in value.items()}
    return [_without_random(each) for each in value] if isinstance(value, list) else value
