"""A reader is examined in a header layout that it takes, and refusing the draft's own is one gap."""

import json
import sys

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from conformance.interop.grid import Grids
from conformance.interop.kit import kit_tasks, write_kit
from conformance.results import folder
from conformance.results.reading import read_run
from conformance.results.summary import summary_of
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from conformance.util import base64url, bundled
from conformance.util.streams import inflated
from conformance.vectors.selection import Selection
from conformance.vectors.sets import golden_set
from tests.miniatures import call, driven, target, viewed
from vectors.source import jose

sys.path.insert(0, str(bundled.ADAPTERS / "reference"))
import shim as reference

LAYOUTS = ("unprotected", "protected", "repeated")
PROBES = {"verify": "jws.text", "decrypt": "jwe.text"}
operations = pytest.mark.parametrize("operation", PROBES)


def layout_of(data):
    """Where the first signature or recipient has `alg`, or None if the form is too broken to tell."""
    try:
        form = json.loads(inflated(data))
        own = (form.get("recipients") or form["signatures"])[0]
    except (LookupError, TypeError):
        return None
    protected = own.get("protected") or form.get("protected")
    is_protected = bool(protected) and "alg" in json.loads(base64url.decode(protected))
    return ("repeated" if "alg" in own.get("header", {}) else "protected") if is_protected else "unprotected"


def only_in(layout, read):
    def picky(data, **arguments):
        if layout_of(data) != layout:
            raise ValueError("no")
        return call(read, data, arguments)

    return picky


def verify_nothing(data):
    return base64url.decode(json.loads(inflated(data))["payload"])


def decrypt_without_the_tag(data, key):
    form = json.loads(inflated(data))
    oaep = padding.OAEP(padding.MGF1(hashes.SHA1()), hashes.SHA1(), None)
    private = serialization.load_pem_private_key(key.encode(), None, unsafe_skip_rsa_key_validation=True)
    secret = private.decrypt(base64url.decode(form["recipients"][0]["encrypted_key"]), oaep)
    decryptor = Cipher(algorithms.AES(secret[32:]), modes.CBC(base64url.decode(form["iv"]))).decryptor()
    padded = decryptor.update(base64url.decode(form["ciphertext"])) + decryptor.finalize()
    return padded[: -padded[-1]]


CARELESS = {"verify": verify_nothing, "decrypt": decrypt_without_the_tag}
FORGERIES = {
    "verify": {f"jws.forged.{name}" for name in ("payload", "signature-bit", "other-key", "alg-none", "alg-hmac")},
    "decrypt": {f"jwe.forged.{name}" for name in ("tag-first-bit", "tag-empty", "iv", "ciphertext-replaced", "aad")},
}


@operations
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_reader_that_checks_nothing_is_caught_in_the_one_layout_that_it_takes(operation, layout):
    view = viewed(**{operation: only_in(layout, CARELESS[operation])})

    caught = [gap for gap in view.gaps if (gap.kind, gap.severity) == ("accepts-invalid", "error")]
    assert {name for gap in caught for name in gap.vectors} >= FORGERIES[operation]
    assert [row.taken for row in summary_of(view).layouts] == [(layout,)]


@pytest.mark.parametrize(
    ("draft", "operation", "layout", "section"),
    [
        ("core-04", "verify", "unprotected", None),
        ("core-04", "verify", "protected", "5.2.2"),
        ("core-04", "verify", "repeated", "5.2.2"),
        ("core-04", "decrypt", "unprotected", None),
        ("core-04", "decrypt", "protected", "5.3.1"),
        ("0.0.2", "decrypt", "repeated", "5.3.1"),
        ("core-04", "encrypt", "protected", "5.2.2"),
        ("core-05", "verify", "protected", None),
        ("core-05", "verify", "unprotected", "6.2.2"),
    ],
)
def test_refusing_the_drafts_layout_is_one_gap_and_refusing_another_is_none(draft, operation, layout, section):
    view = viewed(draft, **{operation: only_in(layout, getattr(reference, operation))})

    expected = [("error", "form.layout", section)] if section else []
    assert [(gap.severity, gap.code, gap.section) for gap in view.gaps] == expected
    assert sum(result.status == "inconclusive" for result in view.results) <= (3 if section else 0)


@operations
def test_refusing_every_layout_passes_nothing(operation):
    view = viewed(**{operation: only_in("no layout", CARELESS[operation])})

    assert [result.vector for result in view.results if result.status == "passed"] == []
    assert "form.layout" not in {gap.code for gap in view.gaps}
    assert [row.taken for row in summary_of(view).layouts] == [()]


def test_each_implementation_has_as_evidence_the_bytes_that_it_was_sent(tmp_path):
    received = {layout: [] for layout in LAYOUTS}

    def verifier(layout):
        return only_in(layout, lambda data: received[layout].append(data) or verify_nothing(data))

    targets = [target(name=layout, verify=verifier(layout)) for layout in LAYOUTS]
    selection = Selection(operations=("verify",), vectors=("jws.forged.payload",))
    folder.save(tmp_path, driven(Plan(targets, ["core-04"], selection)))

    for layout, view in zip(LAYOUTS, views_of([read_run(tmp_path)]), strict=True):
        (gap,), (result,) = view.gaps, view.results
        assert (result.vector, result.layout) == ("jws.forged.payload", layout)
        assert (tmp_path / gap.input).read_bytes() == view.run.input_of(result).data == received[layout][-1]


def test_a_signed_source_is_amended_in_a_layout_that_is_taken():
    def amend(data, **arguments):
        return call(only_in("repeated" if b'"payload"' in data else None, reference.amend), data, arguments)

    view = viewed(amend=amend)

    (signed,) = (result for result in view.results if result.vector == "amend.signed")
    assert (signed.outcome, signed.layout, view.gaps) == ("ok", "repeated", [])


def test_a_verifier_that_gives_only_a_verdict_has_no_error():
    def verify(data, **arguments):
        call(reference.verify, data, arguments)
        return b"true"

    assert [(gap.severity, gap.code) for gap in viewed(verify=verify).gaps] == [("note", "form.verdict-only")]


def test_a_verifier_must_not_pass_off_what_stands_beside_the_payload():
    def verify(data, **arguments):
        call(reference.verify, data, arguments)
        return data

    (error,) = (gap for gap in viewed(verify=verify).gaps if gap.severity == "error")
    assert error.code == "form.outer-member"
    assert "form.mixed.signed-parties" in error.vectors
    assert "form.mixed.signed-copy" not in error.vectors


def test_a_verifier_that_hands_back_another_signed_form_has_an_error():
    def verify(data, **arguments):
        call(reference.verify, data, arguments)
        return golden_set("core-04").data["prior.version.signed"]

    assert {(gap.severity, gap.code) for gap in viewed(verify=verify).gaps} == {("error", "form.unopened")}


@pytest.mark.parametrize(("draft", "rules"), [("core-04", [("warning", ("jws.alg.placement",))]), ("core-05", [])])
def test_a_signer_that_follows_jose_practice_has_a_warning_at_most(draft, rules):
    def sign(data, **arguments):
        payload = json.loads(call(reference.sign, data, arguments))["payload"]
        identity = "signer" if arguments["key"] == jose.pem("signer", "key").decode() else "direct"
        return json.dumps(jose.sign(json.loads(base64url.decode(payload)), identity, jose.IN_PROTECTED))

    assert [(gap.severity, gap.rules) for gap in viewed(draft, sign=sign).gaps] == rules


def test_the_output_names_the_layouts_once(cli, shim):
    manifest = shim(
        """
        import json

        def verify(document):
            if "alg" in json.loads(document)["signatures"][0]["header"]:
                raise ValueError("no")
            return "true"
        """
    )
    done = cli("run", manifest, "--vector", "jws.text", "--vector", "jws.header.kid", "--operation", "verify", "-v")

    assert done.stdout.count("Header layouts that it takes in verify: protected\n") == 1


def test_a_kit_has_every_layout_and_its_spare_answers_are_not_amiss(cli, tmp_path):
    kit = tmp_path / "kit"
    write_kit(kit, "0.0.1", kit_tasks("0.0.1", Grids([])))
    (kit / "participant.toml").write_text('name = "mine"\ndrafts = ["0.0.1"]\n')
    for task in json.loads((kit / "tasks.json").read_text())["tasks"]:
        if task["operation"] == "verify":
            is_taken = layout_of((kit / task["input"]).read_bytes()) == "repeated"
            (kit / "answers" / f"{task['task']}.{'ok' if is_taken else 'refused'}").write_text("true")

    done = cli("interop", "kit", "--out", "event")

    (judged,) = json.loads((tmp_path / "event/summary.json").read_text())["implementations"]
    assert {name for gap in judged["gaps"] for name in gap["vectors"]} >= FORGERIES["verify"]
    assert "not judged" not in done.stdout


@pytest.mark.parametrize(
    ("draft", "own"), [("0.0.1", "unprotected"), ("core-04", "unprotected"), ("core-05", "protected")]
)
def test_each_vector_is_in_the_layout_that_its_manifest_names(draft, own):
    golden = golden_set(draft)
    labelled = [(each, layout) for each in golden.vectors.values() for layout in (each.layout, *each.other_layouts)]
    valid = [(each, layout) for each, layout in labelled if layout and each.valid]

    assert golden.vectors["jws.text"].layout == own
    assert [each.id for each, layout in valid if layout_of(golden.in_layout(each, layout)) != layout] == []


def test_a_crash_on_the_drafts_layout_is_not_blamed_on_what_else_a_form_has():
    def decrypt(data, **arguments):
        if layout_of(data) != "protected":
            raise KeyError("protected")
        return call(reference.decrypt, data, arguments)

    plan = Plan([target(decrypt=decrypt)], selection=Selection(vectors=("jwe.text", "jwe.alg.*")))
    assert [gap.severity for gap in views_of([driven(plan)])[0].gaps] == ["error"]
