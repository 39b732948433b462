"""What an implementation is handed for a vector: never the expected result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from conformance.drafts.proposals import proposal_of, proposed
from conformance.operations import OPERATIONS
from conformance.transports.interface import Request
from conformance.vectors import identities
from conformance.vectors.manifest import Vector

MakeRequest = Callable[[Vector, bytes], Request]


@contextmanager
def requests_for(operation: str, draft: str) -> Iterator[MakeRequest]:
    if not OPERATIONS[operation].needs_server:
        yield lambda vector, data: Request(operation, data, draft_arguments(draft) | _arguments(operation, vector))
        return
    from conformance.runner.content_server import VECTOR_ORIGIN, serve_content

    with serve_content() as origin:
        yield lambda vector, data: Request(
            operation, data.replace(VECTOR_ORIGIN, origin), {"anchor": identities.anchor(), **vector.arguments}
        )


def draft_arguments(name: str) -> dict[str, object]:
    """An adapter knows only the drafts that it claims. So a proposed revision goes as its base and its changes."""
    if (draft := proposed(name)) and (proposal := proposal_of(draft)):
        return {"draft": draft.claimed_as, "changes": proposal.text}
    return {"draft": name}


def _arguments(operation: str, vector: Vector) -> dict[str, object]:
    keys = identities.arguments_of(vector.identity, operation) if vector.identity else {}
    return {**OPERATIONS[operation].default_arguments, **vector.arguments, **keys}
