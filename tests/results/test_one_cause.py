"""A fault that shows in several operations is one gap."""

import json

from conformance.extensions.discovery import get_draft
from tests.miniatures import objects_in, viewed
from tests.results.test_roles import real


def test_a_habit_of_the_round_trip_explains_the_same_loss_in_other_operations():
    def dropping_zeros(operation):
        def function(data, **arguments):
            document = json.loads(real(operation)(data, **arguments))
            for _, holder in list(objects_in(get_draft(), document)):
                for name in [name for name in ("duration", "originator", "transferee") if holder.get(name) == 0]:
                    del holder[name]
            return json.dumps(document)

        return function

    (gap,) = viewed(**{name: dropping_zeros(name) for name in ("roundtrip", "append")}).gaps
    assert (gap.code, {place.operation for place in gap.places}) == ("habit", {"roundtrip", "append"})


def test_the_same_words_at_the_same_parameter_join_refusals_that_no_feature_explains():
    def wanting_padding(operation):
        def function(data, **arguments):
            output = real(operation)(data, **arguments)
            for each in json.loads(output).get("analysis") or ():
                if (
                    each.get("encoding") == "base64url"
                    and len(each.get("body", "")) % 4
                    and each["body"].encode() not in data
                ):
                    raise ValueError("Incorrect padding")
            return output

        return function

    (gap,) = viewed(**{name: wanting_padding(name) for name in ("build", "append")}).gaps
    assert "Incorrect padding" in gap.message and {place.operation for place in gap.places} == {"build", "append"}


def test_mandatory_parameters_that_one_call_leaves_out_are_one_gap():
    def build(data, **arguments):
        document = json.loads(real("build")(data, **arguments))
        for each in document.get("attachments") or ():
            if each.get("purpose") == "tags":
                del each["start"], each["party"], each["mediatype"]
        return json.dumps(document)

    (gap,) = viewed(build=build).gaps
    assert gap.message == "writes an element of attachments without mediatype, party and start, which are mandatory"
