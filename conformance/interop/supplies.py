"""The scenarios, media and keys that an organiser supplies. They are handed in like a team's answers."""

import json
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from conformance.documents.forms.model import Keyring
from conformance.drafts.draft import Draft
from conformance.extensions.discovery import get_draft
from conformance.interop.folder import LITTER, plain_file
from conformance.interop.open_points import is_self_signed
from conformance.interop.participants import Participant
from conformance.results.log import Implementation
from conformance.runner.calls import requests_for
from conformance.transports.discovery import find_target
from conformance.transports.interface import Adapter, Answer
from conformance.util import limits, stored
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean, quote
from conformance.validator.document import Validator
from conformance.vectors import identities
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import golden_set

# No team can have this name.
ORGANISER = ""
_SCENARIO_FORMAT = "vcon-conformance-scenario"
_SCENARIO, _KEY, _CHAIN = ".scenario", ".key.pem", ".chain.pem"
_LISTS = ("people", "exchanges", "files", "analyses")
_MEDIA_BYTES = 16 * limits.MIB
_SESSION = "local remote"
# The members of each kind of object in a scenario, by the member that holds it. docs/operations.md explains them.
WORDS = {
    "": "format version people exchanges files analyses subject created host saved extensions critical tags terse"
    " channel_changes",
    "tags": "name value",
    "channel_changes": "at channel during people",
    "people": "phone email sip did passport name checked_by position address id nature organization department",
    "address": " ".join(get_draft().objects["civicaddress"].parameters),
    "exchanges": "kind at seconds among channels started_by content message_id application session sessions events"
    " reason segments part_of moved by to from_call consultation to_call",
    "session": _SESSION,
    "sessions": _SESSION,
    "events": "who at action key",
    "files": "purpose content at from during",
    "analyses": "kind content vendor product schema of_exchanges of_files",
    "content": "text hex json file media_type name stored_at",
}


def outside_task(name: str, summary: str, draft: Draft, identity: str | None) -> Vector:
    """A task that is no golden vector. It is about its whole document, and states no facts."""
    section = draft.root.section
    return Vector(
        id=name, file=name, summary=summary, section=section, pointer="", valid=True, expect="accept", identity=identity
    )


def supplied_tasks(organiser: Participant, draft: Draft, operation: str) -> Iterator[tuple[Vector, bytes]]:
    """A task of `build` for each scenario, and one of `sign` and of `encrypt` for each key."""

    def task(name: str, summary: str, identity: str | None = None) -> Vector:
        return outside_task(f"supplied.{name}", summary, draft, identity)

    if operation == "build":
        for name, data in _having(organiser, _SCENARIO):
            yield task(name, f"The organiser's scenario {name}"), data
    elif operation in ("sign", "encrypt"):
        for name, identity in supplied_identities(organiser).items():
            data = golden_set(draft).data[f"{operation}.text"]
            yield task(f"{operation}.{name}", f"With the organiser's key {name}", identity), data


def supplied_identities(organiser: Participant) -> dict[str, str]:
    """By the name of its files, each key under the name by which a vector can refer to it."""
    chains = dict(_having(organiser, _CHAIN))
    return {name: identities.adopt(key, chains.get(name, b"")) for name, key in _having(organiser, _KEY)}


def _having(organiser: Participant, ending: str) -> list[tuple[str, bytes]]:
    answers = sorted(organiser.answers.items())
    return [(name.removesuffix(ending), each.document or b"") for name, each in answers if name.endswith(ending)]


def as_organiser(supplied: dict[str, bytes], source: str = "") -> Participant:
    claims = Implementation(ORGANISER, "", ORGANISER, "supplies", "", (), (), (), (), {})
    return Participant(claims, {name: Answer("ok", data) for name, data in supplied.items()}, source=source)


def read_supplies(folder: Path, timeout: float, warn: Callable[[str], object]) -> Participant:
    """Raises SetupError for a task that the reference cannot do, so that no team is blamed for the organiser's slip."""
    if not folder.is_dir():
        raise SetupError(f"{folder} is not a folder")
    supplied: dict[str, bytes] = {}
    used: list[Path] = []
    entries = sorted(each for each in folder.iterdir() if not LITTER.fullmatch(each.name))
    for path in entries:
        name = path.name.lower()
        if name.endswith(_SCENARIO) or (name.endswith(".json") and stored.is_ours(path, _SCENARIO_FORMAT)):
            if (name := path.stem.lower() + _SCENARIO) in supplied:
                raise SetupError(f"{folder} has two scenarios with the name {path.stem.lower()}")
            used.append(path)
            supplied[name] = _scenario(path, used)
        elif name.endswith((_KEY, _CHAIN)):
            used.append(path)
            supplied[name] = stored.read_bytes(plain_file(path)).replace(b"\r\n", b"\n")
    if not supplied:
        raise SetupError(f"{folder} holds no NAME{_SCENARIO}, and no NAME{_KEY} with a NAME{_CHAIN}")
    organiser = as_organiser(supplied, folder.name)
    keys, chains = (dict(_having(organiser, ending)) for ending in (_KEY, _CHAIN))
    for name in sorted(keys.keys() | chains.keys()):
        if name not in keys or name not in chains:
            raise SetupError(f"{folder} needs both {name}{_KEY} and {name}{_CHAIN}, from the leaf to the root")
        try:
            key = identities.keyring_of(identities.adopt(keys[name], chains[name])).keys[0]
            if key["kty"] != "RSA":
                raise SetupError("the tasks use RS256 and RSA-OAEP, so give an RSA key of 2048 bits or more")
        except SetupError as error:
            raise SetupError(f"{folder / name}{_KEY} and its chain: {error}") from None
    with find_target("reference").adapter(timeout) as reference:
        _try_out(organiser, reference, folder, warn)
    names = sorted({Path(os.path.relpath(each, folder)) for each in used})
    warn(f"Supplied from {folder}: {', '.join(each.as_posix() for each in names)}")
    if ignored := sorted({each.name for each in entries} - {each.parts[0] for each in names}):
        kinds = f"NAME{_SCENARIO}, the files that one names, NAME{_KEY} and NAME{_CHAIN}"
        warn(f"Ignored in {folder}: {', '.join(ignored)}. Only these are used: {kinds}.")
    return organiser


def _try_out(organiser: Participant, reference: Adapter, folder: Path, warn: Callable[[str], object]) -> None:
    draft = get_draft()
    for operation in ("build", "sign", "encrypt"):
        for task, data in supplied_tasks(organiser, draft, operation):
            name = task.id.removeprefix("supplied.").removeprefix(f"{operation}.")
            with requests_for(operation, draft.name) as make_request:
                answer = reference.call(make_request(task, data))
            trouble = answer.message or answer.outcome
            if answer.outcome == "ok":
                report = Validator(draft, keyring=keyring_for(task, operation)).validate(answer.document or b"")
                trouble = "; ".join(f"{each.pointer}: {each.message}" for each in report.errors)
                doubts = [each.distrust for each in report.signatures]
                if (
                    operation == "sign"
                    and task.identity
                    and is_self_signed(identities.keyring_of(task.identity).certificates[0])
                ):
                    doubts.append("its first certificate is self-signed")
                for distrust in filter(None, doubts):
                    warn(f"No verifier will be blamed for refusing the chain of {name}: {distrust}")
            if trouble:
                raise SetupError(f"{folder}: the reference cannot {operation} with {name}: {trouble}")


def keyring_for(task: Vector, operation: str) -> Keyring | None:
    """What opens the output of a task. A signature is held against the root of the task's chain."""
    keyring = identities.keyring_of(task.identity) if task.identity else None
    return keyring._replace(anchors=keyring.certificates[-1:]) if keyring and operation == "sign" else keyring


def _scenario(path: Path, used: list[Path]) -> bytes:
    """The scenario as an implementation gets it, with its media inside. Their files are added to `used`."""
    told = stored.load(plain_file(path), dict[str, Any], _SCENARIO_FORMAT, 2)
    scenario: dict[str, Any] = {"version": 1} | {name: [] for name in _LISTS} | told
    for kind, pointer, element in objects_in(scenario):
        for word in (each for each in element if each not in WORDS[kind].split()):
            hint = (
                did_you_mean(word, WORDS[kind].split()) or f"; the members there are {WORDS[kind].replace(' ', ', ')}"
            )
            raise SetupError(f"{path}: a scenario has no member {quote(word)} in {pointer or 'its top level'}{hint}")
        if "file" in element:
            used.append(media := _media_file(path, element.pop("file")))
            element |= _media(media, str(element.get("media_type")))
    return json.dumps(scenario).encode()


def objects_in(scenario: dict[str, Any]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each object of a scenario, with its key in WORDS and its pointer."""
    found: list[tuple[str, str, Any]] = [("", "", scenario)]
    for kind, pointer, value in found:
        if isinstance(value, dict):
            yield kind, pointer, value
            found += ((word, f"{pointer}/{word}", each) for word, each in value.items() if word in WORDS)
        elif isinstance(value, list):
            found += ((kind, f"{pointer}/{index}", each) for index, each in enumerate(value))


def _media_file(scenario: Path, name: object) -> Path:
    path = scenario.parent / str(name).replace("\0", "")
    if not Path(os.path.realpath(path)).is_relative_to(scenario.parent.resolve()) or not path.is_file():
        raise SetupError(f"{scenario}: {quote(name, 200)} is not a file within its folder")
    return path


def _media(path: Path, media_type: str) -> dict[str, str]:
    data = stored.read_bytes(plain_file(path, _MEDIA_BYTES))
    text = data.decode(errors="replace")
    is_text = media_type.lower().startswith(("text/", "message/", "multipart/")) and text.encode() == data
    return {"text": text} if is_text else {"hex": data.hex()}
