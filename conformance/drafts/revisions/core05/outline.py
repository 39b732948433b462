"""The section numbers of core-05, and where those of core-04 went."""

from conformance.drafts.draft import renumber, within
from conformance.drafts.registry import sections_of
from conformance.drafts.revisions import CORE_05
from conformance.drafts.revisions.core04 import outline as core04
from conformance.drafts.revisions.core04.outline import numbered, object_sections

SECTIONS = sections_of(CORE_05)
_REMOVED = ("4.3.5", "4.3.6", "4.3.7", "4.3.13", "4.3.14")

OUTLINE = {
    **{
        renumber(section, SECTIONS): label
        for section, label in core04.OUTLINE.items()
        if not any(within(section, removed) for removed in _REMOVED)
    },
    **numbered("4.1.8", "redacted_from", "redacted_from object"),
    **numbered("4.1.9", "amended_from", "amended_from object"),
    "4.1.10": "sessions array",
    "4.1.12": "events array",
    "4.1.16": "redacted_strings array",
    **object_sections("4.2", "session", "start duration parties originator session_id sessions dialog"),
    **object_sections("4.2.8", "session reference", "session type description"),
    **object_sections(
        "4.3",
        "event",
        "type time sessions party dialog channel contributors button transferee transfer_target consultation "
        "target_session",
    ),
    **numbered("4.3.1", "event type", "party events", "key events", "transfer events", "channel contributors"),
    "4.3.1.5": "parameters by event type",
    **numbered("4.5.12", "dialog redacted_segments", "redacted segment object"),
    "4.6.5": "attachment session",
    "4.7.3": "analysis sessions",
    "4.7.5": "analysis analysis",
    **object_sections("4.8", "redacted string", "ref type orig"),
    **numbered("5", "redaction", "removing content", "hiding parties", "rewriting media", "strings", "regeneration"),
}
