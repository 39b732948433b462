"""Tasks as files, for participants who cannot share code, and their answers. What comes back is untrusted."""

import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

import msgspec

from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import get_draft
from conformance.interop.participants import Participant, task_name
from conformance.interop.writing import EXCHANGES, write
from conformance.judge.grading import is_scored
from conformance.operations import KEY_ARGUMENTS, OPERATIONS
from conformance.results.log import Implementation
from conformance.runner.calls import requests_for
from conformance.transports.interface import Answer, Request
from conformance.transports.redaction import as_message
from conformance.util import limits, stored
from conformance.util.errors import SetupError
from conformance.util.text import counted
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet, golden_set, write_new_files

FORMAT = "vcon-conformance-kit"
VERSION = 1
PARTICIPANT_FILE = "participant.toml"
TRANSPORT = "files"
KIT_OPERATIONS = tuple(name for name, operation in OPERATIONS.items() if not operation.needs_server)
_ANSWER = re.compile(r"([a-z]+-[0-9a-f]{16})\.(ok|refused|crash)", re.IGNORECASE)
# What file managers, archivers and editors leave behind.
_LITTER = re.compile(r"\..*|(eh)?thumbs\.db|desktop\.ini|__macosx|@eadir|icon\r|.*(~|zone\.identifier)", re.IGNORECASE)
_TOTAL_BYTES = 512 * limits.MIB
_FORM = """\
# Fill this in, write one file in answers/ for each task that you take on, and send both back.
name = ""
version = ""
drafts = {drafts}
# Add "signed", "encrypted" and "gzip" if validate and roundtrip take them.
forms = ["unsigned"]
"""


class _Form(msgspec.Struct, forbid_unknown_fields=True):
    name: Annotated[str, msgspec.Meta(max_length=100)] = ""
    drafts: list[str] = []
    version: Annotated[str, msgspec.Meta(max_length=100)] = ""
    forms: list[str] = []


def export_kit(folder: Path, drafts: Sequence[str], writers: Sequence[Participant]) -> int:
    """Write the golden tasks, and those of reading what the writers made. Returns how many there are."""
    requests = {task_name(request): request for draft in drafts for request in _requests(draft, writers)}
    files = {f"tasks/{name}": request.document for name, request in requests.items()}
    tasks = [
        {
            "task": name,
            "operation": request.operation,
            "input": f"tasks/{name}",
            "arguments": _arguments(request, files),
        }
        for name, request in sorted(requests.items())
    ]
    listing = msgspec.json.encode({"format": FORMAT, "version": VERSION, "tasks": tasks})
    form = _FORM.format(drafts=msgspec.json.encode(list(drafts)).decode())
    readme = Path(__file__).with_name("kit_readme.md").read_bytes()
    texts = {"tasks.json": msgspec.json.format(listing), "README.md": readme, PARTICIPANT_FILE: form.encode()}
    write_new_files(folder, files | texts)
    (folder / "answers").mkdir(exist_ok=True)
    return len(tasks)


def _requests(draft_name: str, writers: Sequence[Participant]) -> Iterator[Request]:
    vectors = golden_set(draft_name)
    for operation in KIT_OPERATIONS:
        yield from _golden_requests(vectors, operation, vectors.vectors.values())
    for writer in writers:
        for exchange in EXCHANGES.keys() & set(writer.claims.operations):
            drafts = (draft for draft in writer.drafts if draft.syntax == vectors.draft.syntax)
            for vector, answer, _ in (written for draft in drafts for written in write(writer, draft, exchange)):
                for operation in vector.operations if answer.outcome == "ok" else ():
                    with requests_for(operation, draft_name) as make_request:
                        yield make_request(vector, answer.document or b"")


def _in_any_layout(drafts: Sequence[str]) -> Iterator[Request]:
    """The tasks that exist in several header layouts. Only one of each is judged, and the others are not amiss."""
    for vectors in map(golden_set, drafts):
        for operation in filter(vectors.probe_of, KIT_OPERATIONS):
            varied = (each for each in vectors.vectors.values() if each.other_layouts)
            yield from _golden_requests(vectors, operation, varied)


def _golden_requests(vectors: VectorSet, operation: str, chosen: Iterable[Vector]) -> Iterator[Request]:
    with requests_for(operation, vectors.draft.name) as make_request:
        for vector in (each for each in chosen if is_scored(operation, each)):
            layouts = () if OPERATIONS[operation].general else vector.other_layouts
            yield from (make_request(vector, vectors.in_layout(vector, each)) for each in (None, *layouts))


def _arguments(request: Request, files: dict[str, bytes]) -> dict[str, object]:
    """The arguments with each key and certificate moved to a file that is added to `files`."""
    arguments = dict(request.arguments)
    for name in arguments.keys() & set(KEY_ARGUMENTS):
        pem = "".join(arguments[name]).encode()
        arguments[name] = f"pki/{task_name(Request(name, pem))}.pem"
        files[arguments[name]] = pem
    return arguments


def read_returned_kit(folder: Path) -> Participant:
    path = folder / PARTICIPANT_FILE
    if not os.path.lexists(path):
        raise SetupError(f"{folder} has no {PARTICIPANT_FILE}; a returned kit is that file, filled in, and answers/")
    try:
        form = msgspec.convert(tomllib.loads(_read_plain_file(path).decode("utf-8-sig")), _Form)
    except (ValueError, RecursionError) as error:
        raise SetupError(f"{path}: {error}") from None
    if not form.name.strip():
        raise SetupError(f'fill in the name of the implementation in {path}, as in name = "my-library"')
    if not form.drafts:
        raise SetupError(f'fill in the drafts in {path}, as in drafts = ["{get_draft().name}"]')
    answers = dict(_answers(folder / "answers"))
    offered = {task.partition("-")[0] for task in answers}
    operations = tuple(operation for operation in KIT_OPERATIONS if operation in offered)
    if not operations:
        raise SetupError(f"{folder / 'answers'} holds no answer; each is a file such as TASK.ok")
    drafts = tuple(get_draft(draft).name for draft in form.drafts)
    forms = tuple(form.forms) or ("unsigned",)
    claims = Implementation(form.name, form.version, str(folder), TRANSPORT, "", drafts, forms, (), operations, {})
    return Participant(claims, answers, source=str(folder))


def unjudged(participant: Participant) -> Iterator[str]:
    """Say how many of a kit's answers nothing has asked for. Raises SetupError if they are for another draft."""
    name, unused = participant.name, participant.answers.keys() - participant.asked
    if unused:
        unused -= set(map(task_name, _in_any_layout(participant.claims.drafts)))
    for draft in (each for each in revision_names() if each not in participant.claims.drafts) if unused else ():
        if count := len(unused.intersection(map(task_name, _requests(draft, ())))):
            claimed, answers = participant.claims.drafts, counted(count, "answer")
            raise SetupError(
                f"{name} claims {', '.join(claimed)}, but gave {answers} to the kit for {draft}. Send it one that is"
                f" made with --draft {claimed[0]}, or have it add {draft} to {PARTICIPANT_FILE}."
            )
    if unused:
        yield (
            f"{name}: {counted(len(unused), 'answer')} not judged. They are to forms that it does not claim, to what"
            " a writer made who is not here, or to tasks of another release."
        )


def _answers(folder: Path) -> Iterator[tuple[str, Answer]]:
    if folder.is_symlink() or not folder.is_dir():
        raise SetupError(f"{folder} is not a folder")
    seen: set[str] = set()
    size = 0
    for name in sorted(name for name in os.listdir(folder) if not _LITTER.fullmatch(name)):
        if not (parts := _ANSWER.fullmatch(name)):
            raise SetupError(f"{folder / name} is not named as an answer: TASK.ok, TASK.refused or TASK.crash")
        task, ending = parts[1].lower(), parts[2].lower()
        if task in seen:
            raise SetupError(f"{folder} has two answers to {task}")
        seen.add(task)
        size += len(data := _read_plain_file(folder / name))
        if size > _TOTAL_BYTES:
            raise SetupError(f"{folder} holds more than the limit of {_TOTAL_BYTES // limits.MIB} MiB")
        failure = Answer("refused" if ending == "refused" else "crash", message=as_message(data[:10_000]))
        yield task, Answer("ok", data) if ending == "ok" else failure


def _read_plain_file(path: Path) -> bytes:
    # A link would put one of the organiser's own files into the published results.
    if path.is_symlink() or not path.is_file():
        raise SetupError(f"{path} is not a plain file")
    if path.stat().st_size > limits.ADAPTER_OUTPUT_BYTES:
        raise SetupError(f"{path}: {limits.FLOODED}")
    return stored.read_bytes(path)
