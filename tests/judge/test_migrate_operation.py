"""The judge of `migrate`, against migrators with one fault each."""

import json

import pytest

from conformance.extensions.discovery import get_draft
from conformance.judge.checks.migrating import check_migrate
from conformance.judge.exchange import Exchange
from conformance.migration.api import migrate
from conformance.transports.interface import Answer
from conformance.util import pointers
from conformance.vectors.manifest import Fact, Vector
from conformance.vectors.sets import VectorSet, golden_set
from tests.legacy_documents import DIGEST, EVENTFUL, OLDEST, OLDEST_UPGRADED, PRIOR, UUID, at, call, dumped, vcon

GONE = object()


def judged(sent, returned, to, **fields):
    vector = Vector(id="old", file="", summary="", section="7", pointer="", valid=True, expect="accept", **fields)
    vectors = VectorSet(get_draft(to), {"old": vector}, {"old": sent, "new": dumped(OLDEST_UPGRADED)})
    return check_migrate(Exchange(vectors, "migrate", vector, {vector.id: Answer("ok", returned)}))


def faults_of(source, to, edits, **fields):
    """Of a migrator that gets everything right and then makes the edits."""
    document = json.loads(migrate(dumped(source), to).document)
    for pointer, value in edits.items():
        parent, _, last = pointer.rpartition("/")
        holder = pointers.resolve(document, parent)
        step = int(last) if isinstance(holder, list) else last
        if value is GONE:
            del holder[step]
        else:
            holder[step] = value(holder[step]) if callable(value) else value
    return judged(dumped(source), dumped(document), to, **fields)


@pytest.mark.parametrize(
    ("edits", "section", "words"),
    [
        ({"/vcon": "0.4.0"}, "4.1.1", "vcon.vcon.enum"),
        ({"/events/1/transferee": GONE, "/events/1/consultation": GONE}, "4.3.9", "transferee"),
        ({"/sessions": GONE, "/events": GONE, "/analysis/0/sessions": GONE}, "4.1.10", "sessions"),
        ({"/dialog/4/originator": 2}, "A", "legacy name originator"),
        ({"/dialog/0/party_history": EVENTFUL["dialog"][0]["party_history"], "/events/0": GONE}, "A", "party_history"),
        ({"/dialog/3": EVENTFUL["dialog"][3], "/events": lambda events: events[:1]}, "A", "keeps a transfer"),
        ({"/dialog/3": GONE}, "A", "dialog at their indices"),
        ({"/dialog/6": {"type": "recording"}}, "A", "empty dialog"),
        ({"/dialog/4/body": "Bye"}, "4.5.7", "changes dialog.body"),
        ({"/dialog/4/encoding": GONE}, "2.3.2", "loses dialog.encoding"),
        ({"/parties": lambda parties: [{}, *parties]}, "A", "parties at their indices"),
        ({"/analysis/0/vendor": GONE}, "4.7.8", "loses analysis.vendor"),
        ({"/sessions/5/dialog": [], "/sessions/6/dialog": [0, 1, 2, 4]}, "A", "out of every session"),
        ({"/sessions/0/dialog": [1], "/sessions/6/dialog": [0]}, "A", "recordings of a recording-set"),
        ({"/dialog/4/parties": [0]}, "A", "parties of text dialogs to the originator"),
        ({"/dialog/5/parties": [1, 0]}, "A", "parties of incomplete dialogs to the originator"),
        ({"/sessions/4/parties": [2], "/sessions/6/parties": [2]}, "A", "former parties of text"),
        ({"/events/0": GONE}, "A", "makes no event"),
        ({"/events/0/button": "6"}, "A", "makes no event"),
        ({"/events/0/sessions": 2}, "A", "does not tie"),
        ({"/events/0/type": GONE, "/events/0/event": "keydown"}, "A", "legacy name event"),
        ({"/events": lambda events: events[:1]}, "A", "no transfer event"),
        ({"/events": lambda events: events + events[1:]}, "A", "more than two"),
        ({"/events/1/party": 0, "/events/2/party": 0}, "A", "does not keep the transferor"),
        ({"/events/2/target_session": 2}, "A", "does not lead"),
        ({"/amended_from": GONE}, "4.1.9", "loses amended_from"),
        ({"/amended_from": GONE, "/amended": {"uuid": PRIOR}}, "A", "legacy name amended"),
    ],
)
def test_each_broken_invariant_is_found(edits, section, words):
    first, *others = faults_of(EVENTFUL, "core-05", edits)
    assert (first.severity, first.section.removesuffix(".1") if section == "A" else first.section) == ("error", section)
    assert words in first.message
    # Only the row with two missing parameters has two causes.
    assert len(others) == ("/events/1/consultation" in edits)


@pytest.mark.parametrize(
    "edits",
    [
        {"/dialog/4/parties": 2, "/events/0/sessions": [1, 6], "/events/0/time": "2025-03-04T11:02:00+01:00"},
        {"/vcon": GONE, "/updated_at": at(30), "/events/1": GONE},
        {"/uuid": PRIOR.replace("47", "48"), "/amended_from": {"uuid": UUID}},
        {
            "/sessions": [{"parties": [0, 1, 2], "dialog": [0, 1, 2, 4, 5]}],
            "/events": lambda events: [
                event | {name: 0 for name in ("sessions", "consultation", "target_session") if name in event}
                for event in events
            ],
        },
    ],
)
def test_other_right_answers_pass(edits):
    assert faults_of(EVENTFUL, "core-05", edits) == []


def test_a_lost_originator_is_an_error_only_where_one_session_could_have_kept_it():
    edits = {"/sessions/0/originator": GONE}
    (fault,) = faults_of(vcon(dialog=[call(originator=1)]), "core-05", edits)
    assert fault.severity == "error"
    two = vcon(dialog=[call(originator=1), call()])
    (fault,) = faults_of(two, "core-05", edits | {"/sessions/2/parties": [0, 1]})
    assert fault.severity == "warning"


@pytest.mark.parametrize("upgrade", ["new", None])
@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ({}, []),
        ({"/dialog/0/content_hash": lambda token: [token]}, []),
        ({"/vcon": "0.0.1"}, [("writes-invalid", "4.1.1")]),
        ({"/dialog/0/mediatype": GONE, "/dialog/0/mimetype": "audio/x-wav"}, [("writes-invalid", "7")]),
        (
            {"/dialog/0/content_hash": GONE, "/dialog/0/alg": "SHA-512", "/dialog/0/signature": DIGEST},
            [("writes-invalid", "7")],
        ),
        ({"/dialog/0/mediatype": GONE}, [("data-lost", "4.3.8")]),
        ({"/dialog/0/content_hash": f"sha512-B{DIGEST[1:]}"}, [("data-changed", "2.4.2")]),
        ({"/subject": GONE}, [("data-lost", "4.1.7")]),
        ({"/dialog/0/start": at(9)}, [("data-changed", "4.3.2")]),
    ],
)
def test_an_upgrade_to_core04_has_one_gap_for_one_fault(edits, expected, upgrade):
    facts = (Fact("/dialog/0/content_hash", (f"sha512-{DIGEST}",)),)
    faults = faults_of(OLDEST, "core-04", edits, facts=facts, upgrade=upgrade)
    assert [(fault.kind, fault.section) for fault in faults] == expected
    assert all(fault.severity == "error" for fault in faults)


def test_an_error_that_no_upgrade_can_remove_is_no_fault():
    source = vcon("0.0.1", dialog=[call(url="https://media.invalid/a", alg="LMOTS", signature=DIGEST)])
    assert [fault.severity for fault in faults_of(source, "core-04", {})] == ["warning"]


@pytest.mark.parametrize("draft", ["0.0.2", "core-04"])
def test_an_attachment_of_001_can_stay_without_a_dialog_but_not_get_a_wrong_one(draft):
    golden = golden_set(draft)
    vector = golden.vectors["legacy.mimetype.attachment"]
    upgraded = json.loads(golden.data[vector.upgrade])

    def faults():
        return check_migrate(Exchange(golden, "migrate", vector, {vector.id: Answer("ok", dumped(upgraded))}))

    upgraded["attachments"][0]["dialog"] = 1
    assert faults()
    del upgraded["attachments"][0]["dialog"]
    assert faults() == []


def test_a_transfer_without_a_target_need_not_get_one():
    source = json.loads(golden_set("core-04").data["table.transfer.transfer_target.absent"])
    assert faults_of(source, "core-05", {"/events/0/transfer_target": GONE, "/parties/3": GONE}) == []


def test_output_that_is_not_json():
    assert [fault.rule for fault in judged(dumped(OLDEST), b"{", "core-04")] == ["json.syntax"]


def test_each_clearly_valid_core04_vector_becomes_valid_core05_and_keeps_the_invariants():
    golden = golden_set("core-04")
    vectors = [v for v in golden.vectors.values() if v.expect == "accept" and v.forms == ("unsigned",)]
    documents = {vector.id: golden.data[vector.id] for vector in vectors if "roundtrip" in vector.operations}
    assert len(documents) > 400
    for name, data in documents.items():
        migration = migrate(data, "core-05")
        assert (migration.errors, judged(data, migration.document, "core-05")) == ([], []), name
        assert migrate(migration.document, "core-05").document == migration.document, name


@pytest.mark.parametrize("draft", ["0.0.2", "core-04"])
def test_on_the_legacy_vectors_the_reference_passes_and_doing_nothing_fails(draft):
    golden = golden_set(draft)
    vectors = [vector for vector in golden.vectors.values() if "migrate" in vector.operations]
    assert vectors

    def faults(vector, returned):
        return check_migrate(Exchange(golden, "migrate", vector, {vector.id: Answer("ok", returned)}))

    for vector in vectors:
        sent = golden.data[vector.id]
        assert faults(vector, migrate(sent, draft).document) == [], vector.id
        if json.loads(sent).get("vcon") not in (None, golden.draft.syntax):
            assert faults(vector, sent), vector.id
