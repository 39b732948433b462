"""The `append` task that asks whether an extension's data is still there after something else was added."""

from collections.abc import Iterable

from msgspec.structs import replace

from conformance.drafts.model import JsonObject
from conformance.vectors.manifest import Fact

# The vector of core whose addition is made.
ADDING = "append.analysis.second"


def moved_facts(facts: Iterable[Fact], old: JsonObject, new: JsonObject) -> tuple[Fact, ...]:
    """The facts on the analysis that is added to the document `old`, for adding it to `new`."""
    was, now = (f"/analysis/{len(document.get('analysis', ()))}/" for document in (old, new))
    return tuple(replace(fact, pointer=fact.pointer.replace(was, now)) for fact in facts)
