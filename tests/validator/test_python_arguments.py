"""The types that `conformance.validate` takes."""

from pathlib import Path
from types import MappingProxyType

import pytest

import conformance
from tests.documents.test_forms import key
from tests.samples import data, document


@pytest.mark.parametrize("given", [bytearray, memoryview, bytes.decode])
def test_any_bytes_or_text_will_do(given):
    assert conformance.validate(given(data("jwe.text")), keys=[given(key("recipient"))]).valid
    assert conformance.validate(data("jwe.text"), keys=given(key("recipient"))).valid
    report = conformance.validate(data("base.amended"), prior=given(data("base.minimal")))
    assert report == conformance.validate(data("base.amended"), prior=data("base.minimal"))


def test_any_mapping_will_do():
    assert conformance.validate(MappingProxyType(document("base.text"))).valid


@pytest.mark.parametrize("given", [Path("a.vcon"), {"subject": b"bytes"}, {"parties": {1}}])
def test_what_is_no_json_is_a_set_up_fault(given):
    with pytest.raises(conformance.SetupError, match="has to be bytes, text or parsed JSON"):
        conformance.validate(given)


def test_paths_tell_what_they_pass_over(write):
    folder, heard = write("in/a.vcon", data("base.text")).parent, []
    other = write("in/notes.txt", "")
    assert len(list(conformance.validate_paths(folder, passed_over=lambda *told: heard.append(told)))) == 1
    assert heard == [(str(other), "another ending")]
