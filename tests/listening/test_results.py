import gc
import gzip
import json
import shlex
import sys
from contextlib import closing

import pytest

import conformance
from conformance.listening.inbox import Inbox
from conformance.util import limits
from conformance.vectors.sets import golden_set
from tests.listening.conftest import as_bytes, posting, request, text, vcon

LATER = "2025-03-04T11:00:00Z"
CALL = vcon(dialog=[text()])
OTHER = vcon(created_at=LATER, parties=[{"tel": "+12025550177"}], dialog=[text(start=LATER, body="Bye")])
GROWN = CALL | {"subject": "Order", "dialog": [text(), text(body="More")]}
REPEATED, STALE = "build.uuid-repeated", "prior.updated_at.stale"


def golden(name):
    vectors = golden_set("core-04")
    return vectors.in_layout(vectors.vectors[name], None)


def found_in(*bodies, replaces=False):
    with closing(Inbox(None, False, None, lambda _: None)) as inbox:
        return [finding.rule for each in bodies for finding in inbox.take(as_bytes(each), replaces).findings]


@pytest.mark.parametrize(
    ("bodies", "replaces", "rules"),
    [
        ([CALL, CALL, dict(reversed(CALL.items())), CALL | {"created_at": LATER}], False, []),
        ([CALL, GROWN | {"updated_at": LATER}, CALL], False, []),
        ([CALL, GROWN], True, []),
        ([CALL, OTHER | {"created_at": CALL["created_at"], "updated_at": LATER}], False, []),
        ([CALL, OTHER | {"uuid": vcon(2)["uuid"]}], False, []),
        ([CALL, GROWN], False, [STALE]),
        ([CALL, CALL | {"dialog": [text(body="Hi!")]}], False, [STALE]),
        ([CALL, OTHER], False, [REPEATED]),
        ([CALL, OTHER], True, [REPEATED]),
        ([CALL, OTHER | {"updated_at": LATER}], False, [REPEATED]),
        ([CALL, OTHER | {"created_at": CALL["created_at"], "uuid": CALL["uuid"].upper()}], False, [REPEATED]),
    ],
)
def test_a_known_uuid_is_a_retry_an_update_or_another_conversation(bodies, replaces, rules):
    assert found_in(*bodies, replaces=replaces) == rules


def test_a_signed_vcon_is_not_changed_under_its_uuid():
    vectors = golden_set("core-04").vectors
    for name, rules in (("prior.signed.again", []), ("prior.signed.modified", ["prior.signed.modified"])):
        assert found_in(golden(vectors[name].prior), golden(name)) == rules


def test_a_fault_of_two_documents_names_both_and_comes_with_a_pair(listen, command, tmp_path):
    signed = golden_set("core-04").vectors["prior.signed.modified"]
    done = listen(posting(CALL, GROWN, OTHER, golden(signed.prior), golden(signed.id)))
    assert done.gaps.keys() == {STALE, REPEATED, signed.rule}
    assert "first in document 3, beside document 2" in command("report", "out", "--format", "html").words
    for rule, gap in done.gaps.items():
        assert found_in(*(tmp_path / "out" / gap["input"]).read_bytes().splitlines()) == [rule]


def test_documents_without_a_verdict_earn_nothing(listen):
    done = listen(posting(vcon(critical=["other"], extensions=["other"])))
    assert (done.status, done.received["undecided"], done.gaps) == (1, 1, {})


def test_no_value_header_or_path_is_kept_and_each_gap_has_a_reproduction(listen, command, tmp_path):
    secret = "s3cr3t"
    bodies = [
        vcon(1, created_at=secret, subject=secret, extra={secret: 10**40}),
        vcon(2, dialog=[text(body=secret)] * 900 + [text(encoding=secret, mediatype=None, parties=[7])]),
        vcon(3, extensions=["lawful_basis"], attachments=[{"purpose": "lawful_basis", "body": {secret: secret}}]),
        {secret: secret},
        secret.encode(),
    ]
    steps = [(request(each, f"Authorization: {secret}", path=f"/{secret}?key={secret}"), "read") for each in bodies]
    done = listen(*steps, [request(b"{}", f"Bad {secret}"), "read"], options=["--format", "jsonl", "--verbose"])
    told = [done, command("baseline", "out"), command("explain", done.gaps["date.syntax"]["id"], "out")]
    told += (command("report", "out", "--format", each) for each in ("html", "markdown", "junit", "annotations"))
    assert command("report", "out", "--format", "allure", "--output", "out/allure").status == 0
    assert all("date.syntax" in each.words and secret not in each.words for each in told)
    assert not [path for path in tmp_path.glob("out/**/*.*") if secret.encode() in path.read_bytes()]
    assert len(done.gaps) > 8
    for rule, gap in done.gaps.items():
        example = (tmp_path / "out" / gap["input"]).read_bytes()
        assert len(example) < 2000
        assert rule in [each.rule for each in conformance.validate(example).findings]
    assert "earns no role" in command("report", "out", "--format", "badge").err
    shown = listen(posting(bodies[0]), options=["--show-values", "--verbose"])
    assert json.loads((tmp_path / "out" / shown.gaps["date.syntax"]["input"]).read_bytes()) == bodies[0]
    assert secret in shown.out


def test_the_gate_goes_by_kinds_of_fault(listen, command):
    def faulty(number, **members):
        return vcon(number, created_at="today", dialog=[text(encoding="base64", body="+/8=")]) | members

    def gated(*bodies, options=()):
        done = listen(posting(*bodies), options=["--baseline", "known.json", *options])
        assert command("compare", "first", "out").status == (0 if options else done.status)
        return done.status, done.out.partition("the baseline: ")[2].partition(".")[0]

    first = listen(posting(faulty(1), faulty(2), vcon(3)), out="first")
    (row,) = first.summary["operations"]
    assert (first.gaps["date.syntax"]["documents"], row["passed"], row["failed"]) == (2, 1, 2)
    assert "2 known gaps" in command("baseline", "first", "--output", "known.json").out
    assert gated(vcon(3), faulty(4), faulty(5), faulty(6)) == (0, "nothing is new")
    assert gated(faulty(7, subject=1)) == (1, "1 new")
    assert gated(faulty(8, updated_at="today")) == (1, "1 spread")
    assert gated(vcon(9, subject=1)) == (1, "1 new, 2 fixed")
    assert gated(b"no JSON") == (1, "1 new")
    assert gated(faulty(10, dialog=[text(encoding="base64url", body="+/8=")])) == (0, "1 uncovered, 1 fixed")
    assert gated(vcon(11)) == (0, "2 fixed")
    assert gated(vcon(12), options=["--fail-on-stale"]) == (1, "2 fixed")
    assert "0 known gaps (0 added, 2 removed)" in command("baseline", "out", "--output", "known.json").out


def test_a_gaps_command_passes_only_when_the_gap_is_gone(listen):
    gap = listen(posting(vcon(subject=1))).gaps["vcon.subject.type"]
    program, name, *options, mark, placeholder = shlex.split(gap["command"])
    assert (program, name, mark, placeholder) == ("vcon-conformance", "listen", "--", "YOUR-COMMAND")
    for bodies, status in (([vcon(), vcon(2, subject=2)], 1), ([b"no JSON"], 1), ([], 2), ([vcon(parties=1)], 0)):
        assert listen(posting(*bodies), options=options).status == status


def test_memory_does_not_grow_with_the_documents(monkeypatch):
    monkeypatch.setattr(limits, "FAULT_KINDS", 5)
    with closing(Inbox(None, False, None, lambda _: None)) as inbox:

        def take(numbers):
            for number in numbers:
                inbox.take(as_bytes(vcon(number, subject=1, **{f"name{number % 50}": 1})), False)

            gc.collect()
            return sys.getallocatedblocks()

        before = take(range(500))
        assert take(range(500, 1500)) - before < 500
        assert len(list(inbox.records("producer", (), ""))) == 1 + 2 * 6


def test_what_was_kept_takes_part_in_an_event(listen, command, shim):
    listen(posting(CALL, gzip.compress(as_bytes(vcon(2, subject="Order")))), options=["--keep", "connector"])
    reader = shim("def roundtrip(document):\n    return document\n")
    assert "connector 2/2" in command("interop", "connector", reader, "--out", "event").words


def test_a_fixed_unreadable_document_does_not_excuse_another(listen, command):
    listen(posting(vcon(), b"{"), out="first")
    command("baseline", "first", "--output", "known.json")
    assert listen(posting({"event": 1}), options=["--baseline", "known.json"]).status == 1


def test_vcons_that_are_posted_within_something_else_are_named_so_and_judged_too(listen, tmp_path):
    lines = b"\n".join(json.dumps(each).encode() for each in (vcon(3), vcon(4, subject=1)))
    done = listen(posting([vcon(1), vcon(2, subject=1)], lines, {"hush": vcon(5, subject=1)}, [1, 2]))
    packings = {"received.array", "received.lines", "received.wrapper"}
    assert (done.statuses, done.gaps.keys()) == ([422] * 4, {*packings, "vcon.subject.type", "json.object"})
    assert done.gaps["vcon.subject.type"]["documents"] == 3 and "posts JSON Lines" in done.words
    assert not any(b"hush" in path.read_bytes() for path in tmp_path.glob("out/**/*.*"))
    again = listen(posting(*(path.read_bytes() for path in tmp_path.glob("out/gaps/*.input.*"))), out="again")
    assert again.gaps.keys() >= packings
