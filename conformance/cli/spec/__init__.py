"""`spec`: tools for the editors of the draft."""

COMMANDS = {
    "check": "check a draft's examples, IANA tables, JSON Schema and CDDL against its prose",
    "changes": "write the file of changes that an edited draft makes",
    "coverage": "show which of a draft's BCP 14 sentences are tested, and which have changed",
    "diff": "show what changes between two revisions",
    "impact": "show what a file of changes does to vectors, a corpus and implementations",
    "report": "write an implementation report in the manner of RFC 7942",
    "schema": "print our own JSON Schema for a revision",
}
