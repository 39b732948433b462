"""What holds for any document, however muddled."""

import copy
import json
import random
from collections import Counter

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from conformance.migration.api import Refused, migrate
from conformance.util import pointers
from conformance.validator.api import validate
from tests.legacy_documents import DIGEST, EVENTFUL, LOCAL, OLDEST, PRIOR, at, dumped

JUNK = [None, "", "junk", True, -1, 1.0, 2.5, 10**30, [], {}, ["junk"], [[0], None], {"a/b": [1]}]
INDICES = [0, 1, 2, 9, [0], [0, 1], [1, 0], [2, [0, 1]]]
DATES = [at(1), at(7), "2025-03-04 10:00:00+0100", "2025-03-04T10:00:00"]
CONTENT = {
    "mimetype mediatype": ["text/plain", "audio/ogg"],
    "body": ["Hello there", "AAAA", "A+8=", {"mimetype": 1}],
    "encoding": ["none", "json", "base64", "base64url"],
    "alg": ["SHA-512", "LMOTS"],
    "signature": [DIGEST],
    "content_hash": [f"sha512-{DIGEST}", f"SHA256:{'ab' * 32}"],
}
ENTRY = {
    "party sessions": [0, 1],
    "time": DATES,
    "event type": ["join", "keyup", "dtmfdown"],
    "button dtmf": ["1", "#"],
}
DIALOG = {
    "start": DATES,
    "parties originator recordings recording_set transferor transferee transfer-target transfer_target": INDICES,
    "original consultation target-dialog target_dialog": INDICES,
    "session_id": [LOCAL, [LOCAL, None], {"local": LOCAL}],
    "duration duration_ms filename message_id skill meta disposition": [3, "x", "2"],
    "party_history": [[{"party": 0, "time": at(2), "event": "join"}, "junk"]],
}
TYPES = ["recording", "text", "incomplete", "transfer", "recording-set", "video"]
TOP = {
    "vcon": ["0.0.1", "0.3.0", "0.4.0", "1.0"],
    "extensions critical must_support must_understand": [["wtf"], ["CC", "mine"]],
    "redacted appended amended group": [{"uuid": PRIOR}, {"alg": "SHA-512", "signature": DIGEST, "body": "AA"}],
    "parties": [[{"role": "agent"}, {"name": "Kim"}, {}]],
    "events": ["junk"],
    "created created_at": DATES,
}


def objects(choices, **fixed):
    members = [
        (name, value) for names, values in choices.items() for name in names.split() for value in values * 4 + JUNK
    ]
    free = st.lists(st.sampled_from(members), max_size=12).map(dict)
    return st.builds(lambda one, other: one | other, st.fixed_dictionaries({}, optional=fixed), free)


def arrays(elements):
    return st.lists(elements, max_size=4)


DIALOGS = st.builds(
    lambda kind, members: {"type": kind} | members,
    st.sampled_from(TYPES),
    objects(DIALOG | CONTENT, party_history=arrays(objects(ENTRY))),
)
HOLDERS = arrays(objects(CONTENT | {"type purpose schema schema_version": ["a", "lawful_basis"], "dialog": INDICES}))
DOCUMENTS = st.builds(
    lambda dialog, members: {"uuid": PRIOR, "dialog": dialog} | members,
    arrays(DIALOGS | st.sampled_from([*EVENTFUL["dialog"], {}, None])),
    objects(TOP, attachments=HOLDERS, analysis=HOLDERS),
)


def leaves(value, pointer=""):
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    found = {}
    for step, member in members:
        found |= leaves(member, pointer + pointers.join([step]))
    return found if isinstance(value, dict | list) else {pointer: json.dumps(value)}


def replayed(document, notes):
    """Where the notes say that each value is, without those that they quote as dropped or replaced."""
    places = leaves(document)
    for note in notes:
        inside = {place: value for place, value in places.items() if pointers.contains(note.pointer, place)}
        # A body that is put into base64url is not quoted. The tests of mending compare its bytes.
        if note.to is None and note.value is None and (note.action != "renamed" or not note.pointer.endswith("/body")):
            continue
        if note.value is not None:
            assert not Counter(inside.values()) - Counter(leaves(json.loads(note.value)).values()), note
        for place, value in inside.items():
            del places[place]
            if note.to is not None:
                places[note.to + place.removeprefix(note.pointer)] = value
    return places


@pytest.mark.parametrize("to", ["core-04", "core-05"])
@settings(max_examples=250, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
@given(DOCUMENTS, st.sampled_from([{}, {"assume_timezone": "+02:00", "assume_attachments": True}]))
def test_nothing_is_lost_or_invented_unreported_and_twice_changes_nothing(to, document, options):
    try:
        migration = migrate(dumped(document), to, **options)
    except Refused:
        assume(False)
    result, expected = leaves(json.loads(migration.document)), replayed(document, migration.notes)
    assert expected.items() <= result.items()
    written = [note.to or note.pointer for note in migration.notes if note.action != "unresolved"]
    for pointer in result.keys() - expected.keys():
        assert any(pointers.contains(place, pointer) for place in written), pointer
    assert {(e.rule, e.pointer) for e in migration.errors} <= {(n.rule, n.pointer) for n in migration.notes}
    assert [(e.rule, e.pointer) for e in migration.errors] == [
        (e.rule, e.pointer) for e in validate(migration.document, draft=to).errors
    ]

    again = migrate(migration.document, to, **options)
    assert again.document == migration.document
    assert {note.action for note in again.notes} <= {"unresolved"}


NAMES = sorted({name for table in (CONTENT, ENTRY, DIALOG, TOP) for names in table for name in names.split()})


def containers(value):
    members = value.values() if isinstance(value, dict) else value
    yield value
    yield from (each for member in members if isinstance(member, dict | list) for each in containers(member))


@pytest.mark.parametrize("to", ["core-04", "core-05"])
def test_a_value_of_the_users_own_is_in_the_output_wherever_it_was_put(to):
    """No parameter takes a boolean, so a migration cannot understand one. `true` is planted as the only one."""
    chance, migrated = random.Random(9), 0
    for _ in range(600):
        document = copy.deepcopy(chance.choice([EVENTFUL, OLDEST]))
        holder = chance.choice(list(containers(document)))
        own = chance.choice([True, [True], [0, True]])
        if isinstance(holder, dict):
            holder[chance.choice([*holder, *holder, *NAMES])] = own
        else:
            holder.insert(chance.randint(0, len(holder)), own)
        try:
            migration = migrate(dumped(document), to)
        except Refused:
            continue
        migrated += 1
        result = leaves(json.loads(migration.document))
        assert "true" in result.values(), document
        assert replayed(document, migration.notes).items() <= result.items()
    assert migrated > 500
