"""What the vectors of `read` have in common. docs/operations.md has the questions.

Each right answer is written out by hand, and none is computed from the document.
"""

from conformance.vectors.manifest import Fact
from vectors.source.case import Case
from vectors.source.edits import Edit, put

# The tel of each party, in order, which is how an answer names it.
ANN, BOB, CAT, DAN = PEOPLE = tuple(f"+1202555010{n}" for n in range(4))
FOUR_PARTIES = put("/parties", [{"tel": tel} for tel in PEOPLE])
# 2025-03-04T10:00:00Z, when the dialogs of the bases start.
TEN_O_CLOCK = 1741082400


def ask(
    twin: Case,
    id: str,
    summary: str,
    arguments: dict[str, str],
    answer: object,
    *edits: Edit,
    about: str,
    section: str | None = None,
) -> Case:
    """A valid document with a question and its answer. `about` points at the parameter that holds the answer."""
    case = twin.valid(f"read.{id}", summary, *edits, at=about, section=section)
    return case.using(operations=("read",), arguments=arguments, facts=(Fact("", (answer,)),))


def ask_instant(twin: Case, id: str, summary: str, pointer: str, date: str, seconds: float, *edits: Edit) -> None:
    at, _, name = pointer.rpartition("/")
    arguments = {"question": "instant", "at": at, "name": name}
    ask(twin, f"instant.{id}", summary, arguments, seconds, *edits, put(pointer, date), about=pointer, section="2.2")


def ask_common_instants(twin: Case, prefix: str, pointer: str, *edits: Edit) -> None:
    """The likeliest shapes of a date, for a parameter that a library may read with other code than `created_at`."""
    for name, summary, date, seconds in (
        ("utc", "UTC", "2025-03-04T10:40:07Z", 1741084807),
        ("east", "An offset to the east", "2025-03-04T16:10:00+05:30", 1741084800),
        ("west", "An offset to the west", "2025-03-04T02:40:00-08:00", 1741084800),
        ("fraction", "A fraction of a second", "2025-03-04T10:40:00.125Z", 1741084800.125),
    ):
        ask_instant(twin, f"{prefix}.{name}", summary, pointer, date, seconds, *edits)
