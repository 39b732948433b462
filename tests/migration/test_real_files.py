"""The independent check that no value is lost, and what is left of the real files."""

import copy
import gzip
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from benchmarks import losses
from conformance.migration.api import migrate
from conformance.migration.explanations import UNFORESEEN
from tests.legacy_documents import OLDEST, dumped, text

CORPUS = Path(__file__).parents[3] / "shared" / "corpus"
MUDDLED = OLDEST | {
    "created_at": "2025-03-04T10:00:00.25",
    "updated_at": "Tue, 04 Mar 2025 12:00:00 +0100",
    "group": [],
    "dialog": [
        OLDEST["dialog"][0] | {"type": "video", "duration": 1.5},
        text(body="SGVsbG8/Pw==", encoding="base64", disposition="ANSWERED"),
    ],
    "attachments": [{"type": "tags", "encoding": "none", "body": {"start": "2025-03-04T10:00:00", "none": None}}],
}


def damaged(document, steps, value):
    document = holder = copy.deepcopy(document)
    for step in steps[:-1]:
        holder = holder[step]
    if value is ...:
        del holder[steps[-1]]
    else:
        holder[steps[-1]] = value
    return document


def test_the_check_passes_a_migration_and_finds_any_value_that_is_then_removed_or_changed():
    source = losses.load(dumped(MUDDLED))
    output = losses.load(migrate(dumped(MUDDLED), assume_timezone="Asia/Tokyo").document)
    fates = set(losses.fates(source, output).values())
    assert (losses.LOST in fates, len(fates)) == (False, 10)
    added = {("attachments", 0, "mediatype")}
    for steps, value in (leaf for leaf in losses.leaves(output) if leaf[0] not in added):
        near = losses.Number(value.spelling + "0") if isinstance(value, losses.Number) else f"1{str(value)[1:]}x"
        others = [..., near, "2025-03-04T10:00:00Z", "SGVsbG8", f"sha512-B{'A' * 85}", f"sha256-{'A' * 86}"]
        for other in others:
            assert losses.LOST in losses.fates(source, damaged(output, steps, other)).values(), (steps, other)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("a.vcon", b'{"subject":"a","subject":"b"}', b'{"subject":"b"}'),
        ("a.vcon", b'{"vcon":"{\\"uuid\\":1}"}', b'{"vcon":"0.4.0"}'),
        ("a.vcon", b'{"subject":"2025-03-04"}', b'{"subject":"2025-03-04T00:00:00Z"}'),
        ("a.vcon", b'{"created_at":"2025-03-04T10:00:00,5Z"}', b'{"created_at":"2025-03-04T10:00:00Z"}'),
        ("a.jsonl.gz", gzip.compress(b'{"a":1}\n{"a":2}\n', mtime=0), b'{"a":1}\n'),
    ],
    ids=["repeated name", "label", "no date", "comma", "lines"],
)
def test_the_check_finds_the_less_plain_losses(write, tmp_path, capsys, name, old, new):
    write(f"old/{name}", old)
    write(f"new/{name}", new)
    assert losses.main(tmp_path / "old", tmp_path / "new") == 1
    assert capsys.readouterr().out.endswith(" 1 lost\n")


def test_the_check_imports_nothing_of_the_suite_and_fails_on_a_missing_file(write, tmp_path):
    write("old/a.vcon", dumped(OLDEST))
    command = [sys.executable, "-I", "-S", losses.__file__, tmp_path / "old", tmp_path / "new"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "a.vcon: lost /uuid" in done.stdout) == (1, True)


@pytest.mark.shared
def test_only_what_takes_an_invented_value_is_left_of_the_corpus_and_nothing_is_lost(run, tmp_path):
    done = run(CORPUS, "--assume-timezone", "America/New_York", "--assume-attachments", out="new")
    assert losses.main(CORPUS, tmp_path / "new") == 0
    left = Counter(
        rule for each in done.report["documents"] for rule in {note.get("rule") for note in each["notes"]} if rule
    )
    assert left == {
        # Only the external file could tell.
        "content.hash.required": 54,
        "hash.digest": 2,
        "hash.sha512": 1,
        "url.https": 6,
        # The value is absent.
        "vcon.uuid.required": 9,
        "vcon.created_at.required": 1,
        "analysis.vendor.required": 1,
        # The value is a placeholder, cut off, or broken on purpose.
        "uuid.syntax": 2,
        "date.syntax": 1,
        "mediatype.syntax": 1,
        "content.encoding.required": 1,
        "dialog.parties.range": 4,
        "dialog.originator.range": 1,
        "dialog.duration.type": 3,
        "dialog.mediatype.type": 2,
        "vcon.analysis.type": 1,
        "vcon.redacted.type": 1,
    }
    assert UNFORESEEN not in json.dumps(done.report)
