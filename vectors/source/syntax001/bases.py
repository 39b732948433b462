"""The vectors of 0.0.2 in syntax 0.0.1: `mimetype`, and `alg` with `signature`."""

import re

from vectors.source import jose
from vectors.source.case import Case
from vectors.source.earlier import (
    CONTENT_HOLDERS,
    except_for,
    holders,
    inherit,
    renamed,
    substitute,
    without,
    without_rules,
)
from vectors.source.former_names import signed_as
from vectors.source.syntax002.own import PRIOR, inline_prior

_OWN_PRIOR = {
    spell(PRIOR[form]): spell(data)
    for form, data in inline_prior("0.0.1").items()
    for spell in (bytes.decode, jose.encode)
}


def _signatures(case: Case) -> bool:
    """Write each hash as `alg` and `signature`. Only a single, well-formed SHA-512 token carries over."""
    for holder in holders(case, *CONTENT_HOLDERS, "/redacted", "/appended", "/group/*"):
        if "content_hash" in holder:
            token = holder["content_hash"]
            if not isinstance(token, str) or not re.fullmatch(r"sha512-[\w-]{86}", token):
                return False
            substitute(holder, "content_hash", signed_as(token))
    case.pointer = case.pointer.replace("/content_hash", "/signature")
    return True


def _inline_priors(case: Case) -> bool:
    for reference in holders(case, "/redacted", "/appended"):
        if "body" in reference:
            reference["body"] = _OWN_PRIOR[reference["body"]]
    return True


ORIGINS: list[Case] = []
SHARED = inherit(
    "0.0.2",
    "0.0.1",
    ORIGINS,
    renamed("mediatype", "mimetype", *CONTENT_HOLDERS),
    _signatures,
    _inline_priors,
    without("/dialog/*", "message_id"),
    without("/attachments/*", "dialog"),
    # Hash tokens came with 0.0.2.
    except_for("hash.*", "read.value.dialog.content_hash*"),
    without_rules("content.hash.*", "*.content_hash.*", "content.unavailable"),
    # No name is a former one in the first syntax.
    without_rules("parameter.legacy"),
    sections={"6.2": "3"},
)
