"""`spec impact`, and a file of changes in the commands that run implementations."""

import json
import multiprocessing
import re
from functools import partial

import pytest
from markdown_it import MarkdownIt

from conformance import workers
from conformance.cli.main import main
from conformance.drafts import get_revision
from conformance.vectors.sets import golden_set
from tests.legacy_documents import dumped, text, vcon

CHANGES = """
name = "next"
base = "core-04"
syntax = "0.4.1"
change = [
    { add = "party.language", type = "String", optional = true },
    { rename = "dialog.mediatype", to = "format" },
    { retype = "party.org", type = "String | String[]" },
    { allow = "analysis.vendor" },
    { retype = "party.dept", type = "UnsignedInt" },
    { rule = "party.type.enum", severity = "error" },
]
"""
# It drops unknown members of a party, wants a string in `org` and the old label, and refuses every analysis.
PICKY = """
import json

def roundtrip(document, draft):
    vcon = json.loads(document)
    if draft != "core-04" or vcon["vcon"] != "0.4.0" or "analysis" in vcon:
        raise ValueError("<b>no</b>")
    for party in vcon["parties"]:
        party.pop("language", None)
        if not isinstance(party.get("org", ""), str):
            raise ValueError("org is no string")
        if "dept" in party:
            party["dept"] = str(party["dept"])
    return json.dumps(vcon)
"""


@pytest.fixture
def command(capsys, write, monkeypatch, tmp_path):
    """Runs the command in this process, in a folder that has next.toml. Gives its status and output."""
    write("next.toml", CHANGES)
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status, captured = main(list(map(str, arguments))), capsys.readouterr()
        return status, captured.out + captured.err

    return run


@pytest.fixture
def few_vectors(monkeypatch):
    """Only the base's vectors on parties and analyses are judged, which is much quicker."""
    whole = golden_set("core-04")
    some = {
        name: each for name, each in whole.vectors.items() if name.startswith(("party.", "analysis.vendor", "base."))
    }
    monkeypatch.setattr(
        "conformance.editors.impact.documents.golden_set", lambda _: type(whole)(whole.draft, some, whole.data)
    )


def test_it_tells_what_flips_what_breaks_and_who_loses_what(command, write, shim, few_vectors):
    parties = [{}, {}]
    write("corpus/fine.vcon", dumped(vcon(parties=parties)))
    write("corpus/renamed.vcon", dumped(vcon(parties=parties, dialog=[text()])))
    write("corpus/retyped.vcon", dumped(vcon(parties=[{"dept": "Secret"}])))
    write("corpus/invalid.vcon", dumped(vcon(parties=[{"dept": "Secret", "tel": 1}])))
    arguments = "spec", "impact", "next.toml", shim(PICKY), "--corpus", "corpus"
    status, output = command(*arguments, "--format", "json")
    impact = json.loads(output)
    assert status == 1 and "Secret" not in output

    corpus, vectors = impact["corpus"], impact["vectors"]
    assert (corpus["documents"], corpus["valid_before"], len(corpus["further_errors"])) == (4, 3, 1)
    assert sorted((each["source"][7:], *each["rules"], each["mended"]) for each in corpus["become_invalid"]) == [
        ("renamed.vcon", "dialog.format.required", True),
        ("retyped.vcon", "party.dept.type", False),
    ]
    assert {
        "source": "party.type.unlisted",
        "rules": {"party.type.enum": "/parties/0/type"},
        "mended": None,
    } in vectors["become_invalid"]
    assert "party.dept.type" in {rule for each in vectors["become_valid"] for rule in each["rules"]}

    # The refusal of the new label hides none of the others.
    reactions = {each["change"]: each for each in impact["implementations"][0]["reactions"]}
    assert {change: each["response"] for change, each in reactions.items()} == {
        "add party.language": "loses",
        "rename dialog.mediatype to format": "keeps",
        "retype party.org to String | String[]": "refuses",
        "allow analysis.vendor": "inconclusive",
        "retype party.dept to UnsignedInt": "alters",
        "the label 0.4.1": "refuses",
    }
    assert "language" in json.loads(reactions["add party.language"]["document"])["parties"][0]
    assert impact["without_shape"] == ["rule party.type.enum error"]

    screen = command(*arguments)[1]
    assert "2 break (67%), and migrate mends 1 of those" in " ".join(screen.split())
    assert len(screen.splitlines()) <= 40 and '/parties/0/language: sent "example", got back nothing' in screen
    page = MarkdownIt().enable("table").render(command(*arguments, "--format", "markdown")[1])
    assert "<td><code>retype party.org to String | String[]</code></td>\n<td>refuses</td>" in page
    assert "<b>" not in page and page.count('<code class="language-json">') >= 5


def test_an_adapter_that_claims_another_base_is_tried_on_its_own(command, write, shim, few_vectors):
    def impact(base, changes, *arguments):
        write("other.toml", f'name = "other"\nbase = "{base}"\nchange = [{changes}]')
        status, output = command("spec", "impact", "other.toml", *arguments)
        return status, " ".join(output.split())

    write("corpus/old.vcon", dumped(vcon(vcon="0.0.1", parties=[{"dept": "A"}])))
    manifest = shim(PICKY, claims='ways = { roundtrip = { strict = ["base.*"] } }')
    changes = '{ add = "party.language", type = "String", optional = true }, { rename = "party.dept", to = "unit" }'
    status, output = impact("core-03", changes, "--corpus", "corpus", manifest)
    assert status == 1 and "loses 1 change, keeps 1 change" in output
    assert "It does not claim core-03, so the changes were made to core-04." in output
    assert "Its further ways were not tried: strict." in output
    assert "migrate has no step from 0.0.1 to core-03, and so refuses 1 of" in output
    assert re.search(r"These have the label of core-03: .*vcon-lib", impact("core-03", changes)[1])

    manifest.write_text(manifest.read_text().replace("core-04", "core-02"))
    unfit = '{ rename = "dialog.recordings", to = "parts" }'
    status, output = impact("core-04", unfit, manifest)
    assert status == 2 and "mine was not tried: no change applies to core-02" in output
    assert (
        "These do not apply to core-02: rename dialog.recordings to parts"
        in impact("core-04", f"{unfit}, {changes}", manifest)[1]
    )
    manifest.write_text(manifest.read_text().replace("core-02", "next.toml"))
    assert "a file of changes cannot be claimed" in command("run", manifest)[1]


def test_a_run_earns_nothing_and_opens_without_the_file(command, cli, shim, tmp_path):
    assert command("generate", "--draft", "next.toml", "--count", 2, "--out", "set")[0] == 0
    command("run", "reference", shim(PICKY), "--draft", "next.toml", "--vectors", "set", "--out", "run")
    reference, picky = json.loads((tmp_path / "run/summary.json").read_text())["implementations"]
    assert reference["gaps"] == [] and {each["verdict"] for each in reference["roles"]} == {"not claimed"}
    assert re.search(r"--draft \S+next.toml", picky["gaps"][0]["command"])
    assert command("fuzz", "reference", "--draft", "next.toml", "--count", 5, "--out", "fuzzed")[0] == 0
    assert "claims no role" in command("report", "run", "--format", "badge", "--implementation", "reference")[1]
    (tmp_path / "next.toml").unlink()
    assert cli("report", "run", "--format", "html", "--output", "page.html").returncode < 2
    assert "dialog format" in (tmp_path / "page.html").read_text("utf-8")


def _rules_of(path, _):
    return "party.language.type" in get_revision(path).rules


def test_a_worker_that_starts_afresh_needs_no_file(command, monkeypatch, tmp_path):
    get_revision("next.toml")
    (tmp_path / "next.toml").unlink()
    monkeypatch.setattr(multiprocessing, "get_context", partial(multiprocessing.get_context, "spawn"))
    assert list(workers.in_order(partial(_rules_of, "next.toml"), [0], jobs=1)) == [True]


@pytest.mark.field
def test_vcon_lib_keeps_a_new_parameter_and_refuses_a_new_name_for_one_that_it_checks(command, few_vectors):
    (tried,) = json.loads(command("spec", "impact", "next.toml", "vcon-lib", "--format", "json")[1])["implementations"]
    assert [each["response"] for each in tried["reactions"][:2]] == ["keeps", "refuses"]
