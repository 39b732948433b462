"""Checking a vCon against the version that it was derived from."""

import re
from typing import Any, NamedTuple

from msgspec.json import encode

from conformance.documents.diff import Change, diff
from conformance.documents.forms.layers import open_layers
from conformance.documents.forms.model import Form, Keyring
from conformance.documents.hashes import Digests, tokens_of
from conformance.documents.inspection import Inspection
from conformance.documents.markers import listed_references, markers_in_document
from conformance.drafts.model import JsonObject
from conformance.util import pointers
from conformance.util.dates import instant
from conformance.util.errors import SetupError

# What belongs to one version and is not carried over to the next.
VERSION_PARAMETERS = (
    "vcon",
    "uuid",
    "created_at",
    "updated_at",
    "redacted",
    "amended",
    "appended",
    "redacted_from",
    "amended_from",
)
_NAME_LISTS = ("extensions", "critical", "must_support")
_MASK = re.compile(r"XX|xxx|\*\*|##")


class Prior(NamedTuple):
    data: bytes
    form: Form
    document: JsonObject


def read_prior(data: bytes, keyring: Keyring) -> Prior:
    opened = open_layers(data, keyring)
    if opened.document is None:
        raise SetupError(f"the prior version cannot be read: {opened.findings[-1].message}")
    return Prior(data, opened.forms[0], opened.document)


def check_pair(doc: Inspection, prior: Prior) -> None:
    references = [
        (kind, name)
        for kind, name in doc.draft.references.items()
        if type(doc.root.get(name)) is dict and doc.root[name]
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
        if kind == "redacted":
            _check_technique(doc, prior, changes)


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
        if name not in _NAME_LISTS and _has_shifted(before, doc.root.get(name))
    }
    # Count a loss before an array's end as a shift too. That finds it even where what moved up was also changed.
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


def _check_technique(doc: Inspection, prior: Prior, changes: list[Change]) -> None:
    unlisted = markers_in_document(doc.root) - markers_in_document(prior.document) - listed_references(doc.root)
    if unlisted:
        doc.report("redacted.string.listed", "/redacted_strings", f"add an entry with the ref {min(unlisted)}")
    for change in changes:
        if change.steps[0] == "dialog" and change.steps[2:] == ("type",) and not doc.element("dialog", change.steps[1]):
            pointer = pointers.join(change.steps[:2])
            doc.report("redacted.dialog.kept", pointer, "keep the dialog and remove only its content")
        if isinstance(change.returned, str) and _MASK.search(change.returned) and not _MASK.search(str(change.sent)):
            message = "replace the text with a __REDACTED_REF_ marker instead of masking it"
            doc.report("redacted.string.masked", pointers.join(change.steps), message)


def _is_before_end(document: JsonObject, name: Any, index: str | int) -> bool:
    return isinstance(index, int) and name not in _NAME_LISTS and index < len(document[name])


def _has_shifted(before: object, after: object) -> bool:
    if not isinstance(before, list) or not isinstance(after, list):
        return False
    old, new = ([encode(element, order="sorted") for element in array] for array in (before, after))
    displaced = {element for index, element in enumerate(old) if new[index : index + 1] != [element]} - {b"{}"}
    return any(element in displaced for index, element in enumerate(new) if old[index : index + 1] != [element])
