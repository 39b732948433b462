"""Syntax 0.0.2 (draft-ietf-vcon-vcon-container-03): the rules and sections in which it differs from 0.3.0."""

from msgspec.structs import replace

from conformance.drafts.model import RULED, Rule
from conformance.drafts.revisions import SYNTAX_002
from conformance.drafts.revisions.earlier import earlier
from conformance.drafts.revisions.syntax030 import DRAFT as LATER

_HASH_RULES = ("hash.separator", "hash.algorithm", "hash.digest")

DRAFT = earlier(
    LATER,
    SYNTAX_002,
    "container-03",
    dropped="2.5 4.1.3 4.1.4 4.1.8.1 4.1.9.1 4.2.2 4.2.6 4.3.10 6.3 6.3.1 6.3.2",
    titles={
        "4.2.11": "party role",
        "4.2.12": "party contact_list",
        "4.3.12": "dialog campaign",
        "4.3.13": "dialog interaction_type",
        "4.3.14": "dialog interaction_id",
        "4.3.15": "dialog skill",
    },
    rules=(
        Rule("parameter.unknown", "4.1", RULED, "A parameter should be one that the draft defines."),
        Rule("redacted.body.encrypted", "4.1.6", "error", "A prior version in `redacted.body` must be encrypted."),
        Rule("amended.reference.required", "4.1.7", "error", "`appended` must have a `uuid`, a `body` or a `url`."),
        Rule("amended.uuid.recommended", "4.1.7", "warning", "`appended` should have the prior version's `uuid`."),
        *(replace(LATER.rules[name], section="2.4.2") for name in _HASH_RULES),
    ),
    without=(
        *("vcon.must_support.*", "party.sip.*", "party.did.*"),
        *("amended.uuid.required", "amended.data.lost", "amended.index.shifted"),
    ),
)
