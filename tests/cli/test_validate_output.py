"""What `validate` prints: a line for each cause, and many documents summed up by rule."""

import json
from pathlib import Path

import pytest

from conformance.cli.main import main
from tests.samples import document


@pytest.fixture
def validate(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        main(["validate", *map(str, arguments)])
        return capsys.readouterr().out

    return run


def chat(lines, **members):
    """A vCon whose messages each lack an offset, and have a type that the draft does not know."""
    whole = document("base.text", **members)
    whole["dialog"] = [whole["dialog"][0] | {"type": "chat", "start": f"2025-03-04T10:{n:02}:00"} for n in range(lines)]
    return json.dumps(whole)


ONE = """\
a.vcon: invalid
  error   /dialog/0/type and 39 more like it: "chat" is not on the list; write "text", the type for any written \
message [dialog.type.enum, §4.3.1]
  error   /dialog/0/start and 39 more like it: "2025-03-04T10:00:00" has no offset; if it is UTC, write \
"2025-03-04T10:00:00Z" [date.syntax, §2.2]
1 document: 0 valid, 1 invalid
"""
MANY = """\
The findings of 12 documents, summed up by rule:

error   date.syntax, §2.2: 22 findings in 11 documents, first in 00.vcon
        /dialog/0/start: "2025-03-04T10:00:00" has no offset; if it is UTC, write "2025-03-04T10:00:00Z"
error   dialog.type.enum, §4.3.1: 22 findings in 11 documents, first in 00.vcon
        /dialog/0/type: "chat" is not on the list; write "text", the type for any written message
warning parameter.unknown, §4.1.3: 12 findings in 12 documents, first in 00.vcon
        11 such as /title: "title" is not a core parameter; write subject
        1 such as /tags: "tags" is not a core parameter; by convention, tags are an attachment with the purpose "tags"

Invalid: 00.vcon, 01.vcon, 02.vcon and 8 more
--rule RULE lists the documents with findings of one rule, and --verbose every finding.
13 documents: 2 valid, 11 invalid
"""


@pytest.fixture
def many(write):
    files = [write(f"{number:02}.vcon", chat(2, title="Hi")) for number in range(11)]
    files += write("tagged.vcon", json.dumps(document(tags=["a"]))), write("good.vcon", json.dumps(document()))
    return [file.name for file in files]


def test_one_cause_takes_one_line(validate, write):
    write("a.vcon", chat(40))
    assert validate("a.vcon") == ONE
    assert len(validate("a.vcon", "--verbose").splitlines()) == 82
    assert validate("a.vcon", "--quiet") == "1 document: 0 valid, 1 invalid\n"


def test_many_documents_are_summed_up_by_rule(validate, many):
    assert validate(*many) == MANY


def test_a_few_documents_are_each_shown(validate, many):
    assert validate(*many[:10]).count(": invalid\n") == 10


def test_the_documents_of_one_rule_can_be_listed(validate, many):
    shown = validate(*many, "--rule", "PARAMETER.*")
    assert (shown.count(".vcon: "), "tagged.vcon: valid" in shown, "date.syntax" in shown) == (12, True, False)
    assert validate(*many, "--rule", "date.sintax") == ""


def test_programs_get_every_finding(validate, many):
    lines = [json.loads(line) for line in validate(*many, "--format", "jsonl").splitlines()]
    assert sum(len(line["findings"]) for line in lines) == 56
    assert lines[0]["findings"][0]["fix"] == {"put": {"type": "text"}}
    assert len(json.loads(validate(*many, "--format", "sarif"))["runs"][0]["results"]) == 56


def test_endless_unknown_names_do_not_flood(validate, write):
    for number in range(12):
        write(f"{number}.vcon", json.dumps(document(**{f"x{number}_{n}": 1 for n in range(200)})))
    assert "and 190 more findings of parameter.unknown" in (shown := validate("0.vcon"))
    assert len(shown.splitlines()) == 13
    assert len(validate(".").splitlines()) < 15


def test_the_choice_of_a_revision_is_told(validate, write):
    later = document("base.attachment", "core-05")
    del later["vcon"]
    write("later.vcon", json.dumps(later))
    write("old.vcon", json.dumps(document("base.attachment", vcon="0.0.1")))
    assert validate("later.vcon").startswith("later.vcon: valid\n  It was judged by core-05, because it has no label")
    assert "  Its parameter names are those of core-04, whatever its label says.\n" in validate("old.vcon")


@pytest.mark.shared
def test_the_corpus_takes_under_150_lines(validate):
    shown = validate(Path(__file__).parents[3] / "shared/corpus").splitlines()
    assert (len(shown) < 150, shown[-1][:13]) == (True, "145 documents")
