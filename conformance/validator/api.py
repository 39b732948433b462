"""The Python calls behind the `validate` command."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache

from conformance.errors import LimitError
from conformance.validator.document import Validator
from conformance.validator.findings import Report
from conformance.validator.sources import Unreadable, find_files, read_documents

_validator = lru_cache(maxsize=32)(Validator)


def validate(
    document: bytes | str | Mapping[str, object], *, draft: str | None = None, waive: Iterable[str] = ()
) -> Report:
    """Every finding in one vCon, given as bytes, as JSON text or as parsed JSON.

    Raises SetupError for an unknown draft or rule, and LimitError for input past a stated limit.
    """
    if not isinstance(document, bytes):
        text = document if isinstance(document, str) else json.dumps(document)
        document = text.encode(errors="backslashreplace")
    return _validator(draft, _patterns(waive)).validate(document)


def validate_paths(
    *paths: str | os.PathLike[str], draft: str | None = None, waive: Iterable[str] = ()
) -> Iterator[Report]:
    """A report for each document in the files and folders, as it is read. `-` is standard input.

    A path that cannot be read gives a report with `error` set, and the others are still read.
    """
    validator = _validator(draft, _patterns(waive))
    return (report for file in find_files(paths) for report in validate_file(validator, file))


def validate_file(validator: Validator, file: str | Unreadable) -> Iterator[Report]:
    for item in (file,) if isinstance(file, Unreadable) else read_documents(file):
        if not isinstance(item, Unreadable):
            try:
                yield validator.validate(item.data, item.source)
                continue
            except LimitError as error:
                item = Unreadable(item.source, str(error))
        if item.rule:
            yield validator.unreadable(item.rule, item.reason, item.source)
        else:
            yield Report(item.source, validator.draft.name, None, None, [], error=item.reason)


def _patterns(waive: Iterable[str]) -> tuple[str, ...]:
    return (waive,) if isinstance(waive, str) else tuple(waive)
