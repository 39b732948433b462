"""What follows from a file of changes: findings, requirements and migration, and the messages for its mistakes."""

import json

import pytest

import conformance
from conformance.documents.relations import relations_of
from conformance.drafts import dependents, get_revision
from conformance.drafts.changes import (
    AddObject,
    AddParameter,
    AddValue,
    AlterObject,
    RemoveParameter,
    RemoveValue,
    RenameParameter,
    RenumberSection,
    RetypeParameter,
    SetPresence,
    SetSeverity,
)
from conformance.drafts.model import Presence
from conformance.drafts.proposals import UncheckedRules
from conformance.migration.api import Refused, migrate
from conformance.util.errors import SetupError
from conformance.vectors.sets import golden_set
from tests.drafts.test_every_change import assert_consistent
from tests.drafts.toy import TOY, revised
from tests.legacy_documents import dumped, text, vcon


@pytest.fixture
def toy(tmp_path):
    (tmp_path / "core-06.toml").write_text(TOY)
    return str(tmp_path / "core-06.toml")


def found(document, draft):
    report = conformance.validate(dumped(document), draft=draft)
    return sorted(f"{each.severity} {each.rule} {each.pointer}" for each in report.findings)


def test_each_change_is_checked_and_no_label_picks_the_file(toy):
    assert found(vcon("0.6.0", subject="Billing", parties=[{"language": "en", "department": "Sales"}]), toy) == []
    party = {"language": 1, "dept": "Sales", "name": "Ann", "validation": "none", "type": "robot"}
    assert found(vcon("0.6.0", parties=[party]), toy) == [
        "error party.language.type /parties/0/language",
        "error party.name.type /parties/0/name",
        "error party.type.enum /parties/0/type",
        "error vcon.subject.required /subject",
        "warning parameter.legacy /parties/0/dept",
    ]
    assert conformance.validate(dumped(vcon("0.6.0"))).draft == "core-04"


def test_an_edited_file_is_read_again(tmp_path):
    for kind, rules in (("String", []), ("Boolean", ["party.language.type"])):
        (tmp_path / "next.toml").write_text(TOY.replace('type = "String"', f'type = "{kind}"'))
        document = vcon("0.6.0", subject="", parties=[{"language": "en"}])
        assert [each.rule for each in conformance.validate(document, draft=tmp_path / "next.toml").findings] == rules
        assert (b"true" in golden_set("core-06").data["change.party.language.present"]) == bool(rules)


def test_traits_are_inherited(toy):
    redacted = {"subject": "", "redacted_from": {"type": "pii"}, "sessions": [{"parties": [9]}]}
    assert "error session.parties.range /sessions/0/parties/0" in found(vcon("0.6.0", **redacted), toy)


def test_the_toys_vectors_show_each_change_both_ways(toy):
    vectors = assert_consistent(get_revision(toy)).vectors
    assert {vector.rule for vector in vectors.values()} >= {
        *("party.language.type", "parameter.legacy", "vcon.subject.required", "party.name.type", "party.type.enum"),
    }
    assert all(vectors[each.twin].expect == "accept" for each in vectors.values() if each.findings)


def test_a_new_object_with_indices_types_and_sections():
    draft = revised(
        "core-04",
        RenumberSection("4.5", "4.6"),
        AddObject("topic", "4.5"),
        AddParameter("topic.type", "String", section="4.5.1", values=("word", "span")),
        AlterObject("topic", by_type=True),
        AddParameter("topic.url", "String | String[]", on=("word",)),
        AddParameter("topic.dialog", "UnsignedInt", optional=True, index="dialog", targets=("text",)),
        AddParameter("vcon.topics", "Topic[]", optional=True),
        AddParameter("party.topic", "UnsignedInt[]", optional=True, index="topics"),
        AddValue("dialog.type", "whiteboard"),
        SetPresence("dialog.duration", Presence.FORBIDDEN, ("whiteboard",)),
    )
    assert (draft.rules["analysis.vendor.required"].section, draft.outline["4.5.1"]) == ("4.6.6", "topic type")
    topics = [{"type": "word", "url": ["x"], "dialog": 0}, {"type": "span", "url": "x"}, {"type": "word"}]
    document = vcon(parties=[{"topic": [3]}], dialog=[{"type": "whiteboard", "duration": 1}], topics=topics)
    assert found(document, "trial") == [
        "error dialog.duration.forbidden /dialog/0/duration",
        "error party.topic.range /parties/0/topic/0",
        "error topic.dialog.target /topics/0/dialog",
        "error topic.url.forbidden /topics/1/url",
        "error topic.url.required /topics/2/url",
    ]
    broken = {vector.rule for vector in assert_consistent(draft).vectors.values()}
    assert broken >= {"topic.type.enum", "topic.url.required", "topic.dialog.range", "vcon.topics.type"}


def test_critical_withholds_a_verdict_under_its_new_name_only():
    revised("core-04", RenameParameter("vcon.critical", "needs"))
    plain = json.loads(golden_set("core-04").data["base.minimal"]) | {"extensions": ["x"]}
    assert found(plain | {"needs": ["x"]}, "trial") == ["error vcon.needs.unsupported /needs/0"]
    assert found(plain | {"critical": ["x"]}, "trial") == ["warning parameter.legacy /critical"]


def test_a_check_that_reads_another_object_follows_a_rename():
    revised("core-05", RenameParameter("dialog.parties", "members"), RenameParameter("event.channel", "track"))
    golden = golden_set("core-05")
    vector = next(
        each for each in golden.vectors.values() if each.rule == "event.channel.range" and not each.with_content
    )
    document = json.loads(golden.data[vector.id].replace(b'"channel"', b'"track"'))
    for dialog in document["dialog"]:
        dialog["members"] = dialog.pop("parties")
    (finding,) = conformance.validate(document, draft="trial").findings
    assert (finding.rule, finding.pointer) == (
        "event.track.range",
        vector.findings[0].pointer.replace("channel", "track"),
    )


def test_what_two_checks_miss_is_told_once_and_a_condition_can_be_lifted():
    revised(
        "core-04",
        SetPresence("dialog.mediatype", Presence.REQUIRED),
        SetPresence("party.validation", Presence.OPTIONAL),
    )
    dialog = {name: value for name, value in text().items() if name != "mediatype"}
    assert found(vcon(parties=[{"name": "Ann"}, {}], dialog=[dialog]), "trial") == [
        "error dialog.mediatype.required /dialog/0/mediatype"
    ]


def test_a_condition_stays_on_the_types_that_a_change_does_not_name():
    draft = revised("core-04", SetPresence("dialog.mediatype", Presence.OPTIONAL, ("incomplete",)))
    assert draft.rules["dialog.mediatype.required"] == get_revision("core-04").rules["dialog.mediatype.required"]


@pytest.mark.parametrize(("base", "may_be_empty"), [("core-04", True), ("core-03", False)])
def test_whether_an_object_may_be_empty_has_its_vector(base, may_be_empty):
    vectors = assert_consistent(revised(base, AlterObject("dialog", may_be_empty))).vectors
    assert vectors["change.dialog.empty"].valid is may_be_empty


def test_a_severity_outlasts_later_changes_to_its_parameter():
    later = RetypeParameter("party.org", "String[]"), RenameParameter("party.org", "employer")
    vector = assert_consistent(revised("core-04", SetSeverity("party.org.type", "warning"), *later)).vectors[
        "change.party.employer.wrong-type"
    ]
    assert (vector.valid, vector.rule) == (True, "party.employer.type")


def test_a_parameter_can_be_deprecated():
    revised("core-04", SetPresence("party.did", Presence.DISCOURAGED))
    assert found(vcon(parties=[{"did": "did:a:b"}]), "trial") == ["warning party.did.discouraged /parties/0/did"]


def test_extensions_are_checked_under_a_new_label():
    revised("core-04", RenameParameter("attachment.purpose", "role"), syntax="0.4.1")
    golden = golden_set("lawful-basis-02")
    vector = next(each for each in golden.vectors.values() if each.expect == "reject" and "/body/" in each.pointer)
    document = json.loads(golden.data[vector.id]) | {"vcon": "0.4.1"}
    for attachment in document["attachments"]:
        attachment["role"] = attachment.pop("purpose")
    assert [each.rule for each in conformance.validate(document, draft="trial").errors] == [vector.rule]


def test_rules_that_can_no_longer_be_checked_are_named_unless_turned_off(tmp_path):
    head, retype = 'name = "trial"\nbase = "core-04"\n', '[[change]]\nretype = "dialog.start"\ntype = "UnsignedInt"\n'
    (path := tmp_path / "next.toml").write_text(head + retype)
    with pytest.warns(UncheckedRules, match="dialog.start, .* no longer checked: dialog.recordings.interval$"):
        assert "dialog.recordings.interval" not in get_revision(str(path)).rules
    path.write_text(f'{head}[[change]]\nrule = "dialog.recordings.interval"\nseverity = "off"\n{retype}')
    assert not get_revision(str(path)).unchecked
    assert not revised("core-04", RetypeParameter("dialog.duration", "UnsignedInt")).unchecked


def test_each_parameter_that_a_check_asks_for_is_known_to_be_needed():
    # These only ever ask whether the parameter is there, for a rule that has its name, or as one of several.
    own = {"mediatype", "mimetype", "validation", "button", "orig"}
    for draft in map(get_revision, ("core-04", "core-05")):
        for owner in (each for each in draft.objects.values() if each is not draft.root):
            relations = (each for variant in (None, *owner.variants) for each in relations_of(owner, variant))
            names = {name for each in relations for name in (*each.has, *each.lacks) if name in owner.parameters}
            for subject in (f"{owner.name}.{name}" for name in names - own - dependents.FOUNDATIONS):
                assert dependents.needing(subject) or subject in dependents.FOUNDATIONS, subject


@pytest.mark.parametrize("start", ["core-04", "core-05"])
def test_a_document_migrates_to_the_file(toy, start):
    old = migrate(dumped(vcon(subject="Billing", parties=[{"dept": "Sales"}, {}], dialog=[text()])), start).document
    migration = migrate(old, toy)
    new = json.loads(migration.document)
    assert (new["vcon"], new["parties"][0], len(new["sessions"])) == ("0.6.0", {"department": "Sales"}, 1)
    assert found(new, toy) == [] == migrate(migration.document, toy).notes
    assert [error.rule for error in migrate(dumped(vcon()), toy).errors] == ["vcon.subject.required"]
    with pytest.raises(Refused, match="downgrade"):
        migrate(migration.document, start)


def test_a_migration_loses_no_value_where_names_change_places_or_meet():
    swap = [RenameParameter(f"party.{old}", new) for old, new in (("org", "x"), ("dept", "org"), ("x", "dept"))]
    others = (
        RenameParameter("session_id.local", "near"),
        RenameParameter("party.tel", "phone"),
        RemoveParameter("party.did"),
    )
    revised("core-03", *swap, *others, syntax="0.4.1")
    parties = [{"org": "A", "dept": "B", "did": "did:a:b"}, {"tel": "+1", "phone": "+2"}]
    migration = migrate(dumped(vcon(parties=parties, dialog=[text(session_id=[[{"local": "1"}]])])), "trial")
    new = json.loads(migration.document)
    assert new["parties"] == [{"dept": "A", "org": "B", "did": "did:a:b"}, parties[1]]
    assert new["dialog"][0]["session_id"] == [[{"near": "1"}]]
    assert migrate(migration.document, "trial").document == migration.document
    with pytest.raises(Refused, match="no step leads from syntax"):
        migrate(dumped(vcon("0.0.2")), "trial")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ([SetPresence("vcon.subjet", Presence.REQUIRED)], "did you mean subject?"),
        ([SetPresence("subject", Presence.REQUIRED)], "as in vcon.subject"),
        ([SetPresence("vcon.uuid", Presence.REQUIRED)], "so already"),
        ([SetPresence("dialog.start", Presence.REQUIRED, ("txt",))], "did you mean text?"),
        ([SetPresence("party.name", Presence.FORBIDDEN)], "remove the parameter"),
        ([AddParameter("parties.age", "UnsignedInt")], "there are vcon, redacted"),
        ([AddParameter("party.age", "Integer")], "the types are String"),
        ([AddParameter("party.a'b", "String")], "no name for a parameter"),
        ([AddParameter("party.a", "String", section="4,2")], "no section number"),
        ([AddParameter("party.a", "String", index="dialog")], "index goes with the type UnsignedInt"),
        ([AddParameter("party.a", "Dialog")], "point at it with an index"),
        ([AddParameter("civicaddress.owner", "Party")], "would contain itself"),
        ([AddParameter("attachment.scope", "String")], "another rule has the id attachment.scope.required"),
        ([RenameParameter("party.dept", "org")], "has a parameter org already"),
        ([RenameParameter("party.dept", "unit"), RemoveParameter("party.dept")], "it is now unit"),
        ([RenameParameter("vcon.parties", "people")], "too many checks are built on this parameter"),
        ([RemoveParameter("vcon.critical")], "too many checks are built on this parameter"),
        ([RetypeParameter("vcon.vcon", "Boolean")], "`syntax` sets the label"),
        ([AddValue("party.name", "x")], "no list of values"),
        ([RemoveValue("party.type", "robot")], "there are person, bot, organization"),
        ([RemoveValue("dialog.type", "recording")], "event.dialog could point at nothing"),
        ([AddObject("topic")], "no parameter holds this object"),
        ([AddObject("hash")], "choose another name"),
        ([RenumberSection("4.99", "4.9")], "core-05 has no section"),
        ([SetSeverity("party.type.enums", "error")], "did you mean party.type.enum?"),
    ],
)
def test_a_change_that_does_not_fit_is_named_with_its_cause(changes, reason):
    with pytest.raises(SetupError) as raised:
        revised("core-05", *changes)
    assert str(raised.value).startswith(f"trial: change {len(changes)} (") and reason in str(raised.value)
