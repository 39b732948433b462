"""The diff by meaning."""

import copy
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance.documents.diff import diff
from conformance.extensions.discovery import get_draft
from conformance.util import pointers
from tests.samples import document

DRAFT = get_draft()
BODY = "/analysis/0/body"


def changes(pointer, sent, returned):
    pair = [document(), document()]
    for vcon, value in zip(pair, (sent, returned), strict=True):
        parent, _, name = pointer.rpartition("/")
        pointers.resolve(vcon, parent).pop(name, None)
        if value is not ...:
            pointers.resolve(vcon, parent)[name] = copy.deepcopy(value)
    return [(change.what, pointers.join(change.steps + change.inner)) for change in diff(DRAFT, *pair)]


@pytest.mark.parametrize(
    ("pointer", "sent", "returned"),
    [
        ("/dialog/0/duration", 60, 60.0),
        ("/created_at", "2025-03-04T10:30:00.5Z", "2025-03-04T11:30:00.500000+01:00"),
        ("/attachments", ..., []),
        ("/redacted", {}, ...),
        ("/vcon", ..., "0.4.0"),
        ("/updated_at", "2025-03-04T10:30:00Z", "2026-01-01T00:00:00Z"),
        ("/updated_at", ..., "2026-01-01T00:00:00Z"),
        (BODY, {"a": 1, "b": [1e22]}, {"b": [10**22], "a": 1.0}),
    ],
)
def test_equal(pointer, sent, returned):
    assert changes(pointer, sent, returned) == []


@pytest.mark.parametrize(
    ("pointer", "sent", "returned", "what", "at"),
    [
        ("/created_at", "2025-03-04T10:30:00.123456Z", "2025-03-04T10:30:00.123Z", "changed", ""),
        ("/updated_at", "2026-01-01T00:00:00Z", "2025-03-04T10:30:00Z", "changed", ""),
        ("/vcon", "0.4.0", "0.5.0", "changed", ""),
        ("/dialog/0/duration", 0, ..., "lost", ""),
        ("/dialog/0/duration", 1, True, "changed", ""),
        ("/analysis/0/dialog", 0, [0], "changed", ""),
        ("/dialog/0/parties", [0, 1], [1, 0], "reordered", ""),
        ("/parties", [{"tel": "1"}, {}, {"tel": "2"}], [{"tel": "1"}, {"tel": "2"}], "lost", "/1"),
        ("/subject", ..., "", "added", ""),
        (BODY, [], ..., "lost", ""),
        (BODY, None, ..., "lost", ""),
        (BODY, {"a": [1]}, {"a": [True]}, "changed", "/a/0"),
        (BODY, {"a": 2**53 + 1}, {"a": float(2**53 + 1)}, "changed", "/a"),
        (BODY, {"__a": 1, "b": 2}, {"__a": 2, "b": 2}, "changed", "/__a"),
        (BODY, {"a": {"b": [], "c": 1.0}}, {"a": {"c": 1}}, "changed", "/a/b"),
        (BODY, {"at": "2025-03-04T10:30:00Z"}, {"at": "2025-03-04T10:30:00+00:00"}, "changed", "/at"),
        (BODY, [*range(900)], [*range(600), False, *range(601, 900)], "changed", "/600"),
        (BODY, [*range(512)], [*map(float, range(512)), None], "changed", "/512"),
        (BODY, [[0]] * 900, [[0]] * 899, "changed", "/899"),
        (BODY, reduce(lambda a, _: [a], range(196), 1), reduce(lambda a, _: [a], range(196), 2), "changed", "/0" * 196),
        ("/other", {"a": None}, {"a": None, "b": {}}, "changed", "/b"),
    ],
)
def test_different(pointer, sent, returned, what, at):
    assert changes(pointer, sent, returned) == [(what, pointer + at)]


def test_a_move_is_seen_through_a_loss_in_every_element():
    sent = [{"tel": "1", "name": "a"}, {"tel": "2", "name": "b"}]
    assert changes("/parties", sent, [{"tel": "2"}, {"tel": "1"}]) == [
        ("reordered", "/parties"),
        ("lost", "/parties/0/name"),
        ("lost", "/parties/1/name"),
    ]


VALUES = st.recursive(
    st.sampled_from([None, True, False, 0, 1, "", "1"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["a", "__b"]), inner),
    max_leaves=4,
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(VALUES, VALUES)
def test_bodies_differ_exactly_when_their_json_does(sent, returned):
    import json

    same = json.dumps(sent, sort_keys=True) == json.dumps(returned, sort_keys=True)
    assert (changes(BODY, [sent], [returned]) == []) is same


@pytest.mark.parametrize(
    ("change", "found"),
    [
        (lambda parties: parties[::-1], [("reordered", ("parties",))]),
        (lambda parties: parties[1:], [("lost", ("parties", 0))]),
        (lambda parties: [{"name": "new"}, *parties], [("added", ("parties", 0))]),
        (
            lambda parties: [{"name": "?"}, *parties[-2::-1]],
            [("reordered", ("parties",)), ("changed", ("parties", 499, "name"))],
        ),
    ],
)
def test_a_move_in_a_long_array_is_one_change(change, found):
    parties = [{"name": f"Party {number}", "tel": f"+1555{number}"} for number in range(500)]
    parties[-1].pop("tel")
    changes = diff(get_draft("core-04"), {"parties": parties}, {"parties": change(parties)})
    assert [(each.what, each.steps) for each in changes] == found
