"""The plainest document of a contact center."""

from vectors.source.case import Case
from vectors.source.edits import put
from vectors.source.extension_parts import declare, scaffold

TOKEN = "CC"

ORIGINS: list[Case] = []
PLAIN = scaffold(ORIGINS, "cc.plain")
BASE = PLAIN.valid("cc.base", "A party with the role agent", put("/parties/1/role", "agent"), declare(TOKEN))
