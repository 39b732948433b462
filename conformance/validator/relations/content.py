"""Inline and external content."""

from conformance.documents.inspection import Inspection
from conformance.documents.relations import relation
from conformance.drafts.model import Circumstance, JsonObject, ObjectType
from conformance.drafts.syntaxes import SYNTAXES
from conformance.util import base64url
from conformance.util.errors import LimitError
from conformance.util.parsing import parse
from conformance.validator.parameters import is_placeholder
from conformance.validator.relations.media import ENCODED_STARTS, check_media

HOLDERS = ("dialog", "attachment", "analysis")
_WITH_CONTENT = "recording text"


@relation(*HOLDERS, lacks="body url", on=_WITH_CONTENT)
def content_is_present(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if not doc.redacted and not is_placeholder(owner, value):
        message = "there is no content; add body and encoding, or url and content_hash"
        doc.report(f"{owner.name}.content.recommended", f"{at}/body", message)


@relation(*HOLDERS, has="body url")
def content_is_in_one_place(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    doc.report("content.both", f"{at}/url", "there is both a body and a url; keep one")


@relation(*HOLDERS, has="body", lacks="encoding")
def body_has_encoding(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if value["body"] != "" or not doc.draft.traits.unencoded_empty_bodies:
        fitting = '"none" for text or "base64url" for bytes' if type(value["body"]) is str else '"json"'
        doc.report("content.encoding.required", f"{at}/encoding", f"a body needs an encoding; add {fitting}")


@relation(*HOLDERS, has="encoding", lacks="body")
def encoding_has_body(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    # Beside a url it is idle, but no sentence forbids it.
    if not doc.redacted and "url" not in value:
        doc.report("content.encoding.orphan", f"{at}/encoding", "there is no body to be encoded; remove encoding")


# Nearly every body is plain text or a JSON value, which leaves nothing to check.
_IS_PLAIN = f"{{encoding}} == 'none' and not {{body}}.startswith({ENCODED_STARTS!r})"
_IS_USUAL = f"({_IS_PLAIN}) if type({{body}}) is str else {{encoding}} == 'json'"


@relation(*HOLDERS, has="body encoding", when=f"not ({_IS_USUAL})")
def body_fits_encoding(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    body, encoding = value["body"], value["encoding"]
    if type(body) is not str:
        if encoding in ("none", "base64url"):
            doc.report("content.body.string", f"{at}/body", 'the body is not a string; set encoding to "json"')
    elif encoding == "base64url" and (fault := base64url.fault(body)):
        if base64url.is_spaced(body):
            fault = f'if it is plain text, set encoding to "none", and otherwise {fault}'
        doc.report("content.body.base64url", f"{at}/body", f"the body is not base64url: {fault}")
    elif encoding in ("none", "base64url"):
        if body.startswith(ENCODED_STARTS):
            check_media(doc, at, value, owner)
    elif encoding == "json" and holds_serialised_json(body):
        message = "the body is a string that holds JSON; write the value itself if that is what is meant"
        doc.report("content.body.serialised", f"{at}/body", message)


def holds_serialised_json(text: str) -> bool:
    try:
        return text.lstrip().startswith(("{", "[")) and bool(parse(text.encode()))
    except (ValueError, LimitError):
        return False


@relation(*HOLDERS, has="body", lacks="mediatype", on=_WITH_CONTENT)
def body_has_mediatype(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    pointer = f"{at}/mediatype"
    if owner.name != "analysis":
        noticed = Circumstance.EMPTY_BODY if value["body"] == "" else None
        doc.report(f"{owner.name}.mediatype.required", pointer, "inline content needs a mediatype", noticed)
    elif value.get("schema") is None:
        doc.report("analysis.mediatype.recommended", pointer, "add a mediatype, or a schema for the format")


@relation(*HOLDERS, "redacted", "amended", has="url", lacks="content_hash")
def url_has_hash(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    rule = "content.hash.required" if owner.name in HOLDERS else f"{owner.name}.content_hash.required"
    doc.report(rule, f"{at}/content_hash", "a url needs a content_hash")


@relation(*HOLDERS, "redacted", "amended", has="content_hash", lacks="url")
def hash_has_url(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if value.get("body") is not None:
        doc.report("content.hash.inline", f"{at}/content_hash", "content_hash is defined for external content only")
    elif not doc.redacted:
        doc.report("content.hash.orphan", f"{at}/content_hash", "there is no url whose content this could be a hash of")


@relation(*HOLDERS, "redacted", "amended", has="url content_hash")
def one_hash_is_sha512(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    hashes = value["content_hash"]
    for token in hashes if type(hashes) is list else (hashes,):
        # Stop at a malformed token too, which has its own finding and may have been meant as SHA-512.
        if type(token) is not str or token.startswith("sha512-") or SYNTAXES["hash"].diagnose(token):
            return
    if hashes:
        doc.report("hash.sha512", f"{at}/content_hash", "add a sha512 hash, the only kind that every reader can check")
    else:
        doc.report("hash.empty", f"{at}/content_hash", "the array is empty; add a sha512 hash")
