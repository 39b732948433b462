"""What the earlier revisions keep beyond the unsigned form: one failing vector for each rule, and its twins."""

import json
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product

from vectors.source import jose
from vectors.source.build import cases_of
from vectors.source.case import Case
from vectors.source.core04.bases import content_hash
from vectors.source.edits import serialise

_SIGNED = """
    jws.text jws.serialisation.compact jws.serialisation.flattened jws.payload.absent jws.payload.encrypted
    jws.signatures.empty jws.header.absent jws.alg.unprotected jws.protected.absent jws.protected.not-json
    jws.signature.absent jws.forged.other-key jws.alg.repeated jws.uuid.conflict jws.alg.absent jws.forged.alg-none
    jws.alg.rs384 jws.crit.unknown jws.x5c.absent jws.x5c.string jws.x5c.gap jws.x5u.with-x5c jws.x5u.http
    jws.x5u.alone jws.uuid.absent jws.uuid.altered form.mixed.signed-uuid prior.version.signed
"""
_ENCRYPTED = """
    jwe.text jwe.key.absent jwe.serialisation.compact jwe.serialisation.flattened jwe.iv.absent jwe.protected.present
    jwe.protected.not-json jwe.header.conflict jwe.recipients.empty jwe.header.string jwe.encrypted_key.absent
    jwe.enc.absent jwe.alg.absent jwe.enc.with-recipient jwe.alg.shared jwe.enc.repeated jwe.enc.a256gcm
    jwe.alg.rsa-oaep-256 jwe.cty.absent jwe.cty.json-suffix jwe.uuid.absent jwe.uuid.altered
    jwe.forged.protected-added jwe.plaintext.unsigned prior.version.encrypted
"""
# These hold the hash of a prior version.
_LINKED = """
    amended.pair.signed amended.pair.hash-inner redacted.pair.encrypted redacted.pair.hash-inner redacted.pair.signed
"""
_OTHERS = """
    prior.version.unsigned prior.updated_at.added prior.updated_at.absent prior.created_at.later prior.reference.absent
    prior.signed.opened prior.signed.modified amended.pair.addition amended.pair.other-uuid amended.lost.subject
    amended.shifted.prepended redacted.pair.parameter redacted.pair.other-uuid redacted.shifted.analysis
    content.served.dialog content.served.dialog-other content.served.nothing media.channels.mono-mix
    media.channels.stereo media.channels.too-many media.duration.exact media.duration.long
    gzip.unsigned gzip.corrupt.truncated
"""
KEPT = frozenset((_SIGNED + _ENCRYPTED + _LINKED + _OTHERS).split())

# The vectors that those above sign, encrypt or hash.
_CONTENTS = ("base.text", "jws.text", "prior.version.unsigned", "prior.version.signed", "prior.version.encrypted")

# What a text was in the later revision, and what it is in this one.
Change = tuple[str, str]


def protect_again(later: str, shared: Mapping[str, Case]) -> None:
    """Bring signatures, ciphertexts and hashes up to date with what they cover. What was wrong in them stays wrong."""
    before = {case.id: case.data for case in cases_of(later) if case.id in _CONTENTS}
    for ids, changes_of in ((_SIGNED, _signatures), (_ENCRYPTED, _seals), (_LINKED, _digests)):
        contents = [(data, shared[id].data) for id, data in before.items() if data != shared[id].data]
        for case in (shared[id] for id in ids.split() if id in shared):
            changes = [change for old, new in contents for change in changes_of(case.document, old, new)]
            apply = partial(_apply, changes)
            case.document = json.loads(apply(serialise(case.document)))
            case.rewrites = (*case.rewrites, apply) if case.rewrites else ()
            case.data = serialise(case.document, case.rewrites)


def _apply(changes: list[Change], data: bytes) -> bytes:
    for old, new in changes:
        data = data.replace(old.encode(), new.encode())
    return data


def _signatures(form: jose.Json, old: bytes, new: bytes) -> Iterator[Change]:
    payloads = jose.encode(old), jose.encode(new)
    if form.get("payload", payloads[0]) != payloads[0]:
        return
    yield payloads
    for entry, (identity, alg) in product(
        form.get("signatures", [form]), (("signer", "RS256"), ("signer", "RS384"), ("second", "RS256"))
    ):
        was, now = (jose.signature(each, entry.get("protected"), {}, identity, alg)["signature"] for each in payloads)
        yield was, now


def _seals(form: jose.Json, old: bytes, new: bytes) -> Iterator[Change]:
    for protected, enc in product((None, form.get("protected")), (jose.ENC, "A256GCM")):
        was, now = (jose.seal(plaintext, protected, enc=enc) for plaintext in (old, new))
        yield from ((was[name], now[name]) for name in ("iv", "ciphertext", "tag"))


def _digests(_: jose.Json, old: bytes, new: bytes) -> Iterator[Change]:
    was, now = (content_hash(data).removeprefix("sha512-") for data in (old, new))
    yield was, now
