import pytest

from conformance.diagnosis.features import Rank, listed_features
from conformance.extensions.discovery import get_draft
from conformance.results.contents import UNDEFINED, contents_of
from conformance.results.features import without_indices
from conformance.vectors.sets import golden_set


@pytest.mark.parametrize("name", ["core-04", "core-05", "0.0.1"])
def test_the_contents_of_a_document_are_those_that_the_diagnosis_sees(name):
    draft, vectors = get_draft(name), golden_set(name)
    valid = [each for each in vectors.vectors.values() if each.expect == "accept" and each.forms == ("unsigned",)]
    documents = {vectors.data[each.id] for each in valid if "roundtrip" in each.operations}
    assert len(documents) > 100
    for data in documents:
        features, contents = listed_features(draft, data), contents_of(draft, data)
        shown = (each for each in features if each.form == "present" or each.rank is Rank.LISTED_VALUE)
        assert {each[1:] for each in contents.placed} == {(without_indices(f.pattern), f.detail) for f in shown}
        assert contents.absent == {without_indices(each.pattern) for each in features if each.rank is Rank.ABSENCE}
        assert (UNDEFINED in contents.extensions) == any(each.detail == "extension" for each in features)
