"""For each operation that writes or opens a form, faulty implementations are caught at the right section."""

import base64
import hashlib
import json
import ssl
import sys
import urllib.request

import pytest

from conformance.util import base64url, bundled
from conformance.util.streams import inflated
from tests.miniatures import call, examine
from vectors.source import jose

sys.path.insert(0, str(bundled.ADAPTERS / "reference"))
import shim as reference


def changed(operation, change):
    """The reference, with its JSON output spoilt."""

    def spoilt(data, **arguments):
        output = json.loads(call(getattr(reference, operation), data, arguments))
        return json.dumps(change(output, data) or output).encode()

    return spoilt


def flatten(signed, _):
    return {"payload": signed["payload"], **signed["signatures"][0]}


def protect_chain(signed, _):
    signed["signatures"][0]["header"].pop("x5c")


def break_signature(signed, _):
    signed["payload"] = base64url.encode(base64url.decode(signed["payload"]) + b" ")


def sign_with_another_key(signed, _):
    return jose.sign(json.loads(base64url.decode(signed["payload"])), "second")


def sign_without_refreshing(data, **arguments):
    document = json.loads(data)
    return call(reference.sign, base64url.decode(document["payload"]) if "payload" in document else data, arguments)


def verify_nothing(data, **_):
    signed = json.loads(inflated(data))
    if not isinstance(signed, dict) or not isinstance(signed.get("payload"), str):
        raise ValueError("not signed")
    return base64url.decode(signed["payload"])


def prefer_outer_members(document, data):
    outer = json.loads(inflated(data))
    return document | {name: outer[name] for name in ("uuid", "parties", "dialog") if name in outer}


def encrypt_the_payload(sealed, data):
    return (
        sealed | {"recipients": [jose.recipient()]} | jose.seal(base64url.decode(json.loads(inflated(data))["payload"]))
    )


def alter_tag(sealed, _):
    sealed["tag"] = base64url.encode(bytes(32))


def drop_signatures(signed, _):
    signed["signatures"] = []


def keep_uuid(new, data):
    new["uuid"] = (new.get("amended") or new["redacted"])["uuid"]


def lose_subject(new, _):
    new.pop("subject", None)


def redact_nothing(data, **arguments):
    return call(reference.redact, data, arguments | {"remove": []})


def fetch_without_checking(data, anchor, **_):
    url = json.loads(data)["dialog"][0]["url"]
    with urllib.request.urlopen(url, context=ssl.create_default_context(cadata=anchor)) as response:
        return response.read()


@pytest.mark.parametrize(
    ("operation", "faulty", "kind", "sections"),
    [
        ("sign", changed("sign", flatten), "writes-invalid", {"5.2"}),
        ("sign", changed("sign", protect_chain), "writes-invalid", {"5.2"}),
        ("sign", changed("sign", break_signature), "writes-invalid", {"5.2"}),
        ("sign", changed("sign", sign_with_another_key), "writes-invalid", {"5.2"}),
        ("sign", sign_without_refreshing, "writes-invalid", {"4.1.6"}),
        ("verify", verify_nothing, "accepts-invalid", {"5.2", "5.2.1", "5.2.2"}),
        ("verify", changed("verify", prefer_outer_members), "data-changed", {"5.2"}),
        ("verify", changed("verify", lambda _, data: json.loads(inflated(data))), "data-changed", {"5.2"}),
        ("encrypt", changed("encrypt", encrypt_the_payload), "writes-invalid", {"5.3"}),
        ("encrypt", changed("encrypt", alter_tag), "writes-invalid", {"5.3"}),
        ("decrypt", changed("decrypt", drop_signatures), "data-changed", {"5.2"}),
        ("hash", lambda data, **_: b"sha512-" + hashlib.sha512(data).hexdigest().encode(), "writes-invalid", {"2.2"}),
        (
            "hash",
            lambda data, **_: b"sha512-" + base64.b64encode(hashlib.sha512(data).digest()),
            "writes-invalid",
            {"2.2"},
        ),
        ("hash", lambda data, **_: reference.hash(data.strip()).encode(), "writes-invalid", {"2.4.2"}),
        ("fetch", lambda data, **given: call(reference.fetch, data, given).strip(), "data-changed", {"2.4.1"}),
        ("amend", changed("amend", keep_uuid), "writes-invalid", {"4.1.2"}),
        ("amend", changed("amend", lose_subject), "data-lost", {"4.1.9"}),
        ("redact", redact_nothing, "data-added", {"4.1.8"}),
    ],
)
def test_fault_is_caught(operation, faulty, kind, sections):
    errors = [gap for gap in examine(**{operation: faulty}).gaps if gap.severity == "error"]
    assert ({gap.kind for gap in errors}, {gap.section for gap in errors}) == ({kind}, sections), errors


def test_keeping_the_reference_of_the_source_is_not_called_a_wrong_reference():
    def keep_reference(new, data):
        if "redacted" in (source := json.loads(data)):
            new["redacted"] = source["redacted"]
            del new["amended"]

    gaps = examine(amend=changed("amend", keep_reference)).gaps
    assert {(gap.severity, gap.code) for gap in gaps} == {
        ("warning", "version.keeps-reference"),
        ("warning", "version.no-reference"),
    }


def test_an_envelope_around_the_encrypted_form_is_not_called_unsigned():
    [gap] = examine(encrypt=changed("encrypt", lambda sealed, _: {"jwe": sealed})).gaps
    assert (gap.severity, gap.code) == ("error", "form.none")


def test_not_checking_a_fetched_hash_is_only_a_warning():
    result = examine(fetch=fetch_without_checking)
    assert result.conforms
    assert [(gap.kind, gap.severity, gap.section) for gap in result.gaps] == [("accepts-invalid", "warning", "2.4.2")]


def test_a_store_has_to_keep_the_signed_form():
    def unwrap(data):
        document = json.loads(reference.roundtrip(data))
        return base64url.decode(document["payload"]) if "signatures" in document else data

    (gap,) = (gap for gap in examine(roundtrip=unwrap, forms=("signed",)).gaps if gap.severity == "error")
    assert (gap.kind, gap.section) == ("data-lost", "5.2")
