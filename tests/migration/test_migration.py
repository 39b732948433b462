import gzip
import json
from pathlib import Path

import pytest

from conformance.migration.api import Refused, migrate
from conformance.migration.explanations import UNFORESEEN
from conformance.util import pointers
from tests.legacy_documents import (
    DIGEST,
    EVENTFUL,
    LOCAL,
    OLDEST,
    OLDEST_UPGRADED,
    PRIOR,
    REMOTE,
    at,
    call,
    dumped,
    text,
    vcon,
)

URL = "https://media.invalid/a"
TRANSFER = {"type": "transfer", "start": at(4)}


def upgraded(document, to="core-04"):
    return json.loads(migrate(dumped(document), to).document)


def test_the_oldest_syntax_is_upgraded_with_a_note_for_each_change():
    migration = migrate(dumped(OLDEST))
    assert json.loads(migration.document) == OLDEST_UPGRADED
    assert not migration.errors
    assert {(note.action, note.pointer) for note in migration.notes} == {
        *(("renamed", pointer) for pointer in ("/vcon", "/appended", "/dialog/0/mimetype", "/dialog/0/signature")),
        ("dropped", "/dialog/0/alg"),
    }


def test_the_target_002_takes_only_the_first_step():
    result = upgraded(OLDEST, "0.0.2")
    assert (result["vcon"], result["appended"], result["dialog"]) == (
        "0.0.2",
        {"uuid": PRIOR},
        OLDEST_UPGRADED["dialog"],
    )


@pytest.mark.parametrize(
    ("members", "pointer", "expected"),
    [
        ({"vcon": "1.0"}, "/vcon", "0.4.0"),
        ({"must_support": ["a"], "must_understand": ["b", "a"]}, "/critical", ["a", "b"]),
        ({"extensions": ["wtf"]}, "/extensions", ["wtf_transcription"]),
        ({"parties": [{"role": "agent"}]}, "/extensions", ["CC"]),
        ({"attachments": [{"type": "invoice"}]}, "/attachments/0", {"purpose": "invoice"}),
        ({"dialog": [call()], "attachments": [{"purpose": "a"}]}, "/attachments/0/dialog", 0),
        ({"dialog": [call(), call()], "attachments": [{"purpose": "a"}]}, "/attachments/0/dialog", None),
        ({"attachments": [{"body": {}, "encoding": "none"}]}, "/attachments/0/mediatype", "application/json"),
        ({"analysis": [{"schema_version": "2"}]}, "/analysis/0", {"schema": "2"}),
        ({"dialog": [call(type="video")]}, "/dialog/0/type", "recording"),
        ({"dialog": [call(type="video")], "extensions": ["mine"]}, "/dialog/0/type", "video"),
        ({"dialog": [text(encoding=None)]}, "/dialog/0/encoding", "none"),
        ({"dialog": [call(body="AAAA", mimetype="audio/ogg")]}, "/dialog/0/encoding", "base64url"),
        ({"dialog": [call(body="AAAA")]}, "/dialog/0/encoding", None),
        ({"dialog": [call(body="AA==", encoding="base64")]}, "/dialog/0/encoding", "base64url"),
        ({"dialog": [call(alg="SHA-512", signature="00" * 64)]}, "/dialog/0/content_hash", f"sha512-{DIGEST}"),
        ({"dialog": [call(alg="SHA-512", signature=f"{DIGEST}==")]}, "/dialog/0/content_hash", f"sha512-{DIGEST}"),
        ({"dialog": [call(alg="LMOTS", signature=DIGEST)]}, "/dialog/0/signature", DIGEST),
        ({"dialog": [call(session_id=f"{LOCAL};remote={REMOTE}")]}, "/dialog/0/session_id/remote", REMOTE),
        ({"dialog": [call(session_id=[LOCAL, None])]}, "/dialog/0/session_id/1", {}),
        ({"dialog": [call(session_id="call-7")]}, "/dialog/0/session_id", "call-7"),
        ({"dialog": [call(start="2025-03-04 10:00:00+0100")]}, "/dialog/0/start", "2025-03-04T10:00:00+01:00"),
        ({"dialog": [call(party_history=[{"event": "dtmfup"}])]}, "/dialog/0/party_history/0/event", "keyup"),
        ({"dialog": [TRANSFER | {"transfer-target": [2]}]}, "/dialog/0/transfer_target", 2),
        ({"dialog": [TRANSFER | {"target-dialog": -1, "message_id": ""}]}, "/dialog/0", TRANSFER),
        ({"dialog": [call(), call(), TRANSFER | {"original": [0, 1]}]}, "/dialog/3/recordings", [0, 1]),
        ({"dialog": [{}, TRANSFER | {"original": 0}]}, "/dialog/0", {"type": "recording"}),
    ],
)
def test_a_step_to_core04(members, pointer, expected):
    assert pointers.resolve(upgraded(vcon("0.0.1") | members), pointer) == expected


def test_an_old_name_that_says_the_same_as_the_new_one_is_dropped():
    migration = migrate(dumped(vcon(dialog=[text(mimetype="text/plain")])))
    assert json.loads(migration.document)["dialog"] == [text()]
    assert [(note.action, note.value) for note in migration.notes] == [("dropped", '"text/plain"')]


def test_what_cannot_be_known_stays_an_explained_error():
    document = vcon("0.0.1", dialog=[call(start="2025-03-04T10:00:00", url=URL)])
    del document["created_at"]
    migration = migrate(dumped(document))
    assert json.loads(migration.document) == document | {"vcon": "0.4.0"}
    explained = {note.rule: note.message for note in migration.notes if note.action == "unresolved"}
    assert explained.keys() == {"vcon.created_at.required", "date.syntax", "content.hash.required"}
    assert explained.keys() == {error.rule for error in migration.errors}
    assert "time zone" in explained["date.syntax"]


@pytest.mark.parametrize("to", ["core-04", "core-05"])
def test_bodies_and_numbers_keep_their_spelling(to):
    body = rb'{ "mimetype":1.10, "n":123456789012345678901234567890,"n":1E400, "s":"\u00e9\ud800"}'
    document = dumped(vcon("0.0.1", dialog=[text(body="BODY", duration="LONG", extra="ODD")]))
    document = document.replace(b'"BODY"', body).replace(b'"LONG"', b"1.50e1").replace(b'"ODD"', rb'[-0,"\udc00"]')
    result = migrate(document, to).document
    assert body in result
    assert rb'"duration":1.50e1,"extra":[-0,"\udc00"]' in result


def test_a_repeated_name_a_byte_order_mark_and_gzip():
    document = b'\xef\xbb\xbf{"subject": "same",\r\n"subject": "same",' + dumped(vcon())[1:]
    migration = migrate(gzip.compress(document), "CORE-04")
    assert json.loads(migration.document.decode()) == vcon(subject="same")
    assert [note.pointer for note in migration.notes] == ["", "/subject"]


@pytest.mark.parametrize(
    ("document", "reason"),
    [
        (dumped({"payload": "e30", "signatures": []}), "signed"),
        (dumped({"ciphertext": "AA", "recipients": []}), "encrypted"),
        (b"eyJhbGciOiJub25lIn0.e30.AA", "signed or encrypted"),
        (b'{"meta":[{"a":1,"a":2}],' + dumped(vcon())[1:], '"/meta/0/a" is written twice'),
        (b"PK\x03\x04\x14\x00\xff", "a zip archive"),
        (dumped(vcon("0.5.0")), "downgrade"),
        (dumped(vcon(None, sessions=[{}])), "downgrade"),
        (dumped({"name": "a package"}), "not a vCon"),
        (b"[]", "not a vCon"),
        (b"{", "not JSON"),
        (b'{"a": "// \\" #", "b": NaN}', "no NaN"),
        (b"// Exported\n{}", "no comments"),
        (b"```json\n{}\n```", "Markdown fence"),
        (b"{}\r{}\r", "carriage return"),
        (b"\x1f\x8b", "corrupt"),
    ],
)
def test_refusals(document, reason):
    with pytest.raises(Refused, match=reason):
        migrate(document)


def test_sessions_and_events():
    migration = migrate(dumped(EVENTFUL), "core-05")
    result = json.loads(migration.document)
    assert not migration.errors
    assert [session["dialog"] for session in result["sessions"]] == [[1, 2], [0], [1], [2], [4], [5], [0, 1, 2, 4, 5]]
    assert [(event["type"], event["time"], event["sessions"]) for event in result["events"]] == [
        ("keydown", at(2), 1),
        ("consultation-start", at(3), 1),
        ("consultative-transfer", at(4), 1),
    ]
    assert [dialog.get("parties") for dialog in result["dialog"][3:]] == [None, [2], [1], None]
    assert result["analysis"][0]["sessions"] == 0


def test_a_chat_is_one_session_and_the_sender_keeps_its_session_id():
    ids = [{"local": LOCAL, "remote": REMOTE}, {"local": REMOTE, "remote": LOCAL}]
    result = upgraded(vcon(dialog=[text(), text(originator=1, session_id=ids)]), "core-05")
    assert result["sessions"] == [{"parties": [0, 1], "dialog": [0, 1], "start": at(1)}]
    assert result["dialog"][1] == text(parties=[1], session_id=ids[1:])


def test_unknown_parties_and_calls_of_a_transfer_become_placeholders():
    result = upgraded(vcon(dialog=[TRANSFER | {"target_dialog": -1}]), "core-05")
    (event,) = result["events"]
    assert event["type"] == "blind-transfer"
    assert result["parties"][event["party"]] == result["sessions"][event["target_session"]] == {}


def test_a_transfer_without_any_time_is_not_given_one():
    migration = migrate(dumped(vcon(dialog=[{"type": "transfer", "transferor": 0}])), "core-05")
    assert [error.rule for error in migration.errors] == ["event.time.required"]


def test_a_label_of_050_on_the_old_structure_is_not_believed():
    assert upgraded(EVENTFUL | {"vcon": "0.5.0"}, "core-05") == upgraded(EVENTFUL, "core-05")


@pytest.mark.shared
@pytest.mark.parametrize("to", ["core-04", "core-05"])
def test_each_real_file_becomes_valid_or_has_its_errors_explained(to):
    corpus = Path(__file__).parents[3] / "shared" / "corpus"
    paths = [path for path in corpus.rglob("*") if path.suffix in (".json", ".vcon")]
    assert len(paths) >= 145
    for path in paths:
        migration = migrate(path.read_bytes(), to)
        explained = {(note.rule, note.pointer) for note in migration.notes if UNFORESEEN not in note.message}
        assert {(error.rule, error.pointer) for error in migration.errors} <= explained, path
        assert migrate(migration.document, to).document == migration.document, path
