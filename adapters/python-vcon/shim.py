"""py-vcon (PyPI `python-vcon` 0.6.0) through its public calls. It has no validator."""

import asyncio
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import vcon.security
from vcon import Vcon

sys.path.append(str(Path(__file__).parents[1] / "shared"))
from scenario import Fields, fit, need, story_in, translated

# The library makes each uuid from its caller's host name.
HOST = "example.com"


@contextmanager
def _refusals() -> Iterator[None]:
    """Its refusals have no common base, and some are an Exception or AttributeError with a message of its own."""
    try:
        yield
    except Exception as error:
        kind = type(error)
        is_worded = kind is Exception or (kind is AttributeError and getattr(error, "name", None) is None)
        if is_worded or kind.__module__.startswith(("vcon", "jose", "cryptography")):
            raise ValueError(f"{kind.__name__}: {error}") from None
        raise


def _load(document: bytes) -> Vcon:
    loaded = Vcon()
    loaded.loads(document.decode())
    return loaded


@_refusals()
def roundtrip(document: bytes) -> str:
    return _load(document).dumps()


@_refusals()
def read(document: bytes, question: str, at: str, content: str) -> str:
    loaded = _load(document)
    if question == "uuid":
        return json.dumps(loaded.uuid)
    need(question in ("body", "hash") and at.startswith("/dialog/"), f"there is no call for {question} there")
    index = int(at.removeprefix("/dialog/"))
    if question == "body":
        body = loaded.decode_dialog_inline_body(index)
        return json.dumps((body.encode() if isinstance(body, str) else body).hex())
    need(loaded.dialog[index]["type"] == "recording", "it checks the hashes only of recordings")
    try:
        loaded.verify_dialog_external_recording(index, bytes.fromhex(content))
    except vcon.InvalidVconHash:
        return json.dumps(False)
    return json.dumps(True)


def migrate(document: bytes, to: str) -> str:
    need(to == "0.0.2", "it migrates only to 0.0.2")
    return roundtrip(document)


@_refusals()
def sign(document: bytes, key: str, chain: list[str]) -> str:
    loaded = _load(document)
    loaded.sign(key, chain)
    return loaded.dumps()


@_refusals()
def verify(document: bytes, anchor: str) -> str:
    loaded = _load(document)
    loaded.verify([anchor])
    return loaded.dumps(signed=False)


@_refusals()
def encrypt(document: bytes, certificate: str) -> str:
    loaded = _load(document)
    loaded.encrypt(certificate)
    return loaded.dumps()


@_refusals()
def decrypt(document: bytes, key: str, certificate: str) -> str:
    loaded = _load(document)
    loaded.decrypt(key, certificate)
    return loaded.dumps()


def hash(document: bytes) -> str:
    return vcon.security.build_content_hash_token("sha512", vcon.security.sha_512_hash(document))


@_refusals()
def fetch(document: bytes, anchor: str) -> bytes:
    loaded = _load(document)
    need(loaded.dialog[0]["type"] == "recording", "it fetches only recordings")
    os.environ["no_proxy"] = "127.0.0.1"
    with tempfile.TemporaryDirectory() as folder:
        (bundle := Path(folder, "anchor.pem")).write_text(anchor)
        return asyncio.run(loaded.get_dialog_external_recording(0, {"verify": str(bundle)}))


def _source(document: bytes, anchor: str | None) -> Vcon:
    loaded = _load(document)
    if "signatures" in json.loads(document):
        loaded.verify([anchor])
    return loaded


@_refusals()
def amend(document: bytes, analysis: Fields, anchor: str | None = None) -> str:
    amended = asyncio.run(_source(document, anchor).create_amended({}))
    _add_analysis(amended, analysis)
    return amended.dumps()


@_refusals()
def redact(
    document: bytes,
    type: str,
    remove: list[str],
    key: str | None = None,
    chain: list[str] | None = None,
    anchor: str | None = None,
) -> str:
    paths = [[int(step) if step.isdigit() else step for step in pointer.split("/")[1:]] for pointer in remove]
    # What to leave is the caller's choice. An empty element keeps the indexes of the others.
    edits = [
        ("setpath(%s; {})" if isinstance(path[-1], int) else "delpaths([%s])") % json.dumps(path) for path in paths
    ]
    options = {"jq_redaction_query": " | ".join(edits), "redaction_type_label": type, "uuid_domain": HOST}
    redacted = asyncio.run(_source(document, anchor).jq_redaction(options))
    if key:
        redacted.sign(key, chain)
    return redacted.dumps()


@_refusals()
def build(document: bytes, way: str = "") -> str:
    # There is no call that sets updated_at, or adds a tag or an extension.
    story = translated(story_in(document, "host", "created", "subject", "terse"))
    built = Vcon()
    built.set_uuid(story.get("host", HOST))
    if "created" in story:
        built.set_created_at(story["created"])
    if "subject" in story:
        built.set_subject(story["subject"])
    return _with(built, story, way).dumps()


@_refusals()
def append(document: bytes, addition: Fields, way: str = "") -> str:
    loaded = _load(document)
    need(not addition["tags"], "there is no call that adds a tag")
    return _with(loaded, translated(addition), way).dumps()


def _with(built: Vcon, story: Fields, way: str) -> Vcon:
    for person in story["people"]:
        fit(person, "add_party", Vcon.PARTIES_OBJECT_STRING_PARAMETERS)
        if way == "set_party_parameter" and person:
            index = -1
            for name, value in person.items():
                index = built.set_party_parameter(name, value, index)
        else:
            built.add_party(person)
    for exchange in story["exchanges"]:
        _add_dialog(built, exchange, way)
    for file in story["files"]:
        takes = "text", "data", "start", "party", "mediatype", "filename"
        fit(file, "add_attachment_inline", takes, ("start", "party"))
        media = file.get("mediatype"), file.get("filename")
        built.add_attachment_inline(_bytes_of(file), file["start"], file["party"], *media)
    for analysis in story["analyses"]:
        need(analysis.keys() & {"text", "json"} and "url" not in analysis, "add_analysis takes inline text or JSON")
        if "text" in analysis:
            # Its default encoding is json, so text has to be named even in a terse scenario.
            _add_analysis(built, {"body": analysis.pop("text"), "encoding": "none", **analysis})
        elif way == "add_analysis_transcript":
            (index,), kind = analysis.pop("dialog"), analysis.pop("type")
            built.add_analysis_transcript(index, analysis.pop("json"), analysis_type=kind, **analysis)
        else:
            encoding = {} if "terse" in story else {"encoding": "json"}
            # The call declares its body to be a string.
            _add_analysis(built, {"body": json.dumps(analysis.pop("json")), **encoding, **analysis})
    return built


def _add_analysis(built: Vcon, fields: Fields) -> None:
    fit(fields, "add_analysis", demands=["dialog"])
    built.add_analysis(fields.pop("dialog"), fields.pop("type"), **fields)


def _add_dialog(built: Vcon, fields: Fields, way: str) -> None:
    kind = fields.pop("type")
    need(fields.keys() & {"text", "data"}, "each call that adds a dialog demands content")
    fit(fields, "each call that adds a dialog", demands=("start", "duration", "parties"))
    need("mediatype" in fields or "url" in fields, "an inline dialog demands a media type")
    when_and_who = [fields.pop(name) for name in ("start", "duration", "parties")]
    media = fields.pop("mediatype", None), fields.pop("filename", None)
    caller = {"originator": fields.pop("originator", None)} if way == "originator" and kind != "text" else {}
    if kind == "text":
        need("text" in fields and "url" not in fields, "a text dialog is inline text")
        built.add_dialog_inline_text(fields.pop("text"), *when_and_who, *media)
    elif "url" in fields:
        built.add_dialog_external_recording(_bytes_of(fields), *when_and_who, fields.pop("url"), *media, **caller)
    else:
        built.add_dialog_inline_recording(_bytes_of(fields), *when_and_who, *media, **caller)
    for name, value in fields.items():
        built.set_dialog_parameter(name, value, len(built.dialog) - 1)


def _bytes_of(fields: Fields) -> bytes:
    return fields.pop("data") if "data" in fields else fields.pop("text").encode()
