"""Advice can be followed: each fix clears its finding and brings no new error, and `migrate` makes the certain ones."""

import copy
import json
import random
from functools import cache
from pathlib import Path

import pytest

from conformance.advice.model import NoHome, OtherSpelling, OtherValue
from conformance.advice.suggesting import suggest
from conformance.advice.usages import USAGES
from conformance.drafts import get_revision
from conformance.generation.choices import Seeded
from conformance.generation.recipes import recipe_for
from conformance.generation.specimens import built
from conformance.migration.api import migrate
from conformance.util import pointers
from tests.advice.following import follow_each_fix
from tests.miniatures import objects_in
from tests.samples import document

DRAFT = get_revision()
HASH = document("base.external")["dialog"][0]["content_hash"]
UUID = "0195a1b0-1111-8222-832a-bc92ac6830cd"
# For each type of object, the golden documents that have one, and where.
PLACES = {
    "vcon": [("base.analysis", "")],
    "party": [("base.text", "/parties/0")],
    "dialog": [(f"base.{name}", "/dialog/0") for name in ("text", "recording", "external", "incomplete")],
    "attachment": [("base.attachment", "/attachments/0")],
    "analysis": [("base.analysis", "/analysis/0")],
    "party_history": [("history", "/dialog/0/party_history/0")],
    "session_id": [("history", "/dialog/0/session_id")],
    "amended": [("base.amended", "/amended")],
    "redacted": [("base.redacted", "/redacted")],
}
# Strings in another notation than each syntax, with a place that has the syntax.
SPELLINGS = {
    ("vcon", "created_at"): ["2025-03-04T10:30:00.0Z", "2025-03-04 10:30:00 +0100", "Tue, 4 Mar 2025 10:30 -0000"],
    ("vcon", "uuid"): [UUID.replace("-", "")],
    ("session_id", "local"): [UUID],
    ("dialog", "content_hash"): [f"SHA-512:{'ab' * 64}"],
    ("dialog", "mediatype"): ["text/plain;\r\n charset=utf-8"],
    ("dialog", "url"): ["https://media.invalid/a b.wav"],
    ("party", "tel"): ["+1 202 555 0100"],
}
VALUES = [
    *("2025-03-04T10:45:00Z", UUID, "did:example:1", "kim@example.com", "+12025550100", "text/plain", HASH[7:]),
    *(1500, [{"type": "text", "vendor": "Example"}]),
]
ODD_VALUES = [*VALUES, "", "some words", "12", -1, 0.5, True, None, [], {}, [{}], [0], ["x"], {"uuid": UUID}]


def base(name):
    if name != "history":
        return document(name)
    call = document("base.recording")
    call["dialog"][0]["party_history"] = [{"party": 0, "time": VALUES[0], "event": "keyup", "button": "1"}]
    call["dialog"][0]["session_id"] = {"local": "1" * 32, "remote": "2" * 32}
    return call


def written(owner, name, value, without=()):
    """Documents in which an object of this type has the member, with the pointer of that object."""
    for sample, at in PLACES[owner]:
        whole = base(sample)
        holder = pointers.resolve(whole, at)
        for each in without:
            holder.pop(each, None)
        holder[name] = copy.deepcopy(value)
        yield whole, at


def attempts(usage, owner):
    """Documents that may show a usage, each with the pointer of the object and the member's name."""
    if isinstance(usage, OtherSpelling):
        members = [(name, value, ()) for (of, name), values in SPELLINGS.items() if of == owner for value in values]
    elif isinstance(usage, OtherValue) or (isinstance(usage, NoHome) and usage.values):
        lacks = [(), ("mediatype", "body", "encoding"), ("mediatype",)]
        members = [(usage.names, value, each) for value in usage.values.split() or ["other"] for each in lacks]
    else:
        home = () if isinstance(usage, NoHome) else (usage.home,)
        members = [(usage.names.split()[0], value, home) for value in VALUES]
    return [(whole, at, name) for name, value, lacks in members for whole, at in written(owner, name, value, lacks)]


@cache
def examples(index):
    """For each type of object that a usage names, one document in which it is the advice."""
    usage, found = USAGES[index], {}
    for owner in PLACES if isinstance(usage, OtherSpelling) else usage.owners.split():
        for whole, at, name in attempts(usage, owner):
            suggestion = suggest(DRAFT, DRAFT.objects[owner], pointers.resolve(whole, at), name)
            if suggestion and suggestion.usage is usage and (suggestion.fix or isinstance(usage, NoHome)):
                found[owner] = whole, at, name, suggestion
                break
    return list(found.values())


each_usage = pytest.mark.parametrize("index", range(len(USAGES)))


@each_usage
def test_each_usage_is_advised_and_its_fix_works(index):
    assert examples(index), USAGES[index]
    for whole, _, _, _ in examples(index):
        assert [(finding, left) for finding, left in follow_each_fix(whole) if left] == []


def test_the_validator_offers_the_fix_of_each_usage():
    def is_offered(whole, at, name, suggestion):
        return any(each.pointer == f"{at}/{name}" and each.fix == suggestion.fix for each, _ in follow_each_fix(whole))

    replacing = [index for index, usage in enumerate(USAGES) if not isinstance(usage, NoHome)]
    withheld = [USAGES[index] for index in replacing if not any(is_offered(*each) for each in examples(index))]
    # A URL is never repeated, and a body that is not base64url has to be encoded anew.
    assert [getattr(usage, "syntax", None) or usage.values for usage in withheld] == ["base64", "url"]


@each_usage
def test_migrate_makes_the_certain_fixes_and_no_others(index):
    for whole, at, name, suggestion in examples(index):
        holder = pointers.resolve(whole, at)
        result = pointers.resolve(json.loads(migrate(json.dumps(whole).encode()).document), at)
        if suggestion.certain:
            expected = suggestion.fix.applied_to(holder)
            assert (result.get(name), result[suggestion.home]) == (expected.get(name), expected[suggestion.home])
        elif name not in DRAFT.locate(f"{at}/{name}").owner.parameters and name not in ("group", "alg"):
            assert result[name] == holder[name]


def misspelt(word, chance):
    at = chance.randrange(len(word))
    return chance.choice([word.upper(), word[:at] + word[at + 1 :], word + "s", word[:at] + "_" + word[at:]])


def spoil(draft, whole, chance):
    """Gives one object of a document a usage, a former name, a misspelt name or value, or an odd value."""
    owner, holder = chance.choice(list(objects_in(draft, whole)))
    usages = [each for each in USAGES if owner.name in getattr(each, "owners", "").split()]
    name = chance.choice(list(owner.parameters))
    way = chance.randrange(5)
    if way == 0 and usages:
        usage = chance.choice(usages)
        name, values = chance.choice(usage.names.split()), getattr(usage, "values", "").split()
        own = holder.pop(getattr(usage, "home", ""), None) if chance.random() < 0.7 else None
        holder[name] = own or copy.deepcopy(chance.choice(values or ODD_VALUES))
    elif way == 1 and owner.legacy_names:
        former, now = chance.choice(list(owner.legacy_names.items()))
        holder[former] = holder.pop(now, None) or copy.deepcopy(chance.choice(ODD_VALUES))
    elif way == 2 and isinstance(holder.get(name), str) and holder[name]:
        holder[name] = misspelt(holder[name], chance)
    elif way == 3:
        holder[name] = copy.deepcopy(chance.choice([*ODD_VALUES, [holder.get(name)]]))
    else:
        holder[misspelt(name, chance)] = holder.pop(name, None) or copy.deepcopy(chance.choice(ODD_VALUES))


@pytest.mark.parametrize(("name", "count"), [("core-04", 150), ("core-05", 60), ("0.0.1", 30), ("wtf-02", 20)])
def test_each_fix_works_on_generated_documents(name, count):
    recipe, followed = recipe_for(name, "unsigned"), 0
    for seed in range(count):
        chance, specimen = random.Random(seed), built(recipe, Seeded(seed))
        whole = json.loads(specimen.data)
        for _ in range(4):
            spoil(specimen.draft.core, whole, chance)
        for finding, left in follow_each_fix(whole, draft=specimen.draft.core.name):
            assert left == [], (seed, finding)
            followed += 1
    assert followed > count / 2


@pytest.mark.shared
def test_each_fix_works_on_the_corpus():
    files = sorted((Path(__file__).parents[3] / "shared/corpus").glob("*/*"))
    small = [json.loads(file.read_bytes()) for file in files if file.stat().st_size < 6000]
    followed = [each for whole in small for each in follow_each_fix(whole)]
    assert len(followed) > 500
    assert [finding for finding, left in followed if left] == []
