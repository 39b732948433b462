"""Recording sets and their members."""

from decimal import Decimal
from typing import NamedTuple

from conformance.documents.inspection import Inspection
from conformance.documents.relations import relation
from conformance.drafts.model import MAX_INTEGER, JsonObject, ObjectType
from conformance.util.dates import instant
from conformance.validator.parameters import points_at_placeholder
from conformance.validator.relations.dialog import party_indices

# How far a time can lie outside an interval. Durations are often rounded, and the draft gives no tolerance.
SLACK_SECONDS = Decimal("0.001")


class Span(NamedTuple):
    start: Decimal | None
    end: Decimal | None
    # Each once, in ascending order.
    parties: list[int]


def _extent(dialog: JsonObject) -> Span:
    start, duration = instant(dialog.get("start")), dialog.get("duration")
    known = start is not None and type(duration) in (int, float) and 0 <= dialog["duration"] <= MAX_INTEGER
    end = start + Decimal(repr(duration)) if known and start is not None else None
    return Span(start, end, sorted(set(party_indices(dialog))))


def extent_of(doc: Inspection, index: int) -> Span:
    if ("extent", index) not in doc.memo:
        doc.memo["extent", index] = _extent(doc.element("dialog", index))
    extent: Span = doc.memo["extent", index]
    return extent


def _members(doc: Inspection, recording_set: JsonObject) -> dict[int, JsonObject]:
    indices = recording_set.get("recordings")
    listed = ((index, doc.element("dialog", index)) for index in (indices if type(indices) is list else ()))
    return {index: dialog for index, dialog in listed if dialog.get("type") == "recording"}


@relation("dialog", has="recordings", on="recording-set")
def lists_each_recording_once(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if type(value["recordings"]) is not list:
        return
    if not value["recordings"]:
        doc.report("dialog.recordings.empty", f"{at}/recordings", "list the recordings of the set")
    seen = set()
    for position, index in enumerate(value["recordings"]):
        if type(index) is int:
            if index in seen:
                doc.report("dialog.recordings.repeated", f"{at}/recordings/{position}", f"{index} is listed already")
            seen.add(index)


@relation("dialog", has="recordings", on="recording-set")
def covers_its_recordings(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    whole = _extent(value)
    parts = [extent_of(doc, index) for index in _members(doc, value)]
    moments = [moment for part in parts for moment in (part.start, part.end) if moment is not None]
    if moments and whole.start is not None and min(moments) < whole.start - SLACK_SECONDS:
        doc.report("dialog.recordings.interval", f"{at}/start", "a recording begins before its set; start earlier")
    elif moments and whole.end is not None and max(moments) > whole.end + SLACK_SECONDS:
        doc.report("dialog.recordings.interval", f"{at}/duration", "a recording ends after its set; lengthen the set")
    if type(value.get("parties")) in (int, list):
        listed = set(whole.parties)
        unlisted = next((party for part in parts for party in part.parties if party not in listed), None)
        if unlisted is not None:
            message = f"party {unlisted} is in a recording of the set; list it here too"
            doc.report("dialog.recordings.parties", f"{at}/parties", message)


@relation("dialog", has="recordings", on="recording-set")
def recordings_point_back(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    for index, recording in _members(doc, value).items():
        if recording.get("recording_set") is None and not points_at_placeholder(doc, index):
            message = f"this recording is in a set; add recording_set: {at.rpartition('/')[2]}"
            doc.report("dialog.recording_set.recommended", f"/dialog/{index}/recording_set", message)


@relation("dialog", has="recording_set", on="recording")
def set_lists_the_recording(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    set_index = value["recording_set"]
    recording_set = doc.element("dialog", set_index)
    listed = recording_set.get("recordings")
    if recording_set.get("type") != "recording-set" or type(listed) is not list:
        return
    if ("members", set_index) not in doc.memo:
        # Pass over a list with a malformed entry, which has its own finding and may be meant as this recording.
        well_formed = all(type(index) is int and index >= 0 for index in listed)
        doc.memo["members", set_index] = set(listed) if well_formed else None
    members, index = doc.memo["members", set_index], int(at.rpartition("/")[2])
    if members is not None and index not in members:
        message = f"dialog {set_index} does not list this recording; add {index} to its recordings"
        doc.report("dialog.recording_set.member", f"{at}/recording_set", message)
