"""Interop events, live and through kits."""

import json
import sys
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

import pytest
from msgspec.structs import replace

from conformance.interop.attendance import Attendance
from conformance.interop.causes import Moment, changes_between, to_do
from conformance.interop.grid import Grids
from conformance.interop.kit import kit_tasks, read_returned_kit, write_kit
from conformance.interop.pages import change_lines, remarks, shade, tally
from conformance.interop.participants import Participant
from conformance.interop.relay import Relayed, relay
from conformance.results.log import Implementation
from conformance.transports.interface import Answer
from conformance.util import bundled
from conformance.util.errors import SetupError
from tests.miniatures import Miniature, call, reader
from tests.samples import data

sys.path.insert(0, str(bundled.ADAPTERS / "reference"))
import shim as reference


def participant(name, drafts=("core-04",), **operations):
    claims = Implementation(name, "1", name, "test", "", drafts, ("unsigned",), (), tuple(operations), {})
    return Participant(claims, {}, Miniature(operations))


def pairings(teams):
    return Grids(teams).cells()


def builder(change):
    def build(scenario, **arguments):
        document = json.loads(call(reference.build, scenario, arguments))
        change(document)
        return json.dumps(document).encode()

    return build


def outcome(writer, reading):
    cell = pairings([participant("w", **writer), participant("r", **reading)])[0]
    return cell.state, [(problem.blame, problem.section, problem.pointer) for problem in cell.problems]


def without_vendor(document):
    for analysis in document.get("analysis", ()):
        del analysis["vendor"]


def refuse_busy(document):
    if any(dialog.get("disposition") == "busy" for dialog in document.get("dialog", ())):
        raise ValueError("no")


def needs_redaction_type(document):
    if "type" not in document.get("redacted", {"type": ""}):
        raise ValueError("no")


GOOD = {"build": reference.build}


@pytest.mark.parametrize(
    ("writer", "reading", "problems"),
    [
        (GOOD, {"roundtrip": reference.roundtrip}, []),
        (GOOD, {"roundtrip": reader(lambda vcon: vcon.pop("subject", None))}, [("reader", "4.1.7", "/subject")]),
        (GOOD, {"roundtrip": reader(refuse_busy)}, [("reader", "4.3.11", "/dialog/*/disposition")]),
        (
            {"build": builder(without_vendor)},
            {"validate": reference.validate},
            [("writer", "4.5.6", "/analysis/*/vendor")],
        ),
        (
            {"build": builder(lambda vcon: vcon.update(redacted={}))},
            {"roundtrip": reader(needs_redaction_type)},
            [("neither", "4.1.8.1", "/redacted")],
        ),
        ({"sign": reference.sign}, {"verify": reference.verify}, []),
        ({"sign": reference.sign}, {"verify": lambda signed: b"[]"}, [("reader", "5.2", "")]),
        ({"encrypt": reference.encrypt}, {"decrypt": reference.decrypt}, []),
    ],
)
def test_a_cell_names_the_parameter_and_whose_fault_it_is(writer, reading, problems):
    assert outcome(writer, reading) == ("fails" if problems else "works", problems)


def test_an_invalid_document_that_a_lenient_reader_takes_is_shown_and_so_is_its_fix():
    def moment(build):
        return Moment(pairings([participant("w", build=build), participant("r", roundtrip=reader(id))]), teams, [])

    teams = {"w": "1", "r": "1"}
    faulty, sound = moment(builder(without_vendor)), moment(reference.build)
    (cell,), (entry,) = faulty.cells, to_do(faulty.cells)
    assert (cell.state, shade(cell), cell.altered) == ("works", "short", 0) and f"{entry.tasks} invalid" in tally(cell)
    assert (entry.team, entry.blame, entry.pointer) == ("w", "writer", "/analysis/*/vendor")
    fix, relapse = changes_between([faulty], sound), changes_between([sound], faulty)
    assert [words.partition(":")[0] for words, _ in change_lines(fix)] == ["Fixed", "Better"]
    assert relapse.regressed and "no longer valid" in next(change_lines(relapse))[0]


@pytest.mark.parametrize(("verify", "verdict_only"), [(reference.verify, 0), (lambda signed: signed, 9)])
def test_a_cell_tells_a_verified_signature_from_an_opened_payload(verify, verdict_only):
    (cell,) = pairings([participant("w", sign=reference.sign), participant("r", verify=verify)])
    assert (cell.state, cell.passed, cell.tried, cell.verdict_only) == ("works", 9, 9, verdict_only)


def test_an_invalid_form_is_no_success_although_its_writer_reads_it():
    def sign(document, **arguments):
        signed = json.loads(call(reference.sign, document, arguments))
        del signed["signatures"][0]["header"]
        return json.dumps(signed).encode()

    (cell,) = pairings([participant("own", sign=sign, verify=lambda signed: signed)])
    assert (cell.passed, [(each.blame, each.section) for each in cell.problems]) == (0, [("writer", "5.2.1")])


def only_uuids(document, **arguments):
    if arguments["question"] != "uuid":
        raise NotImplementedError
    return call(reference.read, document, arguments)


def without_exchanges(scenario, **arguments):
    if json.loads(scenario)["exchanges"]:
        raise NotImplementedError
    return call(reference.build, scenario, arguments)


@pytest.mark.parametrize(
    ("writer", "reading", "remark"),
    [
        (GOOD, {"roundtrip": lambda data: data}, None),
        ({"build": without_exchanges}, {"roundtrip": lambda data: data}, "untried"),
        ({"build": lambda _: data("base.text")}, {"roundtrip": lambda data: data}, "not as asked"),
        (GOOD, {"validate": lambda _: None}, "in part"),
        (GOOD, {"read": only_uuids}, "in part"),
    ],
)
def test_to_do_less_gives_no_green_cell(writer, reading, remark):
    (cell,) = pairings([participant("w", **writer), participant("r", **reading)])
    assert (cell.state, shade(cell)) == ("works", "short" if remark else "passed")
    assert remark in tally(cell) if remark else not remarks(cell)


def test_a_refused_signature_is_told_in_the_verifiers_words():
    def verify(_):
        raise ValueError("bad padding")

    (cell,) = pairings([participant("w", sign=reference.sign), participant("r", verify=verify)])
    told = {(each.blame, each.message.startswith("the signature fails"), each.answer) for each in cell.problems}
    assert (told, cell.verdict_only) == ({("reader", True, "bad padding")}, 0)


def test_a_pair_without_a_shared_syntax_is_tried_in_the_readers_revision_and_is_nobodys_fault():
    told = set()

    def roundtrip(data, draft):
        told.add(draft)
        return reader(lambda vcon: (refuse_busy(vcon), vcon.pop("subject", None)))(data)

    def validate(_):
        raise ValueError("that is not my label")

    (cell,) = pairings([participant("w", **GOOD), participant("r", ("0.0.2",), roundtrip=roundtrip, validate=validate)])
    assert (cell.state, cell.tried - cell.passed, told) == ("no shared syntax", 1, {"0.0.2"})
    assert cell.altered == len(cell.problems[0].tasks) > 1 and {each.blame for each in cell.problems} == {"neither"}
    assert to_do([cell]) == []


def test_a_writer_is_not_judged_in_a_revision_that_it_upgrades():
    writer = participant("w", ("0.0.2", "0.0.1"), **GOOD)
    writer.claims = replace(writer.claims, migrates_on_load="0.0.2")
    (cell,) = pairings([writer, participant("r", ("0.0.1",), roundtrip=reader(id))])
    assert (cell.state, cell.draft) == ("no shared syntax", "0.0.2")


def test_what_only_the_readers_revision_forbids_is_nobodys_fault():
    writer = participant("w", build=reference.build)
    (cell,) = pairings([writer, participant("r", ("core-02",), validate=reference.validate)])
    assert cell.state == "fails" and {each.blame for each in cell.problems} == {"neither"}


def test_an_open_case_that_is_not_known_by_sight_is_found_by_trying_the_reader():
    def change(vcon):
        vcon["parties"][0]["did"] = "did:example:other#key-2"

    def strict(vcon):
        refuse_busy(vcon)
        if "#" in json.dumps([party.get("did") for party in vcon.get("parties", ())]):
            raise ValueError("no")

    def without(mark):
        def save(vcon):
            for party in (each for each in vcon.get("parties", ()) if "did" in each):
                party["did"] = party["did"].partition(mark)[0]

        return save

    def blames(loads, *documents):
        claims = replace(participant("w").claims, transport="folder")
        files = Participant(claims, {str(n): Answer("ok", each) for n, each in enumerate(documents)})
        (cell,) = pairings([files, participant("r", roundtrip=reader(loads))])
        return {(each.blame, *each.tasks) for each in cell.problems}

    with_fragment = reader(change)(data("base.text"))
    assert blames(strict, with_fragment, data("dialog.disposition.busy")) == {("neither", "0"), ("reader", "1")}
    assert blames(without("#"), with_fragment) == {("neither", "0")}
    assert blames(without(":"), with_fragment) == {("reader", "0")}


def test_a_value_that_the_rulings_leave_open_is_nobodys_fault():
    def stamped(date):
        return participant("w", build=builder(lambda vcon: vcon.update(created_at=date)))

    def in_microseconds(vcon):
        vcon["created_at"] = datetime.fromisoformat(vcon["created_at"]).isoformat()

    def told(date):
        (cell,) = pairings([stamped(date), participant("r", roundtrip=reader(in_microseconds))])
        return cell.state, cell.altered == cell.tried, {each.blame for each in cell.problems}

    assert told("2025-03-04T10:30:00.123456789Z") == ("works", True, {"neither"})
    assert told("2016-12-31T23:59:60Z") == ("fails", False, {"neither"})


def an_hour_late(document, draft, question, at, name, content):
    answer = reference.read(document, draft, question, at, name, content)
    return json.dumps(json.loads(answer) + 3600) if question == "instant" else answer


def append_and_forget(document, **arguments):
    return reader(lambda vcon: vcon.pop("subject", None))(call(reference.append, document, arguments))


def without_names(document):
    for party in document.get("parties", ()):
        party.pop("name", None)


def keeps_all(document):
    return document


@pytest.mark.parametrize(
    ("writer", "reading", "problems"),
    [
        (GOOD, {"read": an_hour_late}, {("read", "reader", "misreads the instant of a date")}),
        (GOOD, {"append": append_and_forget}, {("append", "reader", "loses subject")}),
        (
            {"build": builder(without_names)},
            {"read": reference.read},
            {("read", "writer", "does not write what its task says: loses party.name")},
        ),
        (
            {"redact": keeps_all},
            {"roundtrip": keeps_all},
            {("redact", "writer", "does not write what its task says: keeps what it was asked to redact")},
        ),
        (
            {"redact": reference.redact},
            {"roundtrip": reader(lambda vcon: vcon.pop("redacted")), "read": reference.read},
            {("redact", "reader", "loses redacted")},
        ),
        (
            {"drafts": ("core-04", "lawful-basis-02"), "extend": reference.extend},
            {"roundtrip": reader(lambda vcon: vcon.pop("attachments"))},
            {("extend", "reader", "loses attachments")},
        ),
    ],
    ids=["read", "append", "untrue", "unredacted", "redact", "extend"],
)
def test_each_further_exchange_finds_its_fault(writer, reading, problems):
    cells = pairings([participant("w", **writer), participant("r", **reading)])
    assert {(cell.exchange, each.blame, each.message) for cell in cells for each in cell.problems} == problems


def test_one_cause_is_one_entry_in_all_exchanges():
    def picky(function):
        return lambda data, **arguments: refuse_busy(json.loads(data)) or call(function, data, arguments)

    operations = {name: picky(getattr(reference, name)) for name in ("roundtrip", "read", "append")}
    (entry,) = to_do(pairings([participant("w", **GOOD), participant("r", **operations)]))
    assert (entry.team, entry.section, entry.answer, entry.speaker) == ("r", "4.3.11", "no", "r")
    assert [place[0] for place in entry.cells] == ["build", "read", "append"]


def test_the_relay_shows_where_each_value_was_lost():
    def refuse(_):
        raise ValueError("no")

    line = [
        participant("a", roundtrip=reader(lambda vcon: vcon.pop("subject"))),
        participant("b", roundtrip=refuse),
        participant("c", ("0.0.1",), roundtrip=reader(id)),
        participant("d", roundtrip=reader(lambda vcon: (vcon.pop("subject", None), vcon.pop("analysis")))),
    ]
    legs = relay(line, Relayed(data("conversation.contact-centre")))
    assert [(leg.state, [fault.pointer for fault in leg.faults]) for leg in legs] == [
        ("passed on", ["/subject"]),
        ("refused", []),
        ("no shared syntax", []),
        ("passed on", ["/analysis"]),
    ]


def answer_kit(folder, name, **operations):
    for task in json.loads((folder / "tasks.json").read_text())["tasks"]:
        if function := operations.get(task["operation"]):
            try:
                ending, output = "ok", call(function, (folder / task["input"]).read_bytes(), task["arguments"])
            except ValueError as error:
                ending, output = "refused", str(error).encode()
            except NotImplementedError:
                ending, output = "unsupported", b""
            (folder / "answers" / f"{task['task']}.{ending}").write_bytes(output)
    (folder / "participant.toml").write_text(f'\ufeffname = {json.dumps(name)}\r\ndrafts = ["Core-04"]\r\n', "utf-8")


def test_two_kit_participants_read_each_other_in_two_rounds(cli, tmp_path):
    hostile = "<b>../../x</b>\x1b[2J"
    write_kit(tmp_path / "first", "core-04", kit_tasks("core-04", Grids([])))
    answer_kit(tmp_path / "first", hostile, build=reference.build)
    assert cli("interop", "first", "--kit", "second").returncode == 0
    answer_kit(tmp_path / "second", "forgetful", roundtrip=reader(lambda vcon: vcon.pop("subject", None)))

    done = cli("interop", "first", "second", "--out", "out")
    event = json.loads((tmp_path / "out/interop.json").read_text())
    ((problem,),) = (cell["problems"] for cell in event["cells"])
    assert (done.returncode, problem["blame"], problem["section"]) == (1, "reader", "4.1.7")
    assert [(score["name"], score["errors"]) for score in event["scores"]] == [(hostile, 0), ("forgetful", 0)]
    assert "\x1b" not in done.stdout
    assert "<b>" not in (tmp_path / "out/interop.md").read_text().replace("\\<", "")
    assert cli("report", "out", "--format", "statement").returncode == 2

    assert cli("interop", "out", "--out", "again").returncode == 1
    assert json.loads((tmp_path / "again/interop.json").read_text())["cells"] == event["cells"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda answers: (answers / "build-0123456789abcdef.ok").symlink_to(__file__), "not a plain file"),
        (lambda answers: (answers / "notes.txt").touch(), "not named as an answer"),
        (
            lambda answers: [(answers / f"build-0123456789abcdef.{end}").touch() for end in ("ok", "crash")],
            "two answers",
        ),
        (lambda answers: None, "holds no answer"),
        (lambda answers: (answers.parent / "participant.toml").write_text('name = ""\ndrafts = ["core-04"]'), "name"),
    ],
)
def test_a_damaged_return_is_refused_by_name(write, spoil, cause):
    folder = write("kit/participant.toml", 'name = "a"\ndrafts = ["core-04"]').parent
    (folder / "answers").mkdir()
    spoil(folder / "answers")
    with pytest.raises(SetupError, match=cause):
        read_returned_kit(folder)


def test_system_files_among_the_answers_are_skipped(write):
    folder = write("kit/participant.toml", 'name = "a"\ndrafts = ["core-04"]').parent
    for name in ("Thumbs.db", ".DS_Store", "Desktop.ini", "__MACOSX/x", "build-0123456789abcdef.ok"):
        write(f"kit/answers/{name}", "")
    assert list(read_returned_kit(folder).answers) == ["build-0123456789abcdef"]


@pytest.mark.parametrize("beside", ["call.vcon", "participant.toml", "answers/x", "kit/participant.toml"])
def test_a_manifest_in_a_folder_is_not_run(cli, shim, write, tmp_path, beside):
    shim('open("ran", "w")', name="returned")
    write(f"returned/{beside}", "")
    done = cli("interop", "returned")
    assert (done.returncode, list(tmp_path.rglob("ran"))) == (2, [])


@pytest.mark.parametrize(
    ("file", "named", "words"),
    [
        ("ret.ZIP", "ret.ZIP", "unpack it first"),
        ("k/kit/participant.toml", "k", "one folder down"),
        ("k/participant.toml", "k/participant.toml", "name its folder"),
        ("k/adapter.toml", "k", "name .*adapter.toml"),
        ("k/answers/x", "k", "has no participant.toml"),
        ("k/notes.txt", "k", "has no participant.toml"),
        ("k/participant.toml", "k", "fill in the name .*participant.toml"),
    ],
)
def test_a_near_miss_is_told_what_to_do(write, tmp_path, file, named, words):
    write(file, 'name = " "')
    with pytest.raises(SetupError, match=words):
        Attendance().admit(str(tmp_path / named), 1, ExitStack())


@pytest.mark.parametrize(
    ("source", "status", "reason"),
    [
        ("def roundtrip(document): return document", 0, "no error in the relay"),
        ("def roundtrip(document): raise ValueError", 1, "failures in the relay"),
        ("def validate(document): pass", 2, "there was nothing to judge"),
    ],
)
def test_adapters_without_a_writer_are_told_so(cli, shim, tmp_path, source, status, reason):
    shim(source, name="a")
    shim(source, name="b")
    done = cli("interop", "a/adapter.toml", "b/adapter.toml", "--out", "out")
    assert done.returncode == status
    for text in (done.stdout, (tmp_path / "out/interop.md").read_text()):
        assert "Nobody offers build, so nothing was exchanged" in text
        assert f"Exit status {status}: {reason}" in text


def test_recorded_answers_count_anywhere_in_the_relay():
    document = Relayed(data("conversation.contact-centre"))
    closed = participant("closed", roundtrip=reader(lambda vcon: vcon.pop("analysis")))
    list(relay([closed], document))
    closed.live = None
    first, last = (participant(name, roundtrip=reader(lambda vcon: vcon.pop("subject", None))) for name in "ab")
    legs = relay([first, closed, last], document)
    assert [(leg.aside, [fault.pointer for fault in leg.faults]) for leg in legs] == [
        (False, ["/subject"]),
        (True, ["/analysis"]),
        (False, []),
    ]
    (leg,) = relay([closed], Relayed(document.data + b" "))
    assert (leg.state, "recorded answers" in leg.answer) == ("not answered", True)


def test_the_readme_of_a_kit_has_every_operation_and_the_manual_on_scenarios(tmp_path):
    write_kit(tmp_path, "core-04", kit_tasks("core-04", Grids([])))
    readme = (tmp_path / "README.md").read_text()
    asked = {task["operation"] for task in json.loads((tmp_path / "tasks.json").read_text())["tasks"]}
    manual = (Path(__file__).parents[2] / "docs/operations.md").read_text()
    assert [name for name in asked if f"| `{name}` |" not in readme] == []
    assert manual[manual.index("## A scenario") : manual.index("### Grading a new vCon")].strip() in readme
