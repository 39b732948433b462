import json
import shutil
from dataclasses import replace as revised
from functools import cache

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from adapters.reference import building
from conformance.diagnosis.features import Feature
from conformance.editors.report.page import as_markdown
from conformance.editors.report.rows import compile_report
from conformance.judge.faults import Fault
from conformance.results.independence import code_bases
from conformance.results.view import views_of
from conformance.util import bundled
from conformance.util.errors import SetupError
from conformance.vectors.sets import golden_set
from tests.miniatures import reader, viewed
from tests.stored_runs import faithful, hostile, lossy, store, whole_run


def render(report):
    return "\n".join(as_markdown(report))


def renamed(run, name, version="1.2", results=True):
    claims = replace(run.implementations[0], name=name, version=version)
    kept = [replace(result, implementation=name) for result in run.results] if results else []
    return revised(run, implementations=[claims], results=kept)


@cache
def picky():
    def refuse(document):
        text = json.dumps(document)
        if '"busy"' in text or "23:59:60" in text:
            raise ValueError("no")

    return whole_run("picky", roundtrip=reader(refuse))


@cache
def report():
    runs = [renamed(faithful(), "reference"), lossy(), renamed(lossy(), "lossy-2.0", "2.0"), picky()]
    return compile_report(views_of(runs))


@cache
def writers():
    sound = whole_run("sound", build=building.build)
    mute = whole_run("mute", build=lambda data, draft: building.build(data.replace(b"Order", b"Other"), draft))
    return compile_report(
        views_of([renamed(sound, "reference"), mute, renamed(mute, "mute-2.0", "2.0"), sound, lossy()])
    )


def test_a_requirement_lists_who_meets_it():
    (subject,) = [each for each in writers().drafts[0].requirements if each.section == "4.1.7"]
    assert subject.standings == {
        "reference 1.2": "met",
        "mute 1.2": "failed",
        "mute 2.0": "failed",
        "sound 1.2": "met",
        "lossy 1.2": "not claimed",
    }
    assert (subject.roles, subject.independent) == (("writer",), 1)


def test_meeting_a_requirement_in_one_of_its_roles_is_shown_and_not_counted():
    (row,) = [line for line in render(writers()).splitlines() if "No two vCons anywhere" in line]
    assert "| writer, processor, redactor |" in row and "| 0 | reference 1.2 (as writer), " in row


def test_each_implementation_has_its_verdicts_by_role():
    verdicts = {row.label: {each.role: each.verdict for each in row.roles} for row in writers().implementations}
    assert [verdicts[label]["writer"] for label in ("sound 1.2", "mute 1.2")] == ["earned", "failed"]
    page = render(writers())
    assert "| sound | core-04: conforms as writer |" in page and "| lossy | core-04: fails as store |" in page


def test_an_older_revision_is_said_to_have_no_list():
    view = viewed("core-02", build=building.build)
    assert "core-02 has no list of requirements" in render(compile_report([view]))


@pytest.mark.parametrize("original", ["reference", "example-store"])
def test_our_own_code_is_not_independent_under_another_name(cli, tmp_path, original):
    manifest = shutil.copytree(bundled.ADAPTERS / original, tmp_path / "acme") / "adapter.toml"
    kept = (
        line for line in manifest.read_text().splitlines() if not line.startswith(("name", "suite", "distribution"))
    )
    manifest.write_text("\n".join(('name = "acme"', *kept)))
    done = cli("run", manifest, "--draft", "core-04", "--vector", "base.text", "--out", "run")
    assert done.returncode == 0, done.stderr
    (row,) = json.loads(cli("spec", "report", "run", "--format", "json").stdout)["implementations"]
    assert (row["claims"]["name"], row["code_base"]) == ("acme", None)


def test_only_what_one_of_two_code_bases_lacks_is_rare():
    features = report().drafts[0].features
    rare = {each.name: each.implemented_by for each in features if each.independent == 1}
    assert rare == {
        "subject": ["reference 1.2", "picky 1.2"],
        "dialog.disposition": ["reference 1.2", "lossy 1.2", "lossy 2.0"],
        'dialog.disposition "busy"': ["reference 1.2", "lossy 1.2", "lossy 2.0"],
    }
    nobody = {each.name for each in features if each.independent == 0}
    assert {"signed", "encrypted", "gzip", "validate", "sign"} <= nobody
    assert [each.name for each in features if each.name in nobody and each.kind in ("parameter", "value")] == []


@cache
def careless():
    def roundtrip(data):
        reader(lambda document: None)(data)
        document = json.loads(data)
        for name in ("parties", "dialog"):
            for each in document[name] if isinstance(document.get(name), list) else ():
                if isinstance(each, dict):
                    each.pop("did", None)
                    if isinstance(each.get("duration"), float) and 0 < each["duration"] < 1:
                        each["duration"] = 0
        return json.dumps(document).encode()

    return compile_report(views_of([whole_run("careless", roundtrip=roundtrip)]))


def test_an_error_that_fails_no_requirement_has_a_row_for_its_section():
    (draft,) = careless().drafts
    assert {("4.2.6", "loses party.did"), ("4.3.3", "changes dialog.duration")} <= {
        (each.section, each.message) for each in draft.other_errors
    }
    innocent = [each for each in draft.requirements if each.id in ("did-is-did-uri", "duration-is-seconds")]
    assert [each.standings["careless 1.2"] == "failed" for each in innocent] == [False, False]
    rows = [line for line in render(careless()).splitlines() if line.startswith("| [4.2.6]")]
    assert "MUST" in rows[0] and rows[1].endswith(
        "| section |  | `roundtrip` loses party.did |  |  | careless 1.2 |  |"
    )


def test_an_error_that_fails_a_requirement_has_no_second_row():
    assert [each.failed_by for each in writers().drafts[0].other_errors if each.section == "4.1.7"] == [["lossy 1.2"]]


def test_a_feature_with_an_error_is_not_plainly_implemented():
    features = {each.name: (each.implemented_by, each.with_errors) for each in careless().drafts[0].features}
    assert features["dialog.duration"] == features["roundtrip"] == ([], ["careless 1.2"])
    assert features["dialog"] == features["dialog.start"] == features["unsigned"] == (["careless 1.2"], [])
    assert features["party.did"] == ([], [])
    assert "| `dialog.duration` | 0 |  | careless 1.2 |" in render(careless())


def test_a_contested_point_says_what_each_does():
    (leap,) = [each for each in report().drafts[0].contested if each.vector == "vcon.created_at.leap-second"]
    assert (leap.behaviour["roundtrip"]["picky 1.2"], leap.behaviour["roundtrip"]["lossy 1.2"]) == (
        "refuses",
        "accepts",
    )
    assert "**accepts**: reference 1.2, lossy 1.2, lossy 2.0; **refuses**: picky 1.2" in render(report())


def test_implementations_of_one_run_are_told_apart_on_a_contested_point():
    a, b = picky(), lossy()
    both = revised(a, implementations=a.implementations + b.implementations, results=a.results + b.results)
    (draft,) = compile_report(views_of([both])).drafts
    (leap,) = [each for each in draft.contested if each.vector == "vcon.created_at.leap-second"]
    assert leap.behaviour["roundtrip"] == {"picky 1.2": "refuses", "lossy 1.2": "accepts"}


def test_each_refused_value_is_an_error_whatever_the_messages_say(monkeypatch):
    def refuse(document):
        if any(f'"disposition": "{value}"' in json.dumps(document) for value in ("busy", "congestion")):
            raise ValueError("no")

    run = whole_run("fussy", validate=reader(refuse), roundtrip=reader(lambda document: None))
    monkeypatch.setattr(Fault, "message", "reworded")
    monkeypatch.setattr(Feature, "label", "reworded")
    (draft,) = compile_report(views_of([run])).drafts
    assert {each.name for each in draft.features if each.kind == "value" and each.with_errors} == {
        'dialog.disposition "busy"',
        'dialog.disposition "congestion"',
    }


@pytest.mark.parametrize("options", [[], ["--show-values"]])
def test_no_value_from_a_users_vcon_is_in_the_report(cli, shim, write, options):
    manifest = shim("""
        def roundtrip(data):
            if b"zebedee" in data:
                raise ValueError(data.decode())
            return data
    """)
    document = json.loads(golden_set("core-04").data["base.text"])
    document["parties"][0]["mailto"] = "zebedee@example.com"
    write("mine/call.vcon", json.dumps(document))
    cli("run", manifest, "--vectors", "mine", "--vector", "own*", "--vector", "party.mailto*", "--out", "run", *options)
    for format in ("markdown", "json"):
        page = cli("spec", "report", "run", "--format", format).stdout
        assert "refuses" in page and "party.mailto" in page and "zebedee" not in page


def test_code_bases():
    names = ("vcon-lib", "vcon-lib-0.9.6", "python-vcon-cli", "py-vcon-server", "example-store", "Mine", "fork", "cli")
    columns = views_of([renamed(faithful(), name, "1", results=False) for name in names])
    assert list(code_bases(columns).values()) == [
        *("vcon-lib", "vcon-lib", "python-vcon", "python-vcon", "reference", "mine", "fork", "cli")
    ]
    joined = code_bases(columns, [["mine", "FORK"], ["fork", "reference"]])
    assert (joined["Mine 1"], joined["fork 1"]) == ("reference", "reference")
    with pytest.raises(SetupError, match="did you mean fork"):
        code_bases(columns, [["mine", "forks"]])


def test_a_server_and_its_chain_are_one_code_base():
    columns = views_of([renamed(faithful(), name, "1", results=False) for name in ("conserver", "conserver-chain")])
    assert set(code_bases(columns).values()) == {"conserver"}


def test_a_strangers_log_stays_text(cli, tmp_path):
    run = hostile()
    for key, sent in list(run.inputs.items())[:1]:
        run.inputs[key] = replace(sent, vector=replace(sent.vector, expect="contested"))
    store(run, tmp_path / "run")
    page = cli("spec", "report", "run").stdout
    html = MarkdownIt().enable("table").render(page)
    assert html.count("&lt;img src=x") > 8 and "<img" not in html and 'href="x"' not in html
    assert "What each does" in page and page.replace("\n", "").isprintable()
    data = json.loads(cli("spec", "report", "run", "run", "--format", "JSON").stdout)
    assert list(data)[:2] == ["format", "version"] and len(data["implementations"]) == 1
    assert [each["draft"] for each in data["drafts"]] == ["core-04"]


@pytest.mark.parametrize(
    ("arguments", "message"), [(["nowhere"], "no such file"), (["nowhere", "--same", "one"], "two or more names")]
)
def test_bad_input(cli, arguments, message):
    done = cli("spec", "report", *arguments)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr


def test_a_draft_that_is_left_out_comes_with_the_option_that_makes_it_known(monkeypatch):
    monkeypatch.setattr("conformance.editors.report.page.known_draft", lambda name: None)
    assert "core-04. For an extension of your own, give its file or folder to `--extension`." in render(report())
