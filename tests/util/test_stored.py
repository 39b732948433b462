"""Telling the suite's own records from other files."""

import json

import pytest

from conformance.util.stored import is_ours

FORMAT = "vcon-conformance-baseline"
TEXT = json.dumps({"format": FORMAT, "adapters": ["x" * 100] * 1000}, sort_keys=True, indent=4)
SAVED = {
    "sorted": TEXT.encode(),
    "byte order mark": TEXT.encode("utf-8-sig"),
    "UTF-16": TEXT.encode("utf-16"),
    "trailing comma": TEXT.encode()[:-2] + b",}",
    "merge conflict": b"<<<<<<< ours\n" + TEXT.encode(),
    "log": b'{"a": 1, "format": "%b"}\n{"b": 2}\n' % FORMAT.encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_record_is_known_however_it_was_saved(write, how):
    path = write("record", SAVED[how])
    assert (is_ours(path), is_ours(path, FORMAT), is_ours(path, "vcon-conformance-statement")) == (True, True, False)


@pytest.mark.parametrize("shape", ["", "<html>%s</html>", '{"inside": %s}', '{"format": 1}'])
def test_a_file_that_only_quotes_a_record_is_not_one(write, shape):
    assert not is_ours(write("other", shape.replace("%s", TEXT).encode()))
