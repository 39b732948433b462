"""draft-ietf-vcon-vcon-core-02, as a delta on core-03: no recording sets, and a body is a string."""

from msgspec.structs import replace

from conformance.drafts.draft import amended
from conformance.drafts.model import RULED, Array, Choice, Either, Index, Parameter, Presence, Rule, one_or_many
from conformance.drafts.revisions import CORE_02
from conformance.drafts.revisions.core03 import DRAFT as LATER
from conformance.drafts.revisions.core04.objects import DIALOG_TYPES, PARTY_INDEX, REQUIRED
from conformance.drafts.revisions.earlier import earlier, forbidding, moved, objects_of

_SECTIONS = moved("4.3", "8:6 9:7 10:8 11:9 12:10 13:11 14:12 15:13 16:14") | moved("4.5", "4:3 5:4 6:5 7:6 8:7 9:8")
_OBJECTS = objects_of(LATER, _SECTIONS)

_TYPES = tuple(name for name in DIALOG_TYPES if name != "recording-set")
CALLS = {
    "original": Index("dialog", ("recording", "text")),
    **dict.fromkeys(("consultation", "target_dialog"), Index("dialog", ("recording", "text", "incomplete"))),
}
_KINDS = {
    "type": Choice(_TYPES, extensible=True),
    "parties": Either((PARTY_INDEX, Array(one_or_many(PARTY_INDEX)))),
    **{name: one_or_many(call) for name, call in CALLS.items()},
}


def _without_sets(parameter: Parameter) -> Parameter:
    presence = parameter.presence
    if not isinstance(presence, Presence):
        presence = {name: presence[name] for name in _TYPES}
    return replace(parameter, kind=_KINDS.get(parameter.name, parameter.kind), presence=presence)


_DIALOG = amended(_OBJECTS["dialog"], without=("recordings", "recording_set"), variants=_TYPES)
_DIALOG = amended(_DIALOG, *map(_without_sets, _DIALOG.parameters.values()))

DRAFT = earlier(
    LATER,
    CORE_02,
    "core-02",
    sections=_SECTIONS,
    dropped="4.2.11 4.2.12 4.2.13 4.3.6 4.3.7 4.5.3",
    titles={},
    objects=(
        amended(_OBJECTS["vcon"], replace(_OBJECTS["vcon"].parameters["parties"], presence=REQUIRED)),
        amended(_OBJECTS["party"], without=("type", "org", "dept")),
        _DIALOG,
        amended(_OBJECTS["analysis"], without=("attachment",)),
    ),
    rules=(
        Rule("vcon.parties.required", "4.1.10", RULED, "A vCon must have `parties`."),
        Rule(
            "content.body.value", "2.3.1", RULED, "Under `json` the `body` should be a string that holds the JSON text."
        ),
        Rule("content.body.json", "2.3.2", RULED, "Under `json` a `body` that is a string should hold JSON text."),
        *forbidding(_DIALOG, "4.3.8", "encoding", "url", "content_hash"),
    ),
    without=(
        *("vcon.parties.recommended", "content.body.serialised", "dialog.parties.null"),
        *("dialog.recordings.*", "dialog.recording_set.*"),
    ),
    words={", in any usual form": ""},
)
