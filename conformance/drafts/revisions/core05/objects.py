"""The objects that core-05 adds or changes."""

from msgspec.structs import replace

from conformance.drafts.draft import amended, renumbered
from conformance.drafts.model import (
    MAX_INTEGER,
    Array,
    Choice,
    Either,
    Index,
    Kind,
    Nested,
    Null,
    Number,
    ObjectType,
    Parameter,
    Presence,
    named,
    one_or_many,
)
from conformance.drafts.revisions.core04 import objects as old
from conformance.drafts.revisions.core04.objects import (
    CELLS,
    DATE,
    DIALOG_INDEX,
    PARTY_INDEX,
    RECOMMENDED,
    REQUIRED,
    STRING,
)
from conformance.drafts.revisions.core05.outline import SECTIONS

SESSION_INDEX = Index("sessions")
DIALOG_TYPES = ("recording", "text", "incomplete")
# The columns of the event tables.
_EVENT_GROUPS = (
    ("join", "drop", "hold", "unhold", "mute", "unmute"),
    ("keydown", "keyup"),
    ("consultation-start",),
    ("blind-transfer",),
    ("consultative-transfer",),
    ("transfer-abandoned",),
    ("channel-contributors",),
)
EVENT_TYPES = tuple(name for group in _EVENT_GROUPS for name in group)


def _tokens(*values: str) -> Choice:
    """A closed list that an extension can add to."""
    return Choice(values, extensible=True, if_extended="note")


def _event(name: str, section: str, kind: Kind, cells: str) -> Parameter:
    presence = {event: CELLS[cell] for group, cell in zip(_EVENT_GROUPS, cells, strict=True) for event in group}
    return Parameter(name, section, kind, presence)


def _carried(owner: ObjectType) -> ObjectType:
    """An object of core-04, renumbered, with lists that extensions can add to and no more than the new types."""

    def carry(parameter: Parameter) -> Parameter:
        kind, presence = parameter.kind, parameter.presence
        if isinstance(kind, Choice) and kind.closed:
            kind = _tokens(*kind.values)
        if not isinstance(presence, Presence):
            presence = {name: presence[name] for name in DIALOG_TYPES}
        return replace(parameter, kind=kind, presence=presence)

    owner = renumbered(owner, SECTIONS)
    return amended(owner, *map(carry, owner.parameters.values()))


VCON = amended(
    renumbered(old.VCON, SECTIONS),
    Parameter("redacted_from", "4.1.8", Nested("redacted")),
    Parameter("amended_from", "4.1.9", Nested("amended")),
    Parameter("sessions", "4.1.10", Array(Nested("session"))),
    Parameter("events", "4.1.12", Array(Nested("event"))),
    Parameter("redacted_strings", "4.1.16", Array(Nested("redacted_string"))),
    without=("redacted", "amended"),
    legacy_names={**old.VCON.legacy_names, "redacted": "redacted_from"}
    | dict.fromkeys(("amended", "appended"), "amended_from"),
)

SESSION = ObjectType(
    "session",
    "4.2",
    named(
        Parameter("start", "4.2.1", DATE, RECOMMENDED),
        Parameter("duration", "4.2.2", Number()),
        Parameter("parties", "4.2.3", Array(PARTY_INDEX), RECOMMENDED),
        Parameter("originator", "4.2.4", PARTY_INDEX),
        Parameter("session_id", "4.2.5", Nested("session_id")),
        Parameter("sessions", "4.2.6", Array(Nested("session_reference"))),
        Parameter("dialog", "4.2.7", Array(DIALOG_INDEX)),
    ),
    may_be_empty=True,
)

SESSION_REFERENCE = ObjectType(
    "session_reference",
    "4.2.8",
    named(
        Parameter("session", "4.2.8.1", SESSION_INDEX, REQUIRED),
        Parameter("type", "4.2.8.2", _tokens("child", "peer", "precursor", "breakout"), REQUIRED),
        Parameter("description", "4.2.8.3", STRING),
    ),
)

EVENT = ObjectType(
    "event",
    "4.3",
    named(
        Parameter("type", "4.3.1", _tokens(*EVENT_TYPES), REQUIRED),
        Parameter("time", "4.3.2", DATE, REQUIRED),
        _event("sessions", "4.3.3", one_or_many(SESSION_INDEX), "MMMMMMX"),
        _event("party", "4.3.4", PARTY_INDEX, "MMMMMMX"),
        _event("dialog", "4.3.5", Index("dialog", ("recording",)), "NNNNNNM"),
        _event("channel", "4.3.6", Number((0, MAX_INTEGER)), "XXXXXXM"),
        _event("contributors", "4.3.7", Either((PARTY_INDEX, Array(PARTY_INDEX), Null())), "XXXXXXO"),
        _event("button", "4.3.8", STRING, "XMXXXXX"),
        _event("transferee", "4.3.9", PARTY_INDEX, "XXMMMMX"),
        _event("transfer_target", "4.3.10", PARTY_INDEX, "XXMMMOX"),
        _event("consultation", "4.3.11", SESSION_INDEX, "XXMXMOX"),
        _event("target_session", "4.3.12", SESSION_INDEX, "XXXMMXX"),
    ),
    variants=EVENT_TYPES,
    legacy_names={"event": "type", "transferor": "party", "target_dialog": "target_session"},
    open_variants=True,
)

_TRANSFER_PARAMETERS = ("transferee", "transferor", "transfer_target", "original", "consultation", "target_dialog")
_MOVED_FROM_DIALOG = {
    "originator": "originator on the session",
    "party_history": "events",
    **dict.fromkeys(("recordings", "recording_set"), "dialog on a session"),
    **dict.fromkeys((*_TRANSFER_PARAMETERS, "transfer-target", "target-dialog"), "a transfer event"),
}
DIALOG = amended(
    _carried(old.DIALOG),
    Parameter("type", "4.5.1", _tokens(*DIALOG_TYPES), REQUIRED),
    Parameter(
        "redacted_segments",
        "4.5.12",
        Array(Nested("redacted_segment")),
        {name: CELLS[cell] for name, cell in zip(DIALOG_TYPES, "ONX", strict=True)},
    ),
    without=_MOVED_FROM_DIALOG,
    variants=DIALOG_TYPES,
    legacy_names={**old.DIALOG.legacy_names, **_MOVED_FROM_DIALOG},
    may_be_empty=True,
)

REDACTED_SEGMENT = ObjectType(
    "redacted_segment",
    "4.5.12.1",
    named(
        Parameter("start", "4.5.12.1", DATE, REQUIRED),
        Parameter("end", "4.5.12.1", DATE, REQUIRED),
        Parameter("parties", "4.5.12.1", Array(PARTY_INDEX)),
    ),
)

ATTACHMENT = amended(
    _carried(old.ATTACHMENT),
    Parameter("dialog", "4.6.4", DIALOG_INDEX),
    Parameter("session", "4.6.5", one_or_many(SESSION_INDEX)),
)

ANALYSIS = amended(
    _carried(old.ANALYSIS),
    Parameter("sessions", "4.7.3", one_or_many(SESSION_INDEX)),
    Parameter("analysis", "4.7.5", one_or_many(Index("analysis"))),
)

REDACTED_STRING = ObjectType(
    "redacted_string",
    "4.8",
    named(
        Parameter("ref", "4.8.1", Number((1, 99999)), REQUIRED),
        Parameter("type", "4.8.2", STRING),
        Parameter("orig", "4.8.3", STRING),
    ),
)

OBJECTS = (VCON, SESSION, SESSION_REFERENCE, EVENT, DIALOG, REDACTED_SEGMENT, ATTACHMENT, ANALYSIS, REDACTED_STRING)
