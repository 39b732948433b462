"""Turn the cases of a draft into files and a manifest."""

import pkgutil
import re
from collections.abc import Iterator
from importlib import import_module

import msgspec

from conformance.drafts import MODULES
from conformance.drafts.draft import Draft
from conformance.extensions.discovery import get_draft
from conformance.extensions.locating import locate_in_extension
from conformance.vectors.manifest import FORMAT, VERSION, Manifest, Vector
from vectors.source.case import Case

_ID = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)+")
# The input of these operations is no vCon.
_TASK_SUFFIXES: dict[tuple[str, ...], str] = {("build",): ".scenario", ("hash",): ".bin"}
# The extensions that have vectors, each with its folder here.
WITH_VECTORS = {
    "lawful-basis-02": "lawful_basis",
    "wtf-02": "transcription",
    "cc-02": "contact_center",
    "sip-signaling-00": "sip_signaling",
    "agent-session-00": "agent_session",
    "provenance-00": "provenance",
    "tags": "tags",
}


def build(draft_name: str) -> dict[str, bytes]:
    """Every file of a draft's folder, by relative path."""
    draft = get_draft(draft_name)
    cases = sorted(cases_of(draft.name), key=lambda case: case.id)
    if problems := list(_problems(cases, draft)):
        raise SystemExit("\n".join(problems))
    vectors = tuple(_describe(case, draft) for case in cases)
    files = {vector.file: case.data for vector, case in zip(vectors, cases, strict=True)}
    # One vector a line keeps changes easy to review.
    manifest = msgspec.json.encode(Manifest(FORMAT, VERSION, draft.name, vectors)).replace(b'{"id":', b'\n{"id":')
    return files | {"manifest.json": manifest + b"\n"}


def cases_of(draft_name: str) -> Iterator[Case]:
    """Every case of a draft, each after its twin."""
    package = import_module(f"{__package__}.{(MODULES | WITH_VECTORS)[draft_name]}")
    for module in pkgutil.iter_modules(package.__path__):
        import_module(f"{package.__name__}.{module.name}")
    origins: list[Case] = import_module(f"{package.__name__}.bases").ORIGINS
    return (case for origin in origins for case in origin.family())


def _problems(cases: list[Case], draft: Draft) -> Iterator[str]:
    ids: set[str] = set()
    by_data: dict[tuple[bytes, str], Case] = {}
    for case in cases:
        if not _ID.fullmatch(case.id) or case.id in ids:
            yield f"{case.id}: an id is unique and made of lower-case words and dots"
        ids.add(case.id)
        if (same := by_data.setdefault((case.data, repr(case.fields)), case)) is not case:
            yield f"{case.id}: the same bytes as {same.id}"
        if case.twin and case.twin.expect != "accept" and case.expect in ("reject", "refuse"):
            yield f"{case.id}: its twin {case.twin.id} is not clearly valid"
        for finding in case.findings:
            if finding.rule not in draft.rules and finding.rule not in draft.core.rules:
                yield f"{case.id}: {draft.name} has no rule {finding.rule}"


def _describe(case: Case, draft: Draft) -> Vector:
    rules = [finding.rule for finding in case.findings]
    withheld = not draft.core.withholding_rules.isdisjoint(rules)
    broken = any(f.severity == "error" and f.rule not in draft.core.withholding_rules for f in case.findings)
    is_legacy = case.id.startswith("legacy.")
    valid = False if broken else None if withheld or is_legacy else True
    folder = "legacy" if is_legacy else "valid" if valid else "invalid"
    suffix = _TASK_SUFFIXES.get(case.fields.get("operations", ()))
    file = f"tasks/{case.id}{suffix}" if suffix else f"{folder}/{case.id}.vcon"
    return Vector(
        id=case.id,
        file=file,
        summary=case.summary,
        section=case.section or _section(case, draft),
        pointer=case.pointer,
        valid=valid,
        expect=case.expect,
        twin=case.twin.id if case.twin else None,
        findings=case.findings,
        **case.fields,
    )


def _section(case: Case, draft: Draft) -> str:
    if case.findings and case.findings[0].rule in draft.rules:
        return draft.rules[case.findings[0].rule].section
    if draft.extension is None:
        return draft.locate(case.pointer).section
    place = locate_in_extension(draft, case.document, case.pointer)
    return place.section if place else draft.extension.section
