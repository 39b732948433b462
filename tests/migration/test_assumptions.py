"""What the user can state, and what the summary promises of it."""

import itertools
import json
import re
import zoneinfo

import pytest

from conformance.migration.api import migrate
from conformance.migration.zones import find_zone
from conformance.util.errors import SetupError
from tests.legacy_documents import EVENTFUL, at, call, dumped, text, vcon

LOCAL_TIME = "2026-02-03T09:00:00"
TAGS = {"type": "tags", "body": ["a:b"], "encoding": "json"}
NEEDS_BOTH = vcon("0.0.1", dialog=[text(start=LOCAL_TIME), text()], attachments=[TAGS])
BOTH = {"assume_timezone": "UTC", "assume_attachments": True}


def start_in(zone, start):
    migration = migrate(dumped(vcon(dialog=[call(start=start)])), assume_timezone=zone)
    return json.loads(migration.document)["dialog"][0]["start"], migration


def test_nothing_is_assumed_unasked_and_each_error_names_its_option():
    migration = migrate(dumped(NEEDS_BOTH))
    result = json.loads(migration.document)
    assert result["dialog"] == NEEDS_BOTH["dialog"]
    assert result["attachments"][0].keys().isdisjoint({"start", "party", "dialog"})
    assert {note.pointer: note.options for note in migration.notes if note.rule} == {
        "/dialog/0/start": ("--assume-timezone",),
        **{f"/attachments/0/{name}": ("--assume-attachments",) for name in ("start", "party", "dialog")},
    }


def test_stated_assumptions_make_it_valid_and_each_is_in_the_report(run, write, tmp_path):
    done = run(write("a.vcon", dumped(NEEDS_BOTH)), "--assume-timezone", "-05:00", "--assume-attachments", out="new")
    result = json.loads((tmp_path / "new/a.vcon").read_text())
    assert (done.status, result["dialog"][0]["start"]) == (0, f"{LOCAL_TIME}-05:00")
    assert result["attachments"][0].items() >= {"start": at(0), "party": 0, "dialog": 0}.items()
    assert (done.report["assume_timezone"], done.report["assume_attachments"]) == ("-05:00", True)
    assumed = [note for note in done.report["documents"][0]["notes"] if note["action"] == "assumed"]
    assert {note["pointer"]: note.get("value") for note in assumed} == {
        "/dialog/0/start": f'"{LOCAL_TIME}"',
        **{f"/attachments/0/{name}": None for name in ("start", "party", "dialog")},
    }
    assert b"Values were assumed in 1 document" in done.stdout


@pytest.mark.parametrize(
    ("zone", "start", "expected"),
    [
        ("europe/BERLIN", LOCAL_TIME, f"{LOCAL_TIME}+01:00"),
        ("Europe/Berlin", "2026-07-03 09:00:00.123456789", "2026-07-03T09:00:00.123456789+02:00"),
        ("America/St_Johns", "2026-02-03T09:00", f"{LOCAL_TIME}-03:30"),
        (" utc", f"{LOCAL_TIME}.000", f"{LOCAL_TIME}Z"),
        ("z", "Tue, 03 Feb 2026 09:00:00", f"{LOCAL_TIME}Z"),
        ("+0530", LOCAL_TIME, f"{LOCAL_TIME}+05:30"),
        ("UTC-8", LOCAL_TIME, f"{LOCAL_TIME}-08:00"),
        ("Asia/Tokyo", f"{LOCAL_TIME}-02:00", f"{LOCAL_TIME}-02:00"),
    ],
)
def test_a_time_gets_the_offset_that_the_zone_had_then(zone, start, expected):
    assert start_in(zone, start)[0] == expected


@pytest.mark.parametrize(
    ("start", "reason"),
    [
        ("2025-10-26T02:30:00", "showed this time twice"),
        ("2025-03-30T02:30:00", "never showed this time"),
        ("1800-01-01T00:00:00", "no whole number of minutes"),
        ("2025-03-30", "a day or a time is never guessed"),
        ("2025-02-30T10:00:00", "a day or a time is never guessed"),
    ],
)
def test_a_time_that_is_no_single_instant_is_left_with_the_true_reason(start, reason):
    result, migration = start_in("Europe/Berlin", start)
    (note,) = migration.notes
    assert (result, reason in note.message, note.options) == (start, True, ())


@pytest.mark.parametrize(
    ("zone", "hint"),
    [
        ("Berlin", "Europe/Berlin?"),
        ("Europe/Berlim", "Europe/Berlin?"),
        *itertools.product(("IST", "", "+25"), ["UTC"]),
    ],
)
def test_an_unknown_zone_is_a_usage_fault(zone, hint):
    with pytest.raises(SetupError, match=f"no time zone .*{re.escape(hint)}"):
        migrate(dumped(vcon()), assume_timezone=zone)


def test_zones_are_known_without_a_database_of_the_system():
    zoneinfo.reset_tzpath([])
    zoneinfo.ZoneInfo.clear_cache()
    try:
        assert str(find_zone.__wrapped__("asia/kathmandu")) == "Asia/Kathmandu"
    finally:
        zoneinfo.reset_tzpath()


def test_an_attachment_keeps_what_it_states_under_any_name():
    own = TAGS | {"start_time": LOCAL_TIME, "party": 2, "dialog": 1}
    result = json.loads(migrate(dumped(vcon(dialog=[call(), call()], attachments=[own, {}])), **BOTH).document)
    assert result["attachments"][0].items() >= {"start": f"{LOCAL_TIME}Z", "party": 2, "dialog": 1}.items()
    assert result["attachments"][1] == {}


def test_no_party_and_no_time_is_made_up_for_an_attachment():
    migration = migrate(dumped(vcon(created_at="soon", parties=[], attachments=[TAGS])), **BOTH)
    reasons = {note.rule: note.message for note in migration.notes}
    assert "has no party" in reasons["attachment.party.required"]
    assert "has no created_at that names an instant" in reasons["attachment.start.required"]


def test_sessions_and_events_get_their_times_from_the_assumed_ones():
    local = re.sub(rb'(:\d\d)Z"', rb'\1"', dumped(EVENTFUL))
    assert migrate(local, "core-05", **BOTH).document == migrate(dumped(EVENTFUL), "core-05").document


def test_a_waived_error_is_noted_and_changes_nothing():
    document = dumped(vcon(dialog=[call(url="https://media.invalid/a")]))
    migration = migrate(document, waive=["content.hash.*"])
    assert (migration.document, migration.errors) == (document, [])
    assert [(note.action, note.rule) for note in migration.notes] == [("waived", "content.hash.required")]


FAULTS = (
    {"created_at": LOCAL_TIME},
    {"updated_at": "yesterday"},
    {"attachments": [TAGS]},
    {"dialog": [call(url="https://media.invalid/a"), call(start=LOCAL_TIME)]},
    {"dialog": [call(start=LOCAL_TIME), {"type": "transfer", "original": 0}]},
    {"parties": []},
    {"critical": ["mine"], "subject": True},
)


@pytest.mark.parametrize("given", [(), ("--to", "core-05"), ("--assume-attachments", "--waive", "date.syntax")])
def test_each_figure_of_the_summary_proves_true(run, write, given):
    mixes = [*itertools.combinations(FAULTS, 2), *itertools.product(FAULTS, [{}]), *[(FAULTS[3], FAULTS[2])] * 3]
    path = write("all.jsonl", b"\n".join(dumped(vcon() | one | other) for one, other in mixes))

    def count_valid(done):
        return sum(document["valid"] for document in done.report["documents"])

    first = run(path, *given, out="first")
    promises = re.findall(r"^ +(\d+)  (--.*)$", first.stdout.decode(), re.MULTILINE)
    assert any("--assume-timezone ZONE" in options for _, options in promises)
    assert any("--waive content.hash.required" in options for _, options in promises)
    for index, (count, options) in enumerate(promises):
        again = run(path, *given, *options.replace("ZONE", "America/Chicago").split(), out=f"again{index}")
        assert count_valid(again) - count_valid(first) == int(count), options


def test_one_document_is_told_what_would_make_it_valid(run, write):
    done = run(write("a.vcon", dumped(NEEDS_BOTH)))
    assert done.stderr.endswith("It would be valid with --assume-timezone ZONE --assume-attachments\n")
