"""`build`: the reference passes, other spellings pass, and each fault is one gap at its own section."""

import base64
import hashlib
import json
import uuid
from datetime import UTC, datetime
from pathlib import Path

import pytest

from adapters.reference import building
from conformance.extensions.discovery import get_draft
from conformance.util import base64url
from tests.miniatures import examine, objects_in

DRAFT = get_draft("core-04")


def examine_builder(change):
    """The run of a builder that applies `change` to what the reference makes of each story."""

    def faulty(scenario, draft):
        document = json.loads(building.build(scenario, draft))
        change(document, json.loads(scenario))
        return json.dumps(document).encode()

    return examine(build=faulty)


def each(owners, name, change):
    """Applies `change` to each object of the given types that has the parameter."""

    def apply(document, _):
        for owner, holder in list(objects_in(DRAFT, document)):
            if owner.name in owners.split() and name in holder:
                change(holder)

    return apply


def edit(owners, name, change):
    return each(owners, name, lambda holder: holder.update({name: change(holder[name])}))


def drop(owners, name):
    return each(owners, name, lambda holder: holder.pop(name))


def rename(owners, name, new):
    return each(owners, name, lambda holder: holder.update({new: holder.pop(name)}))


def binary(change):
    def apply(holder):
        if holder["encoding"] == "base64url":
            holder["body"] = change(base64url.decode(holder["body"]))

    return each(HOLDERS, "body", apply)


def add(**members):
    return lambda document, _: document.update(members)


def as_base64url(holder):
    if holder["encoding"] != "base64url":
        text = json.dumps(holder["body"]) if holder["encoding"] == "json" else holder["body"]
        holder.update(encoding="base64url", body=base64url.encode(text.encode()))


def in_utc(date):
    return datetime.fromisoformat(date).astimezone(UTC).isoformat(timespec="milliseconds")


def variant_over_host_bits(document, story):
    top = hashlib.sha1(story.get("host", "").encode()).digest()[:8]
    ending = bytes([top[0] & 0x3F | 0x80]) + top[1:]
    document["uuid"] = str(uuid.UUID(bytes=uuid.UUID(document["uuid"]).bytes[:8] + ending))


def unknown_reason_as_busy(document, story):
    for dialog, exchange in zip(document.get("dialog", ()), story["exchanges"], strict=True):
        if "disposition" in dialog and "reason" not in exchange:
            dialog["disposition"] = "busy"


def stale_updated_at(document, story):
    if "saved" in story:
        document["updated_at"] = story["saved"]


def distinct(values):
    return [value for index, value in enumerate(values) if value not in values[:index]]


def refuse(holder):
    raise ValueError("no")


HOLDERS = "dialog attachment analysis"
SPELLINGS = {
    "unchanged": add(),
    "utc-with-zero-fraction": edit("dialog attachment", "start", in_utc),
    "float-seconds": edit("dialog", "duration", float),
    "empty-containers": add(redacted={}, group=[], meta={}),
    "no-syntax-version": drop("vcon", "vcon"),
    "everything-in-base64url": each(HOLDERS, "body", as_base64url),
    "hash-among-others": edit(HOLDERS, "content_hash", lambda token: ["sha256-" + "A" * 43, token]),
    "lone-index": edit("analysis", "dialog", lambda indices: indices[0] if len(indices) == 1 else indices),
    "tel-url": edit("party", "tel", "tel:{}".format),
    "mailto-url": edit("party", "mailto", "mailto:{}".format),
    "charset": edit(HOLDERS, "mediatype", lambda name: name.replace("text/plain", "text/plain; charset=utf-8")),
    "other-host-bits": variant_over_host_bits,
}
ERRORS = {
    "milliseconds": (edit("dialog", "duration", lambda seconds: seconds * 1000), "4.3.3"),
    "whole-seconds": (edit("dialog", "duration", int), "4.3.3"),
    "constant-uuid": (add(uuid="0195a1b2-c3d4-8e5f-832a-bc92ac6830cd"), "4.1.2"),
    "no-uuid": (drop("vcon", "uuid"), "4.1.2"),
    "no-created_at": (drop("vcon", "created_at"), "4.1.5"),
    "old-syntax": (add(vcon="0.0.2"), "4.1.1"),
    "lost-subject": (drop("vcon", "subject"), "4.1.7"),
    "hex-hash": (edit(HOLDERS, "content_hash", lambda token: "sha512-" + base64url.decode(token[7:]).hex()), "2.2"),
    "hash-of-nothing": (edit("dialog", "content_hash", lambda _: "sha512-" + "A" * 86), "2.4.2"),
    "padded-base64": (binary(lambda data: base64.urlsafe_b64encode(data).decode()), "2.3.2"),
    "plain-base64": (binary(lambda data: base64.b64encode(data).decode()), "2.3.2"),
    "no-encoding": (drop(HOLDERS, "encoding"), "2.3.2"),
    "trimmed-text": (edit("dialog", "body", str.strip), "4.3.10"),
    "lost-body": (drop("attachment", "body"), "4.4.7"),
    "lost-url": (drop("dialog", "url"), "2.4.1"),
    "no-offset": (edit("dialog attachment", "start", lambda date: date[:19]), "2.2"),
    "offset-taken-for-utc": (edit("dialog", "start", lambda date: date.replace("+05:30", "Z")), "4.3.2"),
    "lost-originator": (drop("dialog", "originator"), "4.3.5"),
    "originator-from-one": (edit("dialog", "originator", lambda index: index + 1), "4.3.5"),
    "unused-channel-left-out": (edit("dialog", "parties", lambda it: [n for n in it if n is not None]), "4.3.4"),
    "channels-mixed": (edit("dialog", "parties", lambda it: [it] if it == [1, 0] else it), "4.3.4"),
    "equal-parties-merged": (edit("vcon", "parties", distinct), "4.1.10"),
    "empty-party-left-out": (edit("vcon", "parties", lambda parties: list(filter(None, parties))), "4.1.10"),
    "no-dialogs": (drop("vcon", "dialog"), "4.1.11"),
    "mimetype": (rename("dialog", "mediatype", "mimetype"), "4.3.8"),
    "attachment-type": (rename("attachment", "purpose", "type"), "4.4.1"),
    "hyphenated-name": (rename("dialog", "target_dialog", "target-dialog"), "4.3.14"),
    "audio-type": (edit("dialog", "type", lambda name: "audio" if name == "recording" else name), "4.3.1"),
    "lost-key": (drop("party_history", "button"), "4.3.13.1"),
    "lost-recordings": (drop("dialog", "recordings"), "4.3.6"),
    "no-vendor": (drop("analysis", "vendor"), "4.5.6"),
    "invented-source": (each("analysis", "type", lambda analysis: analysis.setdefault("dialog", 0)), "4.5.2"),
    "attachment-from-first-party": (edit("attachment", "party", lambda _: 0), "4.4.3"),
    "refuses-transfers": (each("dialog", "transferee", refuse), "4.3.1"),
    "refuses-durations": (each("dialog", "duration", refuse), "4.3.3"),
    "refuses-analyses": (each("vcon", "analysis", refuse), "4.1.12"),
    "refuses-mailto": (each("party", "mailto", refuse), "4.2.4"),
    "refuses-attachments": (each("vcon", "attachments", refuse), "4.1.13"),
}
WARNINGS = {
    "version-4": (edit("vcon", "uuid", lambda _: str(uuid.uuid4())), "4.1.2"),
    "uuid-from-1970": (edit("vcon", "uuid", lambda value: "0000" + value[4:]), "4.1.2"),
    "other-host": (edit("vcon", "uuid", lambda value: value[:-12] + "0" * 12), "4.1.2"),
    "stale-updated_at": (stale_updated_at, "4.1.6"),
    "unknown-reason-as-busy": (unknown_reason_as_busy, "4.3.11"),
    "unknown-name": (add(generator="mine"), "4.1.3"),
    "null": (each("party", "tel", lambda party: party.setdefault("sip", None)), "2.2"),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_right_builder_passes_every_scenario(name):
    result = examine_builder(SPELLINGS[name])

    assert [gap.message for gap in result.gaps] == []
    assert result.conforms
    assert sum(row.passed for row in result.sections) >= 30


@pytest.mark.parametrize("name", ERRORS | WARNINGS)
def test_fault_is_one_gap_at_its_section(name):
    change, section = (ERRORS | WARNINGS)[name]

    result = examine_builder(change)

    severity = "error" if name in ERRORS else "warning"
    assert [(gap.section, gap.severity) for gap in result.gaps] == [(section, severity)], [
        gap.message for gap in result.gaps
    ]
    assert result.conforms == (name in WARNINGS)


def test_one_fault_does_not_hide_another():
    def change(document, story):
        for name in ("mimetype", "padded-base64", "milliseconds"):
            ERRORS[name][0](document, story)

    assert sorted(gap.section for gap in examine_builder(change).gaps) == ["2.3.2", "4.3.3", "4.3.8"]


@pytest.mark.parametrize("output", [b"", b"[]", b"{}", b'{"uuid": 1, "parties": 1, "dialog": [null], "analysis": {}}'])
def test_output_that_is_no_vcon_fails(output):
    assert not examine(build=lambda scenario, draft: output).conforms


def test_scenario_that_the_api_cannot_express_is_not_claimed(cli, shim, tmp_path):
    manifest = shim(f"""
        import sys
        sys.path.append({str(Path(building.__file__).parent)!r})
        import building

        def build(scenario, draft):
            if b'"subject"' in scenario:
                raise NotImplementedError("there is no way to set a subject")
            return building.build(scenario, draft)
    """)

    assert cli("run", manifest, "--operation", "build", "--out", "out").returncode == 0

    (result,) = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    assert result["gaps"] == []
    assert sum(row["not_claimed"] for row in result["sections"]) == 4


@pytest.mark.field
def test_vcon_lib_is_measured_on_all_that_it_writes(cli, tmp_path):
    operations = ("build", "sign", "verify", "hash", "fetch")

    cli("run", "vcon-lib", *(f"--operation={name}" for name in operations), "--out", "out")

    (result,) = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    errors = {(gap["operation"], gap["section"]) for gap in result["gaps"] if gap["severity"] == "error"}
    assert {section for operation, section in errors if operation == "build"} == {
        "2.3.2",
        "4.3.4",
        "4.3.8",
        "4.3.10",
        "4.3.14",
        "4.4.5",
        "4.5.9",
    }
    assert {operation for operation, _ in errors} == set(operations) - {"hash"}
