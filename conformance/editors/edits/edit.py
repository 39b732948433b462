"""One edit to a draft's text."""

from typing import NamedTuple

from conformance.drafts.changes import Delta
from conformance.editors.reading.manuscript import Position


class DraftEdit(NamedTuple):
    position: Position
    section: str
    # The parameter, or a digest of the sentence.
    subject: str
    # What was done, such as "party.dept is now department".
    words: str
    changes: tuple[Delta, ...] = ()
    # Why no change says it. Empty if `changes` does.
    obstacle: str = ""
    # Whether it probably needs no change.
    is_slight: bool = False
    # Whether it only concerns when the parameter is there.
    is_of_presence: bool = False
