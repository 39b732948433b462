"""Tasks as files, for participants who cannot share code, and their answers. What comes back is untrusted."""

import os
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import Annotated, cast

import msgspec
from msgspec.structs import replace

from conformance.drafts.draft import Draft
from conformance.drafts.proposals import proposed
from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import get_draft
from conformance.interop.exchanges import READINGS, SOURCES
from conformance.interop.folder import LITTER, plain_file
from conformance.interop.grid import Grids
from conformance.interop.participants import Participant, task_name
from conformance.interop.publishing import Scrubber
from conformance.interop.writing import writing_tasks
from conformance.judge.grading import is_scored
from conformance.operations import KEY_ARGUMENTS, OPERATIONS
from conformance.results.log import Implementation, Test
from conformance.runner.calls import requests_for
from conformance.runner.plan import Plan
from conformance.runner.task import Task
from conformance.transports.interface import Answer, Outcome, Request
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
_ANSWER = re.compile(r"([a-z]+-[0-9a-f]{16})\.(ok|refused|crash|unsupported)", re.IGNORECASE)
_TOTAL_BYTES = 512 * limits.MIB
_FORM = """\
# Fill this in, write one file in answers/ for each task of the operations that you offer, and send both back.
name = ""
version = ""
drafts = ["{draft}"]
# Add "signed", "encrypted" and "gzip" if validate and roundtrip take them.
forms = ["unsigned"]
"""

_LATER_FORM = "# Replace this file with the one that you sent last.\n"
# By name, each task with the teams that it is for. It is for anyone if there are none.
KitTasks = dict[str, tuple[Request, list[str]]]


class _Form(msgspec.Struct, forbid_unknown_fields=True):
    name: Annotated[str, msgspec.Meta(max_length=100)] = ""
    drafts: list[str] = []
    version: Annotated[str, msgspec.Meta(max_length=100)] = ""
    forms: list[str] = []


def kit_tasks(draft: str, grids: Grids) -> KitTasks:
    """For a first round, the golden tasks and those of the event. For kits that have come back, only what they lack."""
    returned = [each for each in grids.teams if each.claims.transport == TRANSPORT]
    claimed, forms = (get_draft(draft).claimed_as,), ("unsigned", "signed", "encrypted")
    newcomer = Participant(Implementation("", "", "", TRANSPORT, "", claimed, forms, (), KIT_OPERATIONS, {}))
    tasks: KitTasks = {} if returned else {task_name(each): (each, []) for each in _golden_tasks(draft)}
    for team in returned or [newcomer]:
        golden = (request for _, request in lacking(team, proposed(draft))) if returned else ()
        for request in (*golden, *_event_tasks(team, grids)):
            if (name := task_name(request)) not in team.answers:
                _, names = tasks.setdefault(name, (request, []))
                names += [team.name] if returned and team.name not in names else []
    return tasks


def lacking(team: Participant, proposal: Draft | None) -> Iterator[tuple[Test, Request]]:
    """The golden tasks that a team's claims call for, and that it has no answer to."""
    drafts = (proposal.name,) if proposal and proposal.claimed_as in team.claims.drafts else team.claims.drafts
    driver = team.driver(Plan().new_run())
    operations = (each for each in KIT_OPERATIONS if each in team.claims.operations)
    for vectors, operation in product(map(golden_set, drafts), operations):
        claimed = filter(Task(driver, vectors, operation, team.name).is_claimed, vectors.vectors.values())
        for vector, request in _golden_requests(vectors, operation, claimed):
            if task_name(request) not in team.answers:
                yield (vectors.draft.name, operation, vector.id), request


def _event_tasks(team: Participant, grids: Grids) -> Iterator[Request]:
    """What the organiser has supplied, and the reading of what the teams have written."""
    if set(READINGS).isdisjoint(team.claims.operations):
        # It may have had nothing to read so far.
        team = Participant(replace(team.claims, operations=(*team.claims.operations, *READINGS)), team.answers)
    for source in SOURCES:
        for draft in team.written_drafts:
            tasks = writing_tasks(team, draft, source, grids.organiser)
            yield from (each.request for each in tasks if each.vectors is None)
        for handover in (each for writer in grids.teams for each in grids.handovers(source, writer, team)):
            yield from (each.request for each in handover.readings.values())


def write_kit(folder: Path, draft: str, tasks: KitTasks) -> int:
    files = {f"tasks/{name}": request.document for name, (request, _) in tasks.items()}
    listed = [
        {
            "task": name,
            "operation": request.operation,
            "input": f"tasks/{name}",
            "arguments": _arguments(request, files),
        }
        | ({"for": names} if names else {})
        for name, (request, names) in sorted(tasks.items())
    ]
    listing = stored.encode({"format": FORMAT, "version": VERSION, "tasks": listed})
    readme = Path(__file__).with_name("kit_readme.md").read_bytes()
    is_later = not tasks or any(names for _, names in tasks.values())
    form = _LATER_FORM if is_later else _FORM.format(draft=get_draft(draft).claimed_as)
    texts = {"tasks.json": listing, "README.md": readme, PARTICIPANT_FILE: form.encode()}
    write_new_files(folder, files | texts)
    (folder / "answers").mkdir(exist_ok=True)
    return len(listed)


def _golden_tasks(draft: str) -> Iterator[Request]:
    vectors = golden_set(draft)
    for operation in KIT_OPERATIONS:
        yield from (each for _, each in _golden_requests(vectors, operation, vectors.vectors.values()))


def _in_any_layout(drafts: Sequence[str]) -> Iterator[Request]:
    """The tasks that exist in several header layouts. Only one of each is judged, and the others are not amiss."""
    for vectors in map(golden_set, drafts):
        for operation in filter(vectors.probe_of, KIT_OPERATIONS):
            varied = (each for each in vectors.vectors.values() if each.other_layouts)
            yield from (each for _, each in _golden_requests(vectors, operation, varied))


def _golden_requests(vectors: VectorSet, operation: str, chosen: Iterable[Vector]) -> Iterator[tuple[Vector, Request]]:
    with requests_for(operation, vectors.draft.name) as make_request:
        for vector in (each for each in chosen if is_scored(operation, each)):
            layouts = () if OPERATIONS[operation].general else vector.other_layouts
            yield from ((vector, make_request(vector, vectors.in_layout(vector, each))) for each in (None, *layouts))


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
    offered = {task.partition("-")[0] for task, answer in answers.items() if answer.outcome != "unsupported"}
    operations = tuple(operation for operation in KIT_OPERATIONS if operation in offered)
    if not operations:
        raise SetupError(f"{folder / 'answers'} holds no answer; each is a file such as TASK.ok")
    drafts = tuple(get_draft(draft).name for draft in form.drafts)
    forms = tuple(form.forms) or ("unsigned",)
    claims = Implementation(form.name, form.version, form.name, TRANSPORT, "", drafts, forms, (), operations, {})
    return Participant(claims, answers, source=folder.resolve().name)


def unjudged(participant: Participant) -> Iterator[str]:
    """Say how many of a kit's answers nothing has asked for. Raises SetupError if they are for another draft."""
    name, unused = participant.name, participant.answers.keys() - participant.asked
    if unused:
        unused -= set(map(task_name, _in_any_layout(participant.claims.drafts)))
    for draft in (each for each in revision_names() if each not in participant.claims.drafts) if unused else ():
        if count := len(unused.intersection(map(task_name, _golden_tasks(draft)))):
            claimed, answers = participant.claims.drafts, counted(count, "answer")
            raise SetupError(
                f"{name} claims {', '.join(claimed)}, but gave {answers} to the kit for {draft}. Send it one that is"
                f" made with --draft {claimed[0]}, or have it add {draft} to {PARTICIPANT_FILE}."
            )
    if unused:
        yield (
            f"{name}: {counted(len(unused), 'answer')} not judged. They are to forms that it does not claim, to a"
            " document that has been replaced or whose writer is not here, or to tasks of another release."
        )


def _answers(folder: Path) -> Iterator[tuple[str, Answer]]:
    if folder.is_symlink() or not folder.is_dir():
        raise SetupError(f"{folder} is not a folder")
    seen: set[str] = set()
    size, scrub = 0, Scrubber(folder.resolve().parent)
    for name in sorted(name for name in os.listdir(folder) if not LITTER.fullmatch(name)):
        if not (parts := _ANSWER.fullmatch(name)):
            raise SetupError(f"{folder / name} is not named as an answer: TASK.ok, .refused, .crash or .unsupported")
        task, ending = parts[1].lower(), parts[2].lower()
        if task in seen:
            raise SetupError(f"{folder} has two answers to {task}")
        seen.add(task)
        size += len(data := _read_plain_file(folder / name))
        if size > _TOTAL_BYTES:
            raise SetupError(f"{folder} holds more than the limit of {_TOTAL_BYTES // limits.MIB} MiB")
        failure = Answer(cast(Outcome, ending), message=scrub(as_message(data[:10_000])))
        yield task, Answer("ok", data) if ending == "ok" else failure


def _read_plain_file(path: Path) -> bytes:
    return stored.read_bytes(plain_file(path, limits.ADAPTER_OUTPUT_BYTES))
