"""The record in an agent trace, after the CDDL of draft-birkholz-verifiable-agent-conversations-00.

The agent session draft pins no revision of it and its own examples differ, so all of this is only advice.
"""

from conformance.drafts.model import (
    Anything,
    Array,
    Boolean,
    Choice,
    Either,
    Kind,
    Nested,
    Null,
    Number,
    ObjectType,
    Parameter,
    Presence,
    Text,
    named,
)
from conformance.extensions.built_in.values import NUMBER, OBJECT, UNSIGNED, object_type

_SECTION = "6.1"
_TIME = Either((Text("date"), Number()))
_ANY = Either((Anything(), Null()))
_ENTRY_TYPES = ("user", "assistant", "tool-call", "tool-result", "reasoning", "system-event")


def _map(name: str, required: dict[str, Kind], optional: dict[str, Kind] | None = None) -> ObjectType:
    return object_type(f"agent.vac.{name}", _SECTION, required, **optional or {})


def _of(name: str) -> Nested:
    return Nested(f"agent.vac.{name}")


def _texts(*names: str) -> dict[str, Kind]:
    return dict.fromkeys(names, Text())


def _needed_by(variant: str, name: str, kind: Kind) -> Parameter:
    return Parameter(name, _SECTION, kind, {variant: Presence.REQUIRED})


_ENTRY = _map(
    "entry",
    {"type": Choice(_ENTRY_TYPES)},
    {
        **_texts("id", "call-id"),
        "timestamp": _TIME,
        "children": Array(_of("entry")),
        "is-error": Boolean(),
        "token-usage": _of("usage"),
    },
)
_BY_TYPE = named(
    _needed_by("tool-call", "name", Text()),
    _needed_by("tool-call", "input", _ANY),
    _needed_by("tool-result", "output", _ANY),
    _needed_by("reasoning", "content", _ANY),
    _needed_by("system-event", "event-type", Text()),
)
_IN_RECORD: dict[str, Kind] = {
    "session": _of("session"),
    "session-trace": _of("session"),
    "created": _TIME,
    "file-attribution": _of("attribution"),
    "vcs": _of("vcs"),
    "recording-agent": _of("recorder"),
}

OBJECTS = (
    object_type("agent.record", _SECTION, _texts("version", "id"), **_IN_RECORD),
    _map(
        "session",
        {"session-id": Text(), "agent-meta": _of("meta"), "entries": Array(_of("entry"))},
        {"session-start": _TIME, "session-end": _TIME, "environment": _of("environment")},
    ),
    _map("meta", _texts("model-id", "model-provider"), {"models": Array(Text())}),
    _map("recorder", _texts("name")),
    _map("environment", _texts("working-dir"), {"vcs": _of("vcs")}),
    _map("vcs", _texts("type")),
    ObjectType("agent.vac.entry", _SECTION, {**_ENTRY.parameters, **_BY_TYPE}, _ENTRY_TYPES),
    _map("usage", {}, {**dict.fromkeys(("input", "output", "cached", "reasoning", "total"), UNSIGNED), "cost": NUMBER}),
    _map("attribution", {"files": Array(_of("file"))}),
    _map("file", {"path": Text(), "conversations": Array(_of("conversation"))}),
    _map(
        "conversation", {"ranges": Array(_of("range"))}, {"contributor": _of("contributor"), "related": Array(OBJECT)}
    ),
    _map("range", {"start-line": UNSIGNED, "end-line": UNSIGNED}, {"contributor": _of("contributor")}),
    _map("contributor", {"type": Choice(("human", "ai", "mixed", "unknown"))}),
)
