"""Turn the cases of a draft into files and a manifest."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

import msgspec

from conformance.drafts.rulings import Ruling, all_rulings
from conformance.vectors.manifest import FORMAT, VERSION, Vector, VectorManifest
from conformance.vectors.sets import layout_file
from vectors.source.case import Case
from vectors.source.field.cases import with_field_set
from vectors.source.folders import REVISIONS, cases_of, revision_of
from vectors.source.forms import vary_signed_sources
from vectors.source.large import large_cases
from vectors.source.rulings import apply_rulings, decisions_for
from vectors.source.sections import section_of

_ID = re.compile(r"[a-z0-9_-]+(\.[a-z0-9_-]+)+")
_LONG_VALUE = re.compile(r"[A-Za-z0-9+/=_-]{100,}")
# The marks for shared values are ideographs, of which there are thousands in a row that every editor shows.
_FIRST_MARK = 0x4E00
# The input of these operations is no vCon.
_TASK_SUFFIXES: dict[tuple[str, ...], str] = {("build",): ".scenario", ("hash",): ".bin"}
# Findings which say that a document cannot be judged, and not that it is wrong.
_NO_VERDICT = {
    "vcon.critical.unsupported",
    "vcon.must_support.unsupported",
    "content.unavailable",
    "jws.unsupported",
    "jws.x5u.unresolved",
    "jwe.sealed",
}


def build(draft: str, rulings: Mapping[str, Ruling] | None = None) -> dict[str, bytes]:
    """Every file of a draft's folder, by relative path."""
    decisions = decisions_for(revision_of(draft), rulings or all_rulings())
    cases = apply_rulings(with_field_set(draft, cases_of(draft)), decisions)
    if draft in REVISIONS:
        cases += large_cases({case.id: case for case in cases})
    cases.sort(key=lambda case: case.id)
    if problems := list(_problems(cases)):
        raise SystemExit("\n".join(problems))
    vary_signed_sources({case.id: case for case in cases})
    vectors = tuple(_describe(case, draft) for case in cases)
    small = {vector.file: case for vector, case in zip(vectors, cases, strict=True) if not vector.recipe}
    files = {file: case.data for file, case in small.items()}
    for layout in {layout for vector in vectors for layout in vector.other_layouts}:
        varied = (case for case in small.values() if layout in list(case.layouts)[1:])
        files[f"layouts/{layout}.json"] = _packed({case.id: case.layouts[layout].decode("latin-1") for case in varied})
    # One vector a line keeps changes easy to review.
    manifest = msgspec.json.encode(VectorManifest(FORMAT, VERSION, draft, vectors)).replace(b'{"id":', b'\n{"id":')
    return files | {"manifest.json": manifest + b"\n"}


def _packed(texts: dict[str, str]) -> bytes:
    """A layout's file, in which each long encoded value that several vectors have is written once."""
    counts = Counter(value for text in texts.values() for value in _LONG_VALUE.findall(text))
    repeated = (value for value, count in counts.items() if count > 1)
    marks = {value: chr(_FIRST_MARK + number) for number, value in enumerate(repeated)}
    marked = {id: _LONG_VALUE.sub(lambda found: marks.get(found[0], found[0]), text) for id, text in texts.items()}
    return layout_file(marked, {mark: value for value, mark in marks.items()})


def _problems(cases: list[Case]) -> Iterator[str]:
    ids: set[str] = set()
    by_data: dict[tuple[bytes, str], Case] = {}
    for case in cases:
        if not _ID.fullmatch(case.id) or case.id in ids:
            yield f"{case.id}: an id is unique and made of lower-case words and dots"
        ids.add(case.id)
        if (same := by_data.setdefault((case.data, repr(case.fields)), case)) is not case:
            yield f"{case.id}: the same bytes as {same.id}"
        if case.expect == "accept" and any(finding.severity == "error" for finding in case.findings):
            yield f"{case.id}: nobody can be bound to accept a document with an error"
        if case.twin and case.twin.expect != "accept" and case.expect in ("reject", "refuse"):
            yield f"{case.id}: its twin {case.twin.id} is not clearly valid"


def _describe(case: Case, draft: str) -> Vector:
    withheld = any(finding.rule in _NO_VERDICT for finding in case.findings)
    broken = any(finding.severity == "error" and finding.rule not in _NO_VERDICT for finding in case.findings)
    is_legacy = case.id.startswith("legacy.")
    valid = False if broken else None if withheld or is_legacy else True
    folder = "legacy" if is_legacy else "valid" if valid else "invalid"
    suffix = _TASK_SUFFIXES.get(case.fields.get("operations", ()))
    file = f"tasks/{case.id}{suffix}" if suffix else f"{folder}/{case.id}.vcon"
    return Vector(
        id=case.id,
        file=file,
        summary=case.summary,
        section=section_of(case, draft),
        pointer=case.pointer,
        valid=valid,
        expect=case.expect,
        twin=case.twin.id if case.twin else None,
        findings=case.findings,
        layout=next(iter(case.layouts), None),
        other_layouts=tuple(case.layouts)[1:],
        **case.fields,
    )
