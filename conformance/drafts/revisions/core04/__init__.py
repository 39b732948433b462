"""draft-ietf-vcon-vcon-core-04."""

from conformance.drafts.draft import assemble, document_url
from conformance.drafts.revisions import CORE_04
from conformance.drafts.revisions.core04.context_rules import CONTEXT_RULES
from conformance.drafts.revisions.core04.form_rules import FORM_RULES
from conformance.drafts.revisions.core04.objects import OBJECTS
from conformance.drafts.revisions.core04.outline import OUTLINE
from conformance.drafts.revisions.core04.rules import RULES

DRAFT = assemble(CORE_04, document_url("core-04"), OUTLINE, OBJECTS, (*RULES, *FORM_RULES, *CONTEXT_RULES))
