"""The Python calls behind the `validate` command."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TypedDict, Unpack

from conformance.documents.findings import Report
from conformance.documents.forms.model import Opened, RawFinding
from conformance.util.errors import LimitError, SetupError
from conformance.validator.document import Validator
from conformance.validator.external import folder_source
from conformance.validator.sources import Unreadable, find_files, read_documents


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


def validate(document: bytes | str | Mapping[str, object], **options: Unpack[Options]) -> Report:
    """Every finding in one vCon, given as bytes, as JSON text or as parsed JSON.

    Raises SetupError for a wrong option, and LimitError for input past a stated limit.
    """
    if not isinstance(document, bytes):
        text = document if isinstance(document, str) else json.dumps(document)
        document = text.encode(errors="backslashreplace")
    return (make_validator(**options) if options else _default_validator()).validate(document)


def validate_paths(*paths: str | os.PathLike[str], **options: Unpack[Options]) -> Iterator[Report]:
    """A report for each document in the files and folders, as it is read. `-` is standard input.

    A path that cannot be read gives a report with `error` set, and the others are still read.
    """
    validator = make_validator(**options)
    return (report for file in find_files(paths) for report in validate_file(validator, file))


_default_validator = cache(Validator)


def make_validator(**options: Unpack[Options]) -> Validator:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unknown option {min(unknown)}")
    waive = options.get("waive", ())
    pems = options.get("keys", ()), options.get("certificates", ()), options.get("anchors", ())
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
    return Validator(options.get("draft"), patterns, keyring, options.get("prior"), content)


def validate_file(validator: Validator, file: str | Unreadable) -> Iterator[Report]:
    for item in (file,) if isinstance(file, Unreadable) else read_documents(file):
        if not isinstance(item, Unreadable):
            try:
                yield validator.validate(item.data, item.source)
                continue
            except LimitError as error:
                item = Unreadable(item.source, str(error))
        if item.rule:
            yield validator.judge(Opened(findings=[RawFinding(item.rule, "", item.reason, "")]), item.source)
        else:
            yield Report(item.source, validator.draft.name, None, None, [], error=item.reason)
