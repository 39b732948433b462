"""A team that takes part with nothing but a folder of vCons."""

from collections.abc import Iterator
from pathlib import Path

from conformance.documents.forms.model import Keyring
from conformance.drafts.draft import Draft
from conformance.drafts.registry import labelled
from conformance.extensions.discovery import get_draft
from conformance.interop.folder import plain_file
from conformance.interop.participants import Participant
from conformance.judge.output import open_output
from conformance.results.log import Implementation
from conformance.transports.interface import Answer
from conformance.util import limits
from conformance.util.errors import SetupError
from conformance.util.text import printable
from conformance.validator.document import Validator
from conformance.validator.sources import PassedOver, Unreadable, find_files, read_documents

TRANSPORT = "folder"
_MOST_DOCUMENTS = 1000
_TOTAL_BYTES = 128 * limits.MIB


def vcon_files(folder: Path) -> list[Path]:
    return [Path(each) for each in find_files([folder]) if isinstance(each, str)]


def read_vcons(folder: Path, passed_over: PassedOver = lambda *_: None) -> Participant | None:
    """The team, which goes by the folder's name. None if there is no document."""
    answers, size = {}, 0
    for name, data in _documents(folder):
        if _is_stray(name, data):
            passed_over(name, "JSON that is no vCon")
            continue
        answers[name], size = Answer("ok", data), size + len(data)
        if len(answers) > _MOST_DOCUMENTS or size > _TOTAL_BYTES:
            most = f"{_MOST_DOCUMENTS:,} vCons or {_TOTAL_BYTES // limits.MIB} MiB"
            raise SetupError(f"{folder} is past the limit of {most} for a team; name a folder with a sample")
    drafts = tuple(sorted({revision_of(each.document or b"").name for each in answers.values()}))
    name = printable(folder.resolve().name) or "files"
    claims = Implementation(name, "", name, TRANSPORT, "", drafts, ("unsigned",), (), (), {})
    return Participant(claims, answers, source=name) if answers else None


def _is_stray(name: str, data: bytes) -> bool:
    """Whether it was never meant as a vCon, as with a package.json."""
    findings = Validator(advises=False).validate(data).findings if name.lower().endswith(".json") else ()
    return any(each.rule == "form.unknown" for each in findings)


def _documents(folder: Path) -> Iterator[tuple[str, bytes]]:
    for path in vcon_files(folder):
        if path.resolve() != folder.resolve() / path.relative_to(folder):
            raise SetupError(f"{path} is reached by a link, and an event follows none")
        for item in read_documents(str(plain_file(path))):
            if isinstance(item, Unreadable):
                raise SetupError(f"{item.source}: {item.reason}")
            name = path.relative_to(folder).as_posix() + item.source.removeprefix(str(path))
            yield printable(name), item.data


def revision_of(document: bytes, keyring: Keyring | None = None) -> Draft:
    """The revision that a document is judged by: the newest with its label under which it is valid, if there is one."""
    opened = open_output(Validator(keyring=keyring), document)
    label = (opened.document or {}).get("vcon")
    kin = [get_draft(each.name) for each in labelled(label) or labelled(get_draft().syntax)]
    return next((each for each in kin if Validator(each, advises=False).judge(opened).valid), kin[0])
