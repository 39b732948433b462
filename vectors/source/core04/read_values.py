"""Questions on the plain value of a parameter, on finding an element by one, and on where content is."""

from conformance.util import pointers
from conformance.vectors.manifest import Fact
from vectors.source import jose
from vectors.source.case import Case, origin
from vectors.source.core04.bases import (
    AMENDED,
    ANALYSIS,
    ANALYSIS_OBJECT,
    ATTACHMENT,
    ATTACHMENT_OBJECT,
    CREATED,
    EXTERNAL,
    EXTERNAL_DIALOG,
    HASH,
    INCOMPLETE,
    INCOMPLETE_DIALOG,
    MINIMAL,
    ORIGINS,
    PRIOR_UUID,
    RECORDING,
    REDACTED,
    START,
    TEXT,
    TEXT_DIALOG,
    TRANSFER,
    TWO_PARTIES,
    URL,
    UUID,
)
from vectors.source.edits import Edit, put
from vectors.source.questions import ANN, BOB, CAT, FOUR_PARTIES, ask


def _ask_value(twin: Case, id: str, summary: str, pointer: str, answer: object, *edits: Edit) -> None:
    at, _, name = pointer.rpartition("/")
    ask(twin, f"value.{id}", summary, {"question": "value", "at": at, "name": name}, answer, *edits, about=pointer)


SESSION = {"local": "ab30317f1a784dc48ff824d0d3715d86", "remote": "47755a9de7794ba387653f2099600ef2"}
for twin, name, pointer, value in (
    (MINIMAL, "subject", "/subject", 'A "late" parcel for Zoë'),
    (MINIMAL, "updated_at", "/updated_at", "2025-03-04T16:15:00.250+05:00"),
    (TWO_PARTIES, "party.mailto", "/parties/1/mailto", "bob@example.com"),
    (TWO_PARTIES, "party.gmlpos", "/parties/1/gmlpos", "52.52 13.405"),
    (TEXT, "dialog.filename", "/dialog/0/filename", "hello.txt"),
    (TEXT, "dialog.message_id", "/dialog/0/message_id", "<17@example.com>"),
    (RECORDING, "dialog.duration", "/dialog/0/duration", 0.001),
    (RECORDING, "dialog.session_id", "/dialog/0/session_id", SESSION),
    (ATTACHMENT, "attachment.filename", "/attachments/0/filename", "order.txt"),
    (ANALYSIS, "analysis.product", "/analysis/0/product", "Summariser 2"),
):
    _ask_value(twin, name, f"`{pointers.split(pointer)[-1]}` as it was written", pointer, value, put(pointer, value))
    _ask_value(twin, f"{name}.absent", f"No `{pointers.split(pointer)[-1]}`", pointer, None)

for twin, name, summary, pointer, answer in (
    (MINIMAL, "created_at", "When the vCon was made", "/created_at", CREATED),
    (TEXT, "dialog.start", "When a message was sent", "/dialog/0/start", START),
    (TWO_PARTIES, "party.tel", "The second party's number", "/parties/1/tel", BOB),
    (TEXT, "dialog.type.text", "The type of a message", "/dialog/0/type", "text"),
    (RECORDING, "dialog.type.recording", "The type of a recording", "/dialog/0/type", "recording"),
    (INCOMPLETE, "dialog.type.incomplete", "The type of a failed call", "/dialog/0/type", "incomplete"),
    (TRANSFER, "dialog.type.transfer", "The type of a transfer", "/dialog/2/type", "transfer"),
    (INCOMPLETE, "dialog.disposition", "Why a call failed", "/dialog/0/disposition", "no-answer"),
    (EXTERNAL, "dialog.url", "Where a recording is", "/dialog/0/url", URL),
    (EXTERNAL, "dialog.content_hash", "The hash of a recording", "/dialog/0/content_hash", HASH),
    (TEXT, "dialog.content_hash.absent", "No hash beside an inline body", "/dialog/0/content_hash", None),
    (ANALYSIS, "analysis.vendor", "Who made an analysis", "/analysis/0/vendor", "Example"),
):
    _ask_value(twin, name, summary, pointer, answer)

for name, stated in (("start", START), ("duration", 2.5)):
    edit = put("/dialog/0/duration", 2.5)
    _ask_value(TEXT, f"dialog.typed.{name}", f"The `{name}` of a typed message", f"/dialog/0/{name}", stated, edit)

NAMES = ["example", "example-too"]
_ask_value(MINIMAL, "extensions", "Two extensions", "/extensions", NAMES, put("/extensions", NAMES))
for name in ("extensions", "critical"):
    _ask_value(MINIMAL, f"{name}.absent", f"No `{name}`", f"/{name}", None)

for name, twin in (("redacted", REDACTED), ("amended", AMENDED)):
    arguments = {"question": "prior", "name": name}
    ask(twin, f"prior.{name}", f"A version that was {name}", arguments, PRIOR_UUID, about=f"/{name}/uuid")
    ask(TEXT, f"prior.{name}.none", f"A version that was not {name}", arguments, None, about=f"/{name}")

for twin, name, summary, is_external in (
    (TEXT, "text", "An inline message", False),
    (RECORDING, "inline", "An inline recording", False),
    (EXTERNAL, "url", "A recording at a URL", True),
):
    arguments = {"question": "external", "at": "/dialog/0"}
    ask(twin, f"external.{name}", summary, arguments, is_external, about="/dialog/0", section="2.4")

ANALYSES = [ANALYSIS_OBJECT, ANALYSIS_OBJECT | {"type": "translation", "body": "Hallo"}]
ATTACHMENTS = [ATTACHMENT_OBJECT, ATTACHMENT_OBJECT | {"purpose": "invoice"}]
DIALOGS = [TEXT_DIALOG, EXTERNAL_DIALOG, INCOMPLETE_DIALOG]
for name, edit, parameter, first, later, place, missing in (
    ("party", FOUR_PARTIES, "tel", ANN, CAT, 2, "+12025550199"),
    ("dialog", put("/dialog", DIALOGS), "type", "text", "recording", 1, "transfer"),
    ("attachment", put("/attachments", ATTACHMENTS), "purpose", "notes", "invoice", 1, "contract"),
    ("analysis", put("/analysis", ANALYSES), "type", "summary", "translation", 1, "sentiment"),
):
    about = f"{edit.pointer}/0/{parameter}"
    for id, summary, wanted, found in (
        ("first", f"The first {name}, by its `{parameter}`", first, [0]),
        ("later", f"A later {name}, by its `{parameter}`", later, [place]),
        ("none", f"A `{parameter}` that no {name} has", missing, []),
    ):
        arguments = {"question": "find", "at": edit.pointer, "name": parameter, "content": wanted.encode().hex()}
        ask(TEXT, f"find.{name}.{id}", summary, arguments, found, edit, about=about)
    if name != "party":
        ask(TWO_PARTIES, f"find.{name}.absent", f"No {name} at all", arguments, [], about=edit.pointer)
arguments = {"question": "find", "at": "/parties", "name": "mailto", "content": b"bob@example.com".hex()}
edit = put("/parties/1/mailto", "bob@example.com")
ask(TEXT, "find.party.sparse", "A party after one that lacks the parameter", arguments, [1], edit, about=edit.pointer)

# The headers carry the uuid so that it can be read without opening the form.
SIGNED = origin(ORIGINS, "read.uuid.signed", "The uuid of a signed form", jose.sign(TEXT.document), "5.2.2")
SIGNED.using(operations=("read",), arguments={"question": "uuid"}, facts=(Fact("", (UUID,)),))
SIGNED.using(forms=("signed",), inner=TEXT.id, identity="signer")
SEALED = origin(ORIGINS, "read.uuid.encrypted", "The uuid of an encrypted form", jose.encrypt(SIGNED.document), "5.3.1")
SEALED.using(**SIGNED.fields).using(forms=("encrypted", "signed"), inner=SIGNED.id, identity="recipient")
