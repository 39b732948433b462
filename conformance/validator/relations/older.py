"""Relations that only revisions before core-04 have."""

import re

from conformance.documents.inspection import Inspection
from conformance.documents.relations import relation
from conformance.drafts.model import Circumstance, JsonObject, ObjectType
from conformance.util import base64url
from conformance.util.errors import LimitError
from conformance.util.parsing import parse
from conformance.validator.relations import content
from conformance.validator.relations.content import HOLDERS

_PRIORS = ("redacted", "amended")
_REFERENCES = (*_PRIORS, "group")
_DIGEST = re.compile(r"[A-Za-z0-9_-]{86}(==)?")
_NOT_JSON = object()

# Apply the checks of content to references, which hold another vCon as a dialog holds its content.
relation(*_REFERENCES, has="body", lacks="encoding")(content.body_has_encoding)
relation(*_PRIORS, has="body encoding")(content.body_fits_encoding)
relation("group", has="url", lacks="content_hash")(content.url_has_hash)
relation("group", has="url content_hash")(content.one_hash_is_sha512)


@relation(*HOLDERS, *_PRIORS, has="body encoding", rule="content.body.json")
def json_body_is_text(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if value["encoding"] != "json":
        return
    if type(value["body"]) is not str:
        doc.report("content.body.value", f"{at}/body", "the body is not a string; write its JSON text as one")
    elif value["body"] and _parsed(value["body"].encode(errors="replace")) is _NOT_JSON:
        doc.report("content.body.json", f"{at}/body", 'the body holds no JSON text; set encoding to "none"')


def _parsed(data: bytes) -> object:
    """The JSON value, or _NOT_JSON. For JSON past a limit, of which nothing can be said, it is None."""
    try:
        return parse(data)[0]
    except LimitError:
        return None
    except ValueError:
        return _NOT_JSON


@relation("vcon", has="group")
def group_has_no_prior(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if value["group"] and (value.get("redacted") or value.get("appended")):
        doc.report("vcon.prior.exclusive", "/group", "a group of vCons is not a version of one; make two vCons")


@relation("amended", lacks="uuid url body", rule="amended.reference.required")
def appended_has_a_reference(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    doc.report("amended.reference.required", f"{at}/uuid", "add the uuid of the prior version")


@relation("amended", has="body", lacks="uuid url")
def inline_prior_is_named(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    doc.report("amended.uuid.recommended", f"{at}/uuid", "add the uuid of the prior version")


@relation("redacted", has="body")
def inline_prior_is_encrypted(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    prior = value["body"]
    if type(prior) is str:
        is_binary = value.get("encoding") == "base64url"
        prior = _parsed((base64url.decode_strictly(prior) or b"") if is_binary else prior.encode(errors="replace"))
    if type(prior) is dict and "ciphertext" not in prior:
        doc.report("redacted.body.encrypted", f"{at}/body", "the unredacted version is readable here; encrypt it")


@relation(*HOLDERS, has="body", lacks="mimetype", on="recording text", rule="dialog.mimetype.required")
def body_has_mimetype(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if owner.name != "analysis" or value.get("schema") is None:
        check = "recommended" if owner.name == "analysis" else "required"
        noticed = Circumstance.EMPTY_BODY if value["body"] == "" else None
        doc.report(f"{owner.name}.mimetype.{check}", f"{at}/mimetype", "say what type the body has", noticed)


@relation(*HOLDERS, *_REFERENCES, has="url", rule="content.signature.required")
def url_has_signature(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    for name, fitting in (("alg", '"SHA-512"'), ("signature", "the base64url digest")):
        if value.get(name) is None:
            doc.report(f"content.{name}.required", f"{at}/{name}", f"a url needs {name}; add {fitting}")


@relation(*HOLDERS, *_REFERENCES, has="alg signature")
def signature_is_a_digest(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if value["alg"] != "SHA-512" or type(value["signature"]) is not str:
        return
    pointer, digest = f"{at}/signature", _DIGEST.fullmatch(value["signature"])
    if digest is None:
        doc.report("content.signature.digest", pointer, "write the SHA-512 digest as 86 characters of base64url")
    elif digest[1]:
        doc.report("content.signature.digest", pointer, "leave the padding out", Circumstance.PADDED_DIGEST)
