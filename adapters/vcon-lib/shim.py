"""vcon-lib (PyPI `vcon` 0.9.2 to 0.10.0) through its public calls, chosen as its README chooses them."""

import base64
import io
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from unittest import mock

import requests
import vcon.dialog
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat, load_pem_private_key
from vcon import Vcon
from vcon.civic_address import CivicAddress
from vcon.dialog import Dialog
from vcon.extensions.lawful_basis.attachment import ProofMechanism, RegistryInfo
from vcon.party import Party, PartyHistory

sys.path.append(str(Path(__file__).parents[1] / "shared"))
from scenario import Fields, fit, need, story_in, translated, with_datetimes
from walking import object_at

# Before 0.10.0 there are no calls for base64url. The caller encodes as the draft says, and decodes the padded text
# that to_inline_data writes.
_encode = getattr(vcon.dialog, "b64url_encode", lambda raw: base64.urlsafe_b64encode(raw).decode().rstrip("="))
_decode = getattr(vcon.dialog, "b64url_decode", base64.urlsafe_b64decode)
_TOKENS = ("lawful_basis", "wtf_transcription")


@contextmanager
def _file(content: bytes) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "file")).write_bytes(content)
        yield str(file)


def validate(document: bytes) -> None:
    # By way of a file, so that it is the library that decodes the bytes.
    with _file(document) as file:
        valid, errors = Vcon.validate_file(file)
        if not valid:
            raise ValueError("; ".join(map(str, errors)))
        # Another call checks the two extensions that it implements.
        results = Vcon.load(file).validate_extensions() if any(each.encode() in document for each in _TOKENS) else {}
    for result in (results[token] for token in _TOKENS if token in results):
        if not result["is_valid"]:
            raise ValueError("; ".join(map(str, result["errors"])))


def roundtrip(document: bytes, way: str = "") -> str | bytes:
    if way == "save_to_file":
        with _file(document) as file:
            Vcon.load(file).save_to_file(file)
            return Path(file).read_bytes()
    if way == "to_dict":
        return json.dumps(Vcon(json.loads(document)).to_dict())
    if way == "objects":
        loaded, saved = (
            Vcon.build_from_json(document.decode()),
            Vcon(json.loads(document) | {"parties": [], "dialog": []}),
        )
        for party in loaded.get_party_objects():
            saved.add_party(party)
        for dialog in loaded.dialog:
            saved.add_dialog(Dialog(**dialog))
        return saved.to_json()
    if way in ("set_updated_at", "datetime"):
        members, convert = json.loads(document), datetime.fromisoformat if way == "datetime" else str
        updated = members.pop("updated_at", None)
        saved = Vcon(members | {"created_at": convert(members["created_at"])})
        if updated:
            saved.set_updated_at(convert(updated))
        return saved.to_json()
    if way == "strict":
        with _file(document) as file:
            return Vcon.load(file, property_handling="strict").dumps()
    return Vcon.build_from_json(document.decode()).to_json()


def read(document: bytes, question: str, at: str, name: str, content: str, way: str = "") -> str:
    loaded = Vcon.build_from_json(document.decode())
    if question == "uuid":
        answer = loaded.uuid
    elif question == "tag":
        answer = loaded.get_tag(name)
    elif question == "prior":
        answer = (getattr(loaded, name) or {}).get("uuid")
    elif question == "value":
        answer = _value(loaded, at, name, way)
    elif question == "find":
        answer = _find(loaded, at, name, bytes.fromhex(content).decode(), way)
    elif question == "external":
        dialog = Dialog(**object_at(loaded, at))
        answer = not dialog.is_inline_data() if way == "is_inline_data" else dialog.is_external_data()
    elif question == "hash":
        need(at.startswith("/dialog/"), "only a Dialog checks a hash")
        dialog = Dialog(**object_at(loaded, at), body=bytes.fromhex(content))
        need(isinstance(token := dialog.get_content_hash(), str), "verify_content_hash takes one token")
        answer = dialog.verify_content_hash(token)
    else:
        need(question in ("body", "json-body") and hasattr(Vcon, "decoded_body"), f"there is no call for {question}")
        entry = object_at(loaded, at)
        answer = Vcon.decoded_body(entry)
        if question == "body":
            # decoded_body is documented to leave base64url to the library's other call.
            answer = (_decode(answer) if entry.get("encoding") == "base64url" else answer.encode()).hex()
    return json.dumps(answer)


def _value(loaded: Vcon, at: str, name: str, way: str) -> object:
    if not at:
        return getattr(loaded, f"get_{name}")() if name in ("extensions", "critical") else getattr(loaded, name)
    if way == "get_party_objects":
        return getattr(loaded.get_party_objects()[int(at.rpartition("/")[2])], name, None)
    if way != "Dialog":
        return object_at(loaded, at).get(name)
    need("parties" in object_at(loaded, at) or name == "type", "Dialog demands parties")
    dialog = Dialog(**{"parties": None} | object_at(loaded, at))
    if name == "type":
        return " ".join(
            kind for kind in ("text", "recording", "transfer", "incomplete") if getattr(dialog, f"is_{kind}")()
        )
    return getattr(dialog, f"get_{name}")() if name in ("session_id", "content_hash") else getattr(dialog, name, None)


def _find(loaded: Vcon, at: str, name: str, wanted: str, way: str) -> list[int]:
    if at == "/parties":
        return [index for index in [loaded.find_party_index(name, wanted)] if index is not None]
    if way == "find_dialog":
        # It hands back a copy, so the index is that of the dialog with the same type.
        kinds = [dialog["type"] for dialog in loaded.dialog]
        return [kinds.index(dialog.type) for dialog in [loaded.find_dialog(name, wanted)] if dialog]
    if at == "/dialog":
        found = loaded.find_dialogs_by_type(wanted)
    else:
        found = [(loaded.find_analysis_by_type if at == "/analysis" else loaded.find_attachment_by_purpose)(wanted)]
    return [object_at(loaded, at).index(element) for element in found if element is not None]


def sign(document: bytes, key: str, way: str = "") -> str:
    loaded = Vcon.build_from_json(document.decode())
    loaded.sign(load_pem_private_key(key.encode(), None) if way == "RSAPrivateKey" else key.encode())
    return loaded.to_json()


def verify(document: bytes, certificate: str, way: str = "") -> str:
    key = x509.load_pem_x509_certificate(certificate.encode()).public_key()
    loaded = Vcon.build_from_json(document.decode())
    if not loaded.verify(
        key if way == "RSAPublicKey" else key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)
    ):
        raise ValueError("verify returned False")
    return loaded.to_json()


def hash(document: bytes, way: str = "") -> str:
    # Before 0.9.5 only a Dialog can hash.
    if way or not hasattr(vcon, "compute_content_hash"):
        body = document.decode() if way == "calculate_content_hash-text" else document
        return Dialog("recording", None, None, body=body).calculate_content_hash()
    return vcon.compute_content_hash(document)


def fetch(document: bytes, anchor: str) -> bytes:
    dialog = Dialog(**Vcon.build_from_json(document.decode()).dialog[0])
    with _file(anchor.encode()) as bundle:
        os.environ.update(REQUESTS_CA_BUNDLE=bundle, no_proxy="127.0.0.1")
        if dialog.is_external_data_changed():
            raise ValueError("is_external_data_changed returned True")
        dialog.to_inline_data()
    return _decode(dialog.body)


def build(document: bytes, way: str = "") -> str:
    # There is no call that sets the subject, and build_new takes no host.
    story = translated(story_in(document, "created", "saved", "extensions", "critical", "tags", "terse"))
    story = with_datetimes(story) if way == "datetime" else story
    built = Vcon.build_new(story.get("created"))
    _add_people(built, story)
    if "saved" in story:
        built.set_updated_at(story["saved"])
        built = Vcon.build_from_json(built.to_json())
    for word, kind in (("extensions", "extension"), ("critical", "critical")):
        # What is to be removed again is added first.
        for name in ["mistaken"] * (way == f"remove_{kind}") + story[word]:
            getattr(built, f"add_{kind}")(name)
        for name in set(getattr(built, f"get_{word}")()).difference(story[word]):
            getattr(built, way)(name)
    _add_the_rest(built, story, way)
    return built.to_json()


def append(document: bytes, addition: Fields, way: str = "") -> str:
    loaded, story = Vcon.build_from_json(document.decode()), translated(addition)
    _add_people(loaded, story)
    _add_the_rest(loaded, story, way)
    return loaded.to_json()


def permit(document: bytes, purpose: str) -> None:
    if not Vcon.build_from_json(document.decode()).check_lawful_basis_permission(purpose):
        raise ValueError("check_lawful_basis_permission returned False")


def extend(document: bytes, extension: str, data: Fields) -> str:
    loaded, body = Vcon.build_from_json(document.decode()), data["body"]
    indices = {"party_index": data.get("party"), "dialog_index": data["dialog"]}
    if extension == "lawful_basis":
        # These two members are taken as the library's own objects.
        if "registry" in body:
            body["registry"] = RegistryInfo.from_dict(body["registry"])
        if "proof_mechanisms" in body:
            body["proof_mechanisms"] = [ProofMechanism.from_dict(each) for each in body["proof_mechanisms"]]
        loaded.add_lawful_basis_attachment(**body, **indices)
    else:
        need(extension == "wtf_transcription", f"there is no call for {extension}")
        loaded.add_wtf_transcription_attachment(**body, **indices)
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
    elif way == "add_external_data" and "url" in fields:
        with _served(_bytes_of(fields), fields["mediatype"]):
            external = fields.pop("url"), fields.pop("filename", None), fields.pop("mediatype")
            dialog = _dialog(kind, fields)
            dialog.add_external_data(*external)
        built.add_dialog(dialog)
    elif way == "to_inline_data" and "data" in fields:
        with _served(_bytes_of(fields), fields.pop("mediatype")):
            dialog = _dialog(kind, fields | {"url": "https://media.invalid/stored"})
            dialog.to_inline_data()
        built.add_dialog(dialog)
    else:
        fields = _arguments(fields, is_terse)
        name = way.removeprefix("set_")
        later = fields.pop(name, None) if way.startswith("set_") else None
        dialog = _dialog(kind, fields)
        if later:
            getattr(dialog, way)(later)
        built.add_dialog(dialog)


@contextmanager
def _served(content: bytes, media_type: str) -> Iterator[None]:
    """Stand in for the server of a scenario's URL, which does not exist, for the calls that fetch what they add."""

    def send(_session: object, request: requests.PreparedRequest, **_: object) -> requests.Response:
        response = requests.Response()
        response.status_code, response.raw, response.url = 200, io.BytesIO(content), request.url or ""
        response.headers["Content-Type"] = media_type
        return response

    with mock.patch.object(requests.Session, "send", send):
        yield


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
        fields["content_hash"] = hash(_bytes_of(fields))
    elif "data" in fields:
        fields.update(body=_encode(fields.pop("data")), encoding="base64url")
    elif "json" in fields:
        fields.update(body=fields.pop("json"), encoding="json")
    elif "text" in fields:
        fields.update(body=fields.pop("text"), **({} if is_terse else {"encoding": "none"}))
    return fields
