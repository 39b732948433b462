"""On a vector that already fails, the gate tells a fault that a fix has uncovered from one that has been added."""

import json
from functools import cache
from itertools import combinations

import msgspec
import pytest

from conformance.documents.forms.keys import load_keyring
from conformance.extensions.discovery import get_draft
from conformance.generation.signing import sign
from conformance.results.gating.baseline import Baseline
from conformance.results.gating.changes import changes_since
from conformance.results.gating.gate import gate
from conformance.results.gating.past import RunPast
from conformance.results.gating.updating import updated
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from conformance.vectors.selection import Selection
from tests.miniatures import driven, target


def first_dialog(change):
    return lambda vcon: vcon.get("dialog") and change(vcon["dialog"][0])


def refuse(_):
    raise ValueError("no")


# They are applied in this order, so a later one can wipe out an earlier one.
SAVING = {
    "bad date": lambda vcon: vcon.update(created_at=vcon["created_at"].replace("T", " ")),
    "changes body": first_dialog(lambda dialog: dialog.update(body="AAAA")),
    "loses mediatype": first_dialog(lambda dialog: dialog.pop("mediatype")),
    "loses dialog": lambda vcon: vcon.pop("dialog"),
    "loses date": lambda vcon: vcon.pop("created_at"),
    "loses uuid": lambda vcon: vcon.pop("uuid"),
    "refuses": refuse,
    "crashes": lambda vcon: vcon["absent"],
}
SIGNING = {
    "wrong signature": lambda form: form["signatures"][0].update(signature="AAAA"),
    "no alg": lambda form: form["signatures"][0]["header"].pop("alg", None),
    "no header": lambda form: form["signatures"][0].pop("header"),
    "refuses": refuse,
    "crashes": lambda form: form["absent"],
}


@cache
def run(operation, *faults):
    def spoilt(document, table):
        for name, change in table.items():
            if name in faults:
                change(document)
        return json.dumps(document)[: -1 if "no json" in faults else None]

    def signed(data, key, chain):
        uuid = json.loads(data)["uuid"]
        # core-05 has `alg` in the protected header, which is where a library that writes no other header puts it.
        draft = get_draft("core-05" if "no header" in faults else "core-04")
        form = json.loads(sign(draft, data, uuid, keyring(key, tuple(chain))))
        return spoilt(form, SIGNING)

    code = {"roundtrip": lambda data: spoilt(json.loads(data), SAVING), "sign": signed}
    selection = Selection(vectors=("base.text", "sign.text"), operations=(operation,))
    return views_of([driven(Plan([target(**{operation: code[operation]})], selection=selection))])


@cache
def keyring(key, chain):
    return load_keyring([key.encode()], [each.encode() for each in chain], ())


def passes(before, after):
    baseline = updated(Baseline(), before)
    verdict = gate(baseline, after).passes
    assert verdict != changes_since(RunPast(before[0], set()), after[0]).regressed
    assert gate(updated(baseline, after), after, fail_on_stale=True).passes
    return verdict


@pytest.mark.parametrize(("operation", "faults"), [("roundtrip", [*SAVING]), ("sign", [*SIGNING])])
def test_mending_one_of_two_faults_never_fails(operation, faults):
    for pair in combinations([*faults, "no json"], 2):
        assert run(operation, *pair)[0].gaps
        for left in pair:
            assert passes(run(operation, *pair), run(operation, left)), (pair, left)


@pytest.mark.parametrize(
    ("operation", "before", "after"),
    [
        ("roundtrip", ["loses date"], ["loses uuid"]),
        ("roundtrip", ["loses mediatype"], ["changes body"]),
        ("roundtrip", ["bad date"], ["loses date"]),
        ("roundtrip", ["bad date"], ["changes body"]),
        ("roundtrip", ["changes body"], ["loses dialog"]),
        ("roundtrip", ["loses uuid"], ["no json"]),
        ("roundtrip", ["loses uuid"], ["refuses"]),
        ("sign", ["no header"], ["no header", "wrong signature"]),
        ("sign", ["no header"], ["no header", "crashes"]),
        ("sign", ["no header"], ["wrong signature"]),
        ("sign", ["no header"], ["no json"]),
        ("sign", ["no header"], ["refuses"]),
    ],
)
def test_a_fault_that_the_old_one_cannot_have_hidden_fails(operation, before, after):
    assert not passes(run(operation, *before), run(operation, *after))
    (held,) = gate(updated(Baseline(), run(operation, *before)), run(operation, *after)).gates
    assert {each.topic for each in held.news} == {"new"}


def test_a_forgery_that_is_taken_where_it_used_to_crash_fails():
    def verifier(takes):
        def verify(data):
            form = json.loads(data)
            if form["signatures"][0].get("signature") == "" and not takes:
                raise KeyError("signature")
            return b"true"

        selection = Selection(rules=("jws.alg.unsafe",), operations=("verify",))
        return views_of([driven(Plan([target(verify=verify)], selection=selection))])

    assert any(gap.kind == "crash" for gap in verifier(takes=False)[0].gaps)
    assert not passes(verifier(takes=False), verifier(takes=True))


def test_a_verifier_that_is_mended_by_no_longer_checking_fails():
    def verifier(verify):
        selection = Selection(rules=("jws.signature.invalid",), operations=("verify",))
        return views_of([driven(Plan([target(verify=verify)], selection=selection))])

    assert not passes(verifier(refuse), verifier(lambda data: b"true"))


def test_an_entry_that_does_not_say_where_stands_for_one_fault():
    baseline = updated(Baseline(), run("roundtrip", "loses date"))
    entries = tuple(msgspec.structs.replace(each, pointers=(), harm=None) for each in baseline.entries)
    vague = msgspec.structs.replace(baseline, entries=entries)
    assert gate(vague, run("roundtrip", "loses date"), fail_on_stale=True).passes
    assert not gate(vague, run("roundtrip", "loses date", "loses uuid")).passes
