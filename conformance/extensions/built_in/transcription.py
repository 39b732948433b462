"""draft-howe-vcon-wtf-extension-02, the World Transcription Format."""

import math
from contextlib import suppress
from operator import countOf, itemgetter
from typing import Any

from conformance.drafts.model import JsonObject, ObjectType, Rule
from conformance.extensions import Inspection, Maker, Site, define_extension, json_body, relation
from conformance.extensions.built_in.transcription_objects import OBJECTS
from conformance.extensions.built_in.values import DRAFTS_AT, NUMBER_TYPES, entries, objects_in, replace_present
from conformance.util import pointers

_TOKEN = "wtf_transcription"
# Ranges that the draft gives without a keyword.
_RANGES: dict[str, dict[str, tuple[float, float]]] = {
    "wtf.quality": {"background_noise": (0, 1), "silence_ratio": (0, 100)},
    "wtf.alternative": {"rank": (1, math.inf)},
    "wtf.sentiment": {"score": (-1, 1)},
    "wtf.streaming": {"stability": (0, 1)},
}
_OVERRUN_SECONDS = 1


def _span(least: float, most: float) -> str:
    return f"from {least} to {most}" if most < math.inf else f"{least} or more"


@relation(*_RANGES)
def numbers_are_in_range(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    for name, (least, most) in _RANGES[owner.name].items():
        if type(value.get(name)) in NUMBER_TYPES and not least <= value[name] <= most:
            doc.report(f"{owner.name}.{name}.range", f"{at}/{name}", f"write a number {_span(least, most)}")


_ARE_NUMBERS = "(type({start}) is float or type({start}) is int) and (type({end}) is float or type({end}) is int)"


@relation("wtf.segment", "wtf.word", has="start end", when=_ARE_NUMBERS + " and {end} <= {start}")
def ends_after_start(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    check = "order" if value["end"] < value["start"] else "equal"
    doc.report(f"{owner.name}.end.{check}", f"{at}/end", "the end is not after the start")


@relation("wtf.body")
def references_resolve(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    segments, words = _elements(value.get("segments")), _elements(value.get("words"))
    segment_ids, word_ids = _ids(doc, at, "segment", segments), _ids(doc, at, "word", words)
    if type(value.get("words")) is list or value.get("words") is None:
        known = word_ids | objects_in(words).keys()
        for index, segment in enumerate(segments):
            if type(segment) is dict and "words" in segment:
                _resolve(doc, "wtf.segment.words", f"{at}/segments/{index}/words", segment["words"], known)
    if type(value.get("speakers")) is dict and type(value.get("segments")) is list:
        for name, speaker in value["speakers"].items():
            if type(speaker) is dict:
                pointer = f"{at}/speakers/{pointers.escape(name)}/segments"
                _resolve(doc, "wtf.speaker.segments", pointer, speaker.get("segments"), segment_ids)


def _elements(value: object) -> list[Any]:
    return value if type(value) is list else []


def _ids(doc: Inspection, at: str, noun: str, elements: list[Any]) -> set[float]:
    # Spare the usual case, whole numbers that all differ, a loop over thousands of elements.
    with suppress(KeyError, TypeError):
        ids = list(map(itemgetter("id"), elements))
        if countOf(map(type, ids), int) == len(distinct := set(ids)) == len(ids):
            return distinct
    seen: set[float] = set()
    for index, element in enumerate(elements):
        if type(element) is dict and (type(number := element.get("id", "")) is int or type(number) is float):
            if number in seen:
                doc.report(f"wtf.{noun}.id.unique", f"{at}/{noun}s/{index}/id", f"an earlier {noun} has this id")
            seen.add(number)
    return seen


def _resolve(doc: Inspection, parameter: str, at: str, references: object, known: set[float]) -> None:
    for index, reference in enumerate(references if type(references) is list else ()):
        if type(reference) is int and reference not in known:
            doc.report(f"{parameter}.unresolved", f"{at}/{index}", "the body has nothing with this id")
            return


@relation("wtf.body", has="segments")
def fits_the_conversation(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if doc.only_errors:
        return
    analysis, segments = doc.memo["element"], _elements(value["segments"])
    if analysis.get("party") is None and _has_one_speaker(segments):
        doc.report("wtf.analysis.party.single", f"{at.removesuffix('/body')}/party", "name the one speaker's party")
    dialogs = entries(analysis.get("dialog"))
    duration: Any = doc.element("dialog", dialogs[0]).get("duration") if len(dialogs) == 1 else None
    if type(duration) not in NUMBER_TYPES:
        return
    latest = duration + _OVERRUN_SECONDS
    with suppress(KeyError, TypeError, ValueError):
        if max(map(itemgetter("end"), segments)) <= latest:
            return
    for index, segment in enumerate(segments):
        if type(segment) is dict and type(end := segment.get("end", "")) in NUMBER_TYPES and end > latest:
            doc.report("wtf.segment.end.overrun", f"{at}/segments/{index}/end", "this is after the end of the dialog")
            return


def _has_one_speaker(segments: list[Any]) -> bool:
    speakers = (str(each["speaker"]) for each in segments if type(each) is dict and each.get("speaker") is not None)
    first = next(speakers, None)
    return first is not None and all(speaker == first for speaker in speakers)


def _has_its_body(analysis: JsonObject) -> bool:
    body = json_body(analysis)
    return type(body) is dict and body.keys() >= {"transcript", "segments", "metadata"}


@relation("wtf.misplaced")
def is_an_analysis_of_its_type(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    name = "purpose" if at.startswith("/attachments/") else "type"
    doc.report("wtf.analysis.misplaced", f"{at}/{name}", f'readers look for an analysis of the type "{_TOKEN}"')


def _settle(maker: Maker, analysis: JsonObject) -> None:
    """Gives a generated transcript ids that resolve, times in order and numbers in range."""
    body = analysis["body"]
    segments, words = body["segments"], body.get("words", [])
    for timed in (segments, words, body.get("enrichments", {}).get("entities", [])):
        for number, each in enumerate(timed):
            replace_present(each, id=number, start=number, end=number + 0.5, speaker=0, words=list(range(len(words))))
    if "speakers" in body:
        body["speakers"] = dict(zip("0", body["speakers"].values(), strict=False))
        replace_present(body["speakers"].get("0", {}), id=0, segments=list(range(len(segments))))
    for rank, alternative in enumerate(body.get("alternatives", ()), 1):
        replace_present(alternative, rank=rank, segments=[])
    replace_present(body.get("quality", {}), background_noise=0.25, silence_ratio=0.5)
    replace_present(body.get("enrichments", {}).get("sentiment", {}), score=-0.5)
    replace_present(body.get("streaming", {}), stability=0.75)
    if any("speaker" in segment for segment in segments):
        analysis.setdefault("party", 0)


DRAFT = define_extension(
    "wtf-02",
    prefix="wtf",
    token=_TOKEN,
    former_tokens=("wtf",),
    section="5.3",
    url=f"{DRAFTS_AT}draft-howe-vcon-wtf-extension-02",
    outline={
        "5.3": "token",
        "6.1": "analysis",
        "6.2": "body",
        "6.2.1": "required members",
        **{
            parameter.section: name
            for name, parameter in next(o for o in OBJECTS if o.name == "wtf.body").parameters.items()
        },
        "7.2": "conversion",
        "8.1": "confidence",
        "9.1": "privacy",
        "9.3": "integrity",
        "9.4": "timing",
    },
    sites=(
        Site("analysis", "wtf.analysis", ("type", (_TOKEN,)), "wtf.body", settle=_settle),
        Site("analysis", "wtf.misplaced", ("type", ("transcription",)), when=_has_its_body, telling=False),
        Site("attachments", "wtf.misplaced", ("purpose", (_TOKEN,)), telling=False),
    ),
    objects=OBJECTS,
    rules=(
        Rule(
            "wtf.analysis.misplaced",
            "6.1",
            "warning",
            f'A transcript in this format should be an analysis of the type "{_TOKEN}".',
            "As an attachment, or under the type `transcription`, it is valid core, and its body is not checked.",
        ),
        Rule("wtf.analysis.party.single", "6.1", "note", "The transcript of one speaker can name its `party`."),
        Rule("wtf.segment.id.unique", "6.2.1.2", "error", "Two segments of one body must not have the same `id`."),
        Rule("wtf.segment.end.order", "6.2.1.2", "error", "A segment must not end before it starts."),
        Rule("wtf.segment.end.equal", "6.2.1.2", "warning", "A segment should last for some time."),
        Rule(
            "wtf.segment.words.unresolved",
            "6.2.1.2",
            "warning",
            "The `words` of a segment should exist.",
            "Either a word's position or its id will do.",
        ),
        Rule(
            "wtf.segment.end.overrun",
            "9.4",
            "note",
            "A segment ends more than a second after its dialog does.",
            "The draft gives no tolerance.",
        ),
        Rule("wtf.word.id.unique", "6.2.2.1", "warning", "Two words of one body should not have the same `id`."),
        Rule("wtf.word.end.order", "6.2.2.1", "warning", "A word should not end before it starts."),
        Rule(
            "wtf.speaker.segments.unresolved",
            "6.2.2.2",
            "warning",
            "The `segments` of a speaker should be segment ids.",
        ),
        *(
            Rule(f"{owner.name}.{name}.range", owner.section, "warning", f"`{name}` should be {_span(*ends)}.")
            for owner in OBJECTS
            for name, ends in _RANGES.get(owner.name, {}).items()
        ),
    ),
    milder={"wtf.analysis.start.recommended": "note", "wtf.analysis.*": "warning"},
    supersedes=("wtf.analysis.misplaced",),
    unmistakable=True,
)
