"""Messages are rendered from data, and nothing rests on their words."""

import json
import re
from pathlib import Path

from msgspec.structs import replace

import conformance
from conformance.judge import wording
from conformance.validator.document import Validator
from tests.miniatures import examine, reader


def spoil(document):
    if any("did" in party or party.get("type") == "bot" for party in document.get("parties") or () if party):
        raise ValueError("no")
    if "subject" in document and any("message_id" in dialog for dialog in document.get("dialog") or () if dialog):
        raise ValueError("no")
    for holder in (document, *filter(None, document.get("parties") or ())):
        holder.update({name: value.strip() for name, value in holder.items() if isinstance(value, str)})
        holder.pop("gmlpos", None)
    document["created_at"] = document["created_at"].replace("T", " ")


def gaps():
    def same(data, **_):
        return data

    def nothing(_, **__):
        return json.dumps({"uuid": "none"})

    operations = dict.fromkeys(("migrate", "sign", "verify", "amend", "redact", "hash"), same)
    return examine(validate=len, roundtrip=reader(spoil), build=nothing, **operations).gaps


def test_rewording_every_message_moves_no_id(monkeypatch):
    before, judge = gaps(), Validator.judge

    def judge_in_other_words(*arguments, **options):
        report = judge(*arguments, **options)
        return replace(report, findings=[replace(each, message=each.message[::-1]) for each in report.findings])

    for code, words in wording.WORDING.items():
        monkeypatch.setitem(wording.WORDING, code, "~" * (hash(code) % 40) + " ".join(reversed(words.split())))
    monkeypatch.setattr(Validator, "judge", judge_in_other_words)
    after = gaps()

    assert len({gap.kind for gap in before}) > 4
    assert [(gap.id, gap.section, gap.vectors) for gap in after] == [(g.id, g.section, g.vectors) for g in before]
    assert sum(new.message != old.message for new, old in zip(after, before, strict=True)) == len(before)


def test_each_code_in_the_source_has_words():
    source = "".join(path.read_text() for path in Path(conformance.__file__).parent.rglob("*.py"))
    used = re.findall(r'(?:say\(|code=|own_cause\([^()]*?, )"([a-z]+\.[a-z-]+)"', source)
    assert used and [code for code in used if code not in wording.WORDING] == []
