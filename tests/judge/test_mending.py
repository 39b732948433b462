"""A change to a user's own vCon is an error, unless it can be the mending of one of that document's findings."""

import json

import pytest

from conformance.extensions.discovery import get_draft
from conformance.judge.exchange import Exchange
from conformance.judge.grading import grade
from conformance.transports.interface import Answer
from conformance.util import pointers
from conformance.validator.document import Validator
from conformance.vectors.own import OwnDocument
from conformance.vectors.sets import golden_set
from tests.samples import document

TEXT = {"type": "text", "start": "2025-03-04T10:00:00Z", "parties": [0], "mediatype": "text/plain"}
TEXT |= {"encoding": "none", "body": "Hi"}
SUMMARY = {"type": "summary", "vendor": "v", "dialog": 1, "mediatype": "text/plain", "encoding": "none", "body": "Hi"}
CLEAN = json.dumps(document(subject="Call", dialog=[TEXT, TEXT | {"body": "Bye"}], analysis=[SUMMARY]))
NAMED = {"/parties/0/name": "Ann"}
UNTYPED = {"/analysis/0/mediatype": None}
INVALID = {"/dialog/0/start": "noon"}
LEGACY = UNTYPED | {"/analysis/0/mimetype": "text/plain"}


def edited(text, edits):
    vcon = json.loads(text)
    for pointer, value in edits.items():
        place, _, name = pointer.rpartition("/")
        holder = pointers.resolve(vcon, place)
        key = int(name) if isinstance(holder, list) else name
        holder.pop(key) if value is None else holder.__setitem__(key, value)
    return json.dumps(vcon)


def worst(sent, returned):
    own = OwnDocument("own.a", "a", sent.encode(), Validator().validate(sent.encode()))
    vectors = own.as_set([get_draft("core-04")])
    answers = {own.id: Answer("ok", document=returned.encode())}
    found = grade(Exchange(vectors, "roundtrip", vectors.vectors[own.id], answers, ["core-04"]))
    return min(fault.severity for fault in found.faults)


CASES = {
    "far from a warning": (NAMED, {"/analysis/0/body": None}, "error"),
    "beside a warning": (UNTYPED, {"/analysis/0/body": None}, "error"),
    "changed beside a warning": (NAMED, {"/parties/0/name": "Bob"}, "error"),
    "the element that has a warning": (UNTYPED, {"/analysis/0": None}, "error"),
    "the array that has a warning": (UNTYPED, {"/analysis": None}, "error"),
    "invented far from a warning": (NAMED, {"/analysis/0/product": "x"}, "error"),
    "far from an error": (INVALID, {"/analysis/0/body": None}, "error"),
    "the array that has an error and a sound element": (INVALID, {"/dialog": None}, "error"),
    "the same place in another element": ({"/parties/0/tel": "call me"}, {"/parties/1/tel": None}, "error"),
    "an index, where nothing was skipped": (INVALID, {"/analysis/0/dialog": 0}, "error"),
    "at a warning": ({"/parties/0/tel": "call me"}, {"/parties/0/tel": None}, "warning"),
    "supplied": (UNTYPED, {"/analysis/0/mediatype": "text/plain"}, "warning"),
    "renamed": (LEGACY, {"/analysis/0/mimetype": None, "/analysis/0/mediatype": "text/plain"}, "warning"),
    "an object with nothing sound": ({"/redacted": {"uuid": "x"}}, {"/redacted": None}, "warning"),
    "one of two contents": (
        {"/analysis/0/url": "https://example.com/a", "/analysis/0/content_hash": "sha512-" + "A" * 86},
        {"/analysis/0/body": None, "/analysis/0/encoding": None},
        "warning",
    ),
    "an invalid element, and the index behind it": (INVALID, {"/dialog/0": None, "/analysis/0/dialog": 0}, "warning"),
    "an element of a new type": ({"/dialog/1/type": "hologram"}, {"/dialog/1": None}, "warning"),
    "an unknown parameter": (NAMED | {"/x_mine": 1}, {"/x_mine": None}, "warning"),
    "half a surrogate pair": ({"/subject": "a\ud83d"}, {"/subject": "a?"}, "warning"),
    "far from half a surrogate pair": ({"/subject": "a\ud83d"}, {"/analysis/0/body": "x"}, "error"),
}


@pytest.mark.parametrize(("flaws", "changes", "severity"), CASES.values(), ids=CASES)
def test_only_what_a_finding_is_about_may_be_mended(flaws, changes, severity):
    sent = edited(CLEAN, flaws)
    assert worst(sent, edited(sent, changes)) == severity


def test_a_warning_on_the_whole_text_excuses_no_value():
    assert worst("\ufeff" + CLEAN, edited(CLEAN, {"/subject": None})) == "error"


@pytest.mark.parametrize(("rule", "member"), [("jws.uuid.recommended", "payload"), ("jwe.cty.recommended", "tag")])
def test_a_signed_or_encrypted_form_with_a_finding_has_to_stay_whole(rule, member):
    golden = golden_set("core-04")
    sent = next(golden.data[each.id] for each in golden.vectors.values() if each.rule == rule).decode()
    assert worst(sent, edited(sent, {f"/{member}": "e30"})) == "error"
