"""A role is earned by doing all of it, and by nothing less."""

import json
import random
import sys
from functools import cache
from itertools import combinations

import pytest

import conformance
from conformance.operations import ROLES
from conformance.results.roles import role_operations
from conformance.util import bundled
from tests.miniatures import call, reader, viewed

sys.path.insert(0, str(bundled.ADAPTERS / "reference"))
import shim as reference

PASSES_THROUGH = """
    import json

    def roundtrip(document):
        if json.loads(document).get("critical"):
            raise ValueError("unsupported")
        return document
"""
HASHES = """
    import base64, hashlib

    def hash(document):
        return "sha512-" + base64.urlsafe_b64encode(hashlib.sha512(document).digest()).decode().rstrip("=")
"""


def claimed(roles):
    return {each.role: each.verdict for each in roles if each.verdict != "not claimed"}


def run_and_state(cli, manifest):
    assert cli("run", manifest, "--out", "out").returncode == 0
    statement = json.loads(cli("report", "out", "--format", "statement").stdout)
    assert [each["role"] for each in statement["roles"]] == list(ROLES)
    roles = {each["role"]: each["verdict"] for each in statement["roles"] if each["verdict"] != "not claimed"}
    return roles, statement["requirements"]["core-04"]["met"], cli("report", "out", "--format", "badge")


def test_a_pass_through_earns_store_and_nothing_else(cli, shim):
    roles, met, badge = run_and_state(cli, shim(PASSES_THROUGH))
    assert roles == {"store": "earned"} and met <= 20
    assert ">conforms as store<" in badge.stdout and ">vCon core-04<" in badge.stdout


def test_a_shim_that_only_hashes_earns_no_role_and_no_badge(cli, shim):
    roles, met, badge = run_and_state(cli, shim(HASHES))
    assert (roles, badge.returncode, badge.stdout) == ({}, 2, "") and met <= 3


def real(operation):
    return lambda data, **arguments: call(getattr(reference, operation), data, arguments)


def spoilt(operation, change):
    def function(data, **arguments):
        output = json.loads(real(operation)(data, **arguments))
        return json.dumps(change(output) or output)

    return function


def trusting(operation):
    """Hands back what it is given where the reference refuses."""

    def function(data, **arguments):
        try:
            return real(operation)(data, **arguments)
        except ValueError:
            return data

    return function


def misses_one_check(data, **arguments):
    if not conformance.validate(data, draft=arguments["draft"], waive=["analysis.vendor.required"]).valid:
        real("validate")(data, **arguments)


def without(name):
    return lambda document: {key: value for key, value in document.items() if key != name}


ONE_FAULT = {
    "reader": spoilt("read", lambda answer: answer + 3600 if type(answer) in (int, float) and answer > 1e9 else answer),
    "writer": spoilt("build", without("subject")),
    "processor": spoilt("append", without("created_at")),
    "store": spoilt("roundtrip", without("subject")),
    "signer": spoilt("sign", lambda form: form["signatures"][-1].update(signature="AAAA")),
    "verifier": trusting("verify"),
    "encrypter": spoilt("encrypt", lambda form: form.update(tag="AAAA")),
    "decrypter": trusting("decrypt"),
    "redactor": lambda data, **arguments: real("redact")(data, **arguments | {"remove": []}),
    "validator": misses_one_check,
}


@cache
def recorded(operation):
    """The reference, which is asked only once for each call."""
    answers = {}

    def function(data, **arguments):
        key = data, json.dumps(arguments, sort_keys=True)
        if key not in answers:
            try:
                answers[key] = real(operation)(data, **arguments)
            except ValueError as refusal:
                answers[key] = refusal
        if isinstance(answers[key], ValueError):
            raise answers[key]
        return answers[key]

    return function


def everything(**faulty):
    return {operation: faulty.get(role) or recorded(operation) for role, operation in role_operations().items()}


@pytest.mark.parametrize("draft", ["core-04", "core-05"])
def test_the_reference_earns_all_ten_roles(draft):
    assert claimed(viewed(draft, **everything()).roles) == dict.fromkeys(ROLES, "earned")


@pytest.mark.parametrize("role", ROLES)
def test_one_fault_loses_its_role_alone(role):
    view = viewed(**everything(**{role: ONE_FAULT[role]}))
    assert claimed(view.roles) == dict.fromkeys(ROLES, "earned") | {role: "failed"}


def test_a_missed_check_is_an_error_only_for_one_that_claims_to_be_a_validator():
    strict, lenient = (viewed(claims={"roles": roles}, validate=misses_one_check) for roles in (["validator"], []))
    assert [(gap.kind, gap.severity, gap.harm) for gap in strict.gaps] == [("accepts-invalid", "error", "leniency")]
    assert [(gap.id, gap.severity) for gap in lenient.gaps] == [(strict.gaps[0].id, "warning")]
    assert (lenient.verdict(), claimed(lenient.roles)) == ("conforms", {})
    (found,) = lenient.detections
    assert found.detected == found.checks - 1 > 100


def test_a_false_refusal_is_an_error_without_that_claim_too():
    def validate(data):
        if b'"did"' in data:
            raise ValueError("no")

    errors = [gap for gap in viewed(claims={"roles": []}, validate=validate).gaps if gap.severity == "error"]
    assert [(gap.harm, gap.pointer) for gap in errors] == [("unsafe", "/critical"), ("refusal", "/parties/*/did")]


def test_a_role_that_is_named_has_to_be_offered(cli, shim):
    done = cli("run", shim(PASSES_THROUGH, claims='roles = ["validator"]'))
    assert done.returncode == 2 and "does not offer validate" in done.stderr


def test_withdrawing_a_claim_never_earns_a_role_or_meets_a_requirement():
    def loses_signatures(data):
        document = json.loads(reader(len)(data))
        return json.dumps(without("signatures")(document))

    def declining(function, word):
        def declines(data, **arguments):
            if word in data:
                raise NotImplementedError
            return function(data, **arguments)

        return declines

    def gains(*withdrawn):
        operations = {"validate": misses_one_check, "roundtrip": loses_signatures, "build": ONE_FAULT["writer"]}
        operations |= {"append": ONE_FAULT["processor"], "hash": real("hash")}
        if "a scenario" in withdrawn:
            operations["build"] = declining(operations["build"], b'"subject"')
        operations = {name: function for name, function in operations.items() if name not in withdrawn}
        roles = [] if {"the role", "validate"} & set(withdrawn) else ["validator"]
        forms = ("unsigned",) if "a form" in withdrawn else ("unsigned", "signed")
        view = viewed(forms=forms, claims={"roles": roles}, **operations)
        return {*view.has_earned(), *(each.requirement.id for each in view.coverage["core-04"] if each.status == "met")}

    claims = ("validate", "roundtrip", "build", "append", "the role", "a form", "a scenario")
    whole = gains()
    assert whole
    for withdrawn in [*combinations(claims, 1), *random.Random(15).sample(list(combinations(claims, 3)), 3)]:
        assert gains(*withdrawn) <= whole, withdrawn


def test_one_cause_is_one_gap_across_operations_and_revisions(cli, shim, tmp_path):
    source = """
        import json

        def validate(document):
            if b'"did"' in document:
                raise ValueError("no")

        def roundtrip(document):
            validate(document)
            return document
    """
    manifest = shim(source)
    manifest.write_text(manifest.read_text().replace('"core-04"', '"core-04", "core-05", "core-02"'))
    cli("run", manifest, "--vector", "party.did.*", "--vector", "party.tel.*", "--out", "out")
    gaps = json.loads((tmp_path / "out/summary.json").read_text())["implementations"][0]["gaps"]
    (gap,) = (each for each in gaps if each["kind"] == "rejects-valid")
    assert (gap["message"], gap["harm"], gap["draft"], len(gap["places"])) == (
        "refuses party.did",
        "refusal",
        "core-04",
        6,
    )
