"""draft-ietf-vcon-vcon-core-04."""

from conformance.drafts.draft import assemble
from conformance.drafts.revisions.core04.context_rules import CONTEXT_RULES
from conformance.drafts.revisions.core04.form_rules import FORM_RULES
from conformance.drafts.revisions.core04.objects import OBJECTS, SYNTAX
from conformance.drafts.revisions.core04.outline import OUTLINE
from conformance.drafts.revisions.core04.rules import RULES

URL = "https://datatracker.ietf.org/doc/html/draft-ietf-vcon-vcon-core-04"
DRAFT = assemble("core-04", SYNTAX, URL, OUTLINE, OBJECTS, (*RULES, *FORM_RULES, *CONTEXT_RULES))
