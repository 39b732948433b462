"""The checks that span several parameters. Importing a module registers its checks."""

from conformance.documents.relations import relations_of
from conformance.validator.relations import (  # noqa: F401
    content,
    dialog,
    events,
    older,
    party,
    recording_sets,
    redaction,
    session_id,
    sessions,
    top_level,
)

__all__ = ["relations_of"]
