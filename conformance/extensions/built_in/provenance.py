"""draft-howe-vcon-provenance-00.

Only its abstract could be read. Members and section numbers are those that one implementation cites, so no rule
here is more than a warning.
"""

from collections.abc import Iterator

from conformance.documents.hashes import Digests, content_hash, tokens_of
from conformance.drafts.model import Array, Choice, JsonObject, Nested, ObjectType, Parameter, Rule, Text, named
from conformance.extensions import REQUIRED, Inspection, Maker, Site, content_of, define_extension, json_body, relation
from conformance.extensions.built_in.values import DRAFTS_AT, OBJECT, UNSIGNED, canonical, object_type, replace_present

_ARRAYS = {"dialog": "dialog", "analysis": "analysis", "attachment": "attachments"}
_OPEN = "What a hash covers is not known, so the element, its content and the RFC 8785 form of either will do."

_OBJECTS = (
    object_type("provenance.holder", "4.2", {}, provenance=Nested("provenance.record")),
    ObjectType(
        "provenance.record",
        "4.2",
        named(
            Parameter("model", "4.2.1", Nested("provenance.model"), REQUIRED),
            Parameter("generated_at", "4.2.1", Text("date"), REQUIRED),
            Parameter("parameters", "4.2.2", OBJECT),
            Parameter("prompt", "4.2.2", OBJECT),
            Parameter("inputs", "4.2.2", Array(Nested("provenance.input"))),
            Parameter("output_hash", "4.2.2", Text("hash")),
        ),
    ),
    object_type("provenance.model", "4.2.1", {"vendor": Text(), "name": Text()}, version=Text()),
    object_type(
        "provenance.input", "4.2.2", {}, element=Choice(tuple(_ARRAYS)), index=UNSIGNED, content_hash=Text("hash")
    ),
)


@relation("provenance.input", has="element index")
def input_exists(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    array, index = _ARRAYS.get(str(value["element"])), value["index"]
    if array is None or type(index) is not int or index < 0 or doc.redacted:
        return
    if element := doc.element(array, index):
        _check_hash(doc, f"{at}/content_hash", value.get("content_hash"), element)
    else:
        doc.report("provenance.input.index.range", f"{at}/index", f"{array} has no element {index}")


@relation("provenance.record", has="output_hash")
def output_is_hashed(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    _check_hash(doc, f"{at}/output_hash", value["output_hash"], doc.memo["element"])


def _check_hash(doc: Inspection, at: str, token: object, element: JsonObject) -> None:
    if type(token) is not str or not tokens_of(token, at) or element.get("body") is None or doc.redacted:
        return
    key = id(element), token.partition("-")[0]
    if key not in doc.memo:
        # The element is kept too, so that no other gets its id.
        doc.memo[key] = element, [Digests((token,), (data,)) for data in _readings(element) if data is not None]
    if all(digests.contradicts(token) for digests in doc.memo[key][1]):
        doc.report("provenance.hash.mismatch", at, "this is the hash of neither the element nor its content")


def _readings(element: JsonObject) -> Iterator[bytes | None]:
    yield content_of(element)
    bare = {name: member for name, member in element.items() if name != "provenance"}
    yield from map(canonical, (element["body"], json_body(element), element, bare))


def _settle(maker: Maker, holder: JsonObject) -> None:
    """Gives a generated record true hashes, and makes the first dialog its input."""
    record = holder.get("provenance", {})
    replace_present(record, output_hash=content_hash(content_of(holder) or b""))
    for source in record.get("inputs", ()):
        recording = content_hash(content_of(maker.root["dialog"][0]) or b"")
        replace_present(source, element="dialog", index=0, content_hash=recording)


DRAFT = define_extension(
    "provenance-00",
    prefix="provenance",
    token="provenance",
    section="3",
    url=f"{DRAFTS_AT}draft-howe-vcon-provenance-00",
    outline={
        "3": "token (unconfirmed)",
        "4.2": "record (unconfirmed)",
        "4.2.1": "required members (unconfirmed)",
        "4.2.2": "optional members (unconfirmed)",
        "4.3": "hashes (unconfirmed)",
    },
    sites=[Site(array, "provenance.holder", settle=_settle) for array in ("analysis", "dialog")],
    objects=_OBJECTS,
    rules=(
        Rule("provenance.input.index.range", "4.2.2", "warning", "An input should be an element that exists."),
        Rule("provenance.hash.mismatch", "4.3", "note", "A hash matches the inline content that it is of.", _OPEN),
    ),
    milder={"*": "warning"},
)
