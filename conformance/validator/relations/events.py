"""Events and the sessions and recordings that they point at."""

from conformance.documents.inspection import Inspection
from conformance.documents.relations import relation
from conformance.drafts.model import JsonObject, ObjectType
from conformance.util.dates import instant
from conformance.validator.relations.dialog import report_shared_calls
from conformance.validator.relations.recording_sets import SLACK_SECONDS, extent_of

_TRANSFERS = "consultation-start blind-transfer consultative-transfer transfer-abandoned"


@relation("event", has="sessions", on=_TRANSFERS)
def transfer_has_one_original(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if type(value["sessions"]) is list:
        doc.report("event.sessions.single", f"{at}/sessions", "write the one index of the original call")
    report_shared_calls(doc, at, value, "event", ("sessions", "consultation", "target_session"))


@relation("event", has="sessions", on="join drop hold unhold mute unmute keydown keyup")
def event_is_in_a_session(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if value["sessions"] == []:
        doc.report("event.sessions.empty", f"{at}/sessions", "list the sessions that the event applies to")


@relation("event", has="dialog", on="channel-contributors")
def fits_its_recording(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if doc.element("dialog", value["dialog"]).get("type") != "recording":
        return
    parties, channel = doc.element("dialog", value["dialog"]).get("parties"), value.get("channel")
    channels = 1 if type(parties) is int else len(parties) if type(parties) is list else 0
    if channels and type(channel) is int and channel >= channels:
        doc.report("event.channel.range", f"{at}/channel", f"the recording's last channel is {channels - 1} at most")
    time, (start, end, _) = instant(value.get("time")), extent_of(doc, value["dialog"])
    if time is not None and start is not None and (time < start or (end is not None and time > end + SLACK_SECONDS)):
        doc.report("event.time.interval", f"{at}/time", "this time lies outside the recording")
