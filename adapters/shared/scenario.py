"""A scenario under the names that libraries give their arguments, for the shims that build and append."""

import base64
import json
from collections.abc import Callable, Container, Iterable
from datetime import datetime
from pathlib import Path
from typing import Any

Fields = dict[str, Any]

WORDS = json.loads(Path(__file__).with_name("scenario-words.json").read_bytes())
_TIMES = ("created", "saved", "start", "time")
_ALWAYS = ("format", "version", "people", "exchanges", "files", "analyses")


def story_in(document: bytes, *words: str) -> Fields:
    """The scenario, if the shim has a call for each of its words. `words` has those beside the four lists."""
    story: Fields = json.loads(document)
    return {"tags": [], "extensions": [], "critical": []} | fit(story, "the library", (*_ALWAYS, *words))


def translated(story: Fields, **renamed: str) -> Fields:
    """Content joins its owner, with `text`, `json` or the bytes `data`. `renamed` has the library's own names."""

    def translate(told: Fields, part: str) -> Fields:
        fields = {WORDS[part].get(word, word): value for word, value in told.items()}
        if "content" in fields:
            fields |= translate(fields.pop("content"), "content")
        if "hex" in fields:
            fields["data"] = bytes.fromhex(fields.pop("hex"))
        if part == "exchanges":
            fields["type"] = WORDS["types"][fields["type"]]
        if "party_history" in fields:
            fields["party_history"] = [translate(event, "events") for event in fields["party_history"]]
        return {renamed.get(name, name): value for name, value in fields.items()}

    parts = ("people", "exchanges", "files", "analyses")
    return story | {part: [translate(told, part) for told in story[part]] for part in parts}


def with_datetimes(told: Any, convert: Callable[[datetime], object] = lambda moment: moment) -> Any:
    """A translated story with each time as a datetime, or as what `convert` makes of that."""
    if isinstance(told, list):
        return [with_datetimes(each, convert) for each in told]
    if not isinstance(told, dict):
        return told
    times = {name: convert(datetime.fromisoformat(told[name])) for name in _TIMES if name in told}
    return {name: value if name == "json" else with_datetimes(value, convert) for name, value in told.items()} | times


def with_body(fields: Fields, is_terse: bool = False) -> Fields:
    """For a library that has no hashing and takes a body that its caller has encoded."""
    need("url" not in fields, "the library has no call that hashes given bytes")
    for name, encoding in (("text", "none"), ("json", "json"), ("data", "base64url")):
        if name in fields:
            body = fields.pop(name)
            body = base64.urlsafe_b64encode(body).decode().rstrip("=") if name == "data" else body
            return fields | {"body": body} | ({} if is_terse and name != "data" else {"encoding": encoding})
    return fields


def need(condition: object, otherwise: str) -> None:
    if not condition:
        raise NotImplementedError(otherwise)


def fit(fields: Fields, call: str, takes: Container[str] | None = None, demands: Iterable[str] = ()) -> Fields:
    """The fields, if the call takes them all and demands no other."""
    for name in fields:
        need(takes is None or name in takes, f"{call} takes no {name}")
    for name in demands:
        need(name in fields, f"{call} demands {name}")
    return fields
