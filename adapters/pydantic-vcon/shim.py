"""pydantic-vcon through its public calls. Its ValidationError is a ValueError."""

import json
import sys
from datetime import datetime
from pathlib import Path

from pydantic_vcon import Analysis, Attachment, Dialog, Party, VCon

sys.path.append(str(Path(__file__).parents[1] / "shared"))
from scenario import Fields, fit, need, story_in, translated, with_body
from walking import object_at

# Each part of a scenario, with its model and the call that adds it.
PARTS = {
    "people": (Party, VCon.add_party),
    "exchanges": (Dialog, VCon.add_dialog),
    "files": (Attachment, VCon.add_attachment),
    "analyses": (Analysis, VCon.add_analysis),
}


def validate(document: bytes) -> None:
    valid, errors = VCon.build_from_json(document.decode()).is_valid()
    if not valid:
        raise ValueError("; ".join(errors))


def roundtrip(document: bytes) -> str:
    return VCon.build_from_json(document.decode()).to_json()


def read(document: bytes, question: str, at: str, name: str) -> str:
    loaded = VCon.build_from_json(document.decode())
    if question == "uuid":
        return json.dumps(loaded.uuid)
    if question == "tag":
        return json.dumps(loaded.get_tag(name))
    need(question in ("instant", "parties", "originator", "transfer"), f"there is no call for {question}")
    owner = object_at(loaded, at)
    if question == "instant":
        need(isinstance(date := getattr(owner, name), datetime), f"{name} stays a string")
        return json.dumps(date.timestamp())
    if question == "parties":
        indices = owner.parties
        is_plain = isinstance(indices, list) and all(isinstance(index, int) for index in indices)
        need(is_plain and len(set(indices)) == len(indices), "there is no call that lists each party once")
        return json.dumps([loaded.parties[index].tel for index in indices])
    if question == "originator":
        need(owner.originator is not None, "there is no call for an originator that is implied")
        return json.dumps(loaded.parties[owner.originator].tel)
    index = getattr(owner, "target_dialog" if name == "target" else name)
    if index is None:
        return json.dumps(None)
    return json.dumps(loaded.parties[index].tel if name.startswith("transfer") else loaded.dialog[index].duration)


def build(document: bytes) -> str:
    # build_new takes no host.
    story = translated(story_in(document, "subject", "created", "saved", "tags", "terse"), purpose="type")
    built = VCon.build_new()
    for word, name in (("subject", "subject"), ("created", "created_at"), ("saved", "updated_at")):
        if word in story:
            setattr(built, name, story[word])
    for part in PARTS:
        _add(built, story, part)
        if part == "people" and "saved" in story:
            built = VCon.build_from_json(built.to_json())
    return _tagged(built, story).to_json()


def append(document: bytes, addition: Fields) -> str:
    loaded, story = VCon.build_from_json(document.decode()), translated(addition, purpose="type")
    for part in PARTS:
        _add(loaded, story, part)
    return _tagged(loaded, story).to_json()


def _tagged(built: VCon, story: Fields) -> VCon:
    for tag in story["tags"]:
        built.add_tag(tag["name"], tag["value"])
    return built


def _add(built: VCon, story: Fields, part: str) -> None:
    model, add = PARTS[part]
    demanded = [name for name, field in model.model_fields.items() if field.is_required()]
    for fields in (with_body(each, "terse" in story) for each in story[part]):
        is_incomplete = model is Dialog and fields["type"] == "incomplete"
        need(not is_incomplete or "disposition" in fields, "an incomplete Dialog demands a disposition")
        add(built, model(**fit(fields, model.__name__, model.model_fields, demanded)))
