"""Each of a library's several ways of doing one thing is judged, and none hides behind another."""

import json
import shlex
from fnmatch import fnmatchcase

import msgspec
import pytest

from conformance.results.gating.baseline import Baseline
from conformance.results.gating.changes import changes_since
from conformance.results.gating.gate import gate
from conformance.results.gating.past import RunPast
from conformance.results.gating.updating import updated
from tests.miniatures import reader, target, viewed

WAYS = {"ways": {"roundtrip": {"loadFile": ["base.*", "vcon.subject.*"]}}}
faithful = reader(lambda document: None)
forgetful = reader(lambda document: document.pop("subject", None))


def picky(data):
    if "subject" in json.loads(data):
        raise ValueError("no subject, please")
    return faithful(data)


def run(first, further):
    return viewed(claims=WAYS, roundtrip=lambda data, way="": (further if way == "loadFile" else first)(data))


def errors(view):
    return [gap for gap in view.gaps if gap.severity == "error"]


@pytest.mark.parametrize("faulty", [forgetful, picky])
def test_a_fault_of_one_way_is_a_gap_that_names_it_and_fails_the_role_and_the_gate(faulty):
    view = run(faithful, faulty)

    (gap,) = errors(view)
    assert gap.message.startswith("only with `loadFile`: ")
    assert all(any(fnmatchcase(name, word) for word in shlex.split(gap.command)) for name in gap.vectors)
    assert [each.verdict for each in view.roles if each.role == "store"] == ["failed"]
    assert changes_since(RunPast(run(faithful, faithful), set()), view).regressed


@pytest.mark.parametrize("faulty", [forgetful, picky])
def test_a_fault_of_all_ways_is_the_one_gap_that_it_is_without_them(faulty):
    (gap,), (alone,) = errors(run(faulty, faulty)), errors(viewed(roundtrip=faulty))

    assert (gap.id, gap.message) == (alone.id, alone.message)
    assert any(name.endswith("~loadfile") for name in gap.vectors)


def test_giving_up_a_way_is_claiming_less():
    before, after = run(faithful, faithful), viewed(roundtrip=faithful)

    assert not gate(updated(Baseline(), [before]), [after]).passes
    assert changes_since(RunPast(before, set()), after).regressed


def test_a_way_that_has_no_call_for_a_vector_changes_no_count():
    def read(data, way=""):
        if way:
            raise NotImplementedError
        return json.dumps(json.loads(data)["uuid"])

    assert (
        viewed(claims={"ways": {"read": {"other": ["base.*"]}}}, read=read).operations == viewed(read=read).operations
    )


def test_a_way_of_an_operation_that_does_not_exist_is_refused():
    with pytest.raises(msgspec.ValidationError, match="there is no operation"):
        target(claims={"ways": {"rountrip": {"other": ["*"]}}}, roundtrip=faithful)
