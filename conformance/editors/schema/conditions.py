"""The conditions between parameters that JSON Schema can express, and the layout of the JOSE forms."""

from collections.abc import Iterator

from conformance.drafts.model import ObjectType, Presence
from conformance.editors.schema.patterns import caseless, or_masked, whole
from conformance.editors.schema.terms import NULL, Rules, Schema, any_of, each, has, implies, members, ref
from conformance.validator.relations.content import HOLDERS

FILLED_OBJECT: Schema = {"type": "object", "minProperties": 1}
FILLED_ARRAY: Schema = {"type": "array", "minItems": 1}
_STRING: Schema = {"type": "string"}
_OBJECT: Schema = {"type": "object"}
_NOT_EMPTY: Schema = {"not": {"const": ""}}


def conditions(owner: ObjectType, rules: Rules) -> list[Schema]:
    return [*_content(owner, rules), *_external(owner, rules), *_particular(owner, rules)]


def _content(owner: ObjectType, rules: Rules) -> Iterator[Schema]:
    if "body" not in owner.parameters:
        return
    # Null is a body only beside an encoding.
    body = {**members(body=_NOT_EMPTY), **any_of(has("body"), has("encoding"))}
    yield from rules.constraint("content.encoding.required", implies(body, has("encoding")))
    for rule, encodings, value in (
        ("content.body.string", ["none", "base64url"], _STRING),
        ("content.body.base64url", ["base64url"], ref("base64url")),
    ):
        yield from rules.constraint(
            rule, implies(members(encoding={"enum": encodings}), {"properties": {"body": value}})
        )
    for name in ("mediatype", "mimetype"):
        # The type of an extension has its own demands.
        inline = {"allOf": [body, members(type={"enum": list(owner.variants)})]} if owner.variants else body
        yield from rules.constraint(f"{owner.name}.{name}.required", implies(inline, has(name)))


def _external(owner: ObjectType, rules: Rules) -> Iterator[Schema]:
    if "url" not in owner.parameters:
        return
    rule = "content.hash.required" if owner.name in HOLDERS else f"{owner.name}.content_hash.required"
    yield from rules.constraint(rule, implies(has("url"), has("content_hash")))
    sha512 = or_masked({"pattern": "^sha512-"}, rules)
    for rule, hashes in (
        ("hash.empty", {"minItems": 1}),
        (
            "hash.sha512",
            {"if": {"type": "array"}, "then": any_of({"maxItems": 0}, {"contains": sha512}), "else": sha512},
        ),
    ):
        yield from rules.constraint(rule, implies(has("url"), {"properties": {"content_hash": hashes}}))
    for name in ("alg", "signature"):
        yield from rules.constraint(f"content.{name}.required", implies(has("url"), has(name)))
    digest = {"properties": {"signature": whole("[A-Za-z0-9_-]{86}(?:==)?")}}
    yield from rules.constraint("content.signature.digest", implies(members(alg={"const": "SHA-512"}), digest))


def _particular(owner: ObjectType, rules: Rules) -> Iterator[Schema]:
    match owner.name:
        case "vcon":
            priors = [members(**{name: FILLED_OBJECT}) for name in rules.draft.references.values()]
            priors += [members(group=FILLED_ARRAY)] if "group" in owner.parameters else []
            yield from rules.constraint("vcon.prior.exclusive", implies(any_of(*priors), {"oneOf": priors}))
            needs_session = any_of(members(dialog=FILLED_ARRAY), members(events=FILLED_ARRAY))
            yield from rules.constraint(
                "vcon.sessions.required", implies(needs_session, members(sessions=FILLED_ARRAY))
            )
            named = each("attachments", implies(FILLED_OBJECT, has("dialog")))
            yield from rules.constraint("attachment.dialog.required", implies(members(dialog=FILLED_ARRAY), named))
        case "redacted":
            sealed = {"properties": {"body": {"required": ["ciphertext"]}}}
            yield from rules.constraint("redacted.body.encrypted", sealed, partly=True)
        case "amended":
            yield from rules.constraint("amended.uuid.required", any_of(has("uuid"), has("url")))
            inline = {**has("encoding"), "required": ["encoding", "body"]}
            yield from rules.constraint(
                "amended.reference.required", any_of(*map(has, ("uuid", "url", "body")), inline)
            )
        case "civicaddress":
            names = whole(f"(?=.*[A-Z])(?:{'|'.join(map(caseless, owner.parameters))})")["pattern"]
            yield from rules.constraint("civicaddress.name.case", {"patternProperties": {names: NULL}})
        case "session_id":
            nil = {**_STRING, **whole("(?:-*0){32}-*")}
            yield from rules.constraint("session_id.nil", {"not": members(local=nil, remote=nil)})
        case "party_history":
            key = members(event={"enum": ["keydown", "keyup"]})
            yield from rules.constraint("party_history.button.required", implies(key, has("button")))
        case "attachment":
            yield from rules.constraint("attachment.scope.required", any_of(has("dialog"), has("session")))
        case "event":
            presence = owner.parameters["transferee"].presence_for
            transfer = members(type={"enum": [name for name in owner.variants if presence(name) is Presence.REQUIRED]})
            single = {"properties": {"sessions": {"not": {"type": "array"}}}}
            yield from rules.constraint("event.sessions.single", implies(transfer, single))


def signed_form(rules: Rules) -> Schema:
    encoded = ref("base64url")
    certificates = {**FILLED_ARRAY, "items": {**_STRING, "not": {"pattern": "[^A-Za-z0-9+/=]"}}}
    header = [
        *rules.constraint("jws.chain.required", any_of({"required": ["x5c"]}, {"required": ["x5u"]})),
        *rules.constraint("jws.x5c.syntax", {"properties": {"x5c": certificates}}, partly=True),
        *rules.constraint(
            "jws.x5u.https",
            {"properties": {"x5u": {**_STRING, "pattern": f"^{caseless('https')}://[^/]"}}},
            partly=True,
        ),
    ]
    signature = [
        *rules.constraint("jws.header.required", members(header={**_OBJECT, "allOf": header})),
        *rules.constraint("jws.signature.required", members(signature=encoded)),
        *rules.constraint("jws.protected.required", members(protected={**_STRING, "minLength": 1})),
        *rules.constraint("jws.protected.syntax", {"properties": {"protected": any_of(encoded, NULL)}}, partly=True),
        *rules.constraint("jws.protected.empty", {"properties": {"protected": _NOT_EMPTY}}, partly=True),
    ]
    signatures = {**FILLED_ARRAY, "items": {**_OBJECT, "allOf": signature}}
    rules.use("jws.compact", "jws.flattened")
    return {
        "allOf": [
            *rules.constraint("jws.payload.syntax", members(payload=encoded)),
            *rules.constraint("jws.signatures.type", members(signatures=signatures)),
        ]
    }


def encrypted_form(rules: Rules) -> Schema:
    encoded = ref("base64url")
    parts = members(iv=encoded, ciphertext=encoded, tag=encoded, aad=encoded) | {
        "required": ["iv", "ciphertext", "tag"]
    }
    headers = {"properties": {"unprotected": _OBJECT, "recipients": {"items": {"properties": {"header": _OBJECT}}}}}
    # Whether a key is needed at all depends on an `alg` that can be in the protected header.
    keys = each("recipients", {"properties": {"encrypted_key": encoded}})
    rules.use("jwe.compact", "jwe.flattened")
    return {
        "allOf": [
            *rules.constraint("jwe.member.syntax", parts),
            *rules.constraint("jwe.recipients.type", members(recipients={**FILLED_ARRAY, "items": _OBJECT})),
            *rules.constraint("jwe.header.type", headers),
            *rules.constraint("jwe.encrypted_key.required", keys, partly=True),
            *rules.constraint(
                "jwe.protected.syntax", {"properties": {"protected": any_of(encoded, NULL)}}, partly=True
            ),
        ]
    }
