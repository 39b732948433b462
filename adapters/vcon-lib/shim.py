"""vcon-lib (PyPI `vcon` 0.10.0 and 0.9.6) through its public calls, chosen as its README chooses them."""

import base64
import json
import os
import sys
import tempfile
from pathlib import Path

import vcon.dialog
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from vcon import Vcon, compute_content_hash
from vcon.civic_address import CivicAddress
from vcon.dialog import Dialog
from vcon.party import Party, PartyHistory

sys.path.append(str(Path(__file__).parents[1] / "shared"))
from scenario import Fields, fit, need, story_in, translated
from walking import object_at

# 0.9.6 has no calls for base64url. Its caller encodes as the draft says, and decodes the padded text that it writes.
_encode = getattr(vcon.dialog, "b64url_encode", lambda raw: base64.urlsafe_b64encode(raw).decode().rstrip("="))
_decode = getattr(vcon.dialog, "b64url_decode", base64.urlsafe_b64decode)


def validate(document: bytes) -> None:
    # By way of a file, so that it is the library that decodes the bytes.
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "input.vcon")).write_bytes(document)
        valid, errors = Vcon.validate_file(str(file))
    if not valid:
        raise ValueError("; ".join(errors))


def roundtrip(document: bytes) -> str:
    return Vcon.build_from_json(document.decode()).to_json()


def read(document: bytes, question: str, at: str, name: str) -> str:
    loaded = Vcon.build_from_json(document.decode())
    if question == "uuid":
        return json.dumps(loaded.uuid)
    if question == "tag":
        return json.dumps(loaded.get_tag(name))
    need(question in ("body", "json-body") and hasattr(Vcon, "decoded_body"), f"there is no call for {question}")
    entry = object_at(loaded, at)
    body = Vcon.decoded_body(entry)
    if question == "json-body":
        return json.dumps(body)
    # decoded_body is documented to leave base64url to the library's other call.
    return json.dumps((_decode(body) if entry.get("encoding") == "base64url" else body.encode()).hex())


def sign(document: bytes, key: str) -> str:
    loaded = Vcon.build_from_json(document.decode())
    loaded.sign(key.encode())
    return loaded.to_json()


def verify(document: bytes, certificate: str) -> str:
    public_key = x509.load_pem_x509_certificate(certificate.encode()).public_key()
    loaded = Vcon.build_from_json(document.decode())
    if not loaded.verify(public_key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)):
        raise ValueError("verify returned False")
    return loaded.to_json()


def hash(document: bytes) -> str:
    return compute_content_hash(document)


def fetch(document: bytes, anchor: str) -> bytes:
    dialog = Dialog(**Vcon.build_from_json(document.decode()).dialog[0])
    with tempfile.TemporaryDirectory() as folder:
        bundle = Path(folder, "anchor.pem")
        bundle.write_text(anchor)
        os.environ.update(REQUESTS_CA_BUNDLE=str(bundle), no_proxy="127.0.0.1")
        if dialog.is_external_data_changed():
            raise ValueError("is_external_data_changed returned True")
        dialog.to_inline_data()
    return _decode(dialog.body)


def build(document: bytes, way: str = "") -> str:
    # There is no call that sets the subject, and build_new takes no host.
    story = translated(story_in(document, "created", "saved", "extensions", "critical", "tags", "terse"))
    built = Vcon.build_new(story.get("created"))
    _add_people(built, story)
    if "saved" in story:
        built.set_updated_at(story["saved"])
        built = Vcon.build_from_json(built.to_json())
    for name in story["extensions"]:
        built.add_extension(name)
    for name in story["critical"]:
        built.add_critical(name)
    _add_the_rest(built, story, way)
    return built.to_json()


def append(document: bytes, addition: Fields, way: str = "") -> str:
    loaded, story = Vcon.build_from_json(document.decode()), translated(addition)
    _add_people(loaded, story)
    _add_the_rest(loaded, story, way)
    return loaded.to_json()


def _add_people(built: Vcon, story: Fields) -> None:
    for person in story["people"]:
        address = person.pop("civicaddress", None)
        built.add_party(Party(**person, civicaddress=address and CivicAddress(**address)))


def _add_the_rest(built: Vcon, story: Fields, way: str) -> None:
    is_terse = "terse" in story
    for exchange in story["exchanges"]:
        _add_dialog(built, exchange, way, is_terse)
    for file in story["files"]:
        built.add_attachment(**_arguments(file, is_terse))
    for analysis in story["analyses"]:
        fields = fit(_arguments(analysis, is_terse), "add_analysis", demands=("dialog", "vendor", "body"))
        try:
            built.add_analysis(**fields)
        except Exception as error:
            # This call refuses with a bare Exception.
            raise ValueError(error) if type(error) is Exception else error from None
    for tag in story["tags"]:
        built.add_tag(tag["name"], tag["value"])


def _add_dialog(built: Vcon, fields: Fields, way: str, is_terse: bool) -> None:
    kind = fields.pop("type")
    if kind == "transfer":
        # Both calls demand parties, and the README gives them these three.
        fields["parties"] = [fields[role] for role in ("transferee", "transferor", "transfer_target")]
    if (way, kind) == ("add_transfer_dialog", "transfer"):
        start, parties = fields.pop("start"), fields.pop("parties")
        built.add_transfer_dialog(start, fields, parties)
    elif (way, kind) == ("add_incomplete_dialog", "incomplete"):
        built.add_incomplete_dialog(**fit(fields, way, ("start", "disposition", "parties"), ("start", "disposition")))
    elif way == "add_inline_data" and fields.keys() & {"text", "data"} and "url" not in fields:
        fit(fields, way, demands=("filename", "mediatype"))
        # The call labels its body base64url.
        inline = _encode(_bytes_of(fields)), fields.pop("filename"), fields.pop("mediatype")
        dialog = _dialog(kind, fields)
        dialog.add_inline_data(*inline)
        built.add_dialog(dialog)
    else:
        fields = _arguments(fields, is_terse)
        name = way.removeprefix("set_")
        later = fields.pop(name, None) if way.startswith("set_") else None
        dialog = _dialog(kind, fields)
        if later:
            getattr(dialog, way)(later)
        built.add_dialog(dialog)


def _dialog(kind: str, fields: Fields) -> Dialog:
    need(kind in Dialog.VALID_TYPES, f"Dialog has no type {kind}")
    need(kind != "incomplete" or "disposition" in fields, "an incomplete Dialog needs a disposition")
    events = fit(fields, "Dialog", demands=("start", "parties")).pop("party_history", [])
    history = [PartyHistory(**fit(event, "PartyHistory", ("party", "event", "time"))) for event in events]
    return Dialog(kind, **fields, party_history=history or None)


def _bytes_of(fields: Fields) -> bytes:
    return fields.pop("data") if "data" in fields else fields.pop("text").encode()


def _arguments(fields: Fields, is_terse: bool) -> Fields:
    if "url" in fields:
        fields["content_hash"] = compute_content_hash(_bytes_of(fields))
    elif "data" in fields:
        fields.update(body=_encode(fields.pop("data")), encoding="base64url")
    elif "json" in fields:
        fields.update(body=fields.pop("json"), encoding="json")
    elif "text" in fields:
        fields.update(body=fields.pop("text"), **({} if is_terse else {"encoding": "none"}))
    return fields
