"""The objects and parameters of core-04's unsigned form."""

from conformance.drafts.model import (
    Anything,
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
    Text,
    named,
    one_or_many,
)

REQUIRED, RECOMMENDED = Presence.REQUIRED, Presence.RECOMMENDED
STRING = Text()
DATE = Text("date")
MEDIATYPE = Text("mediatype")
URL = Text("url")
HASHES = one_or_many(Text("hash"))
PARTY_INDEX = Index("parties")
DIALOG_INDEX = Index("dialog")

DIALOG_TYPES = ("recording", "recording-set", "text", "transfer", "incomplete")
_CALLS = ("recording", "recording-set", "text")
_DISPOSITIONS = ("no-answer", "congestion", "failed", "busy", "hung-up", "voicemail-no-message")
_EVENTS = ("join", "drop", "hold", "unhold", "mute", "unmute", "keydown", "keyup")
_ANALYSIS_TYPES = ("report", "sentiment", "summary", "transcript", "translation", "tts")
_DIALOG_MEDIA = (
    *("text/plain", "multipart/mixed"),
    *("audio/x-wav", "audio/x-mp3", "audio/x-mp4", "audio/ogg", "video/x-mp4", "video/ogg"),
)
_ADDRESS_PARTS = (
    *("country", "a1", "a2", "a3", "a4", "a5", "a6"),
    *("prd", "pod", "sts", "hno", "hns", "lmk", "loc", "flr", "nam", "pc"),
)

_OLD_HASH = dict.fromkeys(("alg", "signature"), "content_hash")
_OLD_CONTENT = {"mimetype": "mediatype", **_OLD_HASH}

_CELLS = {
    "M": Presence.REQUIRED,
    "S": Presence.RECOMMENDED,
    "O": Presence.OPTIONAL,
    "-": Presence.MEANINGLESS,
    "N": Presence.DISCOURAGED,
    "X": Presence.FORBIDDEN,
}


def by_dialog_type(cells: str) -> dict[str, Presence]:
    """A row of the dialog table, one letter for each of DIALOG_TYPES."""
    return {name: _CELLS[cell] for name, cell in zip(DIALOG_TYPES, cells, strict=True)}


def _content(section: str, presence: Presence | dict[str, Presence] = Presence.OPTIONAL) -> tuple[Parameter, ...]:
    # Whether these are needed depends on one another, which the `content.*` rules cover.
    return (
        Parameter("body", section, Anything(), presence),
        Parameter("encoding", "2.3.2", Choice(("base64url", "json", "none")), presence),
        Parameter("url", "2.4.1", URL, presence),
        Parameter("content_hash", "2.4.2", HASHES, presence),
    )


def _dialog(name: str, section: str, kind: Kind, cells: str) -> Parameter:
    return Parameter(name, section, kind, by_dialog_type(cells))


VCON = ObjectType(
    "vcon",
    "4",
    named(
        # `assemble` narrows this to the label of each revision.
        Parameter("vcon", "4.1.1", STRING),
        Parameter("uuid", "4.1.2", Text("uuid"), REQUIRED),
        Parameter("extensions", "4.1.3", Array(STRING)),
        Parameter("critical", "4.1.4", Array(STRING)),
        Parameter("created_at", "4.1.5", DATE, REQUIRED),
        Parameter("updated_at", "4.1.6", DATE),
        Parameter("subject", "4.1.7", STRING),
        Parameter("redacted", "4.1.8", Nested("redacted")),
        Parameter("amended", "4.1.9", Nested("amended")),
        Parameter("parties", "4.1.10", Array(Nested("party"))),
        Parameter("dialog", "4.1.11", Array(Nested("dialog"))),
        Parameter("analysis", "4.1.12", Array(Nested("analysis"))),
        Parameter("attachments", "4.1.13", Array(Nested("attachment"))),
    ),
    legacy_names={"appended": "amended", "must_support": "critical", "must_understand": "critical"},
)

REDACTED = ObjectType(
    "redacted",
    "4.1.8.1",
    named(
        Parameter("uuid", "4.1.8.1", STRING, RECOMMENDED),
        Parameter("type", "4.1.8.1", STRING, REQUIRED),
        Parameter("url", "4.1.8.1", URL),
        Parameter("content_hash", "4.1.8.1", HASHES),
    ),
    legacy_names=_OLD_HASH,
)

AMENDED = ObjectType(
    "amended",
    "4.1.9.1",
    named(
        Parameter("uuid", "4.1.9.1", STRING),
        Parameter("url", "4.1.9.1", URL),
        Parameter("content_hash", "4.1.9.1", HASHES),
    ),
    legacy_names=_OLD_HASH,
)

PARTY = ObjectType(
    "party",
    "4.2",
    named(
        Parameter("tel", "4.2.1", Text("tel")),
        Parameter("sip", "4.2.2", Text("sip")),
        Parameter("stir", "4.2.3", Text("stir")),
        Parameter("mailto", "4.2.4", Text("mailto")),
        Parameter("name", "4.2.5", STRING),
        Parameter("did", "4.2.6", Text("did")),
        Parameter("validation", "4.2.7", STRING),
        Parameter("gmlpos", "4.2.8", Text("gmlpos")),
        Parameter("civicaddress", "4.2.9", Nested("civicaddress")),
        Parameter("uuid", "4.2.10", STRING),
        Parameter("type", "4.2.11", Choice(("person", "bot", "organization"), closed=False)),
        Parameter("org", "4.2.12", STRING),
        Parameter("dept", "4.2.13", STRING),
    ),
    may_be_empty=True,
)

CIVICADDRESS = ObjectType(
    "civicaddress", "4.2.9", named(*(Parameter(name, "4.2.9", STRING) for name in _ADDRESS_PARTS))
)

DIALOG = ObjectType(
    "dialog",
    "4.3",
    named(
        Parameter("type", "4.3.1", Choice(DIALOG_TYPES, extensible=True), REQUIRED),
        _dialog("start", "4.3.2", DATE, "SSSOS"),
        _dialog("duration", "4.3.3", Number(), "OOO-O"),
        _dialog(
            "parties", "4.3.4", Either((PARTY_INDEX, Array(Either((PARTY_INDEX, Array(PARTY_INDEX), Null()))))), "SSSXO"
        ),
        _dialog("originator", "4.3.5", PARTY_INDEX, "OOOXO"),
        _dialog("recordings", "4.3.6", Array(Index("dialog", ("recording",))), "XMXXX"),
        _dialog("recording_set", "4.3.7", Index("dialog", ("recording-set",)), "OXXXX"),
        _dialog("mediatype", "4.3.8", Choice(_DIALOG_MEDIA, closed=False, syntax="mediatype"), "OXOXX"),
        _dialog("filename", "4.3.9", STRING, "OXOXX"),
        *_content("4.3.10", by_dialog_type("OXOXX")),
        _dialog("disposition", "4.3.11", Choice(_DISPOSITIONS, extensible=True), "NNNNM"),
        _dialog(
            "session_id", "4.3.12", Either((Nested("session_id"), Array(one_or_many(Nested("session_id"))))), "OOOXO"
        ),
        _dialog("party_history", "4.3.13", Array(Nested("party_history")), "OOOXO"),
        _dialog("transferee", "4.3.14", PARTY_INDEX, "XXXSX"),
        _dialog("transferor", "4.3.14", PARTY_INDEX, "XXXSX"),
        _dialog("transfer_target", "4.3.14", PARTY_INDEX, "XXXOX"),
        _dialog("original", "4.3.14", Index("dialog", _CALLS), "XXXSX"),
        _dialog("consultation", "4.3.14", Index("dialog", (*_CALLS, "incomplete")), "XXXOX"),
        _dialog("target_dialog", "4.3.14", Index("dialog", (*_CALLS, "incomplete")), "XXXSX"),
        Parameter("application", "4.3.15", STRING),
        _dialog("message_id", "4.3.16", STRING, "OXOXX"),
    ),
    variants=DIALOG_TYPES,
    legacy_names={"transfer-target": "transfer_target", "target-dialog": "target_dialog", **_OLD_CONTENT},
)

SESSION_ID = ObjectType(
    "session_id", "4.3.12", named(*(Parameter(end, "4.3.12", Text("session-uuid")) for end in ("local", "remote")))
)

PARTY_HISTORY = ObjectType(
    "party_history",
    "4.3.13.1",
    named(
        Parameter("party", "4.3.13.1", PARTY_INDEX, REQUIRED),
        Parameter("time", "4.3.13.1", DATE, REQUIRED),
        Parameter("event", "4.3.13.1", Choice(_EVENTS, extensible=True), REQUIRED),
        Parameter("button", "4.3.13.1", STRING),
    ),
    legacy_names={"dtmf": "button"},
)

ATTACHMENT = ObjectType(
    "attachment",
    "4.4",
    named(
        Parameter("purpose", "4.4.1", STRING),
        Parameter("start", "4.4.2", DATE, REQUIRED),
        Parameter("party", "4.4.3", PARTY_INDEX, REQUIRED),
        Parameter("dialog", "4.4.4", DIALOG_INDEX, REQUIRED),
        Parameter("mediatype", "4.4.5", MEDIATYPE),
        Parameter("filename", "4.4.6", STRING),
        *_content("4.4.7"),
    ),
    legacy_names={"type": "purpose", **_OLD_CONTENT},
)

ANALYSIS = ObjectType(
    "analysis",
    "4.5",
    named(
        Parameter("type", "4.5.1", Choice(_ANALYSIS_TYPES, closed=False), REQUIRED),
        Parameter("dialog", "4.5.2", one_or_many(DIALOG_INDEX)),
        Parameter("attachment", "4.5.3", one_or_many(Index("attachments"))),
        Parameter("mediatype", "4.5.4", MEDIATYPE),
        Parameter("filename", "4.5.5", STRING),
        Parameter("vendor", "4.5.6", STRING, REQUIRED),
        Parameter("product", "4.5.7", STRING),
        Parameter("schema", "4.5.8", STRING),
        *_content("4.5.9"),
    ),
    legacy_names={"schema_version": "schema", **_OLD_CONTENT},
)

OBJECTS = (VCON, REDACTED, AMENDED, PARTY, CIVICADDRESS, DIALOG, SESSION_ID, PARTY_HISTORY, ATTACHMENT, ANALYSIS)
