"""draft-ietf-vcon-vcon-core-05, as a delta on core-04."""

from dataclasses import replace

from conformance.drafts.draft import revise
from conformance.drafts.revisions import core04
from conformance.drafts.revisions.core05.objects import OBJECTS, SYNTAX
from conformance.drafts.revisions.core05.outline import OUTLINE, SECTIONS
from conformance.drafts.revisions.core05.rules import GONE, RULES

URL = "https://datatracker.ietf.org/doc/html/draft-ietf-vcon-vcon-core-05"
DRAFT = replace(
    revise(core04.DRAFT, "core-05", SYNTAX, URL, OUTLINE, SECTIONS, OBJECTS, RULES, GONE), strict_indices=True
)
