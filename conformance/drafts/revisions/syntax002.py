"""Syntax 0.0.2 (draft-ietf-vcon-vcon-container-03), as a delta on 0.3.0: contact centre names, and no extensions."""

from collections.abc import Iterator

from msgspec.structs import replace

from conformance.drafts.draft import amended
from conformance.drafts.model import RULED, Parameter, Presence, Rule
from conformance.drafts.revisions import SYNTAX_002
from conformance.drafts.revisions.core04.objects import STRING
from conformance.drafts.revisions.earlier import earlier, moved, objects_of
from conformance.drafts.revisions.syntax030 import DRAFT as LATER

_SECTIONS = {
    **moved("4.1", "5:3 6:4 7:5 8:6 8.1:6 9:7 9.1:7 10:8 11:9 12:10 13:11 14:12"),
    **moved("4.2", "3:2 4:3 5:4 7:5 9:7 10:8 12:10"),
    **moved("4.3", "11:10 12:11 13:16 14:17"),
    # Analysis comes before attachments.
    **moved("4", "5:4 4:5 4.4:5.7 4.5:5.4 4.6:5.5 4.7:5.6"),
}
_OBJECTS = objects_of(LATER, _SECTIONS)
_OF_DIALOG = _OBJECTS["dialog"].parameters

_PARTY_STRINGS = {"4.2.11": "role", "4.2.12": "contact_list"}
_DIALOG_STRINGS = {"4.3.12": "campaign", "4.3.13": "interaction_type", "4.3.14": "interaction_id", "4.3.15": "skill"}
_HYPHENATED = ("transfer_target", "target_dialog")
_HASH_RULES = ("hash.separator", "hash.algorithm", "hash.digest")


def _strings(names: dict[str, str]) -> Iterator[Parameter]:
    return (Parameter(name, section, STRING) for section, name in names.items())


def _fixed(parameter: Parameter) -> Parameter:
    """The same parameter, with a list of values that no extension can add to."""
    return replace(parameter, kind=replace(parameter.kind, extensible=False))


def _inline(section: str) -> Iterator[Parameter]:
    return (replace(_OF_DIALOG[name], section=section, presence=Presence.OPTIONAL) for name in ("body", "encoding"))


DRAFT = earlier(
    LATER,
    SYNTAX_002,
    "container-03",
    sections=_SECTIONS,
    dropped="2.5 4.1.3 4.1.4 4.1.8.1 4.1.9.1 4.2.2 4.2.6 4.3.10 6.3 6.3.1 6.3.2",
    titles={
        **{section: f"party {name}" for section, name in _PARTY_STRINGS.items()},
        **{section: f"dialog {name}" for section, name in _DIALOG_STRINGS.items()},
    },
    objects=(
        amended(_OBJECTS["vcon"], without=("extensions", "must_support")),
        amended(_OBJECTS["redacted"], *_inline("4.1.6")),
        amended(_OBJECTS["amended"], *_inline("4.1.7")),
        amended(_OBJECTS["party"], *_strings(_PARTY_STRINGS), without=("sip", "did")),
        amended(
            _OBJECTS["dialog"],
            *(_fixed(_OF_DIALOG[name]) for name in ("type", "disposition")),
            *(replace(_OF_DIALOG[name], name=name.replace("_", "-")) for name in _HYPHENATED),
            *_strings(_DIALOG_STRINGS),
            without=("session_id", *_HYPHENATED),
            legacy_names=_OBJECTS["analysis"].legacy_names,
        ),
        amended(_OBJECTS["party_history"], _fixed(_OBJECTS["party_history"].parameters["event"])),
    ),
    rules=(
        Rule("parameter.unknown", "4.1", RULED, "A parameter should be one that the draft defines."),
        Rule("redacted.body.encrypted", "4.1.6", "error", "A prior version in `redacted.body` must be encrypted."),
        Rule("amended.reference.required", "4.1.7", "error", "`appended` must have a `uuid`, a `body` or a `url`."),
        Rule("amended.uuid.recommended", "4.1.7", "warning", "`appended` should have the prior version's `uuid`."),
        *(replace(LATER.rules[name], section="2.4.2") for name in _HASH_RULES),
    ),
    without=(
        *("vcon.must_support.*", "party.sip.*", "party.did.*"),
        *("amended.uuid.required", "amended.data.lost", "amended.index.shifted"),
    ),
)
