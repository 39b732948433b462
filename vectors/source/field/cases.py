"""The vectors of each shape. They are made for each revision from its own bases, and never shared between revisions."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from conformance.drafts.model import RULED, Severity
from conformance.vectors.manifest import ExpectedFinding, FieldShape
from vectors.source.case import Case
from vectors.source.edits import Edit, drop, put
from vectors.source.field.shapes import SHAPES

# The revisions whose labels public producers write. None writes that of core-05.
_CORE = ("core-04", "core-03", "core-02")
_REVISIONS = (*_CORE, "0.3.0", "0.0.2", "0.0.1")
_COUNTS = json.loads(Path(__file__).with_name("counts.json").read_text())

# The vectors that show a shape already, in the revisions that have them. The first stands for it in a combination.
_GOLDEN = {
    "empty-redacted": ("redacted.empty",),
    "empty-group": ("vcon.group.empty",),
    "empty-array": ("vcon.analysis.empty", "vcon.attachments.empty", "vcon.dialog.empty"),
    "empty-tel": ("party.tel.empty",),
    "null": ("parameter.null.vcon.dialog", "parameter.null.vcon.subject"),
    "no-label": ("vcon.vcon.absent",),
    "random-uuid": ("vcon.uuid.version-4",),
    "microseconds": ("vcon.created_at.microseconds",),
    "unvalidated-name": ("party.validation.missing",),
    "party-role": ("party.role.plain",),
    "mimetype": ("parameter.legacy.mimetype",),
    "attachment-type": ("parameter.legacy.attachment-type",),
    "object-tags": ("tags.body.object",),
    "string-tags": ("attachment.tags.serialised", "tags.body.serialised"),
    "video": ("dialog.type.video",),
    "unhashed-url": ("dialog.content_hash.missing",),
    "no-encoding": ("dialog.encoding.missing",),
    "object-as-text": ("analysis.body.object-as-text", "attachment.body.object-as-text"),
    "local-time": ("vcon.created_at.no-offset", "dialog.start.no-offset"),
}
# A shape that brings an attachment or a URL is blamed only if a valid one is taken, in `append` and otherwise.
_VALID_FORMS = {
    "bare-attachment": ("append.intact.plain", "base.attachment"),
    "unhashed-url": ("append.intact.external", "base.external"),
}
# Likewise, null is blamed only if the parameter is taken with a value.
_GOLDEN_PARTS = {"parameter.null.vcon.dialog": ("base.text",), "parameter.null.vcon.subject": ("vcon.subject.plain",)}

Found = tuple[str, Severity, str]


class Recipe(NamedTuple):
    """How a shape is put into a vCon with one text dialog, and what the draft says of the result."""

    edits: tuple[Edit, ...]
    findings: tuple[Found, ...] = ()


def _unknown(members: dict[str, object]) -> Recipe:
    edits = tuple(put(pointer, value) for pointer, value in members.items())
    return Recipe(edits, tuple(("parameter.unknown", RULED, pointer) for pointer in members))


def _breaking(rule: str, severity: Severity, edit: Edit) -> Recipe:
    return Recipe((edit,), ((rule, severity, edit.pointer),))


def _roles(draft: str) -> Recipe:
    """`role` is a parameter of core up to 0.0.2. From core-02 it is the CC extension's, whose token is to be listed."""
    unknown = _unknown({"/parties/0/role": "customer", "/parties/1/role": "agent"})
    if draft in _CORE:
        return Recipe(unknown.edits, (("cc.token.listed", "warning", "/extensions"),))
    return unknown if draft == "0.3.0" else Recipe(unknown.edits)


def _recipes(draft: str) -> dict[str, Recipe]:
    is_first = draft == "0.0.1"
    group = put("/group", [])
    bare = {"encoding": "none", "body": "Order 17"} | ({"purpose": "notes"} if draft in _CORE else {})
    lacking = ("start", "party", "mimetype") if is_first else ("start", "party", "dialog", "mediatype")
    hash_rules = {"alg": "alg", "signature": "signature"} if is_first else {"hash": "content_hash"}
    return {
        "empty-redacted": _breaking("redacted.empty", RULED, put("/redacted", {})),
        # `group` is in use up to 0.3.0, and reserved after that.
        "empty-group": _breaking("vcon.group.reserved", "warning", group) if draft in _CORE else Recipe((group,)),
        "empty-array": Recipe((put("/analysis", []),)),
        "empty-tel": _breaking("party.tel.syntax", "warning", put("/parties/0/tel", "")),
        "unvalidated-name": Recipe(
            (put("/parties/0/name", "Ann Example"),),
            (("party.validation.recommended", "warning", "/parties/0/validation"),),
        ),
        "party-role": _roles(draft),
        "party-id": _unknown({"/parties/0/id": "customer-17"}),
        "party-meta": _unknown({"/parties/0/meta": {"tier": "gold"}}),
        "dialog-meta": _unknown({"/dialog/0/meta": {"direction": "in"}, "/dialog/0/metadata": {"room": "2"}}),
        "object-tags": _unknown({"/tags": {"queue": "billing"}}),
        "video": _breaking("dialog.type.enum", "error", put("/dialog/0/type", "video")),
        "unhashed-url": Recipe(
            (
                put("/dialog/0/url", "https://media.invalid/chat.txt"),
                drop("/dialog/0/body"),
                drop("/dialog/0/encoding"),
            ),
            tuple((f"content.{rule}.required", "error", f"/dialog/0/{name}") for rule, name in hash_rules.items()),
        ),
        "no-encoding": _breaking("content.encoding.required", "error", drop("/dialog/0/encoding")),
        "bare-attachment": Recipe(
            (put("/attachments", [bare]),),
            tuple((f"attachment.{name}.required", "error", f"/attachments/0/{name}") for name in lacking),
        ),
        "local-time": _breaking("date.syntax", "error", put("/dialog/0/start", "2025-03-04T10:00:00.125250")),
    }


def with_field_set(draft: str, cases: list[Case]) -> list[Case]:
    """A draft's cases, with the figure on those that show a shape, and the field vectors."""
    if draft not in (*_REVISIONS, "tags"):
        return cases
    by_id = {case.id: case for case in cases}
    shown = {name: [id for id in ids if id in by_id] for name, ids in _GOLDEN.items()}
    if draft not in ("core-04", "core-03"):
        # Only these clearly let a vCon go without its label.
        shown["no-label"] = []
    for name, ids in shown.items():
        for id in ids:
            by_id[id] = replace(by_id[id]).using(shape=_figure(name), parts=_GOLDEN_PARTS.get(id, ()))
    return [*by_id.values(), *(_field_cases(draft, by_id, shown) if draft in _REVISIONS else ())]


def _field_cases(draft: str, by_id: dict[str, Case], shown: dict[str, list[str]]) -> Iterator[Case]:
    recipes = _recipes(draft)
    for name, shape in SHAPES.items():
        if shape.parts:
            edits = tuple(edit for part in shape.parts for edit in recipes[part].edits)
            recipes[name] = Recipe(edits, tuple(found for part in shape.parts for found in recipes[part].findings))
    for name, recipe in recipes.items():
        names, valid = SHAPES[name].parts, _VALID_FORMS.get(name, ())
        if not shown.get(name):
            ids = tuple((shown.get(part) or [f"field.{part}"])[0] for part in names)
            yield _made(by_id["base.text"], f"field.{name}", name, recipe, ids + valid[1:])
        ids = tuple(f"field.append.{part}" for part in names)
        yield _made(by_id["append.party.indexed"], f"field.append.{name}", name, recipe, ids + valid[:1])
    for word, array in (("dialog", "dialog"), ("attachment", "attachments"), ("analysis", "analysis")):
        null = _breaking("parameter.null", RULED, put(f"/{array}", None))
        if array != "dialog":
            yield _made(by_id["base.text"], f"field.null.{array}", "null", null, (f"base.{word}",))
        yield _made(by_id[f"append.{word}.first"], f"field.append.null.{array}", "null", null)


def _made(twin: Case, id: str, name: str, recipe: Recipe, parts: tuple[str, ...] = ()) -> Case:
    words = SHAPES[name].words
    # The twin is copied, since other revisions take over its children.
    case = replace(twin, children=[]).valid(id, words[0].upper() + words[1:], *recipe.edits)
    findings = sorted((ExpectedFinding(*each) for each in recipe.findings), key=lambda each: each.severity != "error")
    if findings:
        case.findings, case.pointer = tuple(findings), findings[0].pointer
        case.expect = "reject" if findings[0].severity == "error" else "either"
    case.using(shape=_figure(name), severity="warning", parts=parts)
    if case.expect == "reject" and "operations" not in twin.fields:
        # Each of its faults has a vector of its own in `validate`.
        case.using(operations=("roundtrip", "read"))
    return case


def _figure(name: str) -> FieldShape:
    files, everything = _COUNTS["shapes"][name], _COUNTS["files"]
    totals = sum(everything.values()), len(everything)
    return FieldShape(name, SHAPES[name].words, sum(files.values()), len(files), *totals)
