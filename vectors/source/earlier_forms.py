"""What the earlier revisions keep beyond the unsigned form: a failing vector for each rule, and the tasks."""

import json
from dataclasses import replace

from conformance.operations import GENERAL
from vectors.source import jose
from vectors.source.case import Case, by_id
from vectors.source.core04 import bases
from vectors.source.edits import serialise
from vectors.source.folders import cases_of
from vectors.source.forms import add_signed_and_encrypted

# The signed and encrypted vectors that are kept although they are only read.
# The others test nothing that differs between revisions.
_READ = """
    jws.inner.non-ascii jws.serialisation.compact jws.serialisation.flattened jws.payload.absent jws.payload.encrypted
    jws.header.absent jws.protected.absent jws.protected.not-json jws.uuid.conflict jws.alg.absent jws.x5c.absent
    jws.x5c.string jws.x5u.with-x5c jws.x5u.http jws.x5u.alone jwe.key.absent jwe.serialisation.compact
    jwe.serialisation.flattened jwe.iv.absent jwe.protected.not-json jwe.header.conflict jwe.recipients.empty
    jwe.header.string jwe.encrypted_key.absent jwe.enc.absent jwe.alg.absent jws.key.small jwe.key.small
"""
_PROTECTED = ("jws.", "jwe.", "form.mixed.", "sign.", "encrypt.")
_LEFT_OUT = ("jwe.cty.parameter",)

_TASKS = ("hash.", "fetch.", "read.", "append.", "amend.", "redact.")
_PRIORS = ("prior.version.unsigned", "prior.version.signed", "prior.version.encrypted")
# These hold the hash of a prior version.
_LINKED = """
    amended.pair.signed amended.pair.hash-inner redacted.pair.encrypted redacted.pair.hash-inner redacted.pair.signed
"""
_OTHERS = """
    prior.updated_at.added prior.updated_at.absent prior.created_at.later prior.reference.absent
    prior.signed.opened prior.signed.modified amended.pair.addition amended.pair.other-uuid amended.lost.subject
    amended.shifted.prepended redacted.pair.parameter redacted.pair.other-uuid redacted.shifted.analysis
    content.served.dialog content.served.dialog-other content.served.nothing media.channels.mono-mix
    media.channels.stereo media.channels.too-many media.duration.exact media.duration.long
    gzip.unsigned gzip.corrupt.truncated
"""
_KEPT = frozenset((*_PRIORS, *(_LINKED + _OTHERS).split()))


def is_translated(case: Case) -> bool:
    return not case.fields or case.id in _KEPT or case.id.startswith(_TASKS)


def protect_again(later: str, shared: dict[str, Case]) -> None:
    """Sign and encrypt again what holds another vector, and then renew each hash of a prior version."""
    for case in shared.values():
        if "inner" in case.fields and "uuid" not in case.document:
            protect = jose.sign if "payload" in case.document else jose.encrypt
            case.document = protect(shared[case.fields["inner"]].document)
            case.data = serialise(case.document)
    for prior in (case for case in cases_of(later) if case.id in _PRIORS):
        was, now = (bases.content_hash(each.data).removeprefix("sha512-") for each in (prior, shared[prior.id]))
        for case in (shared[id] for id in _LINKED.split() if id in shared):
            case.data = case.data.replace(was.encode(), now.encode())
            case.document = json.loads(case.data)


def add_protected(origins: list[Case], shared: dict[str, Case], nested: bool) -> None:
    """Add core-04's signed and encrypted forms. `nested` says whether the text describes nested signatures."""
    roots = [replace(case, children=[]) for case in shared.values() if case.id.startswith("base.")]
    add_signed_and_encrypted(roots)
    for case in by_id(roots).values():
        is_task = not set(case.fields.get("operations", ())) <= set(GENERAL)
        is_wanted = (
            case.id.startswith(_PROTECTED) and case.id not in _LEFT_OUT and (is_task or case.id in _READ.split())
        )
        if (
            is_wanted
            and (case.twin is None or case.twin.id in shared)
            and (nested or not case.id.startswith("jws.nested."))
        ):
            case.twin, case.children = case.twin and shared[case.twin.id], []
            (case.twin.children if case.twin else origins).append(case)
            shared[case.id] = case
