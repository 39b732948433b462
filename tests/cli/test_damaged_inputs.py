"""More of our parsers give a result or a SetupError, by the seeded mechanism of test_robustness.py."""

import io
import json
import re
import shutil
import zipfile
from contextlib import suppress

import pytest

from conformance.extensions import read_extension
from conformance.extensions.built_in import FILES
from conformance.migration.api import migrate
from conformance.results.repeating import GapCheck
from conformance.util.errors import SetupError
from conformance.validator.api import make_validator, validate_file
from tests.cli.test_robustness import COUNT, FAULTY, chance, command  # noqa: F401
from tests.editors import small_drafts
from tests.interop.teams import BUILDS, KEEPS
from tests.mutations import damage, damage_bytes
from tests.samples import data

# ruff: noqa: F811

VCON = data("conversation.contact-centre")


def zipped(members, method):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def test_zips_and_wrappers(chance, tmp_path):
    vcon, validator, verdicts = json.loads(VCON), make_validator(), set()
    wrappers = [{"vcon": vcon}, {"data": [vcon, vcon]}, {"uuid": "1", "vcon_json": VCON.decode()}, [{"vcon": vcon}]]
    for _ in range(COUNT // 2):
        content = damage(chance, json.dumps(chance.choice(wrappers)).encode())
        name = chance.choice(("a.json", "a.zip", "a.vconz"))
        if name != "a.json":
            members = {"manifest.json": b"{}", "vcons/a.json": content, "vcons/b.json": VCON, "files/a.wav": b"RIFF"}
            content = bytearray(zipped(members, chance.choice((zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))))
            # The list of members is at the end.
            content[-chance.randint(1, 300)] = chance.randrange(256)
            content = damage_bytes(chance, bytes(content)) if chance.random() < 0.3 else bytes(content)
        (tmp_path / name).write_bytes(content)
        verdicts.update(report.valid for report in validate_file(validator, str(tmp_path / name)))
        with suppress(SetupError):
            migrate(content)
    assert verdicts == {True, False, None}


def test_time_zones(chance):
    times, assumed = ("2025-03-30T02:30:00", "0001-01-01 00:00", "9999-12-31T23:59:59", "1890-01-01T00:00:00"), 0
    for _ in range(COUNT // 20):
        zone = chance.choice((b"Europe/Berlin", b"UTC", b"-05:00", b"+1400", b"America/Argentina/Salta"))
        zone = damage_bytes(chance, zone) if chance.random() < 0.6 else zone
        document = json.dumps({"vcon": "0.0.1", "created_at": chance.choice(times)}).encode()
        with suppress(SetupError):
            notes = migrate(document, assume_timezone=zone.decode(errors="surrogateescape")).notes
            assumed += any(note.action == "assumed" for note in notes)
    assert assumed


def test_extension_files_and_schemas(chance, tmp_path):
    loaded = 0
    for number in range(COUNT // 10):
        stem = chance.choice(sorted(path.stem for path in FILES.glob("*.toml")))
        folder = shutil.copytree(FILES, tmp_path / str(number))
        path = folder / f"{stem}.{chance.choice(('toml', 'json'))}"
        path.write_bytes(damage(chance, path.read_bytes()))
        with suppress(SetupError):
            loaded += bool(dict(read_extension(folder / f"{stem}.toml").rules))
    assert 0 < loaded < COUNT // 10


@pytest.fixture
def statuses(chance, command, tmp_path):
    """The exit statuses of a command, with one of the files damaged each time."""

    def run(paths, *arguments, count=COUNT // 20):
        found = set()
        for _ in range(count):
            whole = (path := tmp_path / chance.choice(sorted(paths))).read_bytes()
            path.write_bytes(damage(chance, whole))
            found.add(command(*arguments))
            path.write_bytes(whole)
        return found

    return run


def test_baselines(command, shim, statuses):
    assert command("run", shim(FAULTY), "--rule", "party.did.syntax", "--vector", "party.did.*", "--out", "good") == 1
    assert command("baseline", "good", "--output", "known.json") == 0
    assert 2 in statuses(["known.json"], "report", "good", "--baseline", "known.json")


def test_event_records(command, shim, statuses, tmp_path):
    command("interop", shim(BUILDS + KEEPS), "--join", "event")
    records = list((tmp_path / "event").rglob("*.json*"))
    assert 0 in statuses(records, "interop", "event")


def test_gap_checks(chance):
    parsed = 0
    for _ in range(COUNT):
        with suppress(SetupError):
            parsed += bool(GapCheck.parse(damage_bytes(chance, b"0123456789-output-12").decode(errors="replace")))
    assert 0 < parsed < COUNT


CHANGES = b"""name = "next"
base = "core-04"
syntax = "0.6.0"
change = [
    { add = "party.language", type = "String", optional = true, section = "4.2.14" },
    { rename = "party.dept", to = "department" },
    { rename = "dialog.start", to = "begin" },
    { remove = "party.stir" },
    { rule = "party.type.enum", severity = "error" },
    { renumber = "4.5", to = "4.7" },
]
"""
WORDS = (
    b'""',
    b"1",
    b"[]",
    b'"vcon.uuid"',
    b'"vcon.dialog"',
    b'"dialog.type"',
    b'"dialog"',
    b'"a.b.c"',
    b'"party.\'{a}"',
)


@pytest.mark.filterwarnings("ignore::conformance.drafts.proposals.UncheckedRules")
def test_files_of_changes(chance, command, monkeypatch, tmp_path):
    (tmp_path / "a.vcon").write_bytes(VCON)
    uses = (("validate", "a.vcon", "--draft"), ("migrate", "a.vcon", "--to"), ("spec", "diff", "core-04"))
    strings, found = list(re.finditer(rb'"[^"]*"', CHANGES)), set()
    for number in range(COUNT // 30):
        for registry in ("_KNOWN", "_SETTLED"):
            monkeypatch.setattr(f"conformance.drafts.proposals.{registry}", {})
        old, other = chance.choices(strings, k=2)
        text = CHANGES[: old.start()] + chance.choice((other[0], old[0], chance.choice(WORDS))) + CHANGES[old.end() :]
        (tmp_path / f"{number}.toml").write_bytes(damage_bytes(chance, text) if chance.random() < 0.2 else text)
        found.add(command(*chance.choice(uses), f"{number}.toml"))
    assert found >= {0, 2}


def test_fragments_in_a_draft(chance, command, tmp_path):
    text, vcon = next(text for name, text in small_drafts.FORMATS.items() if name.endswith(".md")), json.loads(VCON)
    parts = [vcon["parties"][0], vcon["dialog"][0], {"dialog": vcon["dialog"]}, vcon["parties"], vcon]
    for _ in range(COUNT // 100):
        fragments = (damage(chance, json.dumps(part).encode()).decode(errors="replace") for part in parts * 2)
        listings = "".join(f"\n~~~ json\n{each[1:-1] if chance.random() < 0.2 else each}\n~~~\n" for each in fragments)
        (tmp_path / "draft.md").write_text(text + listings, encoding="utf-8")
        assert command("spec", "check", "draft.md", "--draft", "core-04") in (1, 2)
