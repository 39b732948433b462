"""Giving a document a fresh uuid, and giving the answer the old one back.

Only the first eight digits change. The version, the variant, the letter case and any malformation stay.
"""

import json
import re
import secrets
import struct
import zlib
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from conformance.documents.forms.layers import form_of
from conformance.util import base64url, bundled, limits
from conformance.util.errors import LimitError
from conformance.util.pointers import resolve
from conformance.util.streams import GZIP_ERRORS, GZIP_MAGIC, inflated

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey

_FIRST_UUID = re.compile(r"""["']?uuid["']?\s*:\s*["']([^"']*)""")
_DIGITS = re.compile(r"([0-9a-f]{8})([0-9a-f-]{20,28})", re.IGNORECASE)
_HEADERS = ("/unprotected", "/header", "/recipients/0/header", "/signatures/0/header")


class _Fixed(Exception):
    """Changing the uuid could change what the document shows."""


class Renamed:
    """A document under a fresh uuid if that can be had without harm, and otherwise as it was."""

    def __init__(self, document: bytes) -> None:
        self.document = document
        self.uuid = uuid_of(document)
        self._undo: list[tuple[bytes, bytes]] = []
        if digits := _DIGITS.search(self.uuid or ""):
            self._old, self._rest = digits[1].lower(), digits[2].lower()
            # The new digits end in a letter, so that they show the letter case of what they replace.
            self._new = secrets.token_hex(4)[:7] + secrets.choice("abcdef")
            with suppress(_Fixed, LimitError, *GZIP_ERRORS):
                self.document = self._rewrite(document)
        own, self.uuid = self.uuid, uuid_of(self.document)
        self.is_fresh = self.uuid != own
        if not self.is_fresh:
            self.document, self._undo = document, []

    def restore(self, said: bytes) -> bytes:
        for new, old in reversed(self._undo):
            said = said.replace(new, old)
        return said

    def _rewrite(self, data: bytes, depth: int = 0) -> bytes:
        if depth > limits.LAYERS:
            raise _Fixed
        if data.startswith(GZIP_MAGIC):
            inner = inflated(data)
            # The header stays, and the rest is made again in the way that gives the original.
            for level in (9, 6, 1, 0):
                if data.endswith(stream := _deflate(inner, level)):
                    return data.removesuffix(stream) + _deflate(self._rewrite(inner, depth + 1), level)
            raise _Fixed
        value = _lenient(data)
        if isinstance(value, dict) and form_of(value) == "signed":
            data = self._sign_again(data, value, depth)
        # Replace the uuid wherever it shows. In an encrypted form that is the header, which is all that a store sees.
        for codec in ("utf-8", "utf-16-le", "utf-16-be") if 0 in data else ("utf-8",):
            for found in _spellings_of((self._old + self._rest).encode(codec), data):
                stem = found[: len(self._old.encode(codec))]
                new = (self._new.upper() if found.isupper() else self._new).encode(codec)
                data = data.replace(found, new + found[len(stem) :])
                self._undo += [(new.lower(), stem.lower()), (new.upper(), stem.upper()), (new, stem)]
        return data

    def _sign_again(self, data: bytes, form: dict[str, Any], depth: int) -> bytes:
        """Rewrite a signed form. Raises _Fixed unless each signature is good and made with a test key."""

        def rewritten(encoded: object) -> str:
            if (decoded := base64url.decode_strictly(encoded)) is None:
                raise _Fixed
            return base64url.encode(self._rewrite(decoded, depth + 1))

        payload, entries = form.get("payload"), form.get("signatures", [form])
        changes = {str(payload): rewritten(payload)}
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise _Fixed
        for entry in entries:
            protected = entry.get("protected", "")
            changes[str(protected)] = rewritten(protected)
            after = f"{changes[protected]}.{changes[str(payload)]}"
            signature = str(entry.get("signature"))
            changes[signature] = _signature_like(signature, f"{protected}.{payload}", after)
        for old, new in changes.items():
            if old != new:
                if old.encode() not in data:
                    raise _Fixed
                data = data.replace(old.encode(), new.encode())
                self._undo.append((new.encode(), old.encode()))
        return data


def uuid_of(document: bytes, depth: int = 0) -> str | None:
    """The name under which a store would most likely keep the document, however faulty that is."""
    with suppress(LimitError, *GZIP_ERRORS):
        document = inflated(document)
    value = _lenient(document)
    if not isinstance(value, dict):
        found = _FIRST_UUID.search(document.decode("latin-1"))
        return found[1] if found else None
    uuid = value.get("uuid")
    if form_of(value) != "unsigned":
        payload = base64url.decode_strictly(value.get("payload")) if depth < limits.LAYERS else None
        claims = (resolve(value, f"{header}/uuid") for header in _HEADERS)
        uuid = (payload and uuid_of(payload, depth + 1)) or next(filter(None, claims), uuid)
    return uuid if uuid is None or isinstance(uuid, str) else json.dumps(uuid)


def _spellings_of(text: bytes, data: bytes) -> set[bytes]:
    """Each letter case in which the data has this lower-case text. A pattern would take longer to compile."""
    lowered, found, end = data.lower(), set(), 0
    while (start := lowered.find(text, end)) >= 0:
        found.add(data[start : (end := start + len(text))])
    return found


def _lenient(data: bytes) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(data.decode(json.detect_encoding(data), "replace"), strict=False)


def _deflate(data: bytes, level: int) -> bytes:
    return zlib.compress(data, level, -15) + struct.pack("<II", zlib.crc32(data), len(data))


def _signature_like(signature: str, before: str, after: str) -> str:
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric.padding import PKCS1v15

    from conformance.vectors.identities import keyring_of

    for name, public in _test_keys().items():
        for digest in (hashes.SHA256(), hashes.SHA384(), hashes.SHA512()):
            with suppress(InvalidSignature):
                public.verify(base64url.decode_strictly(signature) or b"", before.encode(), PKCS1v15(), digest)
                private: Any = keyring_of(name).keys[0].get_op_key("sign")
                return base64url.encode(private.sign(after.encode(), PKCS1v15(), digest))
    raise _Fixed


@cache
def _test_keys() -> dict[str, "RSAPublicKey"]:
    from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey
    from cryptography.hazmat.primitives.serialization import load_pem_public_key

    keys = {
        path.name.split(".")[0]: load_pem_public_key(path.read_bytes()) for path in bundled.PKI.glob("*.public.pem")
    }
    return {name: key for name, key in keys.items() if isinstance(key, RSAPublicKey)}
