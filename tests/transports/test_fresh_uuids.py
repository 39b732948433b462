"""A fresh uuid must neither mend nor add a fault."""

from conformance.transports.stores.uuids import Renamed, uuid_of
from conformance.util.streams import inflated
from conformance.validator.document import Validator
from conformance.vectors.sets import golden_set

VECTORS = golden_set("core-04")


def findings(data):
    validator = Validator(VECTORS.draft)
    return [(finding.rule, finding.pointer) for finding in validator.judge(validator.open(data)).findings]


def test_every_vector_keeps_its_findings_and_is_restored():
    for vector in VECTORS.vectors.values():
        if "validate" not in vector.operations:
            continue
        data = VECTORS.data[vector.id]
        renamed = Renamed(data)
        assert findings(renamed.document) == findings(data), vector.id
        if not renamed.is_fresh:
            assert renamed.document == data, vector.id
        else:
            assert renamed.restore(inflated(renamed.document)) == inflated(data), vector.id
        if vector.expect == "accept" and vector.forms == ("unsigned",):
            assert renamed.is_fresh, vector.id
            changed = sum(old != new for old, new in zip(data, renamed.document, strict=True))
            assert changed <= 8 * data.count(uuid_of(data).encode()), vector.id


def test_signed_encrypted_and_gzipped_forms_get_a_fresh_uuid():
    for name in ("jws.text", "jws.signatures.two", "jwe.text", "gzip.unsigned", "gzip.signed", "gzip.payload"):
        first, second = (Renamed(VECTORS.data[name]) for _ in range(2))
        assert first.is_fresh and first.uuid != second.uuid, name


def test_letter_case_is_kept_and_a_change_of_it_stays_visible():
    renamed = Renamed(VECTORS.data["vcon.uuid.upper-case"])
    assert renamed.uuid.isupper()
    assert renamed.restore(renamed.uuid.lower().encode()) == b"0195a1b2-c3d4-8e5f-832a-bc92ac6830cd"
