"""`sign`, `verify`, `encrypt` and `decrypt`."""

import json
from codecs import BOM_UTF8

from msgspec.structs import replace

from conformance.documents.diff import diff
from conformance.documents.forms.layers import JOSE_MEMBERS
from conformance.documents.forms.model import Form, Opened
from conformance.documents.opaque import ABSENT, first_difference, identical
from conformance.drafts.draft import Draft
from conformance.judge.exchange import Exchange
from conformance.judge.faults import FAILURES, Difference, Fault, FaultKind, own_cause
from conformance.judge.output import change_fault, difference_of, document_faults, open_output, written_fault
from conformance.util.dates import instant
from conformance.util.parsing import parse
from conformance.util.pointers import join
from conformance.validator.document import Validator
from conformance.vectors.identities import arguments_of, keyring_of
from conformance.vectors.manifest import Vector

VERDICT_ONLY = "form.verdict-only"
# The rule whose section is that of the form.
_FORM_RULES: dict[Form, str] = {"signed": "jws.flattened", "encrypted": "jwe.flattened"}
# For each form, the rule whose section is that of its header.
_HEADER_RULES = {"signed": "jws.alg.required", "encrypted": "jwe.enc.required"}
# What the validator cannot tell of a signature that has no header or no certificate.
_BEHIND_THE_HEADER = ("jws.alg.required", "jws.alg.unsafe", "jws.signature.invalid")


def layout_fault(draft: Draft, probe: Vector, outcome: str) -> Fault:
    """The fault of an implementation that takes the probe in another header layout, but not in the draft's."""
    form = probe.forms[0]
    return own_cause(FAILURES[outcome], draft.rules[_HEADER_RULES[form]].section, "", "form.layout", form=form)


def _form_fault(
    draft: Draft, form: Form, kind: FaultKind, code: str, difference: Difference | None = None, /, **details: str
) -> Fault:
    return own_cause(kind, draft.rules[_FORM_RULES[form]].section, "", code, difference, **details)


def _written_form_faults(validator: Validator, before: Opened, after: Opened, form: Form) -> list[Fault]:
    """What is wrong with the form that was put around the input."""
    draft = validator.draft
    # An object with no mark of any form opens as unsigned. To call it so would suggest that it is unprotected.
    if after.forms == ["unsigned"] and not draft.root.parameters.keys() & (after.document or {}).keys():
        return [_form_fault(draft, form, "writes-invalid", "form.none", form=form)]
    if after.forms and after.forms[0] != form:
        return [_form_fault(draft, form, "writes-invalid", "form.other", found=after.forms[0], form=form)]
    known = {finding.rule for finding in validator.judge(before).findings}
    findings = [f for f in validator.judge(after).findings if f.rule not in known and _is_about_form(f.rule, f.within)]
    faults = [written_fault(draft, finding) for finding in findings if finding.severity != "note"]
    if any(finding.rule in draft.withholding_rules for finding in findings):
        faults.append(_form_fault(draft, form, "writes-invalid", "form.unopenable"))
    return faults


def _is_about_form(rule: str, within: str) -> bool:
    return not within or rule.startswith(("jws.", "jwe.", "gzip."))


def check_sign(exchange: Exchange) -> list[Fault]:
    signer = exchange.vector.identity or ""
    validator = Validator(exchange.draft, keyring=keyring_of(signer))
    before, after = validator.open(exchange.sent), open_output(validator, exchange.returned)
    faults = _written_form_faults(validator, before, after, "signed")
    faults += _faults_behind_the_header(validator, after, signer, {fault.rule for fault in faults})
    if after.signers and keyring_of(signer).certificates[0] not in after.signers:
        faults.append(_form_fault(exchange.draft, "signed", "writes-invalid", "form.other-key"))
    if before.document is None or after.document is None:
        return faults
    # Adding a signature, or signing the whole form for an archive, leaves the payload as it has to be.
    signed_again = before.forms[0] == "signed" and len(after.signatures) <= len(before.signatures)
    last, now = (instant(each.document and each.document.get("updated_at")) for each in (before, after))
    if signed_again and last is not None and (now is None or now <= last):
        section = exchange.draft.root.parameters["updated_at"].section
        faults.append(own_cause("writes-invalid", section, "/updated_at", "form.stale"))
    if exchange.is_upgraded(after.document):
        return faults
    return faults + document_faults(exchange.draft, before.document, after.document)


def _faults_behind_the_header(validator: Validator, after: Opened, signer: str, told: set[str | None]) -> list[Fault]:
    """Check the signatures that lack a usable header with the signer's certificate, so that this hides no wrong one."""
    if after.forms[:1] != ["signed"] or not after.signatures or after.signatures[-1].verified is not None:
        return []
    # The lines between the first and the last of a PEM certificate are its entry in x5c.
    form, chain = parse(after.texts[0])[0], ["".join(str(arguments_of(signer, "sign")["chain"][0]).splitlines()[1:-1])]
    last = form["signatures"][-1]
    if not isinstance(last, dict):
        return []
    header = last["header"] if isinstance(last.get("header"), dict) else {}
    mended = form | {"signatures": [last | {"header": header | {"x5c": chain}}]}
    findings = validator.judge(validator.open(json.dumps(mended).encode())).findings
    hidden = (f for f in findings if f.rule in _BEHIND_THE_HEADER and f.rule not in told and not f.within)
    return [written_fault(validator.draft, finding) for finding in hidden]


def check_encrypt(exchange: Exchange) -> list[Fault]:
    validator = Validator(exchange.draft, keyring=keyring_of(exchange.vector.identity or ""))
    before, after = validator.open(exchange.sent), open_output(validator, exchange.returned)
    faults = _written_form_faults(validator, before, after, "encrypted")
    if before.forms[0] == "signed" and after.forms[:2] == ["encrypted", "signed"]:
        faults += envelope_faults(exchange.draft, before, validator.open(after.texts[1]))
    return faults


def check_verify(exchange: Exchange) -> list[Fault]:
    validator = Validator(exchange.draft)
    protected, returned = validator.open(exchange.sent), open_output(validator, exchange.returned)
    is_unopened = returned.forms == protected.forms != ["unsigned"] and identical(protected.document, returned.document)
    if is_unopened or exchange.returned.strip() in (b"", b"true"):
        return _verdict_faults(exchange.draft, protected, returned)
    # Of an archive, any inner layer will do: the caller verifies that in turn.
    is_inner = 0 < len(returned.forms) < len(protected.forms)
    return _substitution_faults(exchange, "signed", protected, returned, is_inner)


def _verdict_faults(draft: Draft, protected: Opened, returned: Opened) -> list[Fault]:
    """Judge a verifier that only says yes. No sentence binds it to hand back the payload, so that is a note.

    It must not pass off as signed a parameter that stands beside the payload and is not in it.
    """
    note = replace(_form_fault(draft, "signed", "data-lost", VERDICT_ONLY), severity="note")
    if protected.document is None or returned.document is None:
        return [note]
    outer, shown = (parse(each.texts[0])[0] for each in (protected, returned))
    for name in draft.root.parameters:
        signed = protected.document.get(name, ABSENT)
        if name in outer and identical(outer[name], shown.get(name, ABSENT)) and not identical(signed, outer[name]):
            difference = difference_of(join([name]), signed, outer[name])
            return [_form_fault(draft, "signed", "data-changed", "form.outer-member", difference), note]
    return [note]


def check_decrypt(exchange: Exchange) -> list[Fault]:
    validator = Validator(exchange.draft, keyring=keyring_of(exchange.vector.identity or ""))
    protected = validator.open(exchange.sent)
    returned = open_output(Validator(exchange.draft), exchange.returned)
    if returned.forms[:1] == ["signed"] and protected.forms[1:2] == ["signed"]:
        return envelope_faults(exchange.draft, validator.open(protected.texts[1]), returned)
    return _substitution_faults(exchange, "encrypted", protected, returned, True)


def _substitution_faults(
    exchange: Exchange, form: Form, protected: Opened, returned: Opened, is_inner: bool
) -> list[Fault]:
    draft = exchange.draft
    if protected.document is None or (is_inner and exchange.is_upgraded(returned.document)):
        return []
    if returned.document is None or not is_inner:
        visible = parse(returned.texts[0])[0] if returned.document else {}
        shown = {name: value for name, value in visible.items() if name not in JOSE_MEMBERS}
        changes = diff(draft, protected.document, shown)
        if not changes:
            return []
        difference = change_fault(draft, changes[0]).difference if visible else None
        if returned.forms:
            return [_form_fault(draft, form, "data-changed", "form.unopened", difference, found=returned.forms[0])]
        return [_form_fault(draft, form, "data-changed", "form.no-vcon", difference)]
    outer = parse(protected.texts[0])[0]
    faults = []
    for change in diff(draft, protected.document, returned.document):
        fault, name = change_fault(draft, change), change.steps[0]
        if name in outer and identical(outer[name], returned.document.get(str(name), ABSENT)):
            fault = _form_fault(draft, form, "data-changed", "form.outer-member", fault.difference)
        faults.append(fault)
    return faults


def envelope_faults(draft: Draft, before: Opened, after: Opened) -> list[Fault]:
    """A signed or encrypted form survives only if each of its JOSE members does."""
    form = before.forms[0]
    if after.forms[:1] != [form] or after.texts[0].removeprefix(BOM_UTF8).lstrip()[:1] != b"{":
        return [_form_fault(draft, form, "data-lost", "form.lost", form=form)]
    sent, returned = (
        {name: value for name, value in parse(each.texts[0])[0].items() if name in JOSE_MEMBERS and value is not None}
        for each in (before, after)
    )
    if identical(sent, returned):
        return []
    steps, old, new = first_difference(sent, returned)
    return [_form_fault(draft, form, "data-changed", "form.altered", difference_of(join(steps), old, new), form=form)]
