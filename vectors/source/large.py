"""Vectors of real sizes. Only their recipes are committed.

Each is a small vector of the same draft with more content. No revision sets a size that a reader has to take, so
refusing one is a warning.
"""

import hashlib
import json
import struct
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from conformance.vectors.manifest import LayoutName
from conformance.vectors.recipes import NUMBER, BytesRecipe, Wrapping, follow, wrap
from vectors.source import jose
from vectors.source.case import Case
from vectors.source.core04.bases import content_hash, wav
from vectors.source.edits import serialise
from vectors.source.forms.encrypted import jwe_in
from vectors.source.forms.signed import canonical, jws_in

_BODY = "/dialog/0/body"
# Stands where the large part goes.
_HOLE = "@large@"
_LAYOUTS = {layout.name: layout for layout in jose.LAYOUTS}


def large_cases(cases: Mapping[str, Case]) -> Iterator[Case]:
    """The large vectors of a revision, given its other ones by id."""
    recording = cases["base.recording"]
    hollow = _with_body(recording.document)
    long_call = _recording(serialise(hollow), 10_000_000)
    yield _large(recording, "dialog.body.large", "An inline recording of 10 MB", _BODY, long_call)
    yield from _many_dialogs(cases["base.text"])

    append = cases["append.analysis.first"]
    beside = Case("append.analysis.beside-recording", "An analysis of a recording", recording.document, recording.data)
    beside.pointer, beside.twin, beside.fields = recording.pointer, append, append.fields
    yield beside
    yield _large(beside, "append.analysis.beside-large", "An analysis of a recording of 10 MB", _BODY, long_call)

    if plain := cases.get("hash.text"):
        noise = _finished(BytesRecipe("vCon", noise=200_003))
        facts = tuple(replace(fact, one_of=(content_hash(follow(noise)),)) for fact in plain.fields["facts"])
        yield _large(plain, "hash.large", "Bytes that fill no whole number of blocks", "", noise).using(facts=facts)
    yield from _protected(cases, _recording(canonical(hollow), 400_000))


def _many_dialogs(text: Case) -> Iterator[Case]:
    def chat(count: int) -> BytesRecipe:
        dialog = json.dumps(text.document["dialog"][0] | {"body": f"Message {NUMBER.decode()}"})
        document = text.document | {"dialog": [_HOLE, text.document["dialog"][0]]}
        if "sessions" in document:
            document["sessions"] = [document["sessions"][0] | {"dialog": list(range(count))}]
        return _inside(serialise(document), BytesRecipe(f"{dialog}, ", copies=count - 1), f'"{_HOLE}", '.encode())

    data = follow(chat(3))
    yield (few := Case("vcon.dialog.three", "Three text messages", json.loads(data), data, "/dialog", twin=text))
    yield _large(few, "vcon.dialog.thousand", "A thousand text messages", "/dialog", chat(1000))


def _protected(cases: Mapping[str, Case], call: BytesRecipe) -> Iterator[Case]:
    signed, encrypted = cases["jws.text"], cases["jwe.text"]
    inner = _large(cases["base.recording"], "jws.inner.large", "The content of a large signed form", _BODY, call)
    yield inner.using(operations=())
    yield _large(cases["sign.recording"], "sign.large", "A recording to sign", _BODY, call)

    forms = {name: _signed(call, _LAYOUTS[name]) for name in signed.layouts}
    yield _large(signed, "jws.payload.large", "A signed recording", "/payload", forms).using(inner=inner.id)
    yield _large(cases["encrypt.text"], "encrypt.large", "A signed recording to encrypt", "/payload", forms)

    # The draft's own layout for the encrypted form holds its own one for the signed form.
    inside = {name: forms[name] for name in encrypted.layouts} | {next(iter(encrypted.layouts)): _first(forms)}
    sealed = {name: _encrypted(form, _LAYOUTS[name]) for name, form in inside.items()}
    large = _large(encrypted, "jwe.plaintext.large", "A signed and encrypted recording", "/ciphertext", sealed)
    yield large.using(inner="jws.payload.large")


def _large(
    twin: Case, id: str, summary: str, pointer: str, made_by: BytesRecipe | dict[LayoutName, BytesRecipe]
) -> Case:
    """A form has a recipe for each header layout, and its own comes first."""
    layouts = made_by if isinstance(made_by, dict) else {}
    recipe = made_by if isinstance(made_by, BytesRecipe) else _first(made_by)
    case = Case(id, summary, None, recipe.sha256.encode(), pointer, section=twin.section, twin=twin, fields=twin.fields)
    case.layouts = dict.fromkeys(layouts, b"")
    return case.using(severity="warning", recipe=recipe, other_recipes=dict(list(layouts.items())[1:]))


def _first(recipes: dict[LayoutName, BytesRecipe]) -> BytesRecipe:
    return next(iter(recipes.values()))


def _with_body(document: dict[str, Any]) -> dict[str, Any]:
    return document | {"dialog": [document["dialog"][0] | {"body": _HOLE}]}


def _recording(hollow: bytes, frames: int) -> BytesRecipe:
    """A vCon whose body is a WAV file of noise."""
    empty = wav(frames=0)
    header = empty[:4] + struct.pack("<I", len(empty) - 8 + frames) + empty[8:-4] + struct.pack("<I", frames)
    file = BytesRecipe("recording", noise=frames, wrappings=(Wrapping(before=header.decode("latin-1")),))
    return _inside(hollow, file, _HOLE.encode(), Wrapping(base64url=True))


def _signed(inner: BytesRecipe, layout: jose.Layout) -> BytesRecipe:
    form = jws_in(layout, follow(inner))
    return _inside(serialise(form), inner, form["payload"].encode(), Wrapping(base64url=True))


def _encrypted(inner: BytesRecipe, layout: jose.Layout) -> BytesRecipe:
    form = jwe_in(layout, follow(inner))
    sealing = Wrapping(jose.encryption_key(jose.ENC).hex(), jose.decode(form["iv"]).hex(), base64url=True)
    assert wrap(follow(inner), sealing) == form["ciphertext"].encode()
    return _inside(serialise(form), inner, form["ciphertext"].encode(), sealing)


def _inside(whole: bytes, inner: BytesRecipe, part: bytes, wrapping: Wrapping | None = None) -> BytesRecipe:
    """The recipe for `whole`, with what `inner` and `wrapping` give in the place of `part`."""
    before, after = (each.decode("latin-1") for each in whole.split(part))
    outermost = replace(wrapping or Wrapping(), before=before, after=after)
    return _finished(replace(inner, wrappings=(*inner.wrappings, outermost)))


def _finished(recipe: BytesRecipe) -> BytesRecipe:
    data = follow(recipe)
    return replace(recipe, size=len(data), sha256=hashlib.sha256(data).hexdigest())
