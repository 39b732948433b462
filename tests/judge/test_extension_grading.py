"""Faulty implementations of the extensions are caught, and only for what is the extension's."""

import json
import sys
from functools import cache

import pytest

import conformance
from conformance.drafts.catalogue import catalogue
from conformance.extensions.discovery import extension_drafts, get_draft
from conformance.results.log import Implementation
from conformance.runner.examiner import Examiner
from conformance.util import base64url, bundled
from conformance.vectors.sets import golden_set
from tests.miniatures import Miniature, examine, reader

BINDING = [draft.name for draft in extension_drafts() if draft.rules and draft.extension.binding]
LB, WTF, SIP = "lawful-basis-02", "wtf-02", "sip-signaling-00"
each_extension = pytest.mark.parametrize("name", BINDING)


@cache
def reference():
    sys.path.insert(0, str(bundled.ADAPTERS / "reference"))
    try:
        import extending
    finally:
        del sys.path[0]
    return extending


def errors(name, **operations):
    return [gap for gap in examine(name, **operations).gaps if gap.severity == "error"]


def own_data(name, document):
    """Each element of the extension's with the names that hold its data."""
    draft = get_draft(name)
    for site in draft.extension.sites:
        for element in document.get(site.array) or ():
            if site.telling and site.holds(draft.objects[site.object], element):
                yield (
                    element,
                    ["body"] if site.marker else element.keys() & draft.objects[site.object].parameters.keys(),
                )


@each_extension
@pytest.mark.parametrize(
    ("kind", "spoil"), [("data-lost", dict.pop), ("data-changed", lambda e, n: e.update({n: [7]}))]
)
def test_spoiling_the_data_is_a_gap_in_the_extension(name, kind, spoil):
    def change(document):
        for element, members in list(own_data(name, document)):
            for member in element.keys() & members:
                spoil(element, member)

    gaps = [gap for gap in errors(name, roundtrip=reader(change)) if gap.kind != "rejects-valid"]
    assert kind in {gap.kind for gap in gaps}
    assert {gap.section for gap in gaps} <= get_draft(name).outline.keys()


# Refusing provenance is at most a warning, as its rules are unconfirmed.
@pytest.mark.parametrize("name", [name for name in BINDING if name != "provenance-00"])
def test_refusing_the_token_is_one_gap(name):
    def roundtrip(data):
        if get_draft(name).extension.token in json.loads(data).get("extensions", ()):
            raise ValueError("unknown extension")
        return data

    assert [(gap.kind, gap.draft) for gap in errors(name, roundtrip=roundtrip)] == [("rejects-valid", name)]


def carriers(document):
    return [*(document.get("attachments") or ()), *(document.get("analysis") or ())]


def stringify_bodies(document):
    for element in carriers(document):
        if isinstance(element.get("body"), dict | list):
            element["body"] = json.dumps(element["body"])


def refuse(document):
    raise ValueError("no")


CORE_FAULTS = {
    "stringifies bodies": stringify_bodies,
    "drops arrays": lambda document: [document.pop(array, None) for array in ("attachments", "analysis")],
    "drops schema": lambda document: [element.pop("schema", None) for element in carriers(document)],
    "drops created_at": lambda document: document.pop("created_at"),
    "refuses everything": refuse,
}


@each_extension
@pytest.mark.parametrize("fault", CORE_FAULTS)
def test_a_fault_in_core_is_not_repeated(name, fault):
    def roundtrip(data):
        CORE_FAULTS[fault](document := json.loads(data))
        return json.dumps(document).encode()

    assert [gap.message for gap in errors(name, roundtrip=roundtrip) if gap.kind != "accepts-invalid"] == []


def permit_after(change):
    def permit(data, purpose, time):
        document = json.loads(data)
        for element, _ in own_data(LB, document):
            change(element["body"]) if isinstance(element["body"], dict) else None
        reference().permit(json.dumps(document).encode(), purpose, time)

    return permit


@pytest.mark.parametrize(
    ("change", "sections"),
    [
        (lambda body: None, set()),
        (lambda body: body.update(expiration=None), {"6.2"}),
        (lambda body: [grant.update(granted=True) for grant in body["purpose_grants"]], {"6.4"}),
    ],
)
def test_ignoring_an_expiry_or_a_denial_is_a_gap_in_its_section(change, sections):
    gaps = errors(LB, permit=permit_after(change))
    assert {(gap.kind, gap.section) for gap in gaps} == {("accepts-invalid", section) for section in sections}


def test_denying_everything_earns_nothing():
    assert {gap.kind for gap in errors(LB, permit=refuse)} == {"rejects-valid"}


def extend_then(name, change):
    def extend(document, extension, data):
        result = json.loads(reference().extend(document, extension, json.loads(json.dumps(data))))
        change(result, result["analysis" if name == WTF else "attachments"][-1], data)
        return json.dumps(result).encode()

    return examine(name, extend=extend).gaps


@pytest.mark.parametrize("name", [LB, WTF, SIP])
def test_the_reference_extends_cleanly(name):
    assert any("extend" in vector.operations for vector in golden_set(name).vectors.values())
    assert not extend_then(name, lambda *_: None)


@pytest.mark.parametrize(
    ("name", "change", "section", "words"),
    [
        (LB, lambda vcon, new, data: new.update(type=new.pop("purpose")), "5.1", "purpose.legacy"),
        (LB, lambda vcon, new, data: new.pop("mediatype"), "5.1", "core-04 §4.4.5"),
        (LB, lambda vcon, new, data: new["body"].pop("expiration"), "5.2.1", "expiration"),
        (LB, lambda vcon, new, data: new["body"].update(lawful_basis="vital_interests"), "5.2.1", "changes"),
        (WTF, lambda vcon, new, data: new.update(type="transcription"), "6.1", "misplaced"),
        (WTF, lambda vcon, new, data: vcon["analysis"].pop(), "6.1", "does not put"),
        (SIP, lambda vcon, new, data: new.update(body=data["message"]), "9", "credential"),
        (
            SIP,
            lambda _, new, data: new.update(encoding="base64url", body=base64url.encode(data["message"].encode())),
            "9",
            "credential",
        ),
    ],
)
def test_a_faulty_extend_is_one_error(name, change, section, words):
    (gap,) = (gap for gap in extend_then(name, change) if gap.severity == "error")
    assert (gap.section, words in gap.message) == (section, True)


def test_a_forgotten_token_is_a_warning():
    gaps = extend_then(LB, lambda vcon, new, data: vcon.pop("extensions"))
    assert [(gap.severity, gap.section) for gap in gaps] == [("warning", "4.3")]


@pytest.mark.parametrize("name", [name for name in BINDING if get_draft(name).syntax == "0.4.0"])
def test_core_05_reports_no_defined_form(name):
    document = {"vcon": "0.5.0", "extensions": [get_draft(name).extension.token], "dialog": [{"provenance": 1}]}
    findings = conformance.validate(document).findings
    assert "vcon.extensions.undefined" in {finding.rule for finding in findings}
    assert {finding.draft for finding in findings} == {"core-05"}


def test_secondary_sources_never_give_an_error():
    assert {rule.severity for rule in get_draft("provenance-00").rules.values()} == {"warning", "note"}
    assert {rule.severity for rule in get_draft("tags").rules.values()} == {"note"}


def test_an_extension_without_vectors_is_reported_as_untestable(cli, shim, tmp_path):
    manifest = shim("def validate(document): pass", claims='extensions = ["lifecycle-01"]')
    cli("run", manifest, "--section", "4.1.1", "--out", "out")
    cli("report", "out", "--format", "html", "--output", "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert all(requirement.untestable in page for requirement in catalogue("lifecycle-01"))


def test_a_near_miss_in_a_manifest_is_a_set_up_fault(cli, shim):
    done = cli("run", shim("def validate(document): pass", claims='extensions = ["sip_signaling"]'))
    assert (done.returncode, "did you mean sip-signaling?" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "source",
    [
        "def permit(document, purpose):\n    honest(document, purpose, 'now')",
        "def permit(document, purpose, time):\n    if time != 'now': raise NotImplementedError\n"
        "    honest(document, purpose, time)",
    ],
)
def test_a_library_that_knows_only_the_present_is_judged_on_that(cli, shim, tmp_path, source):
    folder = str(bundled.ADAPTERS / "reference")
    imports = f"import sys\nsys.path.append({folder!r})\nfrom extending import permit as honest\n"
    done = cli("run", shim(imports + source, claims='extensions = ["lawful_basis"]'), "--draft", LB, "--out", "out")
    assert done.returncode == 0
    assert json.loads((tmp_path / "out/summary.json").read_text())["implementations"][0]["gaps"] == []


def test_taking_what_only_core_forbids_is_no_gap_in_the_extension():
    def validate(data):
        if any(finding.draft == LB for finding in conformance.validate(data).errors):
            raise ValueError("invalid")

    assert errors(LB, validate=validate) == []


def test_data_that_a_fault_in_core_takes_is_not_passed():
    vectors, fault = golden_set(LB), reader(CORE_FAULTS["drops arrays"])
    claims = Implementation("mini", "1", "mini", "test", "", (LB,), ("unsigned",), (), ("roundtrip",), {})
    examiner = Examiner(Miniature({"roundtrip": fault}), claims, vectors, "roundtrip")
    results = examiner.results([vector for vector in vectors.vectors.values() if vector.expect == "accept"])
    with_data = (each for each in results if list(own_data(LB, json.loads(vectors.data[each.vector]))))
    assert {each.status for each in with_data} - {"failed", "unscored"} == {"inconclusive"}
