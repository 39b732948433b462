"""The checks that span several parameters. Importing a module registers its checks."""

from conformance.validator.relations import content, dialog, party, recording_sets, session_id, top_level
from conformance.validator.relations.registry import relations_of

__all__ = ["content", "dialog", "party", "recording_sets", "relations_of", "session_id", "top_level"]
