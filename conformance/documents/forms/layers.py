"""Going through a document's layers to the unsigned vCon."""

import re

from conformance.documents.forms.model import Form, Keyring, Opened, RawFinding
from conformance.drafts.model import JsonObject
from conformance.util import limits
from conformance.util.errors import LimitError
from conformance.util.parsing import NotJson, RuleAndMessage, parse
from conformance.util.streams import GZIP_ERRORS, inflated
from conformance.util.text import quote

_VCON_NAMES = frozenset(
    ("vcon", "uuid", "created_at", "subject", "parties", "dialog", "analysis", "attachments", "sessions", "events")
)
JOSE_MEMBERS = frozenset(
    ("payload", "signatures", "protected", "unprotected", "recipients", "iv", "ciphertext", "tag", "aad")
)
_COMPACT = re.compile(rb'\s*"?ey[\w-]++((?:\.[\w-]*+){2}|(?:\.[\w-]*+){4})"?\s*')
_MARKS: dict[Form, tuple[str, ...]] = {
    "encrypted": ("ciphertext", "recipients", "encrypted_key"),
    "signed": ("payload", "signatures", "signature"),
}


def form_of(value: object) -> Form:
    """The form that a parsed value has, going by its member names.

    One mark of a form counts only without a vCon's own names beside it, since an extension could use that name.
    """
    if not isinstance(value, dict):
        return "unsigned"
    for form, marks in _MARKS.items():
        found = sum(mark in value for mark in marks)
        if (found > 1 and marks[0] in value) or (found and _VCON_NAMES.isdisjoint(value)):
            return form
    return "unsigned"


def open_layers(data: bytes, keyring: Keyring) -> Opened:
    """Raises LimitError for input past a stated limit."""
    opened = Opened()
    inner: bytes | None = data
    while inner is not None and (value := _read_layer(opened, inner)) is not None:
        form = form_of(value)
        in_order = _check_order(opened, form)
        opened.forms.append(form)
        if not in_order and form != "unsigned":
            break
        if form == "unsigned":
            opened.document = value
            _check_claims(opened, value.get("uuid"))
            break
        if len(opened.forms) > limits.LAYERS:
            raise LimitError(f"signed or encrypted more often than the limit of {limits.LAYERS} times")
        if not _VCON_NAMES.isdisjoint(value) or (form == "encrypted" and "payload" in value):
            opened.add("form.mixed", "", f"the members beside the {form} form are not protected; remove them")
        inner = _open(opened, form, value, keyring)
    return opened


def _open(opened: Opened, form: Form, value: JsonObject, keyring: Keyring) -> bytes | None:
    # The cryptography is imported late, since that takes longer than validating a thousand unsigned documents.
    from conformance.documents.forms.encrypted import open_encrypted
    from conformance.documents.forms.signed import open_signed

    inner = (open_signed if form == "signed" else open_encrypted)(opened, value, keyring)
    opened.within += "/payload" if form == "signed" else "/ciphertext"
    return inner


def _read_layer(opened: Opened, data: bytes) -> JsonObject | None:
    try:
        data = inflated(data)
    except GZIP_ERRORS as error:
        opened.add("gzip.corrupt", "", f"the gzip data is corrupt: {error}")
        return None
    opened.texts.append(data)
    if compact := _COMPACT.fullmatch(data):
        is_signed = compact[1].count(b".") == 2
        opened.forms.append("signed" if is_signed else "encrypted")
        name = "jws" if is_signed else "jwe"
        opened.add(f"{name}.compact", "", f"this is a compact {name.upper()}; write the General JSON serialisation")
        return None
    findings: tuple[RuleAndMessage, ...]
    try:
        value, findings = parse(data)
    except NotJson as error:
        value, findings = None, ((error.rule, str(error)),)
    else:
        if type(value) is not dict:
            found = "an array" if type(value) is list else "a string" if type(value) is str else quote(value)
            value, findings = None, (("json.object", f"a vCon is a JSON object, and this is {found}"),)
    for rule, message in findings:
        opened.add(rule, "", message)
    document: JsonObject | None = value
    return document


def _check_order(opened: Opened, inner: Form) -> bool:
    outer, _, member = opened.within.rpartition("/")
    if member == "ciphertext" and inner != "signed":
        rule, advice = "jwe.plaintext.signed", "sign first and encrypt the signed form"
    elif member == "payload" and inner == "encrypted":
        rule, advice = "jws.payload.form", "sign the unsigned form"
    else:
        return True
    opened.findings.append(RawFinding(rule, f"/{member}", f"this holds an {inner} vCon; {advice}", outer))
    return False


def _check_claims(opened: Opened, uuid: object) -> None:
    if isinstance(uuid, str):
        opened.findings += (finding for claimed, finding in opened.claims if str(claimed).lower() != uuid.lower())
