"""draft-ietf-vcon-vcon-core-05, as a delta on core-04."""

from conformance.drafts.draft import document_url, revise
from conformance.drafts.revisions import CORE_05, core04
from conformance.drafts.revisions.core05.objects import OBJECTS
from conformance.drafts.revisions.core05.outline import OUTLINE, SECTIONS
from conformance.drafts.revisions.core05.rules import GONE, RULES

DRAFT = revise(core04.DRAFT, CORE_05, document_url("core-05"), OUTLINE, SECTIONS, OBJECTS, RULES, GONE)
