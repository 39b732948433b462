"""The Python calls behind the `validate` command."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TypedDict, Unpack, cast

from conformance.documents.findings import Report
from conformance.documents.forms.model import Opened, RawFinding
from conformance.util import limits
from conformance.util.errors import LimitError, SetupError
from conformance.validator.document import Validator
from conformance.validator.external import folder_source
from conformance.validator.sources import PassedOver, Unreadable, find_files, read_documents, read_plain

Text = bytes | bytearray | memoryview | str


class Options(TypedDict, total=False):
    draft: str | None
    # Rule ids, or patterns such as "party.*".
    waive: Iterable[str]
    # Each the content of a PEM file: private keys that decrypt, the chain behind an `x5u`, and trust anchors.
    keys: Sequence[bytes]
    certificates: Sequence[bytes]
    anchors: Sequence[bytes]
    # The exact bytes of the version that the documents were amended or redacted from.
    prior: bytes | None
    # Where the external files are: in a folder, or at their URLs.
    content: str | os.PathLike[str] | None
    fetch: bool
    ca_file: str | os.PathLike[str] | None
    # False is quicker. It gives the same findings, without advice, fixes, `resembles` and `valid_under`.
    advice: bool


def validate(document: Text | Mapping[str, object], **options: Unpack[Options]) -> Report:
    """Every finding in one vCon, given as bytes, as JSON text or as parsed JSON.

    Raises SetupError for a wrong option, and LimitError for input past a stated limit.
    """
    validator = make_validator(**options) if options else _default_validator()
    return validator.validate(document if type(document) is bytes else _as_bytes(document, "document"))


def validate_paths(
    *paths: str | os.PathLike[str], passed_over: PassedOver | None = None, **options: Unpack[Options]
) -> Iterator[Report]:
    """A report for each document in the files and folders, as it is read. `-` is standard input.

    A path that cannot be read gives a report with `error` set, and the others are still read.
    """
    validator, files = make_validator(**options), find_files([os.fsdecode(path) for path in paths], passed_over)
    return (report for file in files for report in validate_file(validator, file, passed_over))


def _as_bytes(value: object, role: str) -> bytes:
    """The bytes of a document or a PEM file, from any kind of bytes, from text or from parsed JSON."""
    if isinstance(value, bytes | bytearray | memoryview):
        return bytes(value)

    def as_object(part: object) -> dict[object, object]:
        if not isinstance(part, Mapping):
            raise TypeError(f"{type(part).__name__} is no JSON value")
        return dict(part)

    try:
        text = value if isinstance(value, str) else json.dumps(value, default=as_object)
    except (TypeError, ValueError) as error:
        raise SetupError(f"{role} has to be bytes, text or parsed JSON: {error}") from None
    except RecursionError:
        raise LimitError(limits.TOO_DEEP) from None
    return text.encode(errors="backslashreplace")


def _pem_files(value: object, role: str) -> list[bytes]:
    is_many = isinstance(value, Iterable) and not isinstance(value, Text)
    return [_as_bytes(each, role) for each in (cast(Iterable[object], value) if is_many else [value] if value else [])]


_default_validator = cache(Validator)


def make_validator(**options: Unpack[Options]) -> Validator:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unknown option {min(unknown)}")
    waive, prior = options.get("waive") or (), options.get("prior")
    pems = [_pem_files(options.get(role), role) for role in ("keys", "certificates", "anchors")]
    keyring = content = None
    if any(pems):
        from conformance.documents.forms.keys import load_keyring

        keyring = load_keyring(*pems)
    if folder := options.get("content"):
        if options.get("fetch"):
            raise SetupError("content comes from a folder or from the network, not from both")
        content = folder_source(Path(folder))
    elif options.get("fetch"):
        from conformance.validator.fetching import https_source

        ca_file = options.get("ca_file")
        content = https_source(Path(ca_file) if ca_file else None)
    patterns = (waive,) if isinstance(waive, str) else waive
    prior = None if prior is None else _as_bytes(prior, "prior")
    return Validator(options.get("draft"), patterns, keyring, prior, content, options.get("advice", True))


def validate_file(
    validator: Validator, file: str | Unreadable, passed_over: PassedOver | None = None
) -> Iterator[Report]:
    plain = read_plain(file)
    for item in (plain,) if plain else read_documents(file, passed_over, with_content=True):
        if not isinstance(item, Unreadable):
            try:
                chosen = validator.with_content(item.content) if item.content else validator
                yield chosen.validate(item.data, item.source, item.parsed)
                continue
            except LimitError as error:
                item = Unreadable(item.source, str(error))
        if item.rule:
            yield validator.judge(Opened(findings=[RawFinding(item.rule, "", item.reason, "")]), item.source)
        else:
            yield Report(item.source, validator.draft.name, None, None, [], error=item.reason)
