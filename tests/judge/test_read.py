"""`read`: the reference answers every question, and each misreading is caught at the section that fixes the meaning."""

import base64
import json
import sys
from collections import Counter
from datetime import UTC, datetime
from functools import cache

import pytest

from conformance.drafts.registry import revision_names
from conformance.judge.exchange import Exchange
from conformance.judge.grading import grade, is_scored
from conformance.judge.wording import WORDING
from conformance.runner.calls import requests_for
from conformance.transports.interface import Answer
from conformance.util import bundled, pointers
from conformance.vectors.sets import golden_set
from tests.miniatures import examine, viewed
from tests.small_suite import gaps_in

sys.path.insert(0, str(bundled.ADAPTERS / "reference"))
from questions import QUESTIONS, Asked
from questions import read as reference


def questions_of(draft):
    return [vector for vector in golden_set(draft).vectors.values() if vector.id.startswith("read.")]


def graded(draft, vector, returned):
    return grade(Exchange(golden_set(draft), "read", vector, {vector.id: Answer("ok", returned)}))


@cache
def asked_in(draft):
    """Each vector that has a question of its own, with that question as the reference takes it."""
    vectors = golden_set(draft)
    with requests_for("read", vectors.draft.core.name) as make_request:
        requests = [(vector, make_request(vector, vectors.data[vector.id])) for vector in questions_of(draft)]
    return [
        (
            vector,
            given["question"],
            Asked(given["draft"], json.loads(data), given["at"], given["name"], bytes.fromhex(given["content"])),
        )
        for vector, data, given in ((vector, request.document, request.arguments) for vector, request in requests)
    ]


def faults_of(draft, answers):
    """The faults of a reader that answers some questions in its own way, and the others as the reference does."""
    return [
        fault
        for vector, question, asked in asked_in(draft)
        for fault in graded(draft, vector, json.dumps((QUESTIONS | answers)[question](asked)).encode()).faults
    ]


@pytest.mark.parametrize("draft", [*revision_names(), "tags"])
def test_the_reference_passes_every_vector(draft):
    summary = examine(draft, ("unsigned", "signed", "encrypted"), read=reference)
    (row,) = (row for row in summary.operations if row.operation == "read")
    assert summary.gaps == []
    assert row.passed == sum(is_scored("read", each) for each in golden_set(draft).vectors.values()) > 10


def test_each_family_has_its_cases():
    common = {
        "instant",
        "body",
        "channel",
        "originator",
        "transfer",
        "hash",
        "uuid",
        "value",
        "find",
        "prior",
        "external",
        "text",
    }
    for draft in revision_names():
        families = Counter(vector.id.split(".")[1] for vector in questions_of(draft))
        has_sessions = "sessions" in golden_set(draft).draft.root.parameters
        assert families.keys() == common | ({"session", "event"} if has_sessions else {"history"})
        assert families.total() >= 150
        assert {(each.expect, each.valid, each.findings) for each in questions_of(draft)} == {("accept", True, ())}


def test_every_question_is_asked_worded_and_described():
    asked = {question for draft in ("core-05", "tags") for _, question, _ in asked_in(draft)} | {"uuid"}
    page = (bundled.VECTORS.parent / "docs/operations.md").read_text()
    kit = (bundled.VECTORS.parent / "conformance/interop/kit_readme.md").read_text().partition("## A question")[2]
    assert asked == QUESTIONS.keys()
    assert [name for name in asked if f"`{name}`" not in kit] == []
    assert [name for name in asked if f"read.{name}" not in WORDING or f"| `{name}` |" not in page] == []


def without_offset(asked):
    return datetime.fromisoformat(asked.subject[asked.name]).replace(tzinfo=UTC).timestamp()


def other_alphabet(asked):
    if asked.subject["encoding"] == "none":
        return QUESTIONS["body"](asked)
    return base64.b64decode(asked.subject["body"].replace("-", "+").replace("_", "+") + "==").hex()


def with_padding_demanded(asked):
    """Like a library whose decoder gives up on a body that lacks its padding."""
    is_short = asked.subject["encoding"] == "base64url" and len(asked.subject["body"]) % 4
    return "" if is_short else QUESTIONS["body"](asked)


def zero_for_absent(asked):
    return asked.tels(asked.subject.get("originator") or asked.subject["parties"])[0]


def roles_swapped(asked):
    return QUESTIONS["transfer"](asked._replace(name=asked.name.replace("transferee", "transferor")))


def any_reference(asked):
    return asked.durations("sessions", [each["session"] for each in asked.subject.get("sessions", ())])


def in_file_order(asked):
    times = [datetime.fromisoformat(each["time"]).timestamp() for each in asked.vcon["events"]]
    return [time for time in times if time in QUESTIONS["events"](asked)]


def up_to_next_colon(asked):
    value = QUESTIONS["tag"](asked)
    return value and value.split(":")[0]


def then(question, change):
    return lambda asked: change(QUESTIONS[question](asked))


MISREADINGS = [
    ("core-04", "instant", without_offset, "2.2"),
    ("core-04", "instant", then("instant", int), "2.2"),
    ("core-04", "body", with_padding_demanded, "2.3.2"),
    ("core-04", "external", lambda asked: "body" in asked.subject, "2.4"),
    ("core-04", "text", lambda asked: asked.subject["body"], "4.3.10"),
    ("core-04", "body", other_alphabet, "2.3.2"),
    ("core-04", "json-body", then("json-body", lambda value: value or None), "2.3.2"),
    ("core-02", "json-body", lambda asked: asked.subject["body"], "2.3.2"),
    ("core-04", "hash", lambda asked: True, "2.4.2"),
    ("0.0.1", "hash", lambda asked: False, "2.4.3"),
    ("core-04", "channels", then("channels", lambda channels: [each for each in channels if each]), "4.3.4"),
    ("core-05", "channels", then("channels", lambda channels: channels[::-1]), "4.5.4"),
    ("core-04", "parties", then("parties", lambda tels: tels[:2]), "4.3.4"),
    ("core-04", "originator", zero_for_absent, "4.3.5"),
    ("core-05", "originator", zero_for_absent, "4.2.4"),
    ("core-04", "transfer", roles_swapped, "4.3.14"),
    ("0.0.2", "transfer", roles_swapped, "4.3.11"),
    ("core-05", "transfer", roles_swapped, "4.3.9"),
    ("core-04", "event", then("event", lambda event: event | {"button": None}), "4.3.13.1"),
    ("core-05", "event", then("event", lambda event: event | {"time": event["time"] * 1000}), "4.3.1"),
    ("core-05", "dialogs", lambda asked: [each["duration"] for each in asked.vcon["dialog"]], "4.2.7"),
    ("core-05", "related", any_reference, "4.2.6"),
    ("core-05", "events", in_file_order, "4.1.12"),
    ("core-05", "sessions", lambda asked: asked.durations("sessions", asked.subject.get("sessions")), "4.3.3"),
    ("core-05", "contributors", lambda asked: asked.tels(asked.subject.get("contributors") or None), "4.3.7"),
]


@pytest.mark.parametrize(("draft", "question", "misreading", "section"), MISREADINGS)
def test_one_misreading_is_one_cause_at_its_section(draft, question, misreading, section):
    faults = faults_of(draft, {question: misreading})
    cause = (f"read.{question}", *["transferee"] * (question == "transfer"))
    assert {(f.kind, f.severity, f.section, f.cause) for f in faults} == {("data-changed", "error", section, cause)}
    assert all(fault.difference.sent != fault.difference.returned for fault in faults)


def test_each_accessor_and_each_lookup_is_a_gap_of_its_own():
    def careless_value(asked):
        return None if asked.name in ("subject", "tel") else QUESTIONS["value"](asked)

    faults = faults_of("core-04", {"value": careless_value, "find": then("find", lambda found: found or [0])})
    lookups = {("read.find", array) for array in ("parties", "dialog", "attachments", "analysis")}
    assert {fault.cause for fault in faults} == {("read.value", "subject"), ("read.value", "tel"), *lookups}
    swapped = {"prior": lambda asked: QUESTIONS["prior"](asked._replace(name="redacted"))}
    assert {fault.cause for fault in faults_of("core-04", swapped)} == {("read.prior",)}


def test_the_uuid_of_a_protected_form_is_asked_only_where_that_form_is_claimed():
    def statuses(*forms):
        view = viewed(forms=("unsigned", *forms), read=lambda data: json.dumps(json.loads(data).get("uuid")))
        return [each.status for each in view.results if each.vector == "read.uuid.signed"]

    assert (statuses(), statuses("signed")) == (["not-claimed"], ["failed"])


def test_a_wrong_tag_is_a_warning_and_no_core_vector_asks_for_one():
    assert {(fault.severity, fault.code) for fault in faults_of("tags", {"tag": up_to_next_colon})} == {
        ("warning", "read.tag")
    }
    assert {vector.severity for vector in questions_of("tags")} == {"warning"}
    assert faults_of("core-04", {"tag": up_to_next_colon}) == []


@pytest.mark.parametrize("draft", ["core-04", "core-05", "0.0.2"])
def test_echoing_the_member_passes_only_where_the_draft_says_that_it_is_the_answer(draft):
    passed = Counter()
    for vector, question, asked in asked_in(draft):
        member = pointers.resolve(asked.vcon, vector.pointer)
        if (
            question not in ("value", "prior", "text")
            and member not in (None, "")
            and not graded(draft, vector, json.dumps(member).encode()).faults
        ):
            passed[question] += 1
    assert passed == ({} if draft == "0.0.2" else {"json-body": 9})


@pytest.mark.parametrize("cut", [lambda micro: micro // 1000, lambda micro: (micro + 500) // 1000])
def test_a_clock_of_milliseconds_is_enough(cut):
    in_milliseconds = then("instant", lambda seconds: cut(round(seconds * 1e6)) / 1000)
    assert faults_of("core-04", {"instant": in_milliseconds}) == []


def test_order_case_and_the_spelling_of_numbers_are_free():
    backwards = {name: then(name, lambda answer: answer[::-1]) for name in ("parties", "sessions", "contributors")}
    respelt = {
        "body": then("body", str.upper),
        "channels": then("channels", lambda channels: [each[::-1] for each in channels]),
        "dialogs": then("dialogs", lambda durations: [float(each) for each in durations]),
    }
    assert faults_of("core-05", backwards | respelt) == []


ODD_ANSWERS = b'true "x" 1e999 [[]] [{}] [[[null]]] {} {"time":"now"} {"time":1e999}'.split()
NO_JSON = [b"", b"Hello", b"NaN", b"\xff", b"[" * 5000, b"9" * 5000]


def test_an_answer_of_another_shape_is_wrong_and_one_that_is_no_json_is_a_fault_of_its_own():
    last = {
        question: vector for vector, question, _ in asked_in("core-05") if question not in ("hash", "external", "value")
    }
    for question, vector in (last | {"uuid": golden_set("core-05").vectors["base.minimal"]}).items():
        for answers, code in ((ODD_ANSWERS, f"read.{question}"), (NO_JSON, "read.no-json")):
            assert [f.code for each in answers for f in graded("core-05", vector, each).faults] == [code] * len(answers)


def test_every_clearly_valid_vector_is_sent_and_a_critical_extension_has_to_be_refused():
    def careless(data, draft, question, at, name, content):
        vcon = json.loads(data)
        if "subject" in vcon:
            raise ValueError("no")
        if question == "uuid":
            return json.dumps(vcon["uuid"].upper() if "updated_at" not in vcon else "another")
        return json.dumps(QUESTIONS[question](Asked(draft, vcon, at, name, bytes.fromhex(content))))

    gaps = examine(read=careless).gaps
    assert {gap.kind for gap in gaps} == {"rejects-valid", "accepts-invalid", "data-changed"}
    assert [(gap.section, gap.pointer) for gap in gaps if gap.kind == "data-changed"] == [("4.1.2", "/uuid")]
    assert {gap.section for gap in gaps if gap.kind == "accepts-invalid"} == {"4.1.4"}
    sent = [each for each in golden_set("core-04").vectors.values() if "read" in each.operations and not each.inner]
    plain = {(each.expect, each.forms) for each in sent if not each.shape}
    assert plain == {("accept", ("unsigned",)), ("refuse", ("unsigned",))}
    assert len(sent) > 600


SHIM = """
import json
from datetime import datetime

def read(document, question, at, name):
    vcon = json.loads(document)
    if question == "uuid":
        return json.dumps(vcon["uuid"])
    if question == "instant" and not at:
        return json.dumps(datetime.fromisoformat(vcon[name][:19] + "+00:00").timestamp())
    raise NotImplementedError(question)
"""


def test_a_shim_leaves_questions_unanswered_and_its_misreading_is_one_gap(cli, write, tmp_path):
    write("mine/shim.py", SHIM)
    write("mine/adapter.toml", 'name = "mine"\ndrafts = ["core-04"]\n[import]\nfile = "shim.py"\n')
    done = cli("run", "mine/adapter.toml", "--vector", "read.*", "--operation", "read", "--out", "out")
    assert done.returncode == 1, done.stderr
    assert [(gap["kind"], gap["section"]) for gap in gaps_in(tmp_path / "out")["mine"]] == [("data-changed", "2.2")]
    assert "misreads the instant of a date" in done.stdout
