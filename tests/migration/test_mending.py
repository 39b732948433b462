"""What is mended without any assumption, and why the rest is left."""

import base64
import json

import pytest

from conformance.migration.api import Refused, migrate
from conformance.util import pointers
from tests.legacy_documents import DIGEST, at, call, dumped, text, vcon

AUDIO = b"RIFF\xfb\xff\xfe" * 20
STANDARD, URL_SAFE = base64.b64encode(AUDIO).decode(), base64.urlsafe_b64encode(AUDIO).decode().rstrip("=")
GRANT = {"purpose": "recording", "granted": True, "granted_at": at(0)}
BASIS = {
    "purpose": "lawful_basis",
    "start": at(0),
    "party": 1,
    "encoding": "json",
    "body": {"lawful_basis": "consent", "expiration": None, "purpose_grants": [GRANT]},
}
NOTE = {"purpose": "note", "start": at(0), "party": 0}


def recording(**members):
    return {"dialog": [call(mediatype="audio/x-wav") | members]}


def with_basis(basis=BASIS, **members):
    return {"extensions": ["lawful_basis"], "attachments": [basis]} | members


@pytest.mark.parametrize(
    ("members", "pointer", "expected"),
    [
        (with_basis(), "/attachments/0/dialog", 0),
        (with_basis(BASIS | {"party": None}, parties=[{}]), "/attachments/0/party", 0),
        (recording(start="Tue, 03 Feb 2026 09:00:00 +0100"), "/dialog/0/start", "2026-02-03T09:00:00+01:00"),
        (recording(start="3 Feb 2026 09:00 PST"), "/dialog/0/start", "2026-02-03T09:00:00-08:00"),
        (recording(start="20260203T0900+01"), "/dialog/0/start", "2026-02-03T09:00:00+01:00"),
        ({"dialog": [text(encoding="None")]}, "/dialog/0", text()),
        (recording(body=STANDARD, encoding="base64"), "/dialog/0/body", URL_SAFE),
        (recording(body=base64.encodebytes(AUDIO).decode(), encoding="Base64url"), "/dialog/0/body", URL_SAFE),
        (recording(body=f"{URL_SAFE}="), "/dialog/0/body", URL_SAFE),
        (recording(body=f"data:audio/x-wav;base64,{STANDARD}"), "/dialog/0/body", URL_SAFE),
        ({"dialog": [text(body="Not base64 at all.", encoding="base64")]}, "/dialog/0/encoding", "none"),
        ({"analysis": [{"type": "a", "vendor": "b", "body": "late_delivery"}]}, "/analysis/0/encoding", "none"),
        (
            {"attachments": [NOTE | {"body": "e30=", "encoding": "base64"}]},
            "/attachments/0/mediatype",
            "application/json",
        ),
        ({"dialog": [text(disposition="ANSWERED")]}, "/dialog/0", text(meta={"disposition": "ANSWERED"})),
        (recording(mediatype="wav", type="call"), "/dialog/0", call(mediatype="audio/x-wav")),
        (recording(duration_ms=1500), "/dialog/0/duration", 1.5),
        (recording(duration_ms="4.1"), "/dialog/0/duration", 0.0041),
        (recording(duration=[1.5]), "/dialog/0/duration", 1.5),
        (recording(start="2026-02-03T09:00:00.5+00:00Z"), "/dialog/0/start", "2026-02-03T09:00:00.5Z"),
        ({"dialog": [text(body="Thankyou", encoding=None)]}, "/dialog/0/encoding", "none"),
        ({"dialog": [{"type": "transfer", "start": at(4), "message_id": "m"}]}, "/dialog/0/meta/message_id", "m"),
        (recording(duration="12.5", originator=[1]), "/dialog/0", recording(duration=12.5, originator=1)["dialog"][0]),
        (
            recording(url="https://media.invalid/a é", content_hash=[f"SHA512:{DIGEST}=="]),
            "/dialog/0/url",
            "https://media.invalid/a%20%C3%A9",
        ),
        ({"parties": {"name": "Kim", "email": "k@a.invalid"}}, "/parties", [{"name": "Kim", "mailto": "k@a.invalid"}]),
        (recording(url="https://media.invalid/a", content_hash=DIGEST), "/dialog/0/content_hash", f"sha512-{DIGEST}"),
        (recording(parties=["0", [1, "2"]]), "/dialog/0/parties", [0, [1, 2]]),
        ({"attachments": [NOTE | {"body": "JVBERi0xLjQKJQ=="}]}, "/attachments/0/mediatype", "application/pdf"),
        ({"extensions": "wtf"}, "/extensions", ["wtf_transcription"]),
    ],
)
def test_it_comes_out_valid(members, pointer, expected):
    migration = migrate(dumped(vcon() | members))
    assert (pointers.resolve(json.loads(migration.document), pointer), migration.errors) == (expected, [])
    assert "assumed" not in {note.action for note in migration.notes}
    assert migrate(migration.document).document == migration.document


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        (with_basis(dialog=[call(), call()]), "names none of several dialogs"),
        (with_basis(BASIS | {"party": None}), "names no party"),
        (with_basis(BASIS | {"body": BASIS["body"] | {"expiration": "never"}}), "content of a body"),
        (recording(start="Mon, 03 Feb 2026 09:00:00 +0100"), "makes one instant"),
        (recording(start="2026-02-03T09:30.5Z"), "is not a Date"),
        (recording(start="2026-02-03T09:30:00+01:00Z"), "makes one instant"),
        (recording(start=1770109200), "no value of the right kind"),
        *((recording(body=body, encoding="base64"), "not whole base64") for body in ("AA+_", "AAAAA", "AA=", "AA...")),
        ({"dialog": [text(body="AAAA AAAA AAAA", encoding="base64url")]}, "plain words or base64"),
        ({"dialog": [text(body="SGVsbG8gd29ybGQ=", encoding=None)]}, "do not settle the encoding"),
        ({"dialog": [text(type="incomplete", disposition="busy")]}, "removing it would lose a value"),
        (recording(url="https://media.invalid/100%", content_hash=f"sha512-{DIGEST}"), "no other spelling"),
        ({"analysis": [{"type": "a", "vendor": "b", "body": "positive"}]}, "do not settle the encoding"),
        ({"dialog": [call(type="incomplete", disposition="ANSWERED")]}, "no value on the list"),
        ({"dialog": [text(disposition="ANSWERED", meta={"disposition": "other"})]}, "no value on the list"),
        ({"attachments": [NOTE | {"body": "T2dnUwAC", "encoding": "base64url"}]}, "does not settle its media type"),
        ({"parties": {"caller": {"name": "Kim"}}}, "no value of the right kind"),
        ({"uuid": None, "id": vcon()["uuid"]}, '"id" may be meant as it'),
    ],
)
def test_what_would_take_a_guess_is_left_with_a_true_reason(members, reason):
    document = vcon() | members
    migration = migrate(dumped(document))
    result = json.loads(migration.document)
    assert migration.errors
    for error in migration.errors:
        assert pointers.resolve(result, error.pointer) == pointers.resolve(document, error.pointer)
    assert all(reason in note.message for note in migration.notes if note.rule)


@pytest.mark.parametrize("member", [b'"duration_ms":%s', b'"duration":[%s]', b'"duration_sec":%s,"duration":0.1'])
@pytest.mark.parametrize("number", [b"0.10000000000000000001", b"1e-9999999999999999999999"])
def test_a_number_never_loses_digits(member, number):
    document = dumped(vcon() | recording(duration=7)).replace(b'"duration": 7', member % number)
    assert number in migrate(document).document


def test_a_document_of_core05_without_a_label_only_gets_its_label():
    document = vcon(dialog=[text(parties=0), text(parties=1)], sessions=[{"parties": [0, 1], "dialog": [0]}])
    del document["vcon"]
    with pytest.raises(Refused, match=r"has sessions, as in syntax 0\.5\.0.* use --to core-05"):
        migrate(dumped(document))
    migration = migrate(dumped(document), "core-05")
    assert (json.loads(migration.document), migration.errors) == (document | {"vcon": "0.5.0"}, [])


@pytest.mark.parametrize("odd", [b"", b'"count":7,', b'"body":[ 1 ],', b'"list":[[{"body": "\\/"}],1.0],'])
def test_text_with_and_without_a_finding_is_written_alike(odd):
    document = b'{%s"a":[{"body": { "x":1.0 },"n":[-0,0,1E400,1.50,123456789012345678901,"\\u00e9\\u0000"]}],' % odd
    document += dumped(vcon("0.0.1"))[1:]
    result = migrate(document).document
    assert result == migrate(b"\xef\xbb\xbf" + document).document
    assert '{ "x":1.0 },"n":[-0,0,1E400,1.50,123456789012345678901,"é\\u0000"]'.encode() in result
