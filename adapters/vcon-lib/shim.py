"""vcon-lib (PyPI `vcon` 0.10.0 and 0.9.6) through its public calls, chosen as its README chooses them."""

import base64
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import vcon.dialog
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from vcon import Vcon, compute_content_hash
from vcon.civic_address import CivicAddress
from vcon.dialog import Dialog
from vcon.party import Party, PartyHistory

sys.path.append(str(Path(__file__).parents[1] / "shared"))
from scenario import Fields, need, read

EXTENSIONS = ("lawful_basis", "wtf_transcription")


def validate(document: bytes) -> None:
    valid, errors = Vcon.validate_json(document.decode())
    if not valid:
        raise ValueError("; ".join(errors))
    # validate_json does not look into extensions; validate_extensions does.
    listed = json.loads(document).get("extensions")
    if offered := [token for token in EXTENSIONS if isinstance(listed, list) and token in listed]:
        results = Vcon.build_from_json(document.decode()).validate_extensions()
        if "error" in results:
            raise ValueError(results["error"])
        if errors := [
            error for token in offered if not results[token]["is_valid"] for error in results[token]["errors"]
        ]:
            raise ValueError("; ".join(errors))


def roundtrip(document: bytes) -> str:
    return Vcon.build_from_json(document.decode()).to_json()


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
    return base64.urlsafe_b64decode(dialog.body + "==")


def permit(document: bytes, purpose: str, time: str) -> None:
    need(time == "now", "check_lawful_basis_permission reads the clock")
    if not Vcon.build_from_json(document.decode()).check_lawful_basis_permission(purpose):
        raise ValueError("check_lawful_basis_permission returned False")


def extend(document: bytes, extension: str, data: dict[str, Any]) -> str:
    need(extension in EXTENSIONS, f"there is no call that adds the data of {extension}")
    loaded, body = Vcon.build_from_json(document.decode()), data["body"]
    if extension == "wtf_transcription":
        # Nearer to the draft than add_wtf_transcription_attachment, which the README shows.
        loaded.add_wtf_transcription_analysis(**body, dialog_index=data["dialog"])
        return loaded.to_json()
    from vcon.extensions.lawful_basis.attachment import ContentHash, ProofMechanism, RegistryInfo

    for name, kind in (("content_hash", ContentHash), ("registry", RegistryInfo)):
        if name in body:
            body[name] = kind.from_dict(body[name])
    if "proof_mechanisms" in body:
        body["proof_mechanisms"] = [ProofMechanism.from_dict(proof) for proof in body["proof_mechanisms"]]
    loaded.add_lawful_basis_attachment(**body, party_index=data["party"], dialog_index=data["dialog"])
    return loaded.to_json()


def build(document: bytes) -> str:
    story = read(document)
    need("subject" not in story and "host" not in story, "build_new takes no subject or host, and they have no setter")
    built = Vcon.build_new(story.get("created"))
    for person in story["people"]:
        address = person.pop("civicaddress", None)
        built.add_party(Party(**person, civicaddress=address and CivicAddress(**address)))
    if "saved" in story:
        built.set_updated_at(story["saved"])
        built = Vcon.build_from_json(built.to_json())
    for exchange in story["exchanges"]:
        _add_dialog(built, _arguments(exchange))
    for file in story["files"]:
        built.add_attachment(**_arguments(file))
    for analysis in story["analyses"]:
        fields = _arguments(analysis)
        need("dialog" in fields and "body" in fields, "add_analysis needs a dialog and a body")
        try:
            built.add_analysis(**fields)
        except Exception as error:
            # This call refuses with a bare Exception.
            raise ValueError(error) if type(error) is Exception else error from None
    return built.to_json()


def _add_dialog(built: Vcon, fields: Fields) -> None:
    kind, events = fields.pop("type"), fields.pop("party_history", [])
    need(kind in Dialog.VALID_TYPES, f"Dialog has no type {kind}")
    need("start" in fields, "Dialog needs a start")
    need(kind != "incomplete" or "disposition" in fields, "an incomplete Dialog needs a disposition")
    need(not any("button" in event for event in events), "PartyHistory takes no key")
    if kind == "transfer":
        parties = [fields[role] for role in ("transferee", "transferor", "transfer_target")]
        built.add_transfer_dialog(fields.pop("start"), fields, parties)
    else:
        history = [PartyHistory(event["party"], event["event"], event["time"]) for event in events]
        built.add_dialog(Dialog(kind, **fields, party_history=history or None))


def _arguments(fields: Fields) -> Fields:
    if "mediatype" not in fields:
        return fields
    fields = {"filename": None} | fields
    if "json" in fields:
        body = fields.pop("json")
        return fields | {"body": body, "encoding": "json"}
    text = fields.pop("text", None)
    data = fields.pop("data") if text is None else text.encode()
    if "url" in fields:
        return fields | {"content_hash": compute_content_hash(data)}
    if text is not None:
        return fields | {"body": text, "encoding": "none"}
    # 0.9.6 has no encoder, and leaves that to its caller.
    encode = getattr(vcon.dialog, "b64url_encode", lambda raw: base64.urlsafe_b64encode(raw).decode().rstrip("="))
    return fields | {"body": encode(data), "encoding": "base64url"}
