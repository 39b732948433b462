"""A baseline knows which vectors were claimed."""

from dataclasses import replace
from functools import cache

import pytest

from conformance.reports import news
from conformance.results.gating import baseline
from conformance.results.gating.comparison import compare
from conformance.results.gating.gate import gate
from conformance.results.gating.updating import updated
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from conformance.vectors.selection import Selection
from tests.miniatures import driven, target


@cache
def answering(*questions, vectors=()):
    def read(data, question):
        if question not in questions:
            raise NotImplementedError
        return "false"

    return driven(Plan([target(read=read)], selection=Selection(operations=("read",), vectors=vectors)))


def held(before, after):
    return gate(updated(baseline.Baseline(), views_of([before])), views_of([after]), fail_on_stale=True)


@pytest.mark.parametrize("vectors", [(), ("read.external.*", "read.value.*")])
def test_a_claim_cannot_be_traded_for_a_wider_one(vectors):
    before, after = answering("external"), answering("value", vectors=vectors)
    [lost] = held(before, after).gates[0].changes.withdrawn

    assert lost.is_regression and [lost] == compare(before, after).implementations[0].withdrawn
    assert news.withdrawal_line(lost).startswith(f"core-04 read no longer claims {len(lost.vectors)} vectors: ")


def test_the_gate_counts_a_large_vector_as_compare_does():
    doubles = target(validate=len, hash=lambda data: "x"), target(validate=len)
    selection = Selection(vectors=("hash.*", "base.minimal"))
    before, after = (driven(Plan([each], selection=selection), large=True) for each in doubles)
    outcome = held(before, after)
    [lost] = outcome.gates[0].changes.withdrawn

    assert "hash.large" in lost.vectors and [lost] == compare(before, after).implementations[0].withdrawn
    assert news.departures_heading(outcome) == "What fails the gate"


def test_a_later_release_may_add_vectors_that_are_not_claimed_and_remove_some_that_are():
    run = answering("external")
    examples = {each.status: each for each in run.results if not each.control}

    def without(status):
        return replace(run, results=[each for each in run.results if each is not examples[status]])

    assert held(without("not-claimed"), without("passed")).passes


def test_grouped_ids_come_back_as_they_were():
    ids = {"plain", "a.b", "a.b.c", "a.b.c.d~way", "a.b.e f", "g h.%20"}
    claimed = baseline.grouped_ids(ids)

    assert baseline.Tested(implementation="", draft="", operation="", claimed=claimed).claimed_vectors == ids
    assert claimed["a.b."] == "c c.d~way e%20f"
