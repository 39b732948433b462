"""A gap's command runs all its vectors, and exits with 0 only when the gap is gone."""

import json
import shlex
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import conformance
from conformance.cli import run
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from conformance.vectors.selection import Selection
from conformance.vectors.sets import golden_set
from tests.miniatures import driven, target
from tests.small_suite import command, gaps_in, make_adapter  # noqa: F401


def store(*faults):
    """Each fault changes the parsed document, or raises."""

    def roundtrip(data):
        vcon = json.loads(data)
        for fault in faults:
            fault(vcon)
        return json.dumps(vcon)

    return {"roundtrip": roundtrip}


def drops(name, when=lambda value: True):
    return lambda vcon: name in vcon and when(vcon[name]) and vcon.pop(name)


def raises(error, name="subject", when=lambda value: True):
    def fault(vcon):
        if name in vcon and when(vcon[name]):
            raise error

    return fault


def garbles(vcon):
    vcon.update({"subject": "?"} if "subject" in vcon else {})


def backdates(vcon):
    vcon["created_at"] = "2001-01-01T00:00:00Z"


def pads(vcon):
    vcon.setdefault("attachments", [])


def validator(*allowed, refuses=b"\0"):
    def validate(data):
        if refuses in data or any(
            each.rule not in allowed for each in conformance.validate(data, draft="core-04").errors
        ):
            raise ValueError("no")

    return {"validate": validate}


def is_foreign(text):
    return not str(text).isascii()


# The faulty implementation, the pointer of its gap, what is no fix, and what is one.
CASES = {
    "lost, beside another gap": (
        store(drops("subject"), backdates),
        "/subject",
        [
            store(drops("subject", is_foreign), backdates),
            store(garbles, backdates),
            store(raises(ValueError()), backdates),
            store(raises(NotImplementedError(), when=is_foreign), backdates),
            validator(),
        ],
        [store(backdates), store()],
    ),
    "on every vector": (store(drops("subject"), backdates), "/created_at", [], [store(drops("subject"))]),
    "a warning": (store(pads), "", [store(lambda vcon: "subject" in vcon and pads(vcon))], [store()]),
    "refused, in two operations": (
        store(raises(ValueError()), backdates) | validator(refuses=b'"subject"'),
        "/subject",
        [
            store(backdates) | validator(refuses=b'"subject"'),
            store(raises(ValueError(), when=is_foreign)) | validator(),
            store(raises(KeyError())) | validator(),
            store(raises(NotImplementedError(), when=is_foreign)) | validator(),
        ],
        [store(backdates) | validator()],
    ),
    "accepted": (
        validator("vcon.subject.type", "party.tel.type"),
        "/subject",
        [validator(refuses=b'"subject"')],
        [validator("party.tel.type")],
    ),
}


@pytest.fixture
def against(command, monkeypatch):  # noqa: F811
    def call(operations, *arguments):
        double = target(claims={"roles": ()}, **operations)
        monkeypatch.setattr(run, "find_target", lambda *_: double)
        return command(*arguments)

    return call


@pytest.mark.parametrize("case", CASES)
def test_only_a_whole_fix_exits_with_0(against, case):
    faulty, pointer, not_fixes, fixes = CASES[case]
    against(faulty, "run", "mini", "--out", "first", "--operation", "validate", "--operation", "roundtrip")
    gaps = gaps_in(Path("first"))["mini"]
    gap = next(each for each in gaps if each["pointer"] == pointer or (each["severity"] == "warning" and not pointer))
    shutil.rmtree("first")
    words = shlex.split(gap["command"])[1:]

    again = against(faulty, *words, "--out", "again")

    assert again.status == 1 and again.out.splitlines()[-1].startswith(f"Gap {gap['id']} is still there")
    assert [each["places"] for each in gaps_in(Path("again"))["mini"] if each["id"] == gap["id"]] == [gap["places"]]
    assert len(gap["command"]) < 300 and "--out" not in words
    assert [against(each, *words).status != 0 for each in not_fixes] == [True] * len(not_fixes)
    assert [against(each, *words, "--quiet").status for each in fixes] == [0] * len(fixes)


def test_the_command_from_part_of_a_run_stays_within_that_part(against):
    against(store(backdates, drops("subject")), "run", "mini", "--section", "4.2", "--out", "first")
    (gap,) = gaps_in(Path("first"))["mini"]
    assert against(store(drops("subject")), *shlex.split(gap["command"])[1:]).status == 0


def test_a_bare_id_is_refused(against):
    done = against(store(), "run", "mini", "--gap", "0123456789")
    assert done.status == 2 and "`explain GAP` shows the command" in done.err


def test_a_vector_alone_is_judged_against_its_twin_in_a_layout_that_is_taken():
    def verify(data):
        if "alg" in json.loads(data)["signatures"][0].get("header", {}):
            raise ValueError("alg has to be protected")
        return "true"

    alone = Plan([target(verify=verify)], selection=Selection(vectors=("jws.signatures.null",)))
    (view,) = views_of([driven(alone)])
    assert [gap.kind for gap in view.gaps] == ["crash"]


def test_the_command_in_the_summary_works_from_any_folder(command, monkeypatch):  # noqa: F811
    make_adapter(Path("it's mine"), "drops:subject")
    Path("own").mkdir()
    Path("own/a b.vcon").write_bytes(golden_set("core-04").data["vcon.subject.plain"])
    Path("python").symlink_to(sys.prefix)
    options = ["--operation", "roundtrip", "--vectors", "own", "--python", "python", "--out", "first"]
    printed = command("run", "it's mine", *options, "--verbose").out
    (gap,) = gaps_in(Path("first"))["mine"]
    assert str(Path.cwd()) not in printed and "repeat  " in printed
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert command(*shlex.split(gap["command"])[1:]).out.splitlines()[-1].startswith(f"Gap {gap['id']} is still")


def test_a_folder_with_the_name_of_a_built_in_adapter_is_not_taken_for_it(against):
    Path("vcon-lib").mkdir()
    (view,) = views_of([driven(Plan([replace(target(**store(drops("subject"))), reference="vcon-lib")]))])
    assert view.command_of(view.gaps[0], from_anywhere=True).startswith("vcon-conformance run vcon-lib ")
