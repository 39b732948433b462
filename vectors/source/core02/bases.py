"""The vectors of core-03 as core-02 judges them: no recording sets, no null channel, and a body is a string."""

from conformance.drafts.model import RULED
from vectors.source.case import Case
from vectors.source.earlier import (
    CONTENT_HOLDERS,
    except_for,
    excuse,
    holders,
    inherit,
    reweighed,
    unless,
    without,
)
from vectors.source.edits import serialise


def _serialised_bodies(case: Case) -> bool:
    """Write each JSON body as text. A reader is held only to an object there, as the text speaks of no other."""
    excuse(case, "content.body.serialised", "accept")
    if case.id == "dialog.encoding.json":
        case.document["dialog"][0]["body"] = {"text": "Hello"}
    for holder in holders(case, *CONTENT_HOLDERS):
        body = holder.get("body", "")
        if holder.get("encoding", None if isinstance(body, str) else "json") == "json" and "body" in holder:
            if not (isinstance(body, str) and body.startswith(("{", "["))):
                holder["body"] = serialise(body).decode().removesuffix("\n")
            if case.expect == "accept" and not holder["body"].startswith("{"):
                case.expect = "either"
    return True


def _unlisted_attachments(case: Case) -> bool:
    case.summary = case.summary.replace("attachments that an analysis lists", "attachments")
    return True


ORIGINS: list[Case] = []
SHARED = inherit(
    "core-03",
    "core-02",
    ORIGINS,
    unless("/dialog/*", lambda dialog: dialog.get("type") == "recording-set"),
    unless("/dialog/*", lambda dialog: isinstance(dialog.get("parties"), list) and None in dialog["parties"]),
    without("/dialog/*", "recordings", "recording_set"),
    without("/parties/*", "type", "org", "dept"),
    without("/analysis/*", "attachment"),
    reweighed("vcon.parties.recommended", "vcon.parties.required", RULED),
    _serialised_bodies,
    # The text gives a JSON body a meaning only if it is an object.
    except_for("read.body.json.*.value.*"),
    _unlisted_attachments,
    # Inside a string these test nothing, and an address in any other form than a URL came with core-03.
    except_for("analysis.body.json.beyond-64-bits", "analysis.body.json.beyond-double", "party.mailto.display-name"),
)
