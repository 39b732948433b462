"""Fragments, sketches and elisions, and the drafts of extensions."""

import json
from pathlib import Path

import pytest

from conformance.editors.checking.examples import ExampleJudge
from conformance.editors.checking.listings import find_listings
from conformance.editors.checking.placing import slots_of
from conformance.editors.reading.manuscript import Manuscript, Position, lines_of
from conformance.extensions.discovery import get_draft
from conformance.util.parsing import parse_plain
from conformance.validator.document import Validator
from conformance.vectors.sets import golden_set
from tests.editors.small_drafts import VCON, fenced, listed, manuscript

BASIS, WTF, SIP = (
    "draft-howe-vcon-lawful-basis-02",
    "draft-howe-vcon-wtf-extension-latest",
    "draft-howe-vcon-sip-signaling",
)
FOREIGN = "draft-nobody-vcon-kettles-00"
FILE = {"purpose": "note", "start": "2025-03-04T10:30:00Z", "party": 7, "dialog": 9, "mediatype": "text/plain"}
FILE |= {"encoding": "none", "body": "Hello"}
GRANT = {"purpose": "recording", "granted": True, "granted_at": "2025-03-04T10:30:00Z"}


def without(value, name):
    return {key: each for key, each in value.items() if key != name}


@pytest.mark.parametrize(
    ("name", "listing", "pointer", "rules"),
    [
        (FOREIGN, FILE | {"kettle": 1}, "/attachments/0", []),
        (FOREIGN, without(FILE, "start"), "/attachments/0", ["attachment.start.required"]),
        (FOREIGN, json.dumps(without(FILE, "start"))[:-1] + ", ... }", "/attachments/0", []),
        (FOREIGN, json.dumps(without(FILE, "start"))[:-1] + "\n // and the others\n}", "/attachments/0", []),
        (
            FOREIGN,
            json.dumps(without(FILE, "start"))[:-1] + " // a greeting\n}",
            "/attachments/0",
            ["attachment.start.required"],
        ),
        (FOREIGN, [FILE, FILE | {"party": "7"}], "/attachments", ["attachment.party.type"]),
        (FOREIGN, '{"tel": <a number>, "org": 5}', "/parties/0", ["party.org.type"]),
        (FOREIGN, '"parties": [..., {"org": 5}],\n"dialog": [...]', "", ["party.org.type"]),
        (FOREIGN, VCON | {"extensions": ["kettle"], "critical": ["kettle"], "subject": 1}, "", ["vcon.subject.type"]),
        (BASIS, GRANT, "/attachments/0/body/purpose_grants/0", []),
        (BASIS, GRANT | {"granted": "yes"}, "/attachments/0/body/purpose_grants/0", ["lb.grant.granted.type"]),
        (
            WTF,
            '"transcript": {"text": "string", "language": "string", "duration": "number", "confidence": "number"}',
            "/analysis/0/body",
            [],
        ),
        (
            WTF,
            '"transcript": {"text": "number", "language": "string", "duration": "number", "confidence": "number"}',
            "/analysis/0/body",
            ["wtf.transcript.text.type"],
        ),
        (
            SIP,
            '{"timestamp": Date, "direction": "sent" | "received", "status_code": UnsignedInt}',
            "/attachments/0/body/messages/0",
            [],
        ),
    ],
)
def test_a_fragment_is_set_in_a_vcon_and_judged_by_what_it_shows(checked, name, listing, pointer, rules):
    report = checked(manuscript(name, "# Kettles\n" + fenced(listing)))
    assert ([each["pointer"] for each in report["examples"]], listed(report, "example")) == ([pointer], rules)
    assert report["status"] == bool(rules)


@pytest.mark.parametrize(
    ("listing", "line"),
    [
        ('{\n"a": [ /* things */ },\n}', 2),
        ('{\n"tel": "1",\n}', 3),
        ('{"tel": "1"\n"org": ...}', 2),
        ('{"a": True}', 1),
    ],
)
def test_a_misprint_is_no_elision(checked, listing, line):
    [finding] = checked(manuscript(FOREIGN, "# Kettles\n" + fenced(listing)))["findings"]
    assert (finding["kind"], finding["line"]) == ("example.broken", 7 + line)


def test_artwork_in_markdown_is_a_listing(checked):
    report = checked(
        manuscript(FOREIGN, '# Kettles\n\n<artwork type="json">\n{"tel": "+1555",\n\n"org": 5}\n</artwork>')
    )
    assert [(each["rule"], each["line"]) for each in report["findings"]] == [("party.org.type", 10)]


def test_a_section_can_say_that_members_are_left_out(checked):
    body = "# Kettles\n\nSome members are omitted.\n" + fenced(without(FILE, "start"))
    assert listed(checked(manuscript(FOREIGN, body)), "example") == []


@pytest.mark.parametrize("body", ["No listing.", fenced({"spout": 1, "lid": 2}), '## Party Object\n\n* lid: "String"'])
def test_a_run_that_checked_nothing_does_not_pass(spec, write, body):
    write("draft.md", manuscript(FOREIGN, f"# Kettles\n\n{body}").encode())
    for options in ((), ("--write-baseline", "known.json"), ("--format", "sarif")):
        done = spec("check", "draft.md", *options)
        assert done.status == 2 and "nothing was checked" in done.err
    assert ("not judged: no object of core-04" in spec("check", "draft.md").out) == ("spout" in body)


def test_an_unknown_extension_of_a_later_revision_is_judged_by_that(checked):
    event = {"type": "kettle-on", "time": "yesterday", "sessions": 3, "party": 1}
    report = checked(manuscript(FOREIGN, '# Event Object\n\n* watts: "UnsignedInt"\n' + fenced(event)))
    errors = [each["rule"] for each in report["findings"] if each["severity"] == "error"]
    assert (report["draft"], report["is_foreign"], errors) == ("core-05", True, ["date.syntax"])


def test_a_supplemental_schema_is_applied_beside_that_of_core(checked, write):
    core = {"$id": "https://example.com/core", "properties": {"parties": {"items": {"required": ["name"]}}}}
    supplement = {"properties": {"lid": {"type": "string"}, "tel": {}, "org": {}}}
    example = VCON | {"extensions": ["kettle"], "parties": [{"lid": 1}]}
    text = manuscript(FOREIGN, f"# Example\n{fenced(example)}\n# Schema of a Party\n{fenced(supplement)}")
    report = checked(text, "--core-schema", write("core.json", json.dumps(core)))
    assert report["examples"][0]["verdicts"] == {"prose": "passes", "core-schema": "fails", "schema": "fails"}
    assert {each["pointer"] for each in report["findings"] if each["severity"] == "error"} == {
        "/parties/0/name",
        "/parties/0/lid",
    }
    referring = write("own.json", json.dumps({"$ref": core["$id"]}))
    assert (
        checked(text, "--core-schema", "core.json", "--schema", referring)["examples"][0]["verdicts"]["schema"]
        == "fails"
    )


def test_the_schema_of_a_known_extension_meets_its_vectors(checked):
    schema = {"properties": {"sip_call_id": {"type": "integer"}, "sip_from_tag": {"type": "string"}}}
    lines = fenced('sip_call_id: "String" (optional)') + fenced('sip_cseq: "UnsignedInt" (optional)')
    report = checked(manuscript(SIP, f"# Dialog Object\n{lines}\n# Schema\n{fenced(schema)}"))
    assert [(each["kind"], each["section"]) for each in report["findings"] if each["severity"] == "error"] == [
        ("schema.stricter", "5.1")
    ]
    assert (listed(report, "schema.missing"), listed(report, "schema.extra")) == (
        ["dialog.sip_cseq"],
        ["dialog.sip_from_tag"],
    )


@pytest.mark.parametrize(
    "name", ["core-04", "core-05", "lawful-basis-02", "wtf-02", "sip-signaling-00", "agent-session-00"]
)
def test_no_finding_comes_from_the_frame(name):
    """Each object of each vector without a finding is cut out, and printed alone."""
    draft, golden, pieces = get_draft(name), golden_set(name), {}
    validator = Validator(draft)
    for data in (golden.data[each.id] for each in golden.vectors.values() if each.valid and not each.findings):
        document = None if validator.validate(data).findings else parse_plain(data)
        if type(document) is dict and (draft.extension or not document.get("extensions")):
            redacted = " redacted" * any(key.startswith("redacted") for key in document)
            for slot in slots_of(draft)[1:]:
                pieces |= {
                    (slot.owners[0].name + redacted, *each): each for _, each in slot.objects_in(document) if each
                }
    text, judge = Manuscript(Path("draft.md")), ExampleJudge(draft, [], not draft.extension, ())
    for number, ((title, *_), piece) in enumerate(pieces.items(), 1):
        text.open_section(str(number), title, Position("draft.md", 1))
        text.add_figure(lines_of(json.dumps(piece), Position("draft.md", 1)))
    for listing in find_listings(text, draft):
        judge.add_listing(listing)
    assert [each.finding for each in judge.found if each.finding.kind != "example.unjudged"] == []
    assert sum(bool(row.verdicts) for row in judge.rows) >= 0.85 * len(pieces) > 5
