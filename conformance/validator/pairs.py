"""Checking a vCon against the version that it was derived from."""

from typing import Any, NamedTuple

from msgspec.json import encode

from conformance import pointers
from conformance.compare.diff import Change, diff
from conformance.dates import instant
from conformance.errors import SetupError
from conformance.forms.layers import open_layers
from conformance.forms.model import Form, Keyring
from conformance.requirements.model import JsonObject
from conformance.validator.hashes import Digests, tokens_of
from conformance.validator.inspection import Inspection

# What belongs to one version and is not carried over to the next.
VERSION_PARAMETERS = (
    "vcon",
    "uuid",
    "created_at",
    "updated_at",
    "redacted",
    "amended",
    "redacted_from",
    "amended_from",
)


class Prior(NamedTuple):
    data: bytes
    form: Form
    document: JsonObject


def read_prior(data: bytes, keyring: Keyring) -> Prior:
    opened = open_layers(data, keyring)
    if opened.document is None:
        raise SetupError(f"the prior version cannot be read: {opened.flaws[-1].message}")
    return Prior(data, opened.forms[0], opened.document)


def check_pair(doc: Inspection, prior: Prior) -> None:
    references = [
        (owner.name, name)
        for name, parameter in doc.draft.root.parameters.items()
        if (owner := doc.draft.object_in(parameter)) and owner.name in ("redacted", "amended")
        if isinstance(doc.root.get(name), dict) and doc.root[name]
    ]
    changes = [
        change for change in diff(doc.draft, prior.document, doc.root) if change.steps[0] not in VERSION_PARAMETERS
    ]
    if _same_uuid(doc.root.get("uuid"), prior.document.get("uuid")):
        _check_modification(doc, prior, bool(changes))
    elif not references:
        doc.report("prior.reference.recommended", "", "point at the prior version with redacted or amended")
    else:
        kind, name = references[0]
        _check_reference(doc, prior, kind, name)
        _check_carried_over(doc, prior, kind, changes)


def _same_uuid(one: object, other: object) -> bool:
    return str(one).lower() == str(other).lower()


def _check_modification(doc: Inspection, prior: Prior, changed: bool) -> None:
    before, after = prior.document, doc.root
    if instant(before.get("created_at")) != instant(after.get("created_at")):
        doc.report("prior.created_at.changed", "/created_at", "keep the time at which the vCon was first made")
    if changed and prior.form != "unsigned":
        doc.report("prior.signed.modified", "", f"the prior version is {prior.form}; amend it under a new uuid")
    elif changed:
        last, now = instant(before.get("updated_at", before.get("created_at"))), instant(after.get("updated_at"))
        if now is None or (last is not None and now <= last):
            doc.report("prior.updated_at.stale", "/updated_at", "set updated_at to the time of this change")


def _check_reference(doc: Inspection, prior: Prior, kind: str, name: str) -> None:
    reference = doc.root[name]
    if isinstance(reference.get("uuid"), str) and not _same_uuid(reference["uuid"], prior.document.get("uuid")):
        doc.report(f"{kind}.uuid.prior", f"/{name}/uuid", "this is not the uuid of the prior version")
    tokens = tokens_of(reference.get("content_hash"), f"/{name}/content_hash")
    if tokens and any(Digests(tokens.values(), [prior.data]).contradicts(token) for token in tokens.values()):
        message = "this is not the hash of the prior version's exact bytes"
        doc.report(f"{kind}.content_hash.prior", f"/{name}/content_hash", message)
    elif kind == "redacted" and reference.get("url") and prior.form != "encrypted":
        doc.report("redacted.prior.encrypted", f"/{name}/url", f"the version served here is {prior.form}; encrypt it")


def _check_carried_over(doc: Inspection, prior: Prior, kind: str, changes: list[Change]) -> None:
    shifted = {
        name
        for name, before in prior.document.items()
        if name not in ("extensions", "critical") and _has_shifted(before, doc.root.get(name))
    }
    # A gap that closed shows as a loss before the end, even when what moved up was changed too.
    shifted.update(
        str(change.steps[0])
        for change in changes
        if change.what == "lost" and len(change.steps) == 2 and _is_before_end(doc.root, *change.steps)
    )
    for name in sorted(shifted):
        doc.report(f"{kind}.index.shifted", f"/{name}", "elements have moved; keep each at its index")
    for change in changes:
        if kind == "amended" and change.what in ("lost", "renamed"):
            doc.report("amended.data.lost", pointers.join(change.steps), "the prior version has this; copy it")


def _is_before_end(document: JsonObject, name: Any, index: str | int) -> bool:
    return isinstance(index, int) and name not in ("extensions", "critical") and index < len(document[name])


def _has_shifted(before: object, after: object) -> bool:
    if not isinstance(before, list) or not isinstance(after, list):
        return False
    old, new = ([encode(element, order="sorted") for element in array] for array in (before, after))
    displaced = {element for index, element in enumerate(old) if new[index : index + 1] != [element]} - {b"{}"}
    return any(element in displaced for index, element in enumerate(new) if old[index : index + 1] != [element])
