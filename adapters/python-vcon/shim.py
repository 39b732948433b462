"""py-vcon (PyPI `python-vcon` 0.6.0) through its public calls. It has no validator."""

import asyncio
import io
import json
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import datetime
from email.utils import format_datetime, formataddr, formatdate
from pathlib import Path

import vcon.security
from vcon import Vcon

sys.path.append(str(Path(__file__).parents[1] / "shared"))
from scenario import Fields, fit, need, story_in, translated, with_datetimes
from walking import object_at

# The library makes each uuid from its caller's host name.
HOST = "example.com"
# By way, the other forms in which its calls take a time.
_TIMES = {
    "datetime": lambda moment: moment,
    "epoch": datetime.timestamp,
    "rfc2822": lambda moment: formatdate(moment.timestamp()),
}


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


@contextmanager
def _files(*texts: str) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(number)) for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        yield list(map(str, paths))


def _pems(way: str, *texts: str) -> AbstractContextManager[Sequence[str]]:
    """Each call takes a key or certificate as PEM text, or as the name of a file."""
    return _files(*texts) if way == "pem_files" else nullcontext(texts)


@_refusals()
def roundtrip(document: bytes, way: str = "") -> str | bytes:
    loaded = Vcon()
    if way == "dumpd":
        loaded.loadd(json.loads(document))
        return json.dumps(loaded.dumpd())
    if way in ("add_group_object", "set_redacted"):
        # The reference to other vCons is taken out, and put back by the call that is made for it.
        members = json.loads(document)
        group, redacted = members.pop("group", []), members.pop("redacted", None)
        loaded.loadd(members | {"group": []} if group else members)
        for each in group:
            loaded.add_group_object(each["uuid"])
        if redacted:
            loaded.set_redacted(redacted["uuid"], redacted["type"])
        return loaded.dumps()
    if way == "dump-stream":
        loaded.load(io.StringIO(document.decode()))
        loaded.dump(saved := io.StringIO(), indent=2)
        return saved.getvalue()
    if way == "dump":
        with _files(document.decode(), "") as (source, target):
            loaded.load(source)
            loaded.dump(target)
            return Path(target).read_bytes()
    return _load(document).dumps()


@_refusals()
def read(document: bytes, question: str, at: str, name: str, content: str, way: str = "") -> str:
    loaded = _load(document)
    if question == "uuid":
        answer = loaded.uuid
    elif question == "prior":
        answer = (getattr(loaded, name) or {}).get("uuid")
    elif question == "find":
        need(at == "/parties", "it finds only parties")
        answer = loaded.find_parties_by_parameter(name, bytes.fromhex(content).decode())
    elif question == "value" and way == "jq":
        (answer,) = loaded.jq(f"getpath({json.dumps(_path(f'{at}/{name}'))})")
    elif question == "value" and way == "jq-named":
        answer = loaded.jq({name: f".{name}"})[name]
    elif question == "value" and not way:
        need(at or name != "updated_at", "there is no accessor for updated_at")
        answer = object_at(loaded, at).get(name) if at else getattr(loaded, name)
    else:
        need(at.startswith("/dialog/") and at.count("/") == 2, f"there is no call for {question} there")
        answer = _of_dialog(loaded, int(at.removeprefix("/dialog/")), question, name, bytes.fromhex(content), way)
    return json.dumps(answer)


def _of_dialog(loaded: Vcon, index: int, question: str, name: str, content: bytes, way: str) -> object:
    kind = loaded.dialog[index]["type"]
    if question == "body":
        body = getattr(loaded, way or "decode_dialog_inline_body")(index)
        body = asyncio.run(body) if way == "get_dialog_body" else body
        return (body.encode() if isinstance(body, str) else body).hex()
    if question == "hash":
        need(kind == "recording", "it checks the hashes only of recordings")
        try:
            loaded.verify_dialog_external_recording(index, content)
        except vcon.InvalidVconHash:
            return False
        return True
    need(question in ("text", "originator", "value") and kind == "text", f"there is no call for {question} there")
    (said,) = asyncio.run(loaded.get_dialog_text(index))
    return loaded.parties[said["party"]]["tel"] if question == "originator" else said[name or "text"]


def _path(pointer: str) -> list[int | str]:
    return [int(step) if step.isdigit() else step for step in pointer.split("/")[1:]]


def migrate(document: bytes, to: str) -> str | bytes:
    need(to == "0.0.2", "it migrates only to 0.0.2")
    return roundtrip(document)


@_refusals()
def sign(document: bytes, key: str, chain: list[str], way: str = "") -> str:
    loaded = _load(document)
    with _pems(way, key, *chain) as (key, *chain):
        loaded.sign(key, chain)
    return loaded.dumps()


@_refusals()
def verify(document: bytes, anchor: str, way: str = "") -> str:
    loaded = _load(document)
    with _pems(way, anchor) as anchors:
        loaded.verify(list(anchors))
    return loaded.dumps(signed=False)


@_refusals()
def encrypt(document: bytes, certificate: str, way: str = "") -> str:
    loaded = _load(document)
    with _pems(way, certificate) as pems:
        loaded.encrypt(*pems)
    return loaded.dumps()


@_refusals()
def decrypt(document: bytes, key: str, certificate: str) -> str:
    loaded = _load(document)
    loaded.decrypt(key, certificate)
    return loaded.dumps()


def hash(document: bytes) -> str:
    return vcon.security.build_content_hash_token("sha512", vcon.security.sha_512_hash(document))


@_refusals()
def fetch(document: bytes, anchor: str, way: str = "") -> bytes:
    loaded = _load(document)
    need(loaded.dialog[0]["type"] == "recording", "it fetches only recordings")
    with _files(anchor) as (bundle,):
        os.environ.update(REQUESTS_CA_BUNDLE=bundle, no_proxy="127.0.0.1")
        if way == "get_dialog_body":
            return asyncio.run(loaded.get_dialog_body(0))
        return asyncio.run(loaded.get_dialog_external_recording(0, {"verify": bundle}))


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
    paths = list(map(_path, remove))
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
    story = with_datetimes(story, _TIMES[way]) if way in _TIMES else story
    built = Vcon()
    built.set_uuid(story.get("host", HOST))
    if "created" in story or way == "set_created_at":
        built.set_created_at(story.get("created"))
    if way == "add_dialog_inline_email_message":
        need(story["exchanges"] and all("name" in each for each in story["people"]), "these are no mails with names")
        for mail in story["exchanges"]:
            built.add_dialog_inline_email_message(_as_mail(story, mail))
        return built.dumps()
    if "subject" in story:
        built.set_subject(story["subject"])
    return _with(built, story, way).dumps()


@_refusals()
def append(document: bytes, addition: Fields, way: str = "") -> str:
    loaded = _load(document)
    need(not addition["tags"], "there is no call that adds a tag")
    return _with(loaded, translated(addition), way).dumps()


def _as_mail(story: Fields, mail: Fields) -> str:
    people = (story["people"][index] for index in mail["parties"])
    sender, receiver, *copied = (formataddr((each["name"], each["mailto"])) for each in people)
    headers = {
        "From": sender,
        "To": receiver,
        "Cc": ", ".join(copied),
        "Subject": story.get("subject"),
        "Date": format_datetime(datetime.fromisoformat(mail["start"])),
        "Message-ID": mail["message_id"],
        "Content-Type": mail["mediatype"],
    }
    return "".join(f"{name}: {value}\r\n" for name, value in headers.items() if value) + "\r\n" + mail["text"]


def _with(built: Vcon, story: Fields, way: str) -> Vcon:
    for person in story["people"]:
        fit(person, "add_party", Vcon.PARTIES_OBJECT_STRING_PARAMETERS)
        if way == "set_party_parameter" and person:
            index = -1
            for name, value in person.items():
                index = built.set_party_parameter(name, value, index)
        elif way == "set_party_tel_url" and person.keys() == {"tel"}:
            built.set_party_tel_url(person["tel"])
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
    if kind == "incomplete":
        # No call is made for this type, so its parameters are set one by one.
        index = built.set_dialog_parameter("type", kind)
        for name, value in fit(fields, "its caller", demands=("start", "parties", "disposition")).items():
            built.set_dialog_parameter(name, value, index)
        return
    need(fields.keys() & {"text", "data"}, "each call that adds a dialog demands content")
    if way == "get_media_type" and "filename" in fields:
        fields["mediatype"] = Vcon.get_media_type(fields["filename"])
    fit(fields, "each call that adds a dialog", demands=("start", "duration", "parties"))
    need("mediatype" in fields or "url" in fields, "an inline dialog demands a media type")
    when_and_who = [fields.pop(name) for name in ("start", "duration", "parties")]
    media = fields.pop("mediatype", None), fields.pop("filename", None)
    caller = {"originator": fields.pop("originator", None)} if way == "originator" and kind != "text" else {}
    if kind == "text":
        need("text" in fields and "url" not in fields, "a text dialog is inline text")
        index = built.add_dialog_inline_text(fields.pop("text"), *when_and_who, *media)
    elif "url" in fields:
        url = fields.pop("url")
        index = built.add_dialog_external_recording(_bytes_of(fields), *when_and_who, url, *media, **caller)
    else:
        built.add_dialog_inline_recording(_bytes_of(fields), *when_and_who, *media, **caller)
        # This call returns the size of the recording.
        index = len(built.dialog) - 1
    for name, value in fields.items():
        built.set_dialog_parameter(name, value, index)


def _bytes_of(fields: Fields) -> bytes:
    return fields.pop("data") if "data" in fields else fields.pop("text").encode()
