"""A run of a user's own vCons says what became of each, and nothing about roles."""

import json

import pytest

from tests.samples import data, document, encoded
from tests.small_suite import command, summary_in  # noqa: F401

STORE = """
    import json

    def roundtrip(data):
        vcon = json.loads(data)
        if "uuid" not in vcon or vcon.get("subject") == "SECRET refuse":
            raise ValueError("SECRET words")
        if vcon.get("subject") == "SECRET lose":
            del vcon["analysis"][0]["body"]
        return json.dumps(vcon).encode()
"""
OWN = ("--vectors", "calls", "--vector", "own.*", "--out", "out")
OLD = json.dumps(document("base.text", "0.0.2", vcon="0.0.2"))
NAMED = [{"name": "SECRET Ann"}, {"tel": "+12025550101"}]


@pytest.fixture
def run(command, shim, write):  # noqa: F811
    def run_on(files, *options):
        for name, content in files.items():
            write(f"calls/{name}", content)
        return command("run", shim(STORE), *OWN, *options)

    run_on.command = command
    return run_on


@pytest.mark.parametrize("options", [(), ("--show-values",)])
def test_each_is_counted_named_and_explained(run, tmp_path, options):
    invalid = json.dumps({name: value for name, value in document().items() if name != "uuid"})
    files = {"kept.vcon": encoded(), "lost.vcon": encoded(subject="SECRET lose", parties=NAMED), "old.vcon": OLD}
    files |= {"bad1.vcon": invalid, "bad2.vcon": invalid, "good.vcon": encoded(subject="SECRET refuse"), "a.txt": ""}
    done = run(files, "--verbose", *options)
    assert "Of your 6 vCons: 1 kept whole, 1 changed, 3 refused, 1 not sent." in done.out
    assert "Refused: 1 valid, 2 breaking vcon.uuid.required." in done.out
    assert "Refused, breaking vcon.uuid.required:\n  bad1.vcon\n  bad2.vcon\n" in done.out
    assert "Refused, valid:\n  good.vcon\n" in done.out and "Changed:\n  lost.vcon\n" in done.out
    (summary,) = summary_in(tmp_path / "out")["implementations"]
    counts = [summary["own"][name] for name in ("given", "sent", "kept", "changed", "refused", "not_sent")]
    assert (done.status, counts) == (1, [6, 5, 1, 1, 3, 1])
    assert [gap["severity"] for gap in summary["gaps"] if gap["kind"] == "data-lost"] == ["error"]
    told = {
        "kept": "came back whole",
        "lost": "error at /analysis/0/body",
        "bad1": "refused, which is no gap, as it breaks vcon.uuid.required",
        "good": "refused, although it is valid",
        "old": "not sent",
    }
    pages = {name: run.command("explain", f"own.calls/{name}.vcon", "out").out for name in told}
    assert [name for name in told if told[name] not in pages[name]] == []
    assert ("SECRET" in "".join((done.out, json.dumps(summary), *pages.values()))) == bool(options)


def test_all_is_well_without_a_word_on_roles(run):
    done = run({"a.vcon": encoded(), "b.vcon": encoded(parties=NAMED)})
    assert (done.status, "kept all of your vCons whole" in done.out) == (0, True)
    for page in (done.out, run.command("report", "out").out.partition("self-assessed")[0]):
        assert "incomplete" not in page and "no role" not in page and "| Roles" not in page


@pytest.mark.parametrize("unsent", [OLD, data("jws.alg.unprotected")], ids=["older", "signed"])
def test_a_store_does_not_pass_on_valid_vcons_that_it_was_not_sent(run, unsent):
    done = run({"a.vcon": encoded(), "b.vcon": unsent})
    assert (done.status, "not sent 1 vCon without errors" in done.err) == (2, True)


def test_a_baseline_does_not_make_up_for_vcons_that_were_not_sent(run):
    run({"a.vcon": encoded()})
    run.command("baseline", "out", "--output", "known.json")
    assert run({}, "--baseline", "known.json").status == 0
    done = run({"b.vcon": OLD}, "--baseline", "known.json")
    assert (done.status, "not sent 1 vCon without errors" in done.err) == (2, True)


def test_what_is_not_selected_is_not_missed(run, shim):
    run({"a.vcon": encoded(), "b.vcon": OLD})
    done = run.command("run", shim(STORE), "--vectors", "calls", "--vector", "own.calls/a.*")
    assert (done.status, "Of your 1 vCon: 1 kept" in done.out) == (0, True)


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (OLD, (), "a.vcon: no draft that is tested has the syntax 0.0.2; `vcon-conformance migrate --to core-04`"),
        (encoded(), ("--operation", "validate"), "a.vcon: it is only for roundtrip"),
    ],
    ids=["older", "operation"],
)
def test_the_reasons_are_given_when_all_are_left_out(run, content, options, words):
    done = run({"a.vcon": content}, *options)
    assert (done.status, words in done.err) == (2, True)


def test_selecting_own_vcons_without_a_folder_names_the_option(run, shim):
    done = run.command("run", shim(STORE), "--vector", "own.*")
    assert (done.status, "name their folder with --vectors" in done.err) == (2, True)
