"""vcon-lib (PyPI `vcon` 0.3.10) through its public calls."""

import json
import sys
import tempfile
from pathlib import Path

from authlib.common.errors import AuthlibBaseError
from cryptography import x509
from vcon import Vcon
from vcon.civic_address import CivicAddress
from vcon.dialog import Dialog
from vcon.party import Party, PartyHistory

sys.path.append(str(Path(__file__).parents[1] / "shared"))
from scenario import Fields, fit, need, story_in, translated, with_body

_NAMES = {"mediatype": "mimetype", "purpose": "type"}


def validate(document: bytes) -> None:
    # By way of a file, so that it is the library that decodes the bytes.
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "input.vcon")).write_bytes(document)
        valid, errors = Vcon.validate_file(str(file))
    if not valid:
        raise ValueError("; ".join(errors))


def roundtrip(document: bytes) -> str:
    return Vcon.build_from_json(document.decode()).to_json()


def read(document: bytes, question: str, name: str) -> str:
    loaded = Vcon.build_from_json(document.decode())
    need(question in ("uuid", "tag"), f"there is no call for {question}")
    return json.dumps(loaded.uuid if question == "uuid" else loaded.get_tag(name))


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
    # build_new takes nothing, and there is no setter.
    return _with(Vcon.build_new(), translated(story_in(document, "tags", "terse"), **_NAMES)).to_json()


def append(document: bytes, addition: Fields) -> str:
    return _with(Vcon.build_from_json(document.decode()), translated(addition, **_NAMES)).to_json()


def _with(built: Vcon, story: Fields) -> Vcon:
    is_terse = "terse" in story
    for person in story["people"]:
        address = person.pop("civicaddress", None)
        built.add_party(Party(**person, civicaddress=address and CivicAddress(**address)))
    for exchange in (with_body(each, is_terse) for each in story["exchanges"]):
        events = exchange.pop("party_history", [])
        history = [PartyHistory(**fit(event, "PartyHistory", ("party", "event", "time"))) for event in events]
        built.add_dialog(Dialog(**fit(exchange, "Dialog", demands=("start", "parties")), party_history=history or None))
    for file in (with_body(each, is_terse) for each in story["files"]):
        built.add_attachment(**fit(file, "add_attachment", ("type", "body", "encoding"), ("type", "body")))
    for analysis in story["analyses"]:
        # Its default encoding is none, so JSON has to be named even in a terse scenario.
        analysis = with_body(analysis, is_terse and "text" in analysis)
        fit(analysis, "add_analysis", demands=("dialog", "vendor", "body"))
        fields = {
            name: analysis.pop(name) for name in analysis.keys() & {"type", "dialog", "vendor", "body", "encoding"}
        }
        if fields.get("encoding") == "json":
            fields["body"] = json.dumps(fields["body"])
        try:
            built.add_analysis(**fields, extra=analysis)
        except Exception as error:
            # This call refuses with a bare Exception.
            raise ValueError(error) if type(error) is Exception else error from None
    for tag in story["tags"]:
        built.add_tag(tag["name"], tag["value"])
    return built
