"""draft-ietf-vcon-vcon-core-05, as a delta on core-04."""

from dataclasses import replace

from conformance.requirements import core04
from conformance.requirements.core05.objects import OBJECTS, SYNTAX
from conformance.requirements.core05.outline import OUTLINE, SECTIONS
from conformance.requirements.core05.rules import GONE, RULES
from conformance.requirements.draft import revise

URL = "https://datatracker.ietf.org/doc/html/draft-ietf-vcon-vcon-core-05"
DRAFT = replace(
    revise(core04.DRAFT, "core-05", SYNTAX, URL, OUTLINE, SECTIONS, OBJECTS, RULES, GONE), strict_indices=True
)
