"""The generator follows a revision that is only a list of changes."""

import pytest
from hypothesis import given

from conformance.drafts.changes import (
    AddParameter,
    AddValue,
    RenameParameter,
    RetypeParameter,
    SetPresence,
    SetSeverity,
)
from conformance.drafts.model import Presence
from conformance.generation.choices import Seeded
from conformance.generation.recipes import recipe_for
from conformance.generation.sets import numbered
from conformance.generation.specimens import built, with_fault
from conformance.strategies import invalid_vcons, vcons
from conformance.util.errors import SetupError
from conformance.validator.document import Validator
from tests.drafts.toy import revised
from tests.generation.test_generation import QUICK, findings, label


def require(parameter):
    return SetPresence(parameter, Presence.REQUIRED)


@pytest.fixture
def toy():
    added, renamed = (
        AddParameter("party.language", "String", optional=True),
        RenameParameter("party.dept", "department"),
    )
    return revised("core-05", added, renamed, require("vcon.subject"), AddValue("party.type", "group"), syntax="0.6.0")


def assert_true_labels(specimen):
    validator = Validator(specimen.draft.name)
    assert validator.validate(specimen.twin.data).valid, specimen.twin
    errors = validator.validate(specimen.data).errors
    assert [(each.rule, each.pointer) for each in errors] == [(specimen.rule, specimen.pointer)], specimen


def test_the_toy_revision_needs_no_sifting(toy):
    specimens = [built(recipe_for(toy.name, "unsigned"), Seeded(number)) for number in range(100)]
    assert [each for each in specimens if findings(each) != label(each)] == []
    assert all("subject" in each.document and each.document["vcon"] == "0.6.0" for each in specimens)
    names = {name for each in specimens for party in each.document.get("parties", ()) for name in party}
    assert names >= {"language", "department"} and "dept" not in names
    assert any(party.get("type") == "group" for each in specimens for party in each.document.get("parties", ()))


def test_the_strategies_take_the_toy_revision(toy):
    QUICK(given(invalid_vcons(toy.name))(assert_true_labels))()


@pytest.mark.parametrize(
    ("base", "change", "broken"),
    [
        ("core-05", AddParameter("party.language", "String", optional=False), "party.language.required"),
        ("core-05", require("vcon.subject"), "vcon.subject.required"),
        # The generator makes each of the following together with other parameters.
        ("core-04", require("dialog.session_id"), "dialog.session_id.required"),
        ("core-05", require("vcon.redacted_from"), "vcon.redacted_from.required"),
        ("core-04", RetypeParameter("dialog.duration", "String"), "dialog.duration.type"),
        ("core-05", RetypeParameter("vcon.created_at", "UnsignedInt"), "vcon.created_at.type"),
        ("core-04", RenameParameter("dialog.parties", "members"), "dialog.members.type"),
        ("core-05", RenameParameter("attachment.start", "time"), "attachment.time.required"),
        ("core-05", SetSeverity("party.type.enum", "error"), "party.type.enum"),
        ("core-04", SetSeverity("dialog.start.recommended", "error"), "dialog.start.recommended"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_change_is_kept_by_valid_documents_and_broken_by_some_invalid_one(base, change, broken):
    draft = revised(base, change, syntax="0.9.0")
    for number in range(100):
        assert_true_labels(specimen := numbered(recipe_for(draft.name, "unsigned"), 0, number, invalid=True))
        if any(with_fault(specimen.twin, Seeded(number, lot)).rule == broken for lot in range(20)):
            return
    pytest.fail(f"no document breaks {broken}")


def test_a_note_that_becomes_an_error_is_in_no_valid_document():
    change = SetSeverity("redacted_string.orig.present", "error")
    recipe = recipe_for(revised("core-05", change).name, "unsigned")
    assert any(b'"orig"' in built(recipe, Seeded(0, number)).data for number in range(60))
    assert not any(b'"orig"' in numbered(recipe, 0, number).data for number in range(60))


def test_a_revision_that_no_document_can_meet_is_an_error():
    both = [require("vcon.redacted"), require("vcon.amended")]
    message = r"no clearly valid document can be made .* trial: .* vcon\.prior\.exclusive"
    revised("core-04", *both)
    with pytest.raises(SetupError, match=message):
        vcons("trial")
