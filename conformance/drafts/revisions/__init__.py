"""The revisions of the core draft that have a full description, oldest first.

core-04 is described in Python. Each of the others is a file of changes on its neighbour, with a module for its rules
across parameters. A file of changes without a module is a small revision, which needs no entry here.
"""

from conformance.drafts.revision import Revision

SYNTAX_001 = Revision("0.0.1", "0.0.1", module="syntax001")
SYNTAX_002 = SYNTAX_001.followed_by("0.0.2", "0.0.2", module="syntax002")
SYNTAX_030 = SYNTAX_002.followed_by(
    "0.3.0", "0.3.0", module="syntax030", extending_section="2.5", critical="must_support", amending_copies=True
)
CORE_02 = SYNTAX_030.followed_by("core-02", "0.4.0", module="core02", unencoded_empty_bodies=True, critical="critical")
CORE_03 = CORE_02.followed_by("core-03", module="core03", json_values=True)
CORE_04 = CORE_03.followed_by("core-04", module="core04", dialog_table=True, sets_are_calls=True)
CORE_05 = CORE_04.followed_by(
    "core-05",
    "0.5.0",
    module="core05",
    has_sessions=True,
    strict_indices=True,
    empty_dialogs=True,
    bare_mediatypes=True,
    if_extended="note",
)

DESCRIBED = (SYNTAX_001, SYNTAX_002, SYNTAX_030, CORE_02, CORE_03, CORE_04, CORE_05)
