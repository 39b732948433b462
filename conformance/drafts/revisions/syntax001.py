"""Syntax 0.0.1 (draft-ietf-vcon-vcon-container-01): the rules and sections in which it differs from 0.0.2."""

from msgspec.structs import replace

from conformance.drafts.model import Circumstance, Excuse, Rule
from conformance.drafts.revisions import SYNTAX_001
from conformance.drafts.revisions.earlier import earlier, forbidding
from conformance.drafts.revisions.syntax002 import DRAFT as LATER

_MEDIATYPE_RULES = (
    *("dialog.mediatype.required", "attachment.mediatype.required", "analysis.mediatype.recommended"),
    *(f"{owner}.mediatype.mismatch" for owner in ("dialog", "attachment", "analysis")),
)


def _on_mimetype(rule: Rule) -> Rule:
    return replace(rule, id=rule.id.replace("mediatype", "mimetype"), text=rule.text.replace("mediatype", "mimetype"))


DRAFT = earlier(
    LATER,
    SYNTAX_001,
    "container-01",
    dropped="4.3.17 4.5.7 5.4 6.1 6.2 7",
    titles={
        "2.4.2": "alg",
        "2.4.3": "signature",
        "4.3.6": "dialog mimetype",
        "4.4.3": "analysis mimetype",
        "4.5.4": "attachment mimetype",
    },
    rules=(
        Rule("content.alg.required", "2.4", "error", "A `url` must come with an `alg`."),
        Rule("content.signature.required", "2.4", "error", "A `url` must come with a `signature`."),
        Rule(
            "content.signature.digest",
            "2.4.3",
            "error",
            "Under SHA-512 the `signature` must be the digest in base64url, which takes 86 characters.",
            excuses=(Excuse(Circumstance.PADDED_DIGEST),),
        ),
        *(_on_mimetype(LATER.rules[name]) for name in _MEDIATYPE_RULES),
        *forbidding(SYNTAX_001, "4.3.8", "alg", "signature"),
        *forbidding(SYNTAX_001, "4.3.11", "mimetype"),
    ),
    without=(
        *("hash.*", "content.hash.*", "*.content_hash.*", "content.unavailable"),
        *("*.mediatype.*", "attachment.dialog.*", "parameter.legacy"),
    ),
)
