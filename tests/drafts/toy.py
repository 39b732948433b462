"""The file of changes that the tests share, and a short way to describe others."""

from conformance.drafts.changes import ChangeFile
from conformance.drafts.proposals import propose

TOY = """
name = "core-06"
base = "core-05"
syntax = "0.6.0"

[[change]]
add = "party.language"
type = "String"
optional = true
section = "4.2.14"

[[change]]
rename = "party.dept"
to = "department"

[[change]]
require = "vcon.subject"

[[change]]
retype = "party.name"
type = "UnsignedInt"

[[change]]
rule = "party.type.enum"
severity = "error"
"""


def revised(base, *changes, syntax=None):
    """The revision `trial`, which is the base with these changes."""
    return propose(ChangeFile("trial", base, syntax, changes))
