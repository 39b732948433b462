"""The quick way to read a file gives what the full one does, or leaves the file to that."""

import json

import pytest
from msgspec.structs import replace

from conformance.validator.sources import read_documents, read_plain

VCON = {"vcon": "0.4.0", "parties": [{"name": "A"}]}
LINE = json.dumps(VCON).encode()


@pytest.mark.parametrize("content", [LINE, LINE + b"\n", LINE + b"\r\n", json.dumps(VCON, indent=2).encode()])
def test_one_plain_vcon_is_read_as_ever(write, content):
    path = str(write("a.json", content))
    assert [read_plain(path)] == [replace(each, parsed=VCON) for each in read_documents(path)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", json.dumps(VCON, indent=2).encode()),
        ("a.json", LINE + b"\n" + LINE),
        ("a.json", LINE + b"\n\n"),
        ("a.json", b"[" + LINE + b"]"),
        ("a.json", b'{"vcon": ' + LINE + b"}"),
        ("a.json", b'{"parties": [], "parties": []}'),
        ("a.json", b'{"format": "vcon-conformance-migration", "version": 1, "parties": []}'),
    ],
)
def test_anything_else_is_left_to_the_full_reader(write, name, content):
    assert read_plain(str(write(name, content))) is None
