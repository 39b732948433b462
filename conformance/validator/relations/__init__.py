"""The checks that span several parameters. Importing a module registers its checks."""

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
from conformance.validator.relations.registry import relations_of

__all__ = ["relations_of"]
