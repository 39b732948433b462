"""`append`: the reference passes, the other right answers pass, and each fault is one gap at its own section."""

import json
import random
import sys

import pytest

from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import get_draft
from conformance.judge.exchange import Exchange
from conformance.judge.grading import grade
from conformance.transports.interface import Answer
from conformance.util import bundled
from conformance.vectors.sets import golden_set
from tests.miniatures import examine, objects_in
from tests.mutations import damage

sys.path.insert(0, str(bundled.ADAPTERS / "reference"))
import shim as reference

ARRAYS = {"people": "parties", "exchanges": "dialog", "files": "attachments", "analyses": "analysis"}
ARRAYS["tags"] = "attachments"
OTHER_UUID = "0195a1b9-2222-8333-832a-bc92ac6830cd"


def tasks(draft):
    return [
        each for each in golden_set(draft).vectors.values() if "append" in each.operations and each.expect != "reject"
    ]


def processor(change):
    """The reference, with `change` applied to its output. That also gets the input and the array that was added to."""

    def append(document, addition, draft):
        output = json.loads(reference.append(document, addition, draft))
        change(output, json.loads(document), next(ARRAYS[word] for word in addition if addition[word]))
        return json.dumps(output).encode()

    return append


def gaps(append, draft="core-04"):
    return [(gap.kind, gap.severity, gap.section) for gap in examine(draft, append=append).gaps]


def graded(draft, operation, id, output):
    vectors = golden_set(draft)
    answer = Answer("ok", output if isinstance(output, bytes) else json.dumps(output).encode())
    return grade(Exchange(vectors, operation, vectors.vectors[id], {id: answer}))


def done(draft, vector, append=reference.append):
    return append(golden_set(draft).data[vector.id], vector.arguments["addition"], get_draft(draft).core.name)


@pytest.mark.parametrize("draft", [*revision_names(), "tags"])
def test_the_reference_passes_every_task(draft):
    taken = [each for each in tasks(draft) if each.expect == "accept" or (each.findings and each.valid)]
    results = {each.id: graded(draft, "append", each.id, done(draft, each)) for each in taken}
    assert len(results) >= (10 if draft == "tags" else 60)
    assert {id: each for id, each in results.items() if each.status != "passed" or each.faults} == {}


def only(name, change):
    return lambda output, sent, array: array == name and change(output, sent, array)


def prepend(output, sent, array):
    output[array].insert(0, output[array].pop())


def replace_array(output, sent, array):
    del output[array][:-1]


def add_twice(output, sent, array):
    output[array].append(output[array][-1])


def add_nothing(output, sent, array):
    output[array].pop()


def overwrite_same_type(output, sent, array):
    *old, new = output["analysis"]
    output["analysis"] = [each for each in old if each["type"] != new["type"]] + [new]


def lose_unknown(output, sent, array):
    for owner, holder in objects_in(get_draft("core-04"), output):
        for name in holder.keys() - owner.parameters:
            del holder[name]


def leave_updated_at(output, sent, array):
    del output["updated_at"]
    output.update({name: sent[name] for name in sent.keys() & {"updated_at"}})


def put(**members):
    return lambda output, sent, array: output.update(members)


def in_addition(name, **members):
    return only(name, lambda output, sent, array: output[array][-1].update(members))


@pytest.mark.parametrize(
    ("change", "gap"),
    [
        (prepend, ("data-changed", "error", "4.1.10")),
        (only("dialog", prepend), ("data-changed", "error", "4.1.11")),
        (only("analysis", prepend), ("data-changed", "warning", "4.1.12")),
        (replace_array, ("data-lost", "error", "4.1.10")),
        (only("attachments", replace_array), ("data-lost", "error", "4.1.13")),
        (only("analysis", overwrite_same_type), ("data-lost", "error", "4.1.12")),
        (add_twice, ("data-added", "error", "4.1.10")),
        (only("analysis", add_twice), ("data-added", "error", "4.1.12")),
        (add_nothing, ("data-lost", "error", "4.1.10")),
        (only("dialog", add_nothing), ("data-lost", "error", "4.1.11")),
        (lose_unknown, ("data-lost", "warning", "2.5")),
        (lambda output, *_: output.pop("extensions", None), ("data-lost", "error", "4.1.3")),
        (put(uuid=OTHER_UUID), ("data-changed", "error", "4.1.2")),
        (put(created_at="2026-01-01T00:00:00Z"), ("data-changed", "error", "4.1.5")),
        (leave_updated_at, ("data-changed", "warning", "4.1.6")),
        (lambda output, *_: output.pop("updated_at"), ("data-lost", "warning", "4.1.6")),
        (put(updated_at="2027-01-01 00:00:00"), ("writes-invalid", "error", "2.2")),
        (in_addition("attachments", party=7), ("data-changed", "error", "4.4.3")),
        (in_addition("analysis", vendor=None), ("data-lost", "error", "4.5.6")),
        (in_addition("parties", sip=17), ("writes-invalid", "error", "4.2.2")),
    ],
)
def test_one_fault_is_one_gap(change, gap):
    assert gaps(processor(change)) == [gap]


def test_handing_the_input_back_passes_nothing():
    assert gaps(lambda document, draft: reference.roundtrip(document, draft)) == [("data-lost", "error", "4.1.10")]
    for draft in (*revision_names(), "tags"):
        data = golden_set(draft).data
        assert {graded(draft, "append", each.id, data[each.id]).status for each in tasks(draft)} == {"failed"}


def test_not_adding_is_told_apart_from_losing():
    (omission,), (loss,) = (
        examine(append=processor(only("analysis", each))).gaps for each in (add_nothing, overwrite_same_type)
    )
    assert omission.message == "does not add what it was asked to add to analysis" and omission.family is None
    assert loss.message == "loses an element of analysis"


@pytest.mark.parametrize("is_claimed", [True, False])
def test_handing_back_a_vcon_with_the_data_of_an_extension_is_not_called_a_loss(is_claimed):
    claims = {} if is_claimed else {"extensions": ()}
    found = examine("tool-invocation-00", claims=claims, append=lambda document: document).gaps
    assert [gap.message for gap in found] == ["does not add what it was asked to add to analysis"]


def test_adding_to_a_vcon_with_an_unsupported_critical_extension_is_a_gap():
    def append(document, addition, draft):
        sent = json.loads(document)
        critical = {"critical": sent.pop("critical")} if "critical" in sent else {}
        return json.dumps(json.loads(reference.append(json.dumps(sent).encode(), addition, draft)) | critical).encode()

    assert gaps(append) == [("accepts-invalid", "error", "4.1.4")]


def amend(output, sent, array):
    if "redacted" not in sent:
        output.update(uuid=OTHER_UUID, created_at=output["updated_at"], amended={"uuid": sent["uuid"]})


def stamp_only_if_present(output, sent, array):
    if "updated_at" not in sent:
        del output["updated_at"]


def join_first_session(output, sent, array):
    if array == "dialog" and sent.get("sessions"):
        new, first = output["sessions"].pop(), output["sessions"][0]
        first["dialog"] += new["dialog"]
        first["parties"] += [each for each in new["parties"] if each not in first["parties"]]
        for event in output.get("events", [])[len(sent.get("events", ())) :]:
            event["sessions"] = 0


@pytest.mark.parametrize(
    ("draft", "change"), [("core-04", amend), ("core-04", stamp_only_if_present), ("core-05", join_first_session)]
)
def test_what_the_draft_leaves_free_is_no_gap(draft, change):
    assert gaps(processor(change), draft) == []


def no_new_session(output, sent, array):
    if array == "dialog" and not output.get("events"):
        output["sessions"].pop()


@pytest.mark.parametrize(
    ("change", "section"),
    [
        (lambda output, sent, _: sent.get("events") and output.pop("events"), "4.1.12"),
        (lambda output, sent, _: sent.get("sessions") and output["sessions"][0].pop("duration", None), "4.2.2"),
        (no_new_session, "4.1.10"),
    ],
)
def test_sessions_and_events_are_kept_and_a_dialog_needs_a_session(change, section):
    assert [at for _, severity, at in gaps(processor(change), "core-05") if severity == "error"] == [section]


def causes(result):
    return [(fault.kind, fault.cause, fault.severity) for fault in result.faults]


@pytest.mark.parametrize("name", ["mediatype", "example_label"])
def test_a_loss_has_the_cause_that_it_has_in_a_round_trip(name):
    vector = golden_set("core-04").vectors["append.intact.declared.dialog"]
    outputs = {
        "append": json.loads(done("core-04", vector)),
        "roundtrip": json.loads(golden_set("core-04").data[vector.id]),
    }
    for output in outputs.values():
        del output["dialog"][0][name]
    appended, stored = (causes(graded("core-04", operation, vector.id, each)) for operation, each in outputs.items())
    assert appended == stored != []


@pytest.mark.parametrize("spoil", [lambda added: added[0].pop("vendor"), lambda added: added.pop()])
def test_a_fault_in_the_addition_has_the_cause_that_it_has_in_a_build(spoil):
    vectors = golden_set("core-04")
    built = json.loads(reference.build(vectors.data["build.analysis"], "core-04"))
    appended = json.loads(done("core-04", vectors.vectors["append.analysis.first"]))
    spoil(built["analysis"])
    spoil(appended["analysis"])
    expected = causes(graded("core-04", "build", "build.analysis", built))
    assert causes(graded("core-04", "append", "append.analysis.first", appended)) == expected != []


def tags_as(write):
    def change(output, sent, array):
        holder = next(each for each in output["attachments"] if each["purpose"] == "tags")
        write(output, holder)

    return change


@pytest.mark.parametrize(
    ("write", "expected"),
    [
        (lambda output, holder: holder.update(body=holder["body"][-1:]), [("data-lost", "error", "1")]),
        (lambda output, holder: holder["body"].pop(), [("data-lost", "error", "1")]),
        (lambda output, holder: output.update(attachments=[holder]), [("data-lost", "error", "1")]),
        (
            lambda output, holder: holder["body"].append(holder["body"].pop().replace(":", "=", 1)),
            [("writes-invalid", "note", "1")],
        ),
        (lambda output, holder: holder["body"].sort(), []),
    ],
)
def test_losing_a_tag_is_an_error_and_its_shape_is_not(write, expected):
    assert gaps(processor(tags_as(write)), "tags") == expected


def test_a_damaged_output_gets_a_grade():
    chance, statuses = random.Random(0), set()
    for draft in ("core-04", "core-05", "0.0.1", "tags"):
        for vector in chance.choices([each for each in tasks(draft) if each.expect == "accept"], k=150):
            statuses.add(graded(draft, "append", vector.id, damage(chance, done(draft, vector))).status)
    assert statuses == {"passed", "failed"}
