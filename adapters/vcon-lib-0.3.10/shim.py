"""vcon-lib (PyPI `vcon` 0.3.10) through its public calls."""

import json
import sys
from pathlib import Path

from authlib.common.errors import AuthlibBaseError
from cryptography import x509
from vcon import Vcon
from vcon.civic_address import CivicAddress
from vcon.dialog import Dialog
from vcon.party import Party, PartyHistory

sys.path.append(str(Path(__file__).parents[1] / "shared"))
from scenario import fit, need, read, with_body


def validate(document: bytes) -> None:
    valid, errors = Vcon.validate_json(document.decode())
    if not valid:
        raise ValueError("; ".join(errors))


def roundtrip(document: bytes) -> str:
    return Vcon.build_from_json(document.decode()).to_json()


def sign(document: bytes, key: str) -> str:
    loaded = Vcon.build_from_json(document.decode())
    loaded.sign(key.encode())
    return loaded.to_json()


def verify(document: bytes, certificate: str) -> str:
    loaded = Vcon.build_from_json(document.decode())
    try:
        verified = loaded.verify(x509.load_pem_x509_certificate(certificate.encode()).public_key())
    except AuthlibBaseError as error:
        raise ValueError(error) from None
    if not verified:
        raise ValueError("verify returned False")
    return loaded.to_json()


def build(document: bytes) -> str:
    story = read(document, mediatype="mimetype", purpose="type")
    need(not story.keys() & {"subject", "host", "created", "saved"}, "build_new takes nothing, and there is no setter")
    built = Vcon.build_new()
    for person in story["people"]:
        address = person.pop("civicaddress", None)
        built.add_party(Party(**person, civicaddress=address and CivicAddress(**address)))
    for exchange in map(with_body, story["exchanges"]):
        events = exchange.pop("party_history", [])
        history = [PartyHistory(**fit(event, "PartyHistory", ("party", "event", "time"))) for event in events]
        built.add_dialog(Dialog(**fit(exchange, "Dialog", demands=("start", "parties")), party_history=history or None))
    for file in map(with_body, story["files"]):
        built.add_attachment(**fit(file, "add_attachment", ("type", "body", "encoding"), ("type", "body")))
    for analysis in map(with_body, story["analyses"]):
        fit(analysis, "add_analysis", demands=("dialog", "body"))
        fields = {name: analysis.pop(name) for name in ("type", "dialog", "vendor", "body", "encoding")}
        if fields["encoding"] == "json":
            fields["body"] = json.dumps(fields["body"])
        try:
            built.add_analysis(**fields, extra=analysis)
        except Exception as error:
            # This call refuses with a bare Exception.
            raise ValueError(error) if type(error) is Exception else error from None
    return built.to_json()
