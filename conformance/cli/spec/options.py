"""The options that the `spec` commands share, and printing in the chosen format."""

import json
from argparse import ArgumentParser
from collections.abc import Iterable
from pathlib import Path

import msgspec

from conformance.cli.console import print_bytes
from conformance.drafts.draft import Draft
from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import get_draft
from conformance.util.errors import SetupError


def core_revision(name: str) -> Draft:
    if (draft := get_draft(name)).extension:
        raise SetupError(f"{draft.name} is an extension; name a revision of core: {', '.join(revision_names())}")
    return draft


def add_source(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="DRAFT", help="as text, kramdown Markdown or xml2rfc XML")
    parser.add_argument("--draft", help="the revision that it is, or is closest to (default: found from its text)")


def add_format(parser: ArgumentParser, *formats: str) -> None:
    """Offer these formats and JSON. The first is the default."""
    parser.add_argument("--format", type=str.lower, choices=(*formats, "json"), default=formats[0])


def show(format: str, data: object, lines: Iterable[str] = ()) -> None:
    """Print `data` as JSON, or else the lines. JSON is kept to ASCII, so that nothing in it steers a terminal."""
    if format == "text":
        print(*lines, sep="\n")
    else:
        text = json.dumps(msgspec.to_builtins(data), indent=2) if format == "json" else "\n".join(lines)
        print_bytes(f"{text}\n".encode())
