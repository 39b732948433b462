"""Syntax 0.3.0 (draft-ietf-vcon-vcon-core-00), as a delta on core-02."""

from msgspec.structs import replace

from conformance.drafts.draft import amended
from conformance.drafts.model import Anything, Array, Choice, Nested, ObjectType, Parameter, Rule, named
from conformance.drafts.revisions import SYNTAX_030
from conformance.drafts.revisions.core02 import CALLS
from conformance.drafts.revisions.core02 import DRAFT as LATER
from conformance.drafts.revisions.core04.objects import HASHES, PARTY_INDEX, RECOMMENDED, REQUIRED, STRING, URL
from conformance.drafts.revisions.earlier import earlier, moved, objects_of

_SECTIONS = moved("4.1", "10:11 11:12 12:13 13:14") | moved("4.2", "8:9 9:10 10:12")
_OBJECTS = objects_of(LATER, _SECTIONS)

_EVENTS = ("join", "drop", "hold", "unhold", "mute", "unmute")
_ANALYSIS_TYPES = ("summary", "transcript", "translation", "sentiment", "tts")
_DIALOG_KINDS = {"session_id": STRING, "transfer_target": PARTY_INDEX, **CALLS}
_NAMES_OF_001 = _OBJECTS["redacted"].legacy_names
_CONTENT_OF_001 = {"mimetype": "mediatype", **_NAMES_OF_001}

_GROUP = ObjectType(
    "group",
    "4.6",
    named(
        Parameter("uuid", "4.6", STRING, RECOMMENDED),
        Parameter("body", "4.6", Anything()),
        Parameter("encoding", "4.6", Choice(("json",))),
        Parameter("url", "4.6", URL),
        Parameter("content_hash", "4.6", HASHES),
    ),
    legacy_names=_NAMES_OF_001,
)

DRAFT = earlier(
    LATER,
    SYNTAX_030,
    "core-00",
    sections=_SECTIONS,
    dropped="5.2.3",
    titles={
        "4.1.4": "must_support",
        "4.1.9": "appended",
        "4.1.9.1": "appended object",
        "4.1.10": "group array",
        "4.4.1": "attachment type or purpose",
        "4.6": "group object",
    },
    objects=(
        amended(
            _OBJECTS["vcon"],
            Parameter("vcon", "4.1.1", STRING, REQUIRED),
            Parameter("must_support", "4.1.4", Array(STRING)),
            Parameter("appended", "4.1.9", Nested("amended")),
            Parameter("group", "4.1.10", Array(Nested("group"))),
            without=("critical", "amended"),
            legacy_names={},
        ),
        amended(
            _OBJECTS["dialog"],
            *(replace(_OBJECTS["dialog"].parameters[name], kind=kind) for name, kind in _DIALOG_KINDS.items()),
            may_be_empty=False,
        ),
        amended(
            _OBJECTS["party_history"],
            Parameter("event", "4.3.11.1", Choice(_EVENTS, extensible=True), REQUIRED),
            without=("button",),
            legacy_names={},
        ),
        # The section on "type or purpose" is only a question, and defines neither.
        amended(_OBJECTS["attachment"], without=("purpose",), legacy_names=_CONTENT_OF_001),
        amended(
            _OBJECTS["analysis"],
            Parameter("type", "4.5.1", Choice(_ANALYSIS_TYPES, closed=False), REQUIRED),
            legacy_names=_CONTENT_OF_001,
        ),
        _GROUP,
    ),
    rules=(
        Rule(
            "vcon.must_support.unsupported",
            "4.1.4",
            "error",
            "A vCon whose `must_support` names an unsupported extension must only be refused or reported.",
            withholds_verdict=True,
        ),
        Rule("vcon.must_support.undeclared", "4.1.3", "warning", "A name in `must_support` should be in `extensions`."),
        Rule(
            "vcon.prior.exclusive",
            "4.1.8",
            "error",
            "A vCon must have at most one of `redacted`, `appended` and `group`.",
        ),
        Rule("group.content_hash.required", "2.4", "error", "`group.url` must come with a `content_hash`."),
        Rule("content.encoding.required", "2.3", "error", "A `body` must have an `encoding`."),
    ),
    without=(
        *("session_id", "session_id.*", "dialog.session_id.*", "vcon.critical.*", "vcon.group.reserved"),
        *("dialog.transfer.distinct", "party_history.button.required"),
    ),
    words={"`amended": "`appended", "An amended": "An appended"},
)
