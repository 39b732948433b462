"""Work grows no faster than the document, also where many objects refer to one that is large."""

import json
from functools import partial
from itertools import islice, product

import pytest

import conformance
from conformance.migration.api import migrate
from conformance.util import limits
from conformance.validator.document import Validator
from tests.growth import assert_copies_linear, assert_linear
from tests.samples import data, document


class CountedName(str):
    """A name whose comparisons run in Python, so that searching a list of them is counted."""

    __hash__ = str.__hash__

    def __eq__(self, other):
        return str.__eq__(self, other)


def nulls(size):
    return {f"x{number}": None for number in range(size)}


def validating(whole, **options):
    return partial(Validator(**options).validate, b"", parsed=whole)


def sessions_of_one_placeholder(size):
    return document(
        "base.session", "core-05", dialog=[{"type": "text", **nulls(size)}], sessions=[{"dialog": [0]}] * size
    )


def transfers_to_one_placeholder(size):
    return document(dialog=[{"type": "text", **nulls(size)}, *[{"type": "transfer", "consultation": 0}] * size])


def sets_of_one_placeholder(size):
    sets = [{"type": "recording-set", "recordings": [0]}] * size
    return document(dialog=[{"type": "recording", **nulls(size)}, *sets])


def sets_of_one_recording_with_many_parties(size):
    sets = [{"type": "recording-set", "recordings": [0], "parties": [0]}] * size
    return document(parties=[{}] * 4 * size, dialog=[{"type": "recording", "parties": [*range(4 * size)]}, *sets])


def traces_beside_many_extensions(size):
    extensions = [*[CountedName("CC")] * size, "agent_session"]
    return document(extensions=extensions, analysis=[{"type": "agent_trace", "encoding": "jwe", "body": "a"}] * size)


@pytest.mark.parametrize(
    ("make", "rule"),
    [
        (sessions_of_one_placeholder, "parameter.unknown"),
        (transfers_to_one_placeholder, "dialog.consultation.placeholder"),
        (sets_of_one_placeholder, "parameter.unknown"),
        (sets_of_one_recording_with_many_parties, "dialog.recordings.parties"),
        (traces_beside_many_extensions, "agent.trace.encoding.jwe"),
    ],
)
def test_what_many_objects_share_is_looked_at_once(make, rule):
    assert rule in {finding.rule for finding in validating(make(2))().findings}
    assert_linear(lambda size: validating(make(size), advises=False))


def test_sets_make_no_copy_of_the_parties_of_a_recording():
    assert_copies_linear(lambda size: validating(sets_of_one_recording_with_many_parties(size), advises=False))


def widened(value, size):
    """With each array inside it longer."""
    if type(value) is list:
        return [widened(entry, size) for entry in value[:1]] + value[1:] + value[:1] * size
    if type(value) is dict:
        return {name: widened(member, size) for name, member in value.items()}
    return value


def misspelt(element):
    """With faults whose fixes have to be tried, or that a migration mends."""
    names = {"mediatype": "mimetype", "purpose": "type", "encoding": "Encoding", "parties": "Parties"}
    upper = element.get("type") in ("text", "recording", "recording-set", "transfer")
    return {names.get(name, name): value for name, value in element.items()} | (
        {"type": element["type"].upper()} if upper else {}
    )


def grown(name, draft, size):
    """A base vector that is larger along every axis. Its first elements are large, and many others point at them."""
    whole = document(name, draft)
    for array, elements in whole.items():
        if type(elements) is list and elements and type(elements[0]) is dict:
            whole[array] = [widened(each, size) | nulls(size) for each in elements] + [*map(misspelt, elements)] * size
    return whole | nulls(size) | {"extensions": ["CC"] * size + whole.get("extensions", [])}


def encoded(whole):
    return json.dumps(whole).encode()


@pytest.mark.parametrize(
    ("name", "draft"),
    [
        ("base.analysis", "core-04"),
        ("base.recording-set", "core-04"),
        ("base.session", "core-05"),
        ("wtf.base", "wtf-02"),
        ("lb.base", "lawful-basis-02"),
        ("sip.base", "sip-signaling-00"),
        ("agent.base", "agent-session-00"),
        ("provenance.base", "provenance-00"),
        ("mcp.base", "mcp-session-00"),
        ("tool.base", "tool-invocation-00"),
    ],
)
def test_checks_advice_and_fixes(name, draft):
    assert_linear(lambda size: validating(grown(name, draft, size)), 4)


def test_advice_beside_many_extensions():
    attachment = {"purpose": "note", "body": {}}
    assert_linear(
        lambda size: validating(document(extensions=[CountedName("CC")] * size, attachments=[attachment] * size))
    )


@pytest.mark.parametrize(
    ("name", "target"),
    [("base.attachment", "core-04"), ("base.recording-set", "core-05"), ("base.transfer", "core-05")],
)
def test_migration(name, target):
    options = {"assume_timezone": "UTC", "assume_attachments": True}
    assert_linear(lambda size: partial(migrate, encoded(grown(name, "core-04", size)), target, **options), 2)


def spellings(name, size):
    endings = ("".join(each) for each in product("_- ", repeat=5))
    return [name + ending for ending in islice(endings, size)]


@pytest.mark.parametrize("call", [conformance.validate, migrate])
def test_many_spellings_of_one_name(call):
    def job(size):
        names = [f"name{number}" for number in range(size)]
        party = dict.fromkeys(("tel", *spellings("tel", size)), "+12025550100")
        critical = dict.fromkeys(spellings("critical", size), names[:1])
        return partial(call, encoded(document(parties=[party, {}]) | {"critical": ["CC"] * size} | critical))

    assert_linear(job)


@pytest.mark.parametrize("kind", ["amended", "redacted"])
def test_a_pair_in_which_everything_differs(kind):
    def job(size):
        # Among fewer elements than this, each is compared with each on purpose.
        parties = [{"name": f"Party {number}"} for number in range(41 + size)]
        prior = document(parties=parties) | {f"old{number}": number for number in range(size)}
        later = document(f"base.{kind}", parties=parties[1:]) | {f"new{number}": -number for number in range(size)}
        return validating(later | {"parties": [*parties[1:], {}]}, prior=encoded(prior), advises=False)

    assert_linear(job)


def test_a_pair_with_many_changed_elements():
    def job(size):
        prior = grown("base.analysis", "core-04", size)
        later = prior | document("base.redacted") | {"dialog": [{**each, "body": "XXX"} for each in prior["dialog"]]}
        return validating(later, prior=encoded(prior), advises=False)

    assert_linear(job, 41)


def test_signatures():
    form = json.loads(data("amend.signed"))
    assert_linear(
        lambda size: partial(conformance.validate, encoded(form | {"signatures": form["signatures"] * size})),
        limits.SIGNATURES // 16,
    )
