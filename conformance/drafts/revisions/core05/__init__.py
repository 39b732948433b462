"""draft-ietf-vcon-vcon-core-05: the rules and sections in which it differs from core-04."""

from conformance.drafts.draft import document_url, revise
from conformance.drafts.registry import objects_of
from conformance.drafts.revisions import CORE_05, core04
from conformance.drafts.revisions.core05.outline import OUTLINE, SECTIONS
from conformance.drafts.revisions.core05.rules import GONE, RULES

DRAFT = revise(core04.DRAFT, CORE_05, document_url("core-05"), OUTLINE, SECTIONS, objects_of(CORE_05), RULES, GONE)
