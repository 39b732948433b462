"""Syntax 0.0.1 (draft-ietf-vcon-vcon-container-01), as a delta on 0.0.2: `mimetype`, and `alg` with `signature`."""

from msgspec.structs import replace

from conformance.drafts.draft import amended
from conformance.drafts.model import Choice, Circumstance, Excuse, ObjectType, Parameter, Rule
from conformance.drafts.revisions import SYNTAX_001
from conformance.drafts.revisions.core04.objects import STRING
from conformance.drafts.revisions.earlier import earlier, forbidding
from conformance.drafts.revisions.syntax002 import DRAFT as LATER

_ADDED_LATER = {"dialog": ("message_id",), "attachment": ("dialog",)}
_MEDIATYPE_RULES = ("dialog.mediatype.required", "attachment.mediatype.required", "analysis.mediatype.recommended")


def _with_old_names(owner: ObjectType) -> ObjectType:
    parameters = []
    if mediatype := owner.parameters.get("mediatype"):
        parameters.append(replace(mediatype, name="mimetype"))
    if hashes := owner.parameters.get("content_hash"):
        parameters.append(Parameter("alg", "2.4.2", Choice(("SHA-512",), closed=False), hashes.presence))
        parameters.append(Parameter("signature", "2.4.3", STRING, hashes.presence))
    without = ("mediatype", "content_hash", *_ADDED_LATER.get(owner.name, ()))
    return amended(owner, *parameters, without=without, legacy_names={})


def _on_mimetype(rule: Rule) -> Rule:
    return replace(rule, id=rule.id.replace("mediatype", "mimetype"), text=rule.text.replace("mediatype", "mimetype"))


_OBJECTS = {name: _with_old_names(owner) for name, owner in LATER.objects.items()}

DRAFT = earlier(
    LATER,
    SYNTAX_001,
    "container-01",
    # The draft has no section on gzip or on telling the forms apart.
    sections={"5.4": "3", "6.2": "3"},
    dropped="4.3.17 4.5.7 5.4 6.1 6.2 7",
    titles={
        "2.4.2": "alg",
        "2.4.3": "signature",
        "4.3.6": "dialog mimetype",
        "4.4.3": "analysis mimetype",
        "4.5.4": "attachment mimetype",
    },
    objects=_OBJECTS.values(),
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
        *forbidding(_OBJECTS["dialog"], "4.3.8", "alg", "signature"),
        *forbidding(_OBJECTS["dialog"], "4.3.11", "mimetype"),
    ),
    without=(
        *("hash.*", "content.hash.*", "*.content_hash.*", "content.unavailable"),
        *("*.mediatype.*", "attachment.dialog.*", "parameter.legacy"),
    ),
)
