"""The generator follows a revision that is only a list of changes."""

import pytest
from hypothesis import given

from conformance.drafts.registry import registered
from conformance.drafts.revision import AddParameter, RenameParameter, RequireParameter, RetypeParameter, SetSeverity
from conformance.drafts.revisions import CORE_04, CORE_05
from conformance.generation.choices import Seeded
from conformance.generation.recipes import recipe_for
from conformance.generation.sets import numbered
from conformance.generation.specimens import built
from conformance.strategies import invalid_vcons, vcons
from conformance.util.errors import SetupError
from conformance.validator.document import Validator
from tests.drafts.toy import toy  # noqa: F401
from tests.generation.test_generation import QUICK, findings, label


def assert_true_labels(specimen):
    validator = Validator(specimen.draft.name)
    assert validator.validate(specimen.twin.data).valid, specimen.twin
    errors = validator.validate(specimen.data).errors
    assert [(each.rule, each.pointer) for each in errors] == [(specimen.rule, specimen.pointer)], specimen


def test_the_toy_revision_needs_no_sifting(toy):  # noqa: F811
    specimens = [built(recipe_for(toy.name, "unsigned"), Seeded(number)) for number in range(300)]
    assert [each for each in specimens if findings(each) != label(each)] == []
    assert all("subject" in each.document and each.document["vcon"] == "0.6.0" for each in specimens)
    names = {name for each in specimens for party in each.document.get("parties", ()) for name in party}
    assert names >= {"language", "department"} and "dept" not in names


def test_the_strategies_take_the_toy_revision(toy):  # noqa: F811
    QUICK(given(invalid_vcons(toy.name))(assert_true_labels))()


@pytest.mark.parametrize(
    ("base", "change", "broken"),
    [
        (CORE_05, AddParameter("party.language", "String", optional=False), "party.language.required"),
        (CORE_05, RequireParameter("vcon.subject"), "vcon.subject.required"),
        # The generator makes each of the following together with other parameters.
        (CORE_04, RequireParameter("dialog.session_id"), "dialog.session_id.required"),
        (CORE_05, RequireParameter("vcon.redacted_from"), "vcon.redacted_from.required"),
        (CORE_04, RetypeParameter("dialog.duration", "String"), "dialog.duration.type"),
        (CORE_05, RetypeParameter("vcon.created_at", "UnsignedInt"), "vcon.created_at.type"),
        (CORE_04, RenameParameter("dialog.parties", "members"), "dialog.members.type"),
        (CORE_05, RenameParameter("attachment.start", "time"), "attachment.time.required"),
        (CORE_05, SetSeverity("party.type.enum", "error"), "party.type.enum"),
        (CORE_04, SetSeverity("dialog.start.recommended", "error"), "dialog.start.recommended"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_change_is_kept_by_valid_documents_and_broken_by_some_invalid_one(base, change, broken):
    with registered(base.followed_by("trial", "0.9.0", changes=[change])) as draft:
        for number in range(2000):
            assert_true_labels(specimen := numbered(recipe_for(draft.name, "unsigned"), 0, number, invalid=True))
            if specimen.rule == broken:
                return
    pytest.fail(f"no document breaks {broken}")


def test_a_note_that_becomes_an_error_is_in_no_valid_document():
    change = SetSeverity("redacted_string.orig.present", "error")
    with registered(CORE_05.followed_by("trial", changes=[change])) as draft:
        recipe = recipe_for(draft.name, "unsigned")
        assert any(b'"orig"' in built(recipe, Seeded(0, number)).data for number in range(150))
        assert not any(b'"orig"' in numbered(recipe, 0, number).data for number in range(150))


def test_a_revision_that_no_document_can_meet_is_an_error():
    both = [RequireParameter("vcon.redacted"), RequireParameter("vcon.amended")]
    message = r"no clearly valid document can be made .* trial: .* vcon\.\w+\.required"
    with registered(CORE_04.followed_by("trial", changes=both)), pytest.raises(SetupError, match=message):
        vcons("trial")
