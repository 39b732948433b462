"""pydantic-vcon through its public calls. Its ValidationError is a ValueError."""

import sys
from pathlib import Path

from pydantic_vcon import Analysis, Attachment, Dialog, Party, VCon

sys.path.append(str(Path(__file__).parents[1] / "shared"))
from scenario import fit, need, read, with_body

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


def build(document: bytes) -> str:
    story = read(document, purpose="type")
    need("host" not in story, "build_new takes no host")
    for exchange in story["exchanges"]:
        need(
            exchange["type"] != "incomplete" or "disposition" in exchange, "an incomplete Dialog demands a disposition"
        )
    built = VCon.build_new()
    for word, name in (("subject", "subject"), ("created", "created_at"), ("saved", "updated_at")):
        if word in story:
            setattr(built, name, story[word])
    for part, (model, add) in PARTS.items():
        demanded = [name for name, field in model.model_fields.items() if field.is_required()]
        for fields in map(with_body, story[part]):
            add(built, model(**fit(fields, model.__name__, model.model_fields, demanded)))
        if part == "people" and "saved" in story:
            built = VCon.build_from_json(built.to_json())
    return built.to_json()
