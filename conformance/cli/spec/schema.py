"""`spec schema`: our own JSON Schema for a revision."""

import json
from argparse import ArgumentParser, Namespace

from conformance.drafts import DEFAULT_DRAFT
from conformance.editors.revisions import revision
from conformance.editors.schema.builder import build_schema


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--draft", default=DEFAULT_DRAFT, help=f"default: {DEFAULT_DRAFT}")


def main(arguments: Namespace) -> int:
    print(json.dumps(build_schema(revision(arguments.draft)).schema, indent=2))
    return 0
