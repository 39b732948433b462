"""What a reader is asked about a written document. Each right answer is read off the document itself."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from msgspec.structs import replace

from conformance.documents.bodies import content_of
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.interop.writing import Written
from conformance.results.log import Implementation
from conformance.util import pointers
from conformance.util.dates import instant
from conformance.util.streams import GZIP_MAGIC
from conformance.vectors.manifest import Fact, Vector
from conformance.vectors.sets import golden_set

# How many elements of each array are asked about, and how many questions a task with one point gets.
_ELEMENTS, _QUESTIONS = 4, 3
_VALUES = {"parties": ("tel", "name", "mailto"), "dialog": ("type",), "attachments": (), "analysis": ("type", "vendor")}

# The parameter that it is about, its arguments and the right answer.
_Question = tuple[str, dict[str, str], object]


def reading_tasks(written: Written, source: str, operation: str, claims: Implementation) -> Iterator[Vector]:
    """The calls of one operation on a document. Their ids are still to be given."""
    plain = replace(written.task, operations=(operation,), arguments={}, facts=(), findings=(), severity="error")
    plain = replace(plain, layout=None, other_layouts=(), optional=False)
    if source in ("redact", "extend"):
        # The outputs of such a task and of its twin differ in more than one place, so the diagnosis has to shrink.
        plain = replace(plain, twin=None, pointer="")
    is_plain = written.opened.forms == ["unsigned"] and not written.data.startswith(GZIP_MAGIC)
    document = written.opened.document if is_plain else None
    if operation not in ("read", "append"):
        yield plain
    elif document is not None and operation == "append":
        yield from _additions(replace(plain, twin=None), written, document)
    elif document is not None:
        for pointer, arguments, right in _chosen_questions(written, source, document, claims):
            place = {"pointer": pointer, "section": written.draft.locate(pointer).section}
            yield replace(plain, twin=None, arguments=arguments, facts=(Fact("", (right,)),), **place)


def _additions(plain: Vector, written: Written, document: JsonObject) -> Iterator[Vector]:
    """One more party, and one more analysis if there is one already. Both are golden tasks, with the index moved."""
    has_analysis = document.get("analysis") and document.get("dialog") and not written.errors
    for array, name in (("parties", "append.party.second"), ("analysis", "append.analysis.second")):
        elements, golden = document.get(array, []), golden_set(written.draft).vectors.get(name)
        if golden and isinstance(elements, list) and (array == "parties" or has_analysis):
            own = (fact for fact in golden.facts if pointers.contains(f"/{array}/1", fact.pointer))
            facts = tuple(replace(fact, pointer=fact.pointer.replace("/1", f"/{len(elements)}", 1)) for fact in own)
            yield replace(plain, arguments=golden.arguments, facts=facts)


def _chosen_questions(written: Written, source: str, document: JsonObject, claims: Implementation) -> list[_Question]:
    """The questions on what the task is about. None is on an object that breaks a rule, as its meaning is open."""
    if any(each.rule.startswith("json.") for each in written.findings):
        return []
    if source == "redact":
        questions = _on_the_prior(written.draft, document)
    elif source == "extend":
        questions = _on_tags(written, claims)
    else:
        questions = _on_content(written.draft, document)
    flawed = [each.pointer for each in written.findings if each.pointer]
    flawed += (each.pointer for each in written.open_points if each.pointer)

    def is_clear(pointer: str, at: str) -> bool:
        # A warning puts only its own parameter in doubt.
        is_in_error = any(pointers.contains(at, each.pointer) for each in written.errors if at)
        return not is_in_error and not any(pointers.contains(pointer, each) for each in flawed)

    clear = [each for each in questions if is_clear(each[0], each[1].get("at", ""))]
    if not (point := written.task.pointer) or source != "build":
        return clear
    holder = "/".join(point.split("/")[:3])
    near = sorted((each for each in clear if pointers.contains(holder, each[0])), key=lambda each: each[0] != point)
    return near[:_QUESTIONS] or clear[:1]


def _on_the_prior(draft: Draft, document: JsonObject) -> Iterator[_Question]:
    pointer = f"/{draft.references['redacted']}/uuid"
    if isinstance(uuid := pointers.resolve(document, pointer), str):
        yield pointer, {"question": "prior", "name": "redacted"}, uuid


def _on_tags(written: Written, claims: Implementation) -> Iterator[_Question]:
    for tag in written.task.arguments.get("addition", {}).get("tags", ()):
        if "tags" in claims.extensions and not written.errors and not written.untrue:
            yield "/attachments", {"question": "tag", "name": tag["name"]}, tag["value"]


def _on_content(draft: Draft, document: JsonObject) -> Iterator[_Question]:
    if isinstance(document.get("uuid"), str):
        yield "/uuid", {"question": "uuid"}, document["uuid"]
    yield from _on_values(document, "", ("subject",), "created_at")
    for array, names in _VALUES.items():
        elements = document[array] if isinstance(document.get(array), list) else []
        for index, element in islice(enumerate(elements), _ELEMENTS):
            if isinstance(element, dict):
                at = f"/{array}/{index}"
                yield from _on_body(element, at)
                yield from _on_parties(draft, document, element, at) if array == "dialog" else ()
                yield from _on_values(element, at, names, "start" if array == "dialog" else "")


def _on_values(holder: JsonObject, at: str, names: tuple[str, ...], date: str) -> Iterator[_Question]:
    if date and (moment := instant(holder.get(date))) is not None:
        yield f"{at}/{date}", {"question": "instant", "at": at, "name": date}, float(moment)
    for name in names:
        if isinstance(holder.get(name), str) and holder[name]:
            yield f"{at}/{name}", {"question": "value", "at": at, "name": name}, holder[name]


def _on_body(element: JsonObject, at: str) -> Iterator[_Question]:
    body, encoding = element.get("body"), element.get("encoding")
    if encoding in ("none", "base64url") and (content := content_of(element)):
        yield f"{at}/body", {"question": "body", "at": at}, content.hex()
    # A string under this encoding is the value in some revisions, and its text in others.
    elif encoding == "json" and isinstance(body, dict | list):
        yield f"{at}/body", {"question": "json-body", "at": at}, body


def _on_parties(draft: Draft, document: JsonObject, dialog: JsonObject, at: str) -> Iterator[_Question]:
    """An answer names a party by its number, so these need a plain list of parties whose numbers all differ."""
    indices = dialog.get("parties")
    if not isinstance(indices, list) or not draft.locate(f"{at}/parties").parameter:
        return

    def tel(index: Any) -> Any:
        return pointers.resolve(document, f"/parties/{index}/tel") if type(index) is int else None

    tels = list(map(tel, indices))
    if tels and all(isinstance(each, str) for each in tels) and len(set(tels)) == len(tels):
        yield f"{at}/parties", {"question": "parties", "at": at}, tels
        if draft.locate(f"{at}/originator").parameter and tel(dialog.get("originator")) in tels:
            yield f"{at}/originator", {"question": "originator", "at": at}, tel(dialog["originator"])
