"""The conditions between parameters that JSON Schema can express, and the layout of the JOSE forms.

Each table gives a constraint by the id of its rule. A revision gets those whose rule it makes an error.
"""

from conformance.drafts.draft import Draft
from conformance.drafts.model import ObjectType, Presence
from conformance.editors.schema.patterns import caseless, or_masked, whole
from conformance.editors.schema.terms import (
    NULL,
    Schema,
    SchemaRules,
    any_of,
    each,
    has,
    if_given,
    implies,
    members,
    ref,
)
from conformance.validator.relations.content import HOLDERS

FILLED_OBJECT: Schema = {"type": "object", "minProperties": 1}
_FILLED_ARRAY: Schema = {"type": "array", "minItems": 1}
_STRING: Schema = {"type": "string"}
_OBJECT: Schema = {"type": "object"}
_NOT_EMPTY: Schema = {"not": {"const": ""}}
_ENCODED = ref("base64url")


def conditions(owner: ObjectType, rules: SchemaRules) -> list[Schema]:
    inline = _inline(owner, rules.draft) if "body" in owner.parameters else {}
    external = _external(owner, rules.draft) if "url" in owner.parameters else {}
    return rules.constraints(inline | external | _particular(owner, rules.draft))


def _inline(owner: ObjectType, draft: Draft) -> dict[str, Schema]:
    # Null counts as a body only beside an encoding.
    body = {**members(body=_NOT_EMPTY), **any_of(has("body"), has("encoding"))}
    encoded = body if draft.traits.unencoded_empty_bodies else has("body")
    # Only core's own types need a media type. An extension says what its types need.
    typed = {"allOf": [body, members(type={"enum": list(owner.variants)})]} if owner.variants else body
    return {
        "content.encoding.required": implies(encoded, has("encoding")),
        "content.body.string": implies(members(encoding={"enum": ["none", "base64url"]}), if_given(body=_STRING)),
        "content.body.base64url": implies(members(encoding={"enum": ["base64url"]}), if_given(body=_ENCODED)),
        f"{owner.name}.mediatype.required": implies(typed, has("mediatype")),
        f"{owner.name}.mimetype.required": implies(typed, has("mimetype")),
    }


def _external(owner: ObjectType, draft: Draft) -> dict[str, Schema]:
    hash_required = "content.hash.required" if owner.name in HOLDERS else f"{owner.name}.content_hash.required"
    sha512 = or_masked({"pattern": "^sha512-"}, draft)
    with_sha512 = {"if": {"type": "array"}, "then": any_of({"maxItems": 0}, {"contains": sha512}), "else": sha512}
    digest = whole("[A-Za-z0-9_-]{86}(?:==)?")
    return {
        hash_required: implies(has("url"), has("content_hash")),
        "hash.empty": implies(has("url"), if_given(content_hash={"minItems": 1})),
        "hash.sha512": implies(has("url"), if_given(content_hash=with_sha512)),
        "content.alg.required": implies(has("url"), has("alg")),
        "content.signature.required": implies(has("url"), has("signature")),
        "content.signature.digest": implies(members(alg={"const": "SHA-512"}), if_given(signature=digest)),
    }


def only_lower_case(owner: ObjectType) -> Schema:
    """No parameter of the object is written with a capital."""
    names = whole(f"(?=.*[A-Z])(?:{'|'.join(caseless(name) for name in owner.parameters if name.islower())})")
    return {"patternProperties": {names["pattern"]: NULL}}


def _particular(owner: ObjectType, draft: Draft) -> dict[str, Schema]:
    match owner.name:
        case "vcon":
            priors = [members(**{name: FILLED_OBJECT}) for name in draft.references.values()]
            priors += [members(group=_FILLED_ARRAY)] if "group" in owner.parameters else []
            dialogs, events = members(dialog=_FILLED_ARRAY), members(events=_FILLED_ARRAY)
            attached = each("attachments", implies(FILLED_OBJECT, has("dialog")))
            return {
                "vcon.prior.exclusive": implies(any_of(*priors), {"oneOf": priors}),
                "vcon.sessions.required": implies(any_of(dialogs, events), members(sessions=_FILLED_ARRAY)),
                "attachment.dialog.required": implies(dialogs, attached),
            }
        case "redacted":
            return {"redacted.body.encrypted": if_given(body={"required": ["ciphertext"]})}
        case "amended":
            inline = {**has("encoding"), "required": ["encoding", "body"]}
            return {
                "amended.uuid.required": any_of(has("uuid"), has("url")),
                "amended.reference.required": any_of(has("uuid"), has("url"), has("body"), inline),
            }
        case "civicaddress":
            return {"civicaddress.name.case": only_lower_case(owner)}
        case "session_id":
            nil = {**_STRING, **whole("(?:-*0){32}-*")}
            return {"session_id.nil": {"not": members(local=nil, remote=nil)}}
        case "party_history":
            key = members(event={"enum": ["keydown", "keyup"]})
            return {"party_history.button.required": implies(key, has("button"))}
        case "attachment":
            return {"attachment.scope.required": any_of(has("dialog"), has("session"))}
        case "event" if transferee := owner.parameters.get("transferee"):
            types = [name for name in owner.variants if transferee.presence_for(name) is Presence.REQUIRED]
            single = if_given(sessions={"not": {"type": "array"}})
            return {"event.sessions.single": implies(members(type={"enum": types}), single)}
    return {}


def signed_form(rules: SchemaRules) -> Schema:
    certificate = {**_STRING, "not": {"pattern": "[^A-Za-z0-9+/=]"}}
    header = {
        "jws.chain.required": any_of({"required": ["x5c"]}, {"required": ["x5u"]}),
        "jws.x5c.syntax": if_given(x5c={**_FILLED_ARRAY, "items": certificate}),
        "jws.x5u.https": if_given(x5u={**_STRING, "pattern": f"^{caseless('https')}://[^/]"}),
    }
    signature = {
        "jws.header.required": members(header={**_OBJECT, "allOf": rules.constraints(header)}),
        "jws.signature.required": members(signature=_ENCODED),
        "jws.protected.required": members(protected={**_STRING, "minLength": 1}),
        "jws.protected.syntax": if_given(protected=any_of(_ENCODED, NULL)),
        "jws.protected.empty": if_given(protected=_NOT_EMPTY),
    }
    signatures = {**_FILLED_ARRAY, "items": {**_OBJECT, "allOf": rules.constraints(signature)}}
    layout = {"jws.payload.syntax": members(payload=_ENCODED), "jws.signatures.type": members(signatures=signatures)}
    return {"allOf": rules.constraints(layout)}


def encrypted_form(rules: SchemaRules) -> Schema:
    parts = if_given(iv=_ENCODED, ciphertext=_ENCODED, tag=_ENCODED, aad=_ENCODED)
    layout = {
        "jwe.member.syntax": {"required": ["iv", "ciphertext", "tag"], **parts},
        "jwe.recipients.type": members(recipients={**_FILLED_ARRAY, "items": _OBJECT}),
        "jwe.header.type": if_given(unprotected=_OBJECT, recipients={"items": if_given(header=_OBJECT)}),
        # The key is not demanded, because the `alg` that says whether one is needed can be in the protected header.
        "jwe.encrypted_key.required": each("recipients", if_given(encrypted_key=_ENCODED)),
        "jwe.protected.syntax": if_given(protected=any_of(_ENCODED, NULL)),
    }
    return {"allOf": rules.constraints(layout)}
