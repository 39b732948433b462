"""Vectors for the signed, encrypted and gzipped forms, with the results that core-04 gives them.

A signature or a ciphertext depends on every byte inside, so these cannot be translated for another revision.
Each module has a function that makes them around the base documents that it finds in `origins`.
"""

from dataclasses import replace

from conformance.operations import GENERAL
from conformance.vectors.manifest import Fact
from vectors.source.case import Case, by_id, origin
from vectors.source.core04.bases import UUID
from vectors.source.edits import serialise
from vectors.source.forms.chains import add_bad_chains
from vectors.source.forms.encrypted import add_encrypted
from vectors.source.forms.encrypted_faults import add_forged_encrypted, add_malformed_encrypted
from vectors.source.forms.encrypted_placement import add_encrypted_placements
from vectors.source.forms.gzipped import add_gzipped
from vectors.source.forms.signed import add_signed
from vectors.source.forms.signed_forged import add_forged_signatures
from vectors.source.forms.signed_malformed import add_malformed_signed
from vectors.source.forms.signing_tasks import add_signing_tasks
from vectors.source.jose import IN_HEADER, LAYOUTS, Layout, sign


def add_signed_and_encrypted(origins: list[Case], signed: Layout = IN_HEADER, gzipped: bool = False) -> None:
    """`signed` is the revision's layout for a signature. Every revision has the same one for the encrypted form."""
    bases = [case for case in by_id(origins).values() if case.id.startswith("base.")]
    _add_in_layouts(origins, signed, IN_HEADER, gzipped)
    add_encrypted_placements(origins)
    add_malformed_encrypted(origins)
    _add_uuid_question(origins)

    builds = {}
    for layout in LAYOUTS:
        roots = [replace(case, children=[]) for case in bases]
        _add_in_layouts(roots, layout, layout, gzipped)
        builds[layout.name] = by_id(roots)
    for case in by_id(origins).values():
        is_only_read = set(case.fields.get("operations", ())) <= set(GENERAL)
        if case.id in builds[signed.name] and not is_only_read and not case.layouts:
            own = (IN_HEADER if "encrypted" in case.fields.get("forms", ()) else signed).name
            others = {name: cases[case.id].data for name, cases in builds.items() if name != own}
            if others := {name: data for name, data in others.items() if data != case.data}:
                case.layouts = {own: case.data, **others}


def _add_uuid_question(origins: list[Case]) -> None:
    """As `read.uuid.encrypted`, for the readers that know an encrypted form only by its protected header."""
    form = by_id(origins)["jwe.protected.present"]
    case = origin(origins, "jwe.uuid.read", "The uuid of a form with a protected header", form.document, "5.3.1")
    case.using(**form.fields).using(operations=("read",), arguments={"question": "uuid"}, facts=(Fact("", (UUID,)),))


def _add_in_layouts(origins: list[Case], signed: Layout, encrypted: Layout, gzipped: bool) -> None:
    """The cases that make sense in any layout."""
    add_signed(origins, signed)
    add_forged_signatures(origins, signed)
    add_bad_chains(origins, signed)
    add_malformed_signed(origins, signed)
    add_encrypted(origins, encrypted)
    add_forged_encrypted(origins, encrypted, signed)
    add_signing_tasks(origins, signed)
    if gzipped:
        add_gzipped(origins, signed, encrypted)


def vary_signed_sources(cases: dict[str, Case]) -> None:
    """Give the signed sources of `amend` and `redact` their layouts, once their revision has translated them."""
    for case in (cases[id] for id in ("amend.signed", "redact.signed") if id in cases):
        inner = cases[case.fields["inner"]].document
        forms = {layout.name: serialise(sign(inner, layout=layout)) for layout in LAYOUTS}
        case.layouts = dict(sorted(forms.items(), key=lambda each: each[1] != case.data))
