"""Zip archives, bundles, other packed formats and wrappers, for `validate`, `migrate` and `run --vectors`."""
# ruff: noqa: F811

import bz2
import codecs
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pytest

from conformance import validate_paths
from conformance.documents.hashes import content_hash
from conformance.util import limits
from conformance.vectors.own import load_further
from tests.samples import data, document
from tests.small_suite import command  # noqa: F401

GOOD, BAD = document("base.text"), document("base.text", created_at="never")
MEDIA = b"a recording"
MANIFEST = {"manifest.json": {"format": "vcon-bundle", "version": "1.0"}}
EXTERNAL = document("base.external")
EXTERNAL["dialog"][0]["content_hash"] = content_hash(MEDIA)
MEDIA_NAME = f"files/{content_hash(MEDIA)}.json"


def as_bytes(value):
    return value if isinstance(value, bytes) else json.dumps(value).encode()


def lines(*values):
    return b"".join(as_bytes(value) + b"\n" for value in values)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, value in members.items():
            archive.writestr(name, as_bytes(value))
    return buffer.getvalue()


def tarred():
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("a.vcon"))
    return buffer.getvalue()


@pytest.fixture
def read(write):
    """By what follows the file's name: each verdict or error, and each reason for passing over."""

    def read_file(name, content, /, **options):
        path, passed = str(write(name, as_bytes(content))), {}
        reports = validate_paths(path, passed_over=lambda at, why: passed.update({at[len(path) :]: why}), **options)
        return {report.source[len(path) :]: report.error or report.valid for report in reports}, passed

    return read_file


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_zip_is_read_like_a_folder(read, pack):
    members = {"b\\bad.JSON": BAD, "a.vcon.gz": gzip.compress(as_bytes(GOOD)), "c.jsonl": lines(GOOD, BAD), "d/": b""}
    members |= {"../e.json": {"data": [GOOD]}, "__MACOSX/._a.vcon": b"\0", "a.wav": MEDIA, "f.json": zipped({})}
    verdicts, passed = read("calls.bin", pack(zipped(members)))
    assert "archive inside an archive" in verdicts.pop("!/f.json")
    assert verdicts == {
        "!/../e.json#/data/0": True,
        "!/a.vcon.gz": True,
        "!/b/bad.JSON": False,
        "!/c.jsonl:1": True,
        "!/c.jsonl:2": False,
    }
    assert passed.keys() == {"!/__MACOSX/._a.vcon", "!/a.wav", "!/../e.json"}


@pytest.mark.parametrize(("name", "top"), [("a.vconz", ""), ("a.zip", "again/")])
@pytest.mark.parametrize(("media", "valid"), [(MEDIA, True), (b"altered", False)])
def test_a_bundle_has_its_hashes_checked_and_only_its_vcons_judged(read, name, top, media, valid):
    members = {**MANIFEST, "vcons/a.json": EXTERNAL, MEDIA_NAME: media, "files/b.json": {}, "extensions/x/m.json": {}}
    verdicts, passed = read(name, zipped({top + member: value for member, value in members.items()}))
    assert verdicts == {f"!/{top}vcons/a.json": valid}
    assert passed.keys() == {f"!/{top}{each}" for each in ("manifest.json", "files/b.json", "extensions/x/m.json")}


def test_a_file_that_a_bundle_lacks_is_named_and_looked_for_elsewhere(read, write):
    bundle = zipped({**MANIFEST, "vcons/a.json": EXTERNAL})
    verdicts, passed = read("a.vconz", bundle)
    assert verdicts == {"!/vcons/a.json": True} and passed[f"!/files/{content_hash(MEDIA)}"] == "not in the bundle"
    folder = write(f"media/{EXTERNAL['dialog'][0]['url'].rpartition('/')[2]}", b"altered").parent
    assert read("a.vconz", bundle, content=folder)[0] == {"!/vcons/a.json": False}


STORED = zipped({"a.vcon": GOOD}, zipfile.ZIP_STORED)
FLAGS = STORED.index(b"PK\1\2") + 8


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (tarred(), "a tar archive"),
        (gzip.compress(tarred()), "a tar archive"),
        (bz2.compress(b"{}"), "bzip2"),
        (lzma.compress(b"{}"), "xz"),
        (zipped({}), "holds no file ending in"),
        (STORED[:-30], "corrupt or cut short"),
        (STORED.replace(b"uuid", b"UUID"), "is corrupt"),
        (STORED[:FLAGS] + b"\1" + STORED[FLAGS + 1 :], "password"),
        (zipped({"a.vcon": GOOD}, zipfile.ZIP_BZIP2), "another method"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(read, content, cause):
    [error] = read("a.vcon", content)[0].values()
    assert cause in error


@pytest.mark.parametrize(
    ("limit", "value", "members"),
    [
        ("ARCHIVE_MEMBERS", 2, {f"{name}.vcon": GOOD for name in "abc"}),
        ("ARCHIVE_LIST_BYTES", 100, {f"{name}.vcon": GOOD for name in "abc"}),
        ("DOCUMENT_BYTES", 10_000, {"a.vcon": GOOD, "b.vcon": b" " * 1_000_000}),
        ("DOCUMENT_BYTES", 10_000, {f"{name}.jsonl.gz": gzip.compress(b" \n" * 90_000) for name in "ab"}),
    ],
)
def test_an_archive_past_a_limit_is_refused_once(read, monkeypatch, limit, value, members):
    monkeypatch.setattr(limits, limit, value)
    verdicts, _ = read("a.zip", zipped(members))
    assert list(verdicts) == [""] and "limit" in verdicts[""]


ROW = {"uuid": GOOD["uuid"], "created_at": GOOD["created_at"], "subject": "A row"}


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ({"vcons": [GOOD, BAD, {"uuid": 1}], "count": 3}, {"#/vcons/0": True, "#/vcons/1": False, "#/vcons/2": False}),
        (codecs.BOM_UTF8 + as_bytes({"next": None, "data": {"a/b": [GOOD]}}), {"#/data/a~1b/0": True}),
        ({"data": [json.loads(data("jws.text"))]}, {"#/data/0": True}),
        (ROW | {"vcon": BAD}, {"#/vcon": False}),
        ([ROW | {"vcon_json": json.dumps(GOOD)}], {"#/0/vcon_json": True}),
        (lines({"vcon": GOOD}, BAD), {":1#/vcon": True, ":2": False}),
    ],
)
def test_the_vcons_in_a_wrapper_are_read_and_the_wrapper_is_named(read, content, expected):
    verdicts, passed = read("a.json", content)
    assert verdicts == expected and "wrapper" in passed[""]


@pytest.mark.parametrize(
    "content",
    [
        {"vcons": [GOOD], **BAD},
        {"group": [GOOD]},
        {"properties": {"uuid": {}, "parties": {}}},
        {"uuid": "x", "original": GOOD},
        {"data": [ROW], "a": "{"},
    ],
)
def test_a_vcon_inside_never_hides_a_faulty_document(read, content):
    assert read("a.json", content) == ({"": False}, {})


def test_a_folder_has_its_bundles_read_and_sarif_names_the_member(command, write):
    write("calls/a.vconz", zipped({**MANIFEST, "vcons/a.json": BAD}))
    write("calls/b.zip", STORED)
    write("calls/c.jsonl", lines(GOOD, {"vcon": BAD}))
    done = command("validate", "calls", "--format", "sarif")
    member, wrapped = json.loads(done.out)["runs"][0]["results"]
    assert member["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "calls/a.vconz"
    assert member["message"]["text"].startswith("vcons/a.json: /created_at")
    region = wrapped["locations"][0]["physicalLocation"]["region"]
    assert (region["startLine"], region["startColumn"]) == (2, json.dumps({"vcon": BAD}).index('"created_at') + 1)
    assert "b.zip" in done.err


def test_what_a_long_archive_leaves_out_is_named(command, write):
    write("a.zip", zipped({"a.jsonl": lines(*[GOOD] * 150), "b.wav": MEDIA}))
    assert "Passed over 1 path (another ending): a.zip!/b.wav" in command("validate", "a.zip").out


def test_a_zip_from_a_pipe(cli):
    assert cli("validate", stdin=STORED).returncode == 0


@pytest.mark.parametrize(
    ("content", "cause"), [(STORED, "archive"), (as_bytes({"vcons": [GOOD]}), "wrapper")], ids=["zip", "wrapper"]
)
def test_migrate_refuses_what_it_cannot_write_back_and_run_takes_it(command, write, content, cause):
    path = write("calls", content)
    done = command("migrate", "calls")
    assert done.status != 0 and not done.out and cause in done.err
    [own] = load_further([path]).documents
    assert json.loads(own.data) == GOOD and not own.name.startswith("!")
