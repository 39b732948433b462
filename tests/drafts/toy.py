"""A made-up revision, defined here and nowhere else. Import the fixture `toy` to use it."""

import pytest

from conformance.drafts.registry import registered
from conformance.drafts.revision import AddParameter, RenameParameter, RequireParameter
from conformance.drafts.revisions import CORE_05

TOY = CORE_05.followed_by(
    "toy-06",
    "0.6.0",
    changes=[
        AddParameter("party.language", "String", section="4.4.14"),
        RequireParameter("vcon.subject"),
        RenameParameter("party.dept", to="department"),
    ],
)


@pytest.fixture
def toy():
    """The toy's description. The revision is known in this process for the length of the test."""
    with registered(TOY) as draft:
        yield draft
