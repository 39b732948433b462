"""`spec schema`: our own JSON Schema for a revision."""

from argparse import ArgumentParser, Namespace

from conformance.cli.spec.options import core_revision, show
from conformance.drafts import DEFAULT_DRAFT
from conformance.editors.schema.builder import build_schema


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--draft", default=DEFAULT_DRAFT, help=f"default: {DEFAULT_DRAFT}")


def main(arguments: Namespace) -> int:
    show("json", build_schema(core_revision(arguments.draft)).schema)
    return 0
